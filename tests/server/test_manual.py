"""Every example in the manual has a test, and what the manual names is there."""

import re

import pytest

from app.config import Config
from app.lessons import claims
from core.data.builtin import BUILTIN
from core.data.generators import GENERATORS
from core.data.reading.options import Options
from core.experiments.catalog import EXPERIMENTS
from core.models.bases import BASES
from tests.manual import ALL, KINDS, PAGES, ROOT, codes, examples, found_in


def source_of(*folders):
    files = [file for folder in folders for file in (ROOT / folder).rglob("*.py")]
    return "".join(file.read_text("utf-8") for file in files)


def uncovered(found):
    return [(one.page, one.code) for one in found if one.must_run and not one.kind]


def test_every_block_and_command_is_of_a_kind_that_a_test_runs():
    assert uncovered(ALL) == [], "Add a kind to tests/manual.py, and a test that runs it."
    tests = source_of("tests")
    assert [kind for kind in KINDS if not re.search(rf'(examples|codes)\("{kind}"\)', tests)] == []
    assert [kind for kind in KINDS if not codes(kind)] == []


@pytest.mark.parametrize(
    "text",
    [
        "```sh\nmake all\n```",
        "```python\nprint(1)\n```",
        "    scripts/test\n    make all",
        "- In a list:\n\n      make all",
        "| a |\n|---|\n| `npm run build` |",
    ],
)
def test_a_new_example_is_noticed(text):
    assert len(uncovered(found_in("new.md", text))) == 1


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    text = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.S)
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    links = (f"({page.relative_to(ROOT).as_posix()})" for page in PAGES[1:])
    assert [link for link in links if link not in readme] == []


def test_the_files_that_are_named_exist():
    assert [name for name in codes("file") if not any(ROOT.glob(name.rstrip("/")))] == []


def test_the_settings_that_are_named_are_read():
    settings = {f"FITSCOPE_{name.upper()}" for name in Config.model_fields}
    settings |= set(re.findall(r'environ\.get\("(\w+)"', source_of("tests", "benchmarks")))
    assert {code.partition("=")[0] for code in codes("setting")} <= settings


def test_the_table_of_settings_is_the_real_one():
    text = (ROOT / "docs" / "deployment.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `FITSCOPE_(\w+)` \| (.*?) ?\| (.*) \|$", text, re.MULTILINE)
    assert [name.lower() for name, *_ in rows] == list(Config.model_fields)
    for (_, default, meaning), field in zip(rows, Config.model_fields.values(), strict=True):
        assert meaning == field.description
        if not field.default_factory:
            assert default == (f"`{field.default}`" if field.default else "")


def test_every_code_of_a_note_is_explained():
    notes = set(re.findall(r'(?:Note|Question)\(\s*code="(\w+)"', source_of("core")))
    assert len(notes) > 20
    assert notes - {example.code for example in ALL} == set()


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("api.md", [f"/{name}" for name in EXPERIMENTS]),
        ("data-files.md", [*BUILTIN, *Options.model_fields]),
        ("models.md", [*GENERATORS, *BASES]),
        ("writing-lessons.md", claims.FUNCTIONS),
    ],
)
def test_every_entry_of_a_registry_is_in_the_manual(page, names):
    assert set(names) <= {one.code.partition("(")[0] for one in ALL if one.page == page}


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_the_fields_listed_for_an_experiment_are_real(name):
    text, entry = (ROOT / "docs" / "api.md").read_text("utf-8"), EXPERIMENTS[name]
    cells = re.search(rf"^\| `/{name}` \|(.*)\|(.*)\|$", text, re.MULTILINE).groups()
    for cell, model in zip(cells, (entry.request, entry.result), strict=True):
        listed = re.findall(r"`([a-z]\w*)[`.]", cell)
        assert set(listed) <= set(model.model_json_schema()["properties"])


@examples("check")
def test_a_check_is_one_that_ci_runs(code):
    """To run it here would be to run it twice, or without end."""
    steps = "".join((ROOT / name).read_text() for name in (".ci/run", "scripts/check"))
    assert code == ".ci/run" or re.search(rf"{code}( &)?$", steps.replace(" --silent", ""), re.M)


@examples("part of the suite")
def test_a_part_of_the_suite_is_there(code):
    assert any(ROOT.glob(code.split()[-1]))
