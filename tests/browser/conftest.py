"""A real server and a real browser. A console error or a request to another host fails a test."""

import time
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.browser import launch
from benchmarks.server import serving

expect.set_options(timeout=20_000)

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
IDLE = """async () => {
    await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
    const busy = [...document.querySelectorAll('[aria-busy=true]')];
    return !busy.some((element) => element.checkVisibility());
}"""


class Lab:
    """One page, in a browser profile of its own."""

    def __init__(self, page, server):
        self.page, self.server = page, server
        self.faults = []
        self.sent = []
        self.expects_refusals = False
        page.on("console", self._on_console)
        page.on("pageerror", lambda error: self.faults.append(error.stack or str(error)))
        page.context.on("request", self._on_request)

    def _on_console(self, message):
        # Chromium logs each 4xx and 5xx answer as an error of its own.
        excused = self.expects_refusals and message.text.startswith("Failed to load resource")
        if message.type == "error" and not excused:
            self.faults.append(f"{message.text} ({message.location['url']})")

    def _on_request(self, request):
        if not request.url.startswith((self.server, "data:", "blob:")):
            self.faults.append(f"A request left the origin: {request.url}")
        if request.method == "POST":
            self.sent += [name for name, _ in self.asks(request)]

    def asks(self, request):
        """The endpoint and body of each thing that a request asks for."""
        name = request.url.removeprefix(self.server)
        body = request.post_data_json if "json" in request.headers["content-type"] else None
        if name == "batch":
            return [(ask["experiment"], ask["request"]) for ask in body["requests"]]
        return [(name, body)]

    def go(self, fragment="", path=""):
        self.page.goto(f"{self.server}{path}{'#' if fragment else ''}{fragment}")
        return self.settle()

    def settle(self):
        """Wait until every figure on show has its latest answer."""
        deadline = time.monotonic() + 60
        while not (self.page.evaluate(IDLE) and self.page.evaluate(IDLE)):
            assert time.monotonic() < deadline, f"The page stays busy. {self.faults}"
        return self

    def evaluate(self, expression, argument=None):
        """An expression in the lab's `store` and `panels`, and `argument`."""
        return self.page.evaluate(
            f"""async (argument) => {{
                const {{store, panels}} = await import('./static/js/lab/main.js');
                return {expression};
            }}""",
            argument,
        )

    def state(self):
        return self.evaluate("store.get()")

    def set(self, changes):
        self.evaluate("store.set(argument)", changes)
        return self.settle()

    def table(self, panel):
        """A panel's numbers, by column."""
        table = self.evaluate("panels[argument].drawing.table()", panel)
        return {name: [row[j] for row in table["rows"]] for j, name in enumerate(table["columns"])}

    def panel(self, name):
        return self.page.locator(f"#panel-{name}")

    def slider(self, name):
        return self.page.get_by_role("slider", name=name, exact=True)

    def violations(self):
        """What axe-core finds serious or critical on the page as it is now."""
        assert AXE.exists(), "axe-core is missing: run npm install"
        self.page.evaluate(f"() => {{ {AXE.read_text(encoding='utf-8')} }}")
        found = self.page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        return [
            (rule["id"], node["html"][:150], node["failureSummary"])
            for rule in found
            for node in rule["nodes"]
            if node["impact"] in ("serious", "critical")
        ]

    def click_chart(self, panel, x, y):
        """Click at a point given in the data's units."""
        self.panel(panel).scroll_into_view_if_needed()
        at = self.evaluate("panels[argument[0]].chart.toClient(...argument[1])", [panel, [x, y]])
        self.page.mouse.click(at["clientX"], at["clientY"])
        return self.settle()


@pytest.fixture(scope="session")
def server():
    """The address of a running Fitscope, ending in a slash."""
    with serving() as (address, _):
        yield f"{address}/"


# Playwright keeps an event loop running, beside which other tests could not start theirs.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        launched = launch(playwright)
        yield launched
        launched.close()


@pytest.fixture
def open_lab(browser, server):
    """open_lab(fragment, path=…, **context options) gives a settled Lab in a fresh profile."""
    labs = []

    def open_one(fragment="", path="", **options):
        context = browser.new_context(**{"viewport": {"width": 1366, "height": 768}, **options})
        labs.append(Lab(context.new_page(), server))
        return labs[-1].go(fragment, path)

    yield open_one
    for lab in labs:
        lab.page.context.close()
    assert [fault for lab in labs for fault in lab.faults] == []


@pytest.fixture
def lab(open_lab):
    return open_lab()
