import itertools
import re

import pytest
from playwright.sync_api import expect

ROLES = [
    "train",
    "validation",
    "test",
    "truth",
    "fit",
    "bias",
    "variance",
    "noise",
    "class0",
    "class1",
]


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("size", [(1366, 768), (390, 844)])
def test_axe_finds_nothing_serious(open_lab, scheme, size):
    viewport = dict(zip(["width", "height"], size, strict=True))
    lab = open_lab(color_scheme=scheme, viewport=viewport, reduced_motion="reduce")
    assert lab.violations() == []

    lab.expects_refusals = True
    lab.set({"model.descent.epochs": 20, "view.numbers.fit": True, "biasvar.resamples": 1})
    for more in lab.page.locator(".more:not([open]) summary").all()[::-1]:
        more.click()
    assert lab.violations() == []

    lab.set({"view.numbers.fit": False})
    for opener in ["Objective", "What to try", "Examples"]:
        lab.page.get_by_role("button", name=opener).click()
        assert lab.settle().violations() == []
        lab.page.keyboard.press("Escape")


def luminance(color):
    channels = [int(color[i : i + 2], 16) / 255 for i in (1, 3, 5)]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return sum(w * c for w, c in zip([0.2126, 0.7152, 0.0722], linear, strict=True))


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_charts_colours_meet_aa_contrast(open_lab, scheme):
    """axe does not look inside the charts."""
    look = "import('./static/js/charts/look.js').then((module) => module.pageLook().color)"
    colors = open_lab(color_scheme=scheme).page.evaluate(look)
    words = ["ink", "muted", "pinned", *(f"term{i}" for i in range(4))]
    for role, least in itertools.chain(((r, 3) for r in ROLES), ((w, 4.5) for w in words)):
        dark, light = sorted(map(luminance, [colors[role], colors["paper"]]))
        assert (light + 0.05) / (dark + 0.05) >= least, role


def test_the_keyboard_reaches_and_moves_the_sliders(lab):
    def tab_to(target):
        for _ in range(60):
            lab.page.keyboard.press("Tab")
            if target.evaluate("(element) => element === document.activeElement"):
                return
        pytest.fail(f"Tab never reaches {target}")

    tab_to(lab.slider("Degree"))
    lab.page.keyboard.press("ArrowLeft")
    expect(lab.panel("cv").locator(".marker")).to_have_text("degree 7")
    tab_to(lab.slider("λ"))
    for _ in range(10):
        lab.page.keyboard.press("ArrowRight")
    assert lab.settle().state()["model"]["lambda"] == 1e-5
    pin = lab.page.get_by_role("button", name="Pin")
    tab_to(pin)
    lab.page.keyboard.press("Enter")
    expect(pin).to_have_attribute("aria-pressed", "true")
    expect(pin).to_be_focused()


def test_each_chart_has_a_summary_and_a_table(lab):
    for name in ["fit", "cv", "biasvar", "path"]:
        panel = lab.panel(name)
        expect(panel.locator(".summary")).to_have_text(re.compile(r"\w.*\.$"))
        panel.get_by_role("button", name="Show the numbers").click()
        columns = lab.table(name)
        expect(panel.get_by_role("columnheader")).to_have_text(list(columns))
        expect(panel.locator("tbody tr")).to_have_count(len(next(iter(columns.values()))))


def test_a_tap_on_a_phone_sets_the_degree(open_lab):
    lab = open_lab(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
    expect(lab.panel("fit")).to_be_in_viewport(ratio=1)
    expect(lab.slider("Degree")).to_be_in_viewport()
    lab.panel("biasvar").scroll_into_view_if_needed()
    at = lab.evaluate("panels.biasvar.chart.toClient(3, 0.5)")
    lab.page.touchscreen.tap(at["clientX"], at["clientY"])
    expect(lab.slider("Degree")).to_have_value("3")


def test_reduced_motion_stills_the_page(open_lab):
    lab = open_lab(reduced_motion="reduce")
    expect(lab.panel("cv").locator(".plot")).to_have_css("transition-duration", "0s")
