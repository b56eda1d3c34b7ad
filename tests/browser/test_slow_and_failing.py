import json
import math
import re

import pytest
from playwright.sync_api import expect


def intercept(lab, endpoint, handle, times=math.inf):
    """Handle the first requests that ask this endpoint, alone or in a batch."""
    handled = []

    def route(route):
        if endpoint in dict(lab.asks(route.request)) and len(handled) < times:
            handled.append(route)
            handle(route)
        else:
            route.continue_()

    lab.page.route(re.compile(f"/(batch|{endpoint})$"), route)
    return handled


def hold(lab, endpoint):
    """Keep them waiting, in the order that they were sent."""
    return intercept(lab, endpoint, lambda route: None)


def until(lab, condition):
    for _ in range(1000):
        if condition():
            return
        lab.page.wait_for_timeout(20)
    pytest.fail("It never happened.")


def degrees(lab, held):
    return [dict(lab.asks(route.request))["fit"]["model"]["degree"] for route in held]


def test_the_last_position_wins_over_late_answers(lab):
    held = hold(lab, "fit")
    lab.evaluate("""panels.fit.element.addEventListener('drawn', () =>
        (window.drawn ??= new Set()).add(panels.fit.shown.answers.fit.model.degree))""")
    for degree in (2, 12, 5):
        lab.slider("Degree").fill(str(degree))
        until(lab, lambda wanted=degree: wanted in degrees(lab, held))
    for route in reversed(held):
        route.continue_()
        lab.page.wait_for_timeout(100)
    lab.settle()
    assert lab.page.evaluate("[...drawn].filter((degree) => degree !== 8)") == [5]


def test_one_request_is_in_flight_and_the_latest_goes_next(lab):
    held = hold(lab, "fit")
    lab.evaluate("""(async () => {
        for (const degree of [1, 2, 3, 4, 5]) await store.set({'model.degree': degree});
    })()""")
    until(lab, lambda: held)
    held[0].continue_()
    until(lab, lambda: len(held) == 2)
    held[1].continue_()
    lab.settle()
    assert degrees(lab, held) == [1, 5]


@pytest.mark.parametrize(
    ("change", "path", "words"),
    [
        ({"cv.folds": 500}, "cv.folds", "folds"),
        ({"data.function": "sin("}, "data.function", "("),
        ({"data.n": "many"}, "data.n", "integer"),
        ({"model.penalty": "ridge", "model.lambda": "a bit"}, "model.lambda", "number"),
        ({"data.range": [1, 0]}, "data.range", "range"),
        ({"model.kind": "terms", "model.terms": ["log(x)"]}, "model.terms", "log(x)"),
    ],
)
def test_a_refusal_stands_by_its_control_and_the_picture_stays(lab, change, path, words):
    lab.expects_refusals = True
    state, numbers = lab.state(), lab.table("cv")
    lab.set(change)
    problem = lab.page.locator(f'[data-path="{path}"] .problem')
    expect(problem).to_be_visible()
    expect(problem).to_contain_text(words)
    expect(lab.panel("cv").locator(".plot")).to_have_css("opacity", "0.3")
    assert lab.table("cv") == numbers
    lab.evaluate("store.replace(argument)", state)
    expect(lab.page.locator(".failed, .problem:visible")).to_have_count(0)


def test_a_busy_server_is_asked_again_without_a_fuss(lab):
    lab.expects_refusals = True
    busy = {"status": 503, "headers": {"Retry-After": "0"}, "json": {}}
    intercept(lab, "fit", lambda route: route.fulfill(**busy), times=2)
    lab.sent.clear()
    lab.set({"model.degree": 2})
    assert lab.sent.count("fit") == 3
    assert lab.evaluate("panels.fit.shown.answers.fit.model.degree") == 2
    expect(lab.page.locator(".failed")).to_have_count(0)


def test_a_lost_connection_can_be_tried_again(lab):
    lab.expects_refusals = True
    intercept(lab, "fit", lambda route: route.abort(), times=1)
    lab.set({"model.degree": 2})
    expect(lab.panel("fit")).to_contain_text("cannot be reached")
    lab.panel("fit").get_by_role("button", name="Try again").click()
    expect(lab.page.locator(".failed")).to_have_count(0)


def test_what_a_batch_leaves_out_is_asked_alone(lab):
    def without_the_path(route):
        names = [name for name, _ in lab.asks(route.request)]
        results = route.fetch().json()["results"]
        results[names.index("regularization-path")] = None
        route.fulfill(json={"results": results})

    intercept(lab, "fit", without_the_path, times=1)
    lab.sent.clear()
    lab.set({"model.degree": 2})
    assert (lab.sent.count("fit"), lab.sent.count("regularization-path")) == (1, 2)
    assert lab.evaluate("panels.path.shown.answers.path.terms") == ["x", "x^2"]


def test_an_error_at_the_end_of_a_stream_is_shown(lab):
    lines = [
        {"progress": {"state": "running", "done": 0.5, "seconds": 1}},
        {"error": {"status": 422, "detail": [{"loc": [], "msg": "Too slow.", "type": "x"}]}},
    ]
    stream = {"content_type": "application/x-ndjson", "body": "\n".join(map(json.dumps, lines))}
    lab.page.route(f"{lab.server}biasvar", lambda route: route.fulfill(**stream))
    lab.set({"biasvar.seed": 1})
    expect(lab.panel("biasvar").locator(".failure")).to_have_text("Too slow.")


def test_slow_work_shows_progress_and_can_be_cancelled(open_lab):
    lab = open_lab(
        "model.kind=network&sweep.over=dropout&biasvar.resamples=2&view.expanded=biasvar"
    )
    lab.evaluate("store.set({'biasvar.resamples': 1000})")
    panel = lab.panel("biasvar")
    expect(panel.get_by_role("progressbar")).to_be_visible()
    panel.get_by_role("button", name="Cancel").click()
    expect(panel.locator(".failure")).to_contain_text("Cancelled")
    expect(panel.get_by_role("progressbar")).to_be_hidden()


def test_a_picture_fades_while_its_answer_is_late(lab):
    held, plot = hold(lab, "fit"), lab.panel("fit").locator(".plot")
    lab.slider("Degree").fill("2")
    expect(plot).to_have_css("opacity", "0.45")
    held[0].continue_()
    expect(plot).to_have_css("opacity", "1")


def test_a_late_fit_still_has_a_frame_to_itself(lab):
    held = hold(lab, "fit")
    lab.evaluate("""panels.fit.element.addEventListener('drawn', () => requestAnimationFrame(() =>
        window.termsOfPath ??= panels.path.shown.answers.path.terms.length))""")
    lab.slider("Degree").fill("2")
    until(lab, lambda: held)
    lab.page.wait_for_timeout(200)
    held[0].continue_()
    assert len(lab.settle().table("path")) == len(["λ", "Nonzero", "x", "x^2"])
    assert lab.page.evaluate("termsOfPath") == 8
