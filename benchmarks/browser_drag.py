"""How soon the lab follows the Degree slider: python -m benchmarks.browser_drag

The mouse holds the slider and moves it a notch at a time, from 0 to 15. A time runs from the
slider's input event to the end of the frame that shows the answer. Each pass has a new sample, so
that no answer comes from the page's cache. The exit status is 1 if a target is missed.
"""

import sys

import numpy as np
from playwright.sync_api import Page, sync_playwright

from benchmarks.browser import launch
from benchmarks.server import serving
from benchmarks.timing import machine

TARGETS_MS = {"fit": 50, "all panels": 150}
PASSES = 8
NOTCHES = 15

WATCH = """() => {
    const busy = (selector) => document.querySelector(`${selector}[aria-busy=true]`) !== null;
    const painted = () => new Promise((done) => requestAnimationFrame(() => {
        const channel = new MessageChannel();
        channel.port1.onmessage = () => done(performance.now());
        channel.port2.postMessage(null);
    }));
    const shown = (selector) => new Promise((done) => {
        const check = () => busy(selector) || (watcher.disconnect(), done(painted()));
        const watcher = new MutationObserver(check);
        watcher.observe(document.body, {subtree: true, attributeFilter: ["aria-busy"]});
        check();
    });
    window.idle = () => shown("");
    addEventListener("input", ({timeStamp}) => {
        window.times = Promise.all([shown("#panel-fit .figure"), shown("")])
            .then((ends) => ends.map((end) => end - timeStamp));
    });
}"""


def drag(page: Page) -> list[list[float]]:
    """The times of one pass, by notch and then target."""
    slider = page.get_by_role("slider", name="Degree", exact=True)
    page.get_by_role("button", name="New sample").click()
    slider.fill("0")
    page.evaluate("idle()")
    box = slider.bounding_box()
    assert box
    thumb, middle = 16, box["y"] + box["height"] / 2
    notch = (box["width"] - thumb) / int(slider.get_attribute("max") or 0)
    page.mouse.move(box["x"] + thumb / 2, middle)
    page.mouse.down()
    times = []
    for degree in range(1, NOTCHES + 1):
        page.mouse.move(box["x"] + thumb / 2 + degree * notch, middle)
        times.append(page.evaluate("times"))
    page.mouse.up()
    assert slider.input_value() == str(NOTCHES)
    return times


def main() -> None:
    with serving() as (address, _), sync_playwright() as playwright:
        browser = launch(playwright)
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(address)
        page.locator("#panel-path .trace").first.wait_for(state="attached")
        page.evaluate(WATCH)
        drag(page)  # The browser compiles Plotly as it first runs.
        times = np.array([step for _ in range(PASSES) for step in drag(page)])
        print(f"{machine('plotly')} Chromium {browser.version}, {len(times)} moves.\n")
    print("| Follows the slider | Median | 95th percentile | Target |\n|---|---|---|---|")
    medians, slowest = np.percentile(times, [50, 95], axis=0)
    for (name, target), median, p95 in zip(TARGETS_MS.items(), medians, slowest, strict=True):
        print(f"| {name} | {median:.0f} ms | {p95:.0f} ms | {target} ms |")
    sys.exit(int((slowest > list(TARGETS_MS.values())).any()))


if __name__ == "__main__":
    main()
