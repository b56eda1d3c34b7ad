"""Things that a student does, which several browser tests share."""

from pathlib import Path

import numpy as np

PANELS = ["fit", "cv", "biasvar", "path"]
AWKWARD_NAMES = ["<b>x</b>", "$x$", "%{y}"]


def button(lab, name):
    return lab.page.get_by_role("button", name=name, exact=True)


def menu(scope, name):
    return scope.get_by_role("combobox", name=name, exact=True)


def press(lab, name):
    button(lab, name).click()
    return lab.settle()


def choose(lab, name):
    lab.page.get_by_role("radio", name=name, exact=True).check()
    return lab.settle()


def parabola(rows=40):
    x = np.linspace(-2, 2, rows).round(3)
    return x, (x**2 + np.random.default_rng(0).normal(0, 0.3, rows)).round(3)


def as_csv(columns):
    """Columns by name, with every name quoted."""
    header = ",".join('"' + name.replace('"', '""') + '"' for name in columns)
    lines = [",".join(map(str, row)) for row in zip(*columns.values(), strict=True)]
    return "\n".join([header, *lines])


def random_columns(names, rows=40):
    values = np.random.default_rng(1).normal(size=(len(names), rows)).round(3)
    values[-1] = (values[-1] + 2 * values[:-1].sum(axis=0)).round(3)
    return dict(zip(names, values, strict=True))


def pick_file(lab, text, name="table.csv"):
    """Open a file's preview with the picker."""
    choose(lab, "Upload")
    with lab.page.expect_file_chooser() as picker:
        button(lab, "Choose a file").click()
    picker.value.set_files({"name": name, "mimeType": "text/csv", "buffer": text.encode()})
    lab.settle()
    return lab.page.locator("#preview")


def fit_file(lab, text, name="table.csv"):
    pick_file(lab, text, name)
    return press(lab, "Fit")


def numbers(lab):
    return {panel: lab.table(panel) for panel in PANELS}


def shared_link(lab):
    press(lab, "Share")
    return lab.page.get_by_role("textbox", name="Link", exact=True).input_value()


def downloaded(lab, name):
    with lab.page.expect_download() as download:
        button(lab, name).click()
    return Path(download.value.path())
