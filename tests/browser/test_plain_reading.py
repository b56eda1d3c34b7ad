"""What the page says must not mislead someone who takes it at its word."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import fit_file, press

PENGUINS = "data.source=table&data.id=penguins"


def pixels_per_unit(lab, panel):
    low, high = lab.evaluate("[0, 1].map((at) => panels[argument].chart.toClient(at, at))", panel)
    return high["clientX"] - low["clientX"], low["clientY"] - high["clientY"]


def test_round_off_reads_as_zero_and_a_small_error_does_not(open_lab):
    lab = open_lab("data.function=cubic&data.noise=0&model.degree=4")
    for score in ("#score-train b", "#score-cv b"):
        expect(lab.page.locator(score)).to_have_text("0")
    expect(lab.panel("cv").locator(".summary")).to_contain_text("lowest, 0, at degree 3")
    lab.set({"data.noise": 1e-6})
    expect(lab.page.locator("#score-train b")).to_contain_text("×10⁻¹")


def test_the_powers_of_a_long_name_can_be_told_apart(open_lab):
    lab = open_lab(f'{PENGUINS}&data.target=body_mass_g&data.features=["flipper_length_mm"]')
    for ending in ("_mm²", "_mm³"):
        expect(lab.panel("path").locator(".chart")).to_contain_text(ending)


def test_dropped_rows_are_noted_once_and_hide_no_warning(open_lab):
    lab = open_lab(f"{PENGUINS}&data.target=species&data.task=classification&data.positive=Adelie")
    expect(lab.panel("fit").locator(".notes")).to_contain_text("notes: The model separates")
    lab.set({"view.fit": "folds"})
    expect(lab.page.locator(".notes", has_text="Left out")).to_have_count(1)


def test_an_early_epoch_is_not_given_the_final_verdict(lab):
    lab.page.get_by_role("switch", name="Gradient descent").click()
    expect(lab.settle().page.locator("#diagnosis")).not_to_contain_text("training ends")
    press(lab, "Back to the start")
    for place in ("#diagnosis", "#equation"):
        expect(lab.page.locator(place)).to_contain_text("training ends")


def test_a_click_on_the_equation_shows_it_whole_with_what_a_date_means(lab):
    fit_file(lab, "\n".join(["day,sales", *(f"2020-03-{d},{d * d % 17}" for d in range(10, 30))]))
    lab.page.locator("#equation").click()
    expect(lab.page.locator("#objective")).to_contain_text("day counts days since 1970-01-01")


def test_the_keyboard_shows_the_help_of_a_setting(lab):
    help_text = lab.page.locator('#settings [data-path="model.degree"] .help')
    expect(help_text).to_be_hidden()
    lab.slider("Degree").focus()
    lab.page.keyboard.press("Tab")
    expect(help_text).to_be_visible()


def test_an_exploding_ridge_path_does_not_flatten_the_lasso(open_lab):
    data = "data.source=table&data.id=breast_cancer&data.target=diagnosis"
    lab = open_lab(f"{data}&data.task=classification&view.path=penalties")
    lasso = lab.evaluate("panels.path.shown.answers.lasso.standardized_coefficients.flat()")
    low, high = lab.evaluate("panels.path.chart.ranges.y")
    assert (high - low) / 2 < max(lasso) - min(lasso) < high - low


@pytest.mark.parametrize("size", [(1366, 768), (390, 844)])
def test_circles_are_round(open_lab, size):
    rings = "data.function=circles&data.n=60&model.degree=2&model.penalty=ridge&model.lambda=0.01"
    viewport = dict(zip(["width", "height"], size, strict=True))
    lab = open_lab(f"{rings}&view.biasvar=bundle&biasvar.resamples=4", viewport=viewport)
    for panel in ("fit", "biasvar"):
        across, up = pixels_per_unit(lab, panel)
        assert across == pytest.approx(up, rel=0.02)


def test_inputs_in_unlike_units_fill_the_chart(open_lab):
    columns = 'data.target=sex&data.features=["body_mass_g","bill_depth_mm"]'
    lab = open_lab(f"{PENGUINS}&{columns}&model.degree=1&view.expanded=fit")
    assert lab.panel("fit").locator(".nsewdrag").bounding_box()["width"] > 1200


def test_the_name_of_a_class_stays_whole_on_a_phone(open_lab):
    model = "data.function=threshold&model.degree=1&model.penalty=ridge&model.lambda=0.01"
    lab = press(open_lab(model, viewport={"width": 390, "height": 844}), "Objective")
    lines = lab.page.get_by_text("LogisticRegression").first.evaluate("""(cell) => {
        const word = new Range();
        word.setStart(cell.firstChild, 0);
        word.setEnd(cell.firstChild, 'LogisticRegression'.length);
        return word.getClientRects().length;
    }""")
    assert lines == 1


def test_a_list_of_models_ignores_the_log_switch_that_it_lacks(open_lab):
    lab = open_lab("sweep.over=model&view.log=true&view.expanded=cv")
    assert lab.evaluate("panels.cv.drawing.layout.yaxis.type") == "linear"


def test_a_pin_names_its_penalty(lab):
    press(lab.set({"model.penalty": "ridge"}), "Pin").set({"model.penalty": "lasso"})
    expect(lab.panel("fit").locator(".legend")).to_contain_text("degree 8, ridge λ = 0.01")


def test_one_of_a_thing_is_singular(open_lab):
    lab = open_lab("model.kind=fourier&model.size=1&view.expanded=cv")
    expect(lab.panel("cv").locator(".marker")).to_have_text("1 term per input")


def test_weights_are_not_labelled_as_inputs(open_lab):
    lab = open_lab("data.function=blobs&model.degree=2&view.path=surface&view.expanded=path")
    expect(lab.panel("path").locator(".ytitle")).to_contain_text("weight of x")
    expect(lab.page.locator("#equation msubsup")).to_have_text(["x12", "x22"])


def test_the_legend_repeats_the_hatching_of_bars(open_lab):
    lab = open_lab("sweep.over=model&biasvar.resamples=4&view.expanded=biasvar")
    keys = lab.panel("biasvar").locator(".legend svg").all()
    shapes = {key.locator("path").last.get_attribute("d") for key in keys}
    assert len(shapes) == len(keys) == 3
