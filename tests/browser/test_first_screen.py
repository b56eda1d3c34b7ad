import numpy as np
import pytest
from playwright.sync_api import expect

PANELS = ["fit", "cv", "biasvar", "path"]

# Visible elements that stick out of the window sideways, or out of their card.
OVERFLOWING = """() => [...document.querySelectorAll('.top *, .card *:not(.chart *, math, math *)')]
    .filter((element) => element.checkVisibility() && !element.closest('.notes summary, .numbers'))
    .filter((element) => {
        const box = element.getBoundingClientRect();
        const card = (element.closest('.card') ?? document.body).getBoundingClientRect();
        const below = !element.closest('#settings') && box.bottom > card.bottom + 1;
        return box.width > 1 && (box.right > card.right + 1 || box.left < card.left - 1 || below);
    }).map((element) => element.outerHTML.slice(0, 100))"""

SCREENS = {
    "one input": "",
    "two classes": "data.function=moons&data.n=80&model.degree=2&split.test=0.2",
    "a wide table": "data.source=table&data.id=diabetes&view.fit=weights",
    "degree 30": "data.n=40&model.degree=30&split.test=0.2&split.validation=0.2",
}


def test_the_first_screen_is_the_textbook_picture(lab):
    errors, parts = lab.table("cv"), lab.table("biasvar")
    held_out, total = np.array(errors["CV error"]), np.array(parts["Total"])
    for curve in (held_out, total):
        assert 2 < curve.argmin() < 6
        assert min(curve[0], curve[-1]) > 3 * curve.min()
    assert (np.diff(held_out[held_out.argmin() : 11]) > 0).all()
    assert (np.diff(errors["Training error"]) < 0).all()
    assert (np.diff(parts["Variance"]) > 0).all()
    assert parts["Bias²"][0] > 100 * parts["Bias²"][5]
    nonzero = lab.table("path")["Nonzero"]
    assert nonzero[0] == 0
    assert nonzero[-1] >= 6
    expect(lab.page.locator("#diagnosis")).to_contain_text("Overfitting")


def test_the_first_screen_needs_no_scrolling(lab):
    for element in ["html", "#settings"]:
        assert lab.page.locator(element).evaluate("e => e.scrollHeight <= e.clientHeight")
    for name in PANELS:
        expect(lab.panel(name)).to_be_in_viewport(ratio=1)
        assert lab.panel(name).locator(".stage > .chart").bounding_box()["height"] > 190


@pytest.mark.parametrize("screen", SCREENS)
def test_nothing_is_cut_off_at_any_size(open_lab, screen):
    lab = open_lab(SCREENS[screen])
    for width, height in [(1366, 768), (1920, 1080), (390, 844)]:
        lab.page.set_viewport_size({"width": width, "height": height})
        lab.settle()
        assert lab.page.evaluate(OVERFLOWING) == []
        assert lab.page.evaluate("document.documentElement.scrollWidth") <= width
        for name in PANELS:
            stage = lab.panel(name).locator(".stage").bounding_box()
            drawn = lab.panel(name).locator(".main-svg").first
            expect(drawn).to_have_attribute("width", str(round(stage["width"])))


def test_a_wild_fit_leaves_the_frame_and_the_sweep_reaches_it(lab):
    frame = lab.evaluate("panels.fit.chart.ranges")
    lab.slider("Degree").fill("30")
    lab.settle()
    assert lab.evaluate("panels.fit.chart.ranges") == frame
    assert lab.table("cv")["Degree"] == list(range(31))
    assert lab.evaluate("panels.cv.chart.ranges")["y"][1] < 2


def test_the_lab_works_under_a_path_prefix(lab):
    prefixed, outside = f"{lab.server}course/week-3/", []

    def proxy(route):
        url = route.request.url
        if not url.startswith(prefixed):
            outside.append(url)
        route.fulfill(response=route.fetch(url=url.replace(prefixed, lab.server)))

    lab.page.route("**/*", proxy)
    lab.go(path="course/week-3/")
    expect(lab.panel("cv").locator(".summary")).to_contain_text("degree 3")
    assert outside == []
