"""What the page says must not mislead someone who takes it at its word."""

from playwright.sync_api import expect

from tests.browser.steps import fit_file, press

PENGUINS = "data.source=table&data.id=penguins"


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
