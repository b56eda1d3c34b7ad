"""Images, CSV and code, as they leave the page."""

import csv
import json
import os
import shutil
import struct
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.browser.steps import (
    AWKWARD_NAMES,
    as_csv,
    button,
    choose,
    downloaded,
    fit_file,
    press,
    random_columns,
)

QUOTED_NAMES = ["it's", 'a "b" \\n', "$(echo x) `y` $HOME !", "JSON", "größe 😀", "None", "y"]
CHARTS = {
    "fit": "Fit",
    "cv": "Error",
    "biasvar": "Bias and variance",
    "path": "Regularization path",
}


def run(lab, form, *program):
    """Download the code and run it. The result is its last line, as JSON."""
    choose(lab, form)
    direct = os.environ | {"no_proxy": "*", "NO_PROXY": "*", "PYTHONUTF8": "1"}
    command = [*program, downloaded(lab, "Download")]
    done = subprocess.run(command, env=direct, capture_output=True, check=True, encoding="utf-8")
    return json.loads(done.stdout.splitlines()[-1])


def saved_rows(lab):
    with downloaded(lab, "Numbers as CSV").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize("form", ["curl", "httpx", "scikit-learn"])
def test_exported_code_gives_the_charts_numbers(open_lab, form):
    if form == "curl" and not (shutil.which("curl") and shutil.which("sh")):
        pytest.skip("There is no curl or no shell here.")
    lab = fit_file(open_lab("model.standardize=true"), as_csv(random_columns(QUOTED_NAMES)))
    press(lab, "Export")
    program = "sh" if form == "curl" else sys.executable
    for panel, field in [("fit", "coefficients"), ("cv", "cv_error")]:
        choose(lab, CHARTS[panel])
        shown = lab.evaluate("panels[argument].shown.answers[argument]", panel)
        answer = run(lab, form, program)
        assert answer[field] == pytest.approx(shown[field], rel=1e-6)
        assert answer.get("terms", QUOTED_NAMES[:-1]) == QUOTED_NAMES[:-1]


def test_every_chart_is_saved_as_png_svg_and_csv(lab):
    press(lab, "Export")
    for panel, title in CHARTS.items():
        choose(lab, title)
        assert struct.unpack(">II", downloaded(lab, "PNG").read_bytes()[16:24]) == (1920, 1200)
        drawing = ElementTree.parse(downloaded(lab, "SVG")).getroot()
        assert lab.panel(panel).locator(".xtitle").text_content() in drawing.itertext()
        header, *rows = saved_rows(lab)
        table = lab.table(panel)
        assert header == list(table)
        last = table[header[-1]]
        assert [float(row[-1]) if row[-1] else None for row in rows] == last


def test_awkward_names_stay_as_typed_in_an_image(lab):
    fit_file(lab, as_csv(random_columns([*AWKWARD_NAMES, "y"])))
    choose(press(lab, "Export"), CHARTS["path"])
    drawing = ElementTree.parse(downloaded(lab, "SVG")).getroot()
    assert set(AWKWARD_NAMES) <= {text.strip() for text in drawing.itertext()}


def test_no_cell_can_run_as_a_formula_and_negative_numbers_stay_numbers(lab):
    columns = random_columns(["=1+1", "@SUM(A1);-2+3"])
    fit_file(lab, as_csv(columns | {"+class": ["-a", "=b"] * 20}))
    press(lab, "Export")
    header, *rows = saved_rows(lab)
    assert header[2:5] == ["'=1+1", "'@SUM(A1);'-2+3", "'+class"]
    assert {row[4] for row in rows} == {"'-a", "'=b"}
    assert min(columns["=1+1"]) < 0
    assert [float(row[2]) for row in rows] == columns["=1+1"].tolist()


def test_the_test_error_stays_sealed_until_revealed(lab):
    def test_residuals():
        return [row[-1] for row in saved_rows(lab) if row[1] == "Test"]

    press(lab, "Export")
    assert set(test_residuals()) == {""}
    for chart in ("Error", "Fit"):
        for form in ("scikit-learn", "httpx", "curl"):
            choose(choose(lab, chart), form)
            expect(lab.page.locator("#export pre")).to_be_hidden()
            expect(button(lab, "Download")).to_be_disabled()

    press(lab, "Reveal it and show the code")
    assert lab.state()["view"]["looks"] == 1
    squares = [float(residual) ** 2 for residual in test_residuals()]
    error = run(lab, "httpx", sys.executable)["metrics"]["test"]["mse"]
    assert error == pytest.approx(sum(squares) / len(squares))


def test_a_model_without_a_script_says_so(open_lab):
    lab = open_lab("model.kind=network&model.descent.epochs=20&split.test=0.2")
    lab.expects_refusals = True
    press(lab, "Export")
    expect(lab.page.locator("#export").get_by_role("alert")).to_contain_text("scikit-learn")
    expect(button(lab, "Reveal it and show the code")).to_be_hidden()


OVERLAPS = """async (source) => {
    const text = decodeURIComponent(source.slice(source.indexOf(',') + 1));
    const image = new DOMParser().parseFromString(text, 'image/svg+xml').documentElement;
    document.body.append(image);
    const legend = image.querySelector('.legend').getBoundingClientRect();
    const found = [...image.querySelectorAll('text:not(.legend *)')].filter((label) => {
        const box = label.getBoundingClientRect();
        return box.top < legend.bottom && box.left < legend.right && box.width;
    }).map((label) => label.textContent);
    image.remove();
    return found;
}"""


def test_an_images_legend_covers_no_label(open_lab):
    lab = press(open_lab("model.degree=4&model.penalty=lasso&model.lambda=0.01"), "Export")
    for title in CHARTS.values():
        source = choose(lab, title).page.locator("#export img").get_attribute("src")
        assert lab.page.evaluate(OVERLAPS, source) == []
