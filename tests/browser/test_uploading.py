"""From a student's file to a fit."""

import httpx
import numpy as np
import pytest
from playwright.sync_api import expect

from core.data.builtin import BUILTIN
from core.limits import LIMITS
from tests.browser.steps import (
    AWKWARD_NAMES,
    PANELS,
    as_csv,
    button,
    choose,
    fit_file,
    menu,
    numbers,
    parabola,
    pick_file,
    press,
    random_columns,
    shared_link,
)

X, Y = parabola()
CLEAN = as_csv({"dose": X, "effect": Y})
DATED = "day,level\n" + "\n".join(f"0{day}/0{day % 3 + 1}/2024,{day * 1.5}" for day in range(1, 10))


def drag(lab, name, share):
    box = lab.slider(name).bounding_box()
    middle = box["y"] + box["height"] / 2
    lab.page.mouse.move(box["x"] + 8, middle)
    lab.page.mouse.down()
    lab.page.mouse.move(box["x"] + share * box["width"], middle, steps=5)
    lab.page.mouse.up()
    lab.settle()


def pictures(lab):
    """Each chart's lines, and its marker."""
    return [lab.panel(panel).locator(".chart").inner_html() for panel in PANELS]


def kept_ids(lab):
    return [name.split(".")[-1] for name in lab.page.evaluate("Object.keys(localStorage)")]


def exists(lab, id):
    return httpx.get(f"{lab.server}datasets/{id}", trust_env=False).is_success


def keeps(lab, count):
    """The uploads that are left, once deletions have gone through."""
    for _ in range(200):
        if len(kept_ids(lab)) == count:
            return kept_ids(lab)
        lab.page.wait_for_timeout(50)
    raise AssertionError(f"The browser keeps {kept_ids(lab)}.")


def test_all_four_charts_follow_both_sliders_on_an_upload(lab):
    fit_file(lab, CLEAN)
    assert lab.table("fit")["effect"] == Y.tolist()
    for slider, share in [("Degree", 0.25), ("λ", 0.7)]:
        before = pictures(lab)
        drag(lab, slider, share)
        assert all(new != old for new, old in zip(pictures(lab), before, strict=True)), slider
    model = lab.state()["model"]
    assert model["degree"] > 3
    assert model["lambda"] > 0


def test_a_semicolon_file_goes_from_drop_to_fitted_curve(open_lab):
    lab = open_lab("data.function=sine&model.kind=polynomial")
    lines = [f"{x};{y}".replace(".", ",") for x, y in zip(X, Y, strict=True)]
    text = "\n".join(["Messreihe 3", "Zeit;Höhe", *lines])
    dragged = lab.page.evaluate_handle(
        """(text) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([text], "messung.csv"));
            return transfer;
        }""",
        text,
    )
    lab.panel("path").dispatch_event("dragenter", {"dataTransfer": dragged})
    expect(lab.page.locator("#drop-veil")).to_be_visible()
    lab.panel("path").dispatch_event("drop", {"dataTransfer": dragged})
    expect(lab.page.locator("#drop-veil")).to_be_hidden()

    preview = lab.page.locator("#preview")
    expect(preview).to_contain_text("Messreihe 3")
    expect(menu(preview, "Delimiter")).to_have_value("semicolon")
    expect(menu(preview, "Decimal mark")).to_have_value("comma")
    press(lab, "Fit")
    assert lab.table("fit")["Prediction"] == pytest.approx(np.polyval(np.polyfit(X, Y, 3), X))
    expect(lab.panel("fit").locator(".legend")).to_contain_text("Fit")
    expect(lab.page.get_by_role("radio", name="Upload")).to_be_checked()


def test_cells_are_pasted_on_the_page_or_into_a_box(open_lab):
    lab = open_lab(permissions=["clipboard-read", "clipboard-write"])
    lab.page.evaluate("(text) => navigator.clipboard.writeText(text)", CLEAN.replace(",", "\t"))
    lab.page.keyboard.press("ControlOrMeta+V")
    press(lab, "Fit")
    assert lab.table("fit")["dose"] == X.tolist()

    press(lab, "Paste cells")
    lab.page.get_by_role("textbox", name="Cells").fill(CLEAN.replace("dose", "amount"))
    lab.page.locator("#paste").get_by_role("button", name="Preview").click()
    press(lab, "Fit")
    assert lab.table("fit")["amount"] == X.tolist()


def test_awkward_names_show_as_typed(lab):
    bold, dollars, template = AWKWARD_NAMES
    preview = pick_file(lab, as_csv(random_columns(AWKWARD_NAMES)), "<i>t.csv")
    expect(preview.locator("h2")).to_have_text("<i>t.csv")
    expect(preview.locator("th b")).to_have_text(AWKWARD_NAMES)
    expect(menu(preview, "Target").locator("option")).to_have_text(AWKWARD_NAMES)
    press(lab, "Fit")

    expect(lab.panel("fit").locator(".xtitle")).to_have_text(f"Actual {template}")
    choose(lab, "Coefficients")
    for name in (bold, dollars):
        for place in ("#panel-fit .chart", "#panel-path .chart", "#equation"):
            expect(lab.page.locator(place)).to_contain_text(name)
    press(lab, "Objective")
    expect(lab.page.locator("#objective")).to_contain_text(bold)
    lab.page.keyboard.press("Escape")
    lab.page.get_by_role("button", name="Features").click()
    expect(lab.page.locator("#data-upload .features label")).to_have_text([bold, dollars])
    lab.page.keyboard.press("Escape")

    for feature, target in [(bold, template), (dollars, bold), (template, dollars)]:
        lab.set({"data.features": [feature], "data.target": target})
        for panel, figure in [("fit", "fit"), ("biasvar", "bundle")]:
            lab.set({f"view.{panel}": figure})
            expect(lab.panel(panel).locator(".xtitle")).to_have_text(feature)
            expect(lab.panel(panel).locator(".ytitle")).to_have_text(target)
    press(lab, "Delete")
    expect(lab.page.locator("#delete")).to_contain_text("<i>t.csv")


def test_a_question_is_answered_and_the_earlier_reading_deleted(lab):
    preview = pick_file(lab, DATED)
    (first,) = keeps(lab, 1)
    expect(button(lab, "Fit")).to_be_disabled()
    press(lab, "Month, day, year")
    expect(preview.locator("td").first).to_have_text("2024-01-02")
    menu(preview, "Date order").select_option("dmy")
    expect(preview.locator("td").first).to_have_text("2024-02-01")
    press(lab, "Fit")
    assert lab.table("fit")["day"][0] == "2024-02-01"
    assert keeps(lab, 1) == [lab.state()["data"]["id"]]
    assert not exists(lab, first)


@pytest.mark.parametrize("leave", ["Escape", "page"])
def test_an_abandoned_preview_is_deleted(lab, leave):
    pick_file(lab, CLEAN)
    (id,) = keeps(lab, 1)
    assert exists(lab, id)
    if leave == "page":
        lab.page.goto("about:blank")
    else:
        lab.page.keyboard.press(leave)
    for _ in range(200):
        if not exists(lab, id):
            return
        lab.page.wait_for_timeout(50)
    pytest.fail("The table is still on the server.")


def test_a_table_in_use_outlives_a_rereading(lab):
    fit_file(lab, as_csv({"group": [1, 2, 3] * 10, "y": range(30)}))
    used = lab.state()["data"]["id"]
    press(lab, "Preview")
    types = menu(lab.page, "Type of group")
    types.focus()
    types.select_option("category")
    lab.settle()
    expect(types).to_be_focused()
    press(lab, "Fit")
    assert lab.state()["data"]["id"] != used
    expect(lab.page.locator("#equation")).to_contain_text("group[2]")
    assert exists(lab, used)


def test_only_the_uploader_can_delete(lab, open_lab):
    fit_file(lab, CLEAN)
    id = lab.state()["data"]["id"]
    expect(lab.page.locator("#data-upload")).to_contain_text("Anyone with the link")
    key = lab.page.evaluate("JSON.parse(Object.values(localStorage)[0]).key")
    link = shared_link(lab)
    assert key not in link + lab.page.url

    guest = open_lab(link.partition("#")[2])
    assert numbers(guest) == numbers(lab)
    expect(button(guest, "Delete")).to_be_hidden()

    lab.page.reload()
    press(lab, "Delete")
    lab.page.locator("#delete").get_by_role("button", name="Delete").click()
    assert keeps(lab, 0) == []
    assert not exists(lab, id)
    assert lab.settle().state()["data"]["source"] == "generated"

    guest.expects_refusals = True
    guest.page.reload()
    expect(guest.page.locator("#section-data")).to_contain_text("may have been deleted")


def test_a_file_past_the_limit_is_refused_unsent(lab, tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(LIMITS.file_bytes + 1)
    lab.page.locator("input[type=file]").set_input_files(tmp_path / "huge.csv")
    expect(lab.page.locator("#preview")).to_contain_text("the most is 50 MB")
    assert "datasets" not in lab.sent


def test_an_unreadable_file_keeps_the_lab_as_it_was(lab):
    lab.expects_refusals = True
    before = numbers(lab)
    preview = pick_file(lab, "")
    expect(preview.get_by_role("alert")).to_contain_text("no rows of data")
    press(lab, "Cancel")
    assert numbers(lab) == before


def test_progress_shows_until_the_answer_comes(lab):
    held = []
    lab.page.route("**/datasets", lambda route: held.append(route))
    file = {"name": "t.csv", "mimeType": "text/csv", "buffer": CLEAN.encode()}
    with lab.page.expect_request("**/datasets"):
        lab.page.locator("input[type=file]").set_input_files(file)
    bar = lab.page.get_by_role("progressbar", name="Upload")
    expect(bar).to_be_visible()
    held[0].continue_()
    expect(button(lab, "Fit")).to_be_focused()
    expect(bar).to_be_hidden()


def test_built_in_tables_have_their_credit_and_one_class_against_the_rest(lab):
    choose(lab, "Upload")
    press(lab, "Palmer penguins")
    press(lab, "Preview, credit and terms")
    expect(lab.page.locator("#preview")).to_contain_text(BUILTIN["penguins"].credit)
    expect(lab.page.locator("#preview")).to_contain_text(BUILTIN["penguins"].terms)
    press(lab, "Cancel")

    tab = lab.page.locator("#data-upload")
    menu(tab, "Target").select_option("species")
    menu(tab, "Class to predict").select_option("Gentoo")
    assert set(lab.settle().table("fit")["species"]) == {"Gentoo", "not Gentoo"}
    assert lab.page.evaluate("settings.scrollHeight <= settings.clientHeight")

    table = lab.state()["data"]
    assert choose(lab, "Generate").state()["data"]["function"] == "sine"
    assert choose(lab, "Upload").state()["data"] == table


def test_features_are_found_among_hundreds_of_columns(lab):
    names = [f"gene{j}" for j in range(400)] + ["y"]
    fit_file(lab, as_csv(random_columns(names, rows=30)))
    assert lab.evaluate("store.facts.inputs") == 400
    assert len(lab.page.url) < 500

    lab.page.get_by_role("button", name="Features").click()
    press(lab, "None")
    expect(lab.page.locator("#data-upload")).to_contain_text("at least one feature")
    lab.page.get_by_role("textbox", name="Find a column").fill("GENE39")
    press(lab, "All")
    lab.page.get_by_role("checkbox", name="gene39", exact=True).uncheck()
    assert lab.settle().state()["data"]["features"] == names[390:400]
    press(lab, "Only gene395")
    expect(lab.panel("fit").locator(".xtitle")).to_have_text("gene395")
