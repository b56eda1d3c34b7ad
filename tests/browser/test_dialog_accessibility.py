"""axe-core on the data tabs, the presenter's screen and every dialog."""

import pytest

from tests.browser.steps import choose, pick_file, press

MESSY = "Lab 3\nday,a,b,y\n" + "\n".join(
    f"0{k}/02/2024,{k * k},{'' if k == 2 else k % 4},{k * 1.5}" for k in range(1, 10)
)


@pytest.mark.parametrize(("scheme", "width", "height"), [("light", 1366, 768), ("dark", 390, 844)])
def test_axe_finds_nothing_serious_in_any_dialog(open_lab, scheme, width, height):
    lab = open_lab(color_scheme=scheme, viewport={"width": width, "height": height})
    lab.expects_refusals = True

    def check(place, close=True):
        assert lab.settle().violations() == [], place
        assert lab.page.evaluate("document.documentElement.scrollWidth <= innerWidth"), place
        if close:
            lab.page.keyboard.press("Escape")

    press(lab, "Share")
    check("share", close=False)
    press(lab, "Fill the screen")
    check("QR code")
    lab.page.keyboard.press("Escape")
    press(lab, "Export")
    check("sealed export", close=False)
    press(lab, "Reveal it and show the code")
    check("export")
    press(lab, "Present")
    check("present")

    choose(lab, "Upload")
    check("upload")
    press(lab, "Paste cells")
    check("paste")
    pick_file(lab, MESSY)
    check("preview", close=False)
    press(lab, "Fit")
    lab.page.get_by_role("button", name="Features").click()
    check("features")
    press(lab, "Delete")
    check("delete")
    press(choose(lab, "Draw"), "Two classes")
    check("empty canvas")
