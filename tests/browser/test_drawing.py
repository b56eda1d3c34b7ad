"""Adding, moving and removing points, by mouse, keyboard and touch."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.steps import button, choose, numbers, press, shared_link

LINE = "data.function=linear&data.n=12&data.noise=0.1&model.degree=1&split.test=0.2"


def points(lab):
    data = lab.state()["data"]
    return list(zip(data["x"], data["y"], strict=True))


def on_screen(lab, x, y):
    at = lab.evaluate("panels.fit.chart.toClient(...argument)", [x, y])
    return at["clientX"], at["clientY"]


def assert_fits_its_points(lab):
    x, y = np.array(points(lab.settle())).T
    assert lab.table("fit")["Prediction"] == pytest.approx(np.polyval(np.polyfit(x, y, 1), x))


def tap_canvas(lab, *places):
    """Click at shares of the drawing area's width and height."""
    pad = lab.page.get_by_role("application")
    box = pad.bounding_box()
    for across, down in places:
        pad.click(position={"x": across * box["width"], "y": down * box["height"]})
        lab.settle()


def test_the_fit_chases_a_dragged_point_over_generated_data(open_lab):
    lab = open_lab(LINE)
    sample = lab.table("fit")["y"]
    start = points(choose(lab, "Draw"))
    assert [y for _, y in start] == pytest.approx(sample, abs=1e-3)
    expect(lab.panel("fit").locator(".legend")).to_contain_text("Truth")

    ranges = lab.evaluate("panels.fit.chart.ranges")
    lab.page.mouse.move(*on_screen(lab, *start[-2]))
    lab.page.mouse.down()
    lab.page.mouse.move(*on_screen(lab, 0.5, -1), steps=4)
    assert_fits_its_points(lab)
    lab.page.mouse.up()
    assert points(lab)[-2] == pytest.approx((0.5, -1), abs=0.03)
    assert lab.evaluate("panels.fit.chart.ranges") == ranges

    assert points(press(lab, "Undo")) == start
    expect(button(lab, "Undo")).to_be_disabled()
    moved = points(press(lab, "Redo"))
    assert choose(lab, "Generate").table("fit")["y"] == sample
    assert lab.state()["split"]["test"] == 0.2
    assert points(choose(lab, "Draw")) == moved


def test_points_are_added_and_removed(open_lab):
    lab = choose(open_lab(LINE), "Draw")
    start = points(lab)
    lab.click_chart("fit", -0.5, 1)
    assert points(lab)[-1] == pytest.approx((-0.5, 1), abs=0.03)
    assert_fits_its_points(lab)
    lab.page.mouse.click(*on_screen(lab, -0.5, 1), button="right")
    assert points(lab) == start
    choose(lab, "Erase").click_chart("fit", *start[3])
    assert points(lab) == start[:3] + start[4:]
    lab.page.keyboard.press("ControlOrMeta+Z")
    assert points(lab) == start


def test_two_classes_from_an_empty_canvas_travel_in_a_link(lab, open_lab):
    lab.expects_refusals = True
    press(choose(lab, "Draw"), "Two classes")
    expect(lab.panel("fit")).to_contain_text("add a point")
    tap_canvas(lab, *[(0.2 + 0.04 * k, 0.15 + 0.1 * k) for k in range(6)])
    expect(lab.panel("fit")).to_contain_text("add points of class 1")
    choose(lab, "Class 1")
    tap_canvas(lab, *[(0.9 - 0.04 * k, 0.15 + 0.1 * k) for k in range(6)])
    expect(lab.page.locator(".easel")).to_be_hidden()
    assert [round(p) for p in lab.table("fit")["Probability of 1"]] == [0] * 6 + [1] * 6

    guest = open_lab(shared_link(lab).partition("#")[2])
    assert numbers(guest) == numbers(lab)
    expect(guest.page.get_by_role("radio", name="Draw")).to_be_checked()


def test_points_that_cannot_be_fitted_are_still_drawn(open_lab):
    lab = open_lab(LINE)
    lab.expects_refusals = True
    press(choose(lab, "Draw"), "A curve").set({"split.validation": 0.5})
    tap_canvas(lab, (0.3, 0.3), (0.6, 0.6))
    expect(lab.panel("fit")).to_contain_text("Too few rows")
    expect(lab.page.locator(".easel .point")).to_have_count(2)
    tap_canvas(lab, (0.8, 0.2), (0.5, 0.2))
    expect(lab.page.locator(".easel")).to_be_hidden()


def test_drawing_by_keyboard(open_lab):
    lab = choose(open_lab(LINE), "Draw")
    start = points(lab)
    pad = lab.page.get_by_role("application", name="Drawing area")

    def keys(*names):
        for name in names:
            pad.press(name)
        return points(lab)

    *_, (x, y) = keys("Shift+ArrowUp", "Shift+ArrowUp", "Enter")
    expect(pad.get_by_role("status")).to_contain_text("Added")
    *others, moved = keys("Enter", "ArrowLeft", "ArrowUp", "Enter")
    assert others == start
    assert moved[0] < x
    assert moved[1] > y
    assert_fits_its_points(lab)
    assert keys("Delete") == start
    assert keys("n", "n", "Delete") == start[:7] + start[8:]
    assert keys(*["ControlOrMeta+Z"] * 3) == [*start, (x, y)]


def test_drawing_by_touch(open_lab):
    phone = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
    lab = choose(open_lab(LINE, **phone), "Draw")
    expect(lab.page.get_by_role("application")).to_be_in_viewport(ratio=1)
    screen = lab.page.context.new_cdp_session(lab.page)

    def swipe(start, end):
        for k, (x, y) in enumerate(np.linspace(start, end, 6)):
            touch = {"type": "touchMove" if k else "touchStart", "touchPoints": [{"x": x, "y": y}]}
            screen.send("Input.dispatchTouchEvent", touch)
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        lab.settle()

    lab.page.touchscreen.tap(*on_screen(lab, -0.6, 1))
    swipe(on_screen(lab.settle(), -0.6, 1), on_screen(lab, 0.6, -1))
    assert points(lab)[12:] == [pytest.approx((0.6, -1), abs=0.03)]

    # Away from the points, a swipe scrolls.
    swipe(on_screen(lab, -0.6, 1), on_screen(lab, -0.6, -1))
    assert len(points(lab)) == 13
