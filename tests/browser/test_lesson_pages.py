"""Every step of every lesson, as a student goes through it."""

import pytest
from playwright.sync_api import expect

from app.lessons.library import library
from app.routes.catalog import setting_paths

LESSONS = library(None, setting_paths()).lessons

FAULTS = """(step) => {
    const faults = [];
    const overflows = (box) =>
        box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;
    const story = step.querySelector(".story");
    if ([document.documentElement, story].some(overflows)) faults.push("It overflows the screen.");
    for (const formula of step.querySelectorAll("math[display=block]"))
        if (formula.scrollWidth > formula.clientWidth + 1) faults.push("A formula is too wide.");
    for (const slot of step.querySelectorAll(".slot:not(.covered)")) {
        const plot = slot.querySelector(".plot");
        const drawn = plot.data?.some((trace) => trace.y?.some(Number.isFinite));
        const excuse = slot.querySelector(".failed, .empty:not([hidden])");
        if (!drawn || excuse || plot.clientHeight < 120)
            faults.push(`The chart ${slot.dataset.chart} is empty.`);
    }
    for (const live of step.querySelectorAll(".live"))
        if (live.checkVisibility() && !/[0-9]/.test(live.textContent))
            faults.push(`No number for ${live.dataset.value}.`);
    if (/NaN|undefined|[$]/.test(step.innerText)) faults.push(step.innerText);
    return faults;
}"""


def shown(lab):
    return lab.page.locator(".step:visible")


def press(lab, name):
    lab.page.get_by_role("button", name=name, exact=True).click()
    return lab.settle()


@pytest.mark.parametrize("name", LESSONS)
def test_every_step_fits_the_screen_and_draws_its_charts(open_lab, name):
    lab = open_lab(path=f"lessons/{name}")
    for number, step in enumerate(LESSONS[name].steps, 1):
        if number > 1:
            lab.page.keyboard.press("ArrowRight")
        expect(shown(lab).locator("h3")).to_have_text(step.written.title)
        assert shown(lab.settle()).evaluate(FAULTS) == [], number
        shown(lab).locator(".choice:not(.right)").first.click()
        press(lab, "Explain")
        assert shown(lab).locator(".covered").count() == 0
        assert shown(lab).evaluate(FAULTS) == [], number
        for case in step.written.cases.values():
            assert shown(press(lab, case.label)).evaluate(FAULTS) == [], (number, case.label)
            expect(shown(lab).locator("[data-case][aria-pressed=true]")).to_have_text(case.label)


def test_a_student_predicts_tries_and_reads_live_numbers(open_lab):
    lab = open_lab(path="lessons/too-simple-too-flexible")
    errors, why = shown(lab).locator("[data-chart=scores]"), shown(lab).locator(".explanation")
    expect(errors.locator(".figure")).to_be_hidden()
    expect(why).to_be_hidden()
    press(lab, "Only on new data")
    expect(errors.locator(".figure")).to_be_visible()
    press(lab, "Explain")
    expect(shown(lab).locator(".choice:visible .verdict")).to_have_text(["✗ Your guess", "✓ Right"])
    for seed in range(2):
        body = {"data": {"function": "quadratic", "seed": seed}, "model": {"degree": 1}}
        fit = lab.page.request.post(f"{lab.server}fit", data=body).json()
        expect(why.locator(".live").first).to_have_text(f"{fit['metrics']['train']['mse']:.2g}")
        press(lab, "Parabola")
        press(lab, "New sample")


def test_links_and_keys_move_between_steps_and_lessons(open_lab):
    lab = open_lab("2", path="lessons/ridge")
    page, title = lab.page, shown(lab).locator("h3")
    expect(title).to_have_text("The ridge path")
    lab.slider("λ").press("ArrowRight")
    expect(shown(lab).get_by_label("λ value")).to_have_value("0.0012")
    page.keyboard.press("PageDown")
    expect(title).to_have_text("Choosing λ")
    page.keyboard.press("ArrowRight")
    expect(title).to_have_text("Terms drop out")
    lab.settle().page.keyboard.press("ArrowLeft")
    expect(page).to_have_url(f"{lab.server}lessons/ridge#3")
    expect(shown(lab.go("nonsense", "lessons/lasso")).locator("h3")).to_have_text("Terms drop out")


def test_the_lab_opens_with_the_steps_settings(open_lab):
    lab = press(open_lab(path="lessons/bias-variance-noise"), "Degree 10")
    lab.page.get_by_role("link", name="Open in the lab").click()
    expect(lab.slider("Degree")).to_have_value("10")
    assert lab.settle().state()["data"]["n"] == 15
    assert lab.evaluate("panels.biasvar.shown.name") == "bundle"


def test_the_test_error_is_sealed_until_asked_for_and_again_after_a_change(open_lab):
    lab = open_lab("2", path="lessons/train-validate-test")
    chart = shown(lab).locator("[data-chart=scores] .plot")
    expect(chart).to_contain_text("sealed")
    press(lab, "Reveal the test error")
    expect(chart).not_to_contain_text("sealed")
    lab.slider("Degree").press("ArrowRight")
    expect(chart).to_contain_text("sealed")


def test_progress_is_remembered_until_it_is_forgotten(open_lab):
    lab = press(open_lab(path="lessons/ridge"), "Explain")
    lab.page.reload()
    expect(shown(lab).locator(".explanation")).to_be_visible()
    lab.go(path="lessons")
    expect(lab.page.locator("[data-lesson=ridge]")).to_contain_text("1 of 3 steps done")
    expect(lab.page.locator("#resume")).to_have_attribute("href", "./lessons/ridge#2")
    press(lab, "Forget my progress")
    expect(lab.page.locator("[data-lesson=ridge]")).to_contain_text("0 of 3 steps done")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1366), ("dark", 1366), ("light", 390)])
def test_the_pages_are_accessible_and_never_scroll_sideways(open_lab, scheme, width):
    lab = open_lab(path="lessons", color_scheme=scheme, viewport={"width": width, "height": 800})

    def check():
        assert lab.violations() == []
        assert lab.page.evaluate("document.documentElement.scrollWidth") <= width

    check()
    for name, step in [("lasso", "1"), ("what-linear-means", "1"), ("early-stopping", "2")]:
        lab.go(step, f"lessons/{name}")
        check()
        shown(lab).locator(".choice:not(.right)").first.click()
        press(lab, "Explain")
        check()
