"""The examples in the README and the manual: every code block, and inline code that can be tried.

An example's kind is the first pattern below that it matches. A test takes those of one kind from
`examples`, and tests/server/test_manual.py fails on a block or command that has no kind.
"""

import re
from dataclasses import dataclass
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
ADDRESS = "http://127.0.0.1:8000"

_SETTINGS = r"(?:[A-Z_]+=\S+ )*"
_PROGRAM = r"(?:\S*bin/)?(?:fitscope|python3?|pytest|pip|npm|npx|docker|curl|git|sh|bash)"
_COMMAND = re.compile(rf"{_SETTINGS}(?:{_PROGRAM}|scripts/[\w-]+|\.ci/run)(?: |$)")
KINDS = {
    "call": rf"(?:curl|import) .*{re.escape(ADDRESS)}.*",
    "task": r"fitscope (?:usage|delete|compile)\b.*",
    "start": rf"{_SETTINGS}fitscope(?: \[?--.*)?",
    "first start": r"scripts/run\b.*",
    "install": r"pip install .*",
    "check": r"\.ci/run|scripts/check|scripts/test|npm run (?:lint|typecheck)",
    "part of the suite": r"(?:scripts/test|pytest) tests/\S+",
    "lesson check": r"FITSCOPE_LESSONS_DIR=\S+ \S*pytest .*",
    "format": r"npm run format",
    "screenshot": r"scripts/screenshot",
    "benchmark": r"python -m benchmarks\..*",
    "compose": rf"{_SETTINGS}docker compose --file .*",
    "proxy": r"location .*",
    "lesson": r"title = .*",
    "lesson mistake": r"\S+\.toml: .*",
    "recipe": r"(?:#|---) core/\S+\.py\n.*",
    "progress": r'\{"progress":.*',
    "json": r'\{"\w+": (?!\[\{"loc",)[^…]*\}',
    "route": r"(?:GET|POST|DELETE) /\S*",
    "link": r"/[\w/-]*#\S+|view\.\w+=\S+",
    "script": r"const .*",
    "file": r"(?:app|benchmarks|core|deploy|docs|static|templates|tests)/\S*",
    "setting": r"FITSCOPE_\w+(?:=\S+)?",
}
NOT_TO_RUN = {
    "formula": r"[^\n]*[λΣσ←][^\n]*",
    "said to be untested": r"docker (?:build|run|compose up|compose config)",
}


@dataclass(frozen=True)
class Example:
    page: str
    code: str
    must_run: bool

    @property
    def kind(self):
        patterns = KINDS | NOT_TO_RUN
        return next((k for k, p in patterns.items() if re.fullmatch(p, self.code, re.S)), None)


def found_in(page, text):
    for token in MarkdownIt().enable("table").parse(text):
        code = token.content.strip()
        if token.type == "code_block" and _COMMAND.match(code):
            for line in code.splitlines():
                yield Example(page, line.partition("  #")[0].strip(), True)
        elif token.type in ("code_block", "fence"):
            yield Example(page, code, True)
        for child in token.children or []:
            if child.type == "code_inline":
                yield Example(page, child.content, bool(_COMMAND.match(child.content)))


ALL = [found for page in PAGES for found in found_in(page.name, page.read_text("utf-8"))]


def codes(kind):
    """Each distinct example of a kind."""
    assert kind in KINDS
    return list(dict.fromkeys(example.code for example in ALL if example.kind == kind))


def examples(kind):
    """Runs a test on each, as its argument `code`."""
    names = [" ".join(code.split())[:50] for code in codes(kind)]
    return pytest.mark.parametrize("code", codes(kind), ids=names)


def filled_in(command):
    """With every option in [brackets] given, and a value for each capital letter."""
    command = re.sub(r"\[(--[^]]*)\]", r"\1", command)
    return re.sub(r" ([HPN])\b", lambda m: {"H": " localhost", "P": " 0", "N": " 1"}[m[1]], command)


def write_lessons(folder):
    """The folder that the guide to writing lessons describes."""
    (lesson,) = codes("lesson")
    (folder / "my-lessons").mkdir()
    (folder / "my-lessons" / "20-noise.toml").write_text(lesson + "\n", encoding="utf-8")
    return folder / "my-lessons"
