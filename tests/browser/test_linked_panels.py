import re

import httpx
import numpy as np
import pytest
from playwright.sync_api import expect

PANELS = ["fit", "cv", "biasvar", "path"]


def drag(lab, name, *shares):
    """Hold a slider and move it through these shares of its length, yielding at each."""
    box = lab.slider(name).bounding_box()
    for i, share in enumerate(shares):
        lab.page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2)
        if i == 0:
            lab.page.mouse.down()
        yield lab.settle()
    lab.page.mouse.up()
    lab.settle()


def pictures(lab):
    return [lab.panel(name).locator(".stage > .chart").inner_html() for name in PANELS]


def test_all_four_charts_follow_both_sliders_on_an_uploaded_table(open_lab, server):
    rows = "".join(f"{x},{(x - 20) ** 2 + 37 * x % 11}\n" for x in range(40))
    upload = httpx.post(f"{server}datasets", files={"file": f"t,v\n{rows}"}, trust_env=False)
    lab = open_lab(f'data.source=table&data.id="{upload.json()["id"]}"')
    for name in ["Degree", "λ"]:
        before = pictures(lab)
        list(drag(lab, name, 0.1, 0.2, 0.3 if name == "Degree" else 0.9))
        assert all(old != new for old, new in zip(before, pictures(lab), strict=True))
    model = lab.state()["model"]
    assert model["penalty"] == "lasso"
    expect(lab.panel("cv").locator(".marker")).to_have_text(f"degree {model['degree']}")
    expect(lab.panel("path").locator(".marker")).to_contain_text(f"λ = {model['lambda']}")


def test_only_panels_whose_inputs_changed_are_asked(lab):
    lab.sent.clear()
    lab.slider("Degree").fill("5")
    lab.settle()
    # The one /cv is the path's, over λ.
    assert sorted(lab.sent) == ["cv", "diagnose", "fit", "regularization-path"]
    lab.set({"sweep.over": "lambda"}).sent.clear()
    lab.set({"model.lambda": 0.2})
    assert sorted(lab.sent) == ["diagnose", "fit"]


def test_axes_hold_still_during_a_drag(lab):
    def ranges():
        return lab.evaluate("Object.values(panels).map((panel) => panel.chart.ranges)")

    before = ranges()
    for _ in drag(lab, "Noise", 0.4, 0.7, 0.95):
        assert ranges() == before
    assert ranges() != before


def test_a_click_on_a_chart_sets_the_model(lab):
    assert lab.click_chart("biasvar", 5, 0.6).state()["model"]["degree"] == 5
    assert lab.click_chart("cv", 6, 0.7).state()["model"]["degree"] == 6
    assert "fit" not in lab.state()["view"]
    model = lab.click_chart("path", 0.01, 0).state()["model"]
    assert model["penalty"] == "lasso"
    assert model["lambda"] == pytest.approx(0.01, rel=0.05)


def test_a_click_on_a_point_shows_each_folds_fit(lab):
    error = lab.table("cv")["CV error"][4]
    lab.click_chart("cv", 4, error)
    expect(lab.panel("fit").get_by_role("heading")).to_have_text("Each fold’s fit")
    folds = lab.table("fit")["Error on its held-out rows"]
    assert len(folds) == 10
    assert sum(folds) / 10 == pytest.approx(error)


def test_use_best_takes_the_lowest_error(lab):
    errors = lab.table("cv")
    lab.panel("cv").get_by_role("button", name="Use best").click()
    best = errors["Degree"][errors["CV error"].index(min(errors["CV error"]))]
    expect(lab.slider("Degree")).to_have_value(str(best))
    expect(lab.page.locator("#diagnosis")).to_contain_text("About right")


def test_a_remedy_can_be_tried(lab):
    lab.page.get_by_role("button", name="What to try").click()
    before = lab.state()
    lab.page.locator("#remedies li button").first.click()
    assert lab.settle().state() != before
    expect(lab.page.locator("#diagnosis")).not_to_contain_text("Overfitting")


def test_a_pinned_model_stays_while_the_other_moves(lab):
    def curve(name):
        return lab.evaluate("panels.fit.drawing.traces.find((t) => t.meta === argument).y", name)

    first = curve("Fit")
    lab.page.get_by_role("button", name="Pin").click()
    lab.set({"model.degree": 1})
    assert curve("Pinned: degree 8") == first != curve("Fit")


def test_the_test_error_is_sealed_and_looks_are_counted(lab, server):
    score = lab.page.locator("#score-test")
    fit = lab.table("fit")
    sealed = {r for r, part in zip(fit["Residual"], fit["Part"], strict=True) if part == "Test"}
    assert sealed == {None}
    for looks, degree in [("1 look", 3), ("2 looks", 4)]:
        expect(score.locator("b")).to_have_count(0)
        score.get_by_role("button", name="Reveal").click()
        request = {block: lab.state()[block] for block in ["data", "model", "split"]}
        truth = httpx.post(f"{server}fit", json=request, trust_env=False).json()["metrics"]["test"]
        assert float(score.locator("b").inner_text()) == pytest.approx(truth["mse"], rel=5e-3)
        expect(score).to_contain_text(looks)
        lab.set({"model.degree": degree})


def test_the_objective_gives_the_setting_for_other_tools(lab):
    lab.set({"model.penalty": "ridge", "model.lambda": 0.5})
    lab.page.get_by_role("button", name="Objective").click()
    sheet = lab.page.locator("#objective")
    expect(sheet).to_contain_text("n = 20, λ = 0.5")
    expect(sheet.locator("table")).to_contain_text(re.compile(r"Ridge\(alpha=10\b"))
    expect(sheet.locator("math mfrac")).to_have_count(3)


def test_training_plays_steps_and_scrubs_without_a_request(lab):
    lab.set({"model.kind": "network", "model.descent.epochs": 60}).sent.clear()
    panel, legend = lab.panel("path"), lab.panel("fit").locator(".legend")
    panel.get_by_role("button", name="Back to the start").click()
    expect(legend).to_contain_text("Epoch 0")
    panel.get_by_role("button", name="Step forward").click()
    expect(legend).to_contain_text("Epoch 1")
    lab.slider("Epoch").fill("20")
    expect(legend).to_contain_text("Epoch 2")
    panel.get_by_role("button", name="Play").click()
    expect(legend).to_contain_text("Epoch 60")
    expect(panel.get_by_role("button", name="Play")).to_be_visible()
    assert lab.sent == []


@pytest.mark.parametrize("function", ["sine", "moons"])
def test_the_last_epochs_picture_is_the_fits(open_lab, function):
    def picture():
        trace = lab.evaluate("panels.fit.drawing.traces.findLast((t) => t.x.length > 1)")
        heights = trace["z"][-1] if "z" in trace else trace["y"]
        return np.interp(np.linspace(-0.9, 0.9, 7), trace["x"], heights)

    lab = open_lab(f"data.function={function}&model.descent.epochs=40&view.expanded=fit")
    final = picture()
    lab.set({"view.epoch": 40})
    expect(lab.panel("fit").locator(".legend")).to_contain_text("Epoch 40")
    assert picture() == pytest.approx(final, abs=0.02)


def test_a_bias_lost_in_monte_carlo_error_is_not_drawn(open_lab):
    peak = "data.function=smooth&data.n=40&model.kind=random_features&model.size=39"
    lab = open_lab(f"{peak}&sweep.values=[5,39,200]&view.expanded=biasvar")
    drawn = lab.evaluate("panels.biasvar.drawing.traces.find((t) => t.meta === 'Bias²').y")
    assert [value is None for value in drawn] == [False, True, False]
    expect(lab.panel("biasvar").locator(".summary")).to_contain_text("swamps")


def test_a_panel_expands_and_escape_restores_it(lab):
    lab.panel("path").get_by_role("button", name="Expand").click()
    expect(lab.panel("fit")).to_be_hidden()
    assert lab.panel("path").bounding_box()["width"] > 1340
    lab.slider("Degree").fill("4")
    assert lab.settle().state()["model"]["degree"] == 4
    lab.page.keyboard.press("Escape")
    expect(lab.panel("fit")).to_be_visible()


def test_a_link_restores_the_numbers_and_leaves_the_history_alone(lab, open_lab):
    entries = lab.page.evaluate("history.length")
    lab.page.get_by_role("button", name="New sample").click()
    lab.page.get_by_role("button", name="Reshuffle").click()
    lab.set({"data.function": "x^2 + 1/(x+3) - 0.5", "model.lambda": 0.03, "view.extra": "1&a=#"})
    lab.panel("biasvar").get_by_role("radio", name="Target").check()
    expect(lab.page).to_have_url(re.compile("view.biasvar=target"))
    fresh = open_lab(lab.settle().page.url.partition("#")[2])
    assert fresh.state() == lab.state()
    assert [fresh.table(name) for name in PANELS] == [lab.table(name) for name in PANELS]
    assert lab.page.evaluate("history.length") == entries


def test_the_address_is_written_when_a_drag_ends(lab):
    expect(lab.page).to_have_url(re.compile("model.degree=8"))
    for _ in drag(lab, "Degree", 0.1, 0.7):
        lab.page.wait_for_timeout(300)
        assert "model.degree=8" in lab.page.url
    expect(lab.page).to_have_url(re.compile(f"model.degree={lab.slider('Degree').input_value()}"))


def test_a_drag_can_withdraw_the_figure_that_waits_for_an_answer(open_lab):
    lab = open_lab("data.function=sparse_linear&data.inputs=1&model.degree=1&view.biasvar=bundle")
    lab.evaluate("store.setDragging(true)")
    lab.set({"data.inputs": 2})
    assert lab.evaluate("panels.biasvar.shown.name") == "parts"
