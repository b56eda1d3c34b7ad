"""Links, QR codes, embedding and presenting."""

import httpx
from playwright.sync_api import expect

from tests.browser.steps import button, choose, numbers, press, shared_link


def test_a_link_gives_identical_numbers_in_a_fresh_browser(open_lab):
    lab = open_lab(permissions=["clipboard-read", "clipboard-write"])
    for step in ("New sample", "Reshuffle"):
        press(lab, step)
    lab.set({"model.penalty": "elastic_net", "model.lambda": 0.02, "view.fit": "weights"})
    press(lab, "Share")
    press(lab, "Copy link")
    link = lab.page.evaluate("navigator.clipboard.readText()")
    assert link.startswith(f"{lab.server}#")
    assert numbers(open_lab(link.partition("#")[2])) == numbers(lab)


def test_the_qr_code_is_the_links_and_fills_the_screen(lab):
    link = shared_link(lab)
    code = httpx.post(f"{lab.server}qr", json={"link": link}, trust_env=False).json()
    expect(lab.page.locator("#share .qr")).to_have_attribute("src", code["image"])
    expect(lab.page.locator("#share")).to_contain_text("opens on this computer only")
    press(lab, "Fill the screen")
    assert lab.page.locator("#room-qr .qr").bounding_box()["height"] > 600


def test_a_link_too_long_for_a_code_says_so_and_still_works(open_lab):
    lab = choose(open_lab("data.n=400"), "Draw")
    lab.expects_refusals = True
    link = shared_link(lab)
    expect(lab.page.locator("#share")).to_contain_text("too long for a QR code")
    expect(lab.page.locator("#share .qr")).to_be_hidden()
    assert open_lab(link.partition("#")[2]).table("fit") == lab.table("fit")


def test_a_link_hides_controls_and_panels(lab, open_lab):
    press(lab, "Share")
    for name in ("Evaluation", "Penalty", "Bias and variance", "Path"):
        lab.page.get_by_role("checkbox", name=name, exact=True).uncheck()
    link = lab.page.get_by_role("textbox", name="Link", exact=True).input_value()
    assert "hide" not in lab.state()["view"]

    guest = open_lab(link.partition("#")[2])
    hidden = ["#section-evaluation", "[data-path='model.penalty']", "#panel-biasvar", "#panel-path"]
    for selector in hidden:
        expect(guest.page.locator(selector)).to_be_hidden()
    expect(guest.slider("Degree")).to_be_visible()
    assert guest.panel("fit").bounding_box()["height"] > 600
    press(guest, "Show all")
    assert numbers(guest) == numbers(lab)


def test_the_embed_code_works_in_another_page(lab):
    before = lab.page.locator("#equation").text_content()
    press(lab, "Share")
    code = lab.page.get_by_role("textbox", name="Embed code").input_value()
    course = f"{lab.server}course"
    page = f'<link rel="icon" href="data:,">{code}'
    lab.page.route(course, lambda route: route.fulfill(body=page, content_type="text/html"))
    lab.page.goto(course)
    frame = lab.page.frame_locator("iframe")
    expect(frame.locator("#equation")).to_have_text(before)
    expect(frame.locator(".top")).to_be_hidden()
    assert "embed" not in frame.get_by_role("link", name="Open in Fitscope").get_attribute("href")


def test_presenting_is_larger_and_runs_on_keys(lab):
    def sizes():
        tick = lab.panel("fit").locator(".xtick text").first
        curve = lab.panel("fit").locator(".js-line").last
        return (
            tick.evaluate("(text) => parseFloat(text.style.fontSize)"),
            curve.evaluate("(line) => parseFloat(line.style.strokeWidth)"),
        )

    def keys(*names):
        for name in names:
            lab.page.keyboard.press(name)
        return lab.settle().state()

    start, (letters, lines) = lab.state(), sizes()
    press(lab, "Present")
    assert sizes()[0] > 1.25 * letters
    assert sizes()[1] > 1.5 * lines
    assert lab.page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    expect(lab.page.locator("#present kbd", has_text="→").first).to_be_visible()

    assert keys("ArrowRight", "ArrowRight")["model"]["degree"] == start["model"]["degree"] + 2
    weak = keys("ArrowUp")["model"]["lambda"]
    assert keys("ArrowUp")["model"]["lambda"] > weak
    assert keys("n")["data"]["seed"] == start["data"]["seed"] + 1
    assert keys("2")["view"] == {"present": True, "expanded": "cv"}
    assert keys("Escape")["view"] == {"present": True}
    keys("q")
    expect(lab.page.locator("#room-qr .qr")).to_be_visible()
    assert keys("Escape")["view"] == {"present": True}
    assert keys("Escape")["view"] == {}
    assert sizes() == (letters, lines)
    expect(button(lab, "Present")).to_be_focused()
