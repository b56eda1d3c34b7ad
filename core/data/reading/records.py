"""From lines to rows of cells."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from core.data.reading.options import Delimiter
from core.data.reading.text import LONGEST_ROW, lines, quoted
from core.messages import Refusal

# The line on which a row starts, counted from 1, and its cells.
Record = tuple[int, list[str]]

MARKS: dict[Delimiter, str] = {
    "tab": "\t",
    "semicolon": ";",
    "pipe": "|",
    "comma": ",",
    "none": "\0",
}
_QUOTED = r'"(?:[^"]|"")*+"(?!\S)'
_CELL = {
    # A unit in brackets belongs to the name before it: time (s)
    "spaces": re.compile(_QUOTED + r"|\S++(?:(?<![)\]\d]) [(\[][^\s\d][^\s)\]]{0,12}[)\]])?"),
    "aligned": re.compile(_QUOTED + r"|\S++(?: \S++)*+"),
}
_RULE = re.compile(r"\s*+(?:[:+|]*+[-=]{3}[-=+:| ]*+)?\s*+")
_SAMPLE_ROWS = 400
_SAMPLE_CELLS = 40_000


def records(text: str, delimiter: Delimiter) -> Iterator[Record]:
    numbered = enumerate(lines(text), 1)
    mark = MARKS.get(delimiter)
    for number, line in numbered:
        if mark and ('"' not in line or (line[0] == "#" and line.count('"') % 2)):
            yield number, line.removesuffix("\n").split(mark)
        elif mark:
            yield number, _quoted_row(number, line, numbered, mark)
        elif delimiter == "spaces" and not ('"' in line or "(" in line or "[" in line):
            yield number, line.split() or [""]
        else:
            yield number, [_unquoted(cell) for cell in _CELL[delimiter].findall(line)] or [""]


def _quoted_row(number: int, first: str, rest: Iterator[tuple[int, str]], mark: str) -> list[str]:
    """A quoted cell may run over several lines, but only to a quote that properly ends it.

    Otherwise one stray quote would swallow the rows after it.
    """
    taken = [first.removesuffix("\n") + "\n"]

    def source() -> Iterator[str]:
        yield taken[0]
        size = 0
        for _, line in rest:
            taken.append(line)
            if (size := size + len(line)) > LONGEST_ROW:
                break
            yield line
        raise csv.Error

    try:
        cells = next(csv.reader(source(), delimiter=mark, skipinitialspace=True))
        if len(taken) > 1:
            next(csv.reader(taken, delimiter=mark, skipinitialspace=True, strict=True))
    except csv.Error:
        raise Refusal(
            f"Line {number:,}, {quoted(first)}, opens a quotation mark that is not properly "
            "closed. Close it or remove it.",
            "file",
        ) from None
    return cells


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def is_blank(cells: list[str]) -> bool:
    """Empty, or only decoration: a rule drawn with dashes, or the fence round pasted Markdown."""
    if not "".join(cells).strip() or cells[0].startswith("```"):
        return True
    return all(_RULE.fullmatch(cell) for cell in cells)


def is_comment(cells: list[str]) -> bool:
    return cells[0].lstrip().startswith(("#", "//", "% "))


def sample(found: Iterable[Record]) -> list[Record]:
    """The first rows that are not blank: enough of them to show how the file is laid out."""
    taken: list[Record] = []
    rows = cells = 0
    for record in islice(found, 20_000):
        if not is_blank(record[1]):
            taken.append(record)
            rows += not is_comment(record[1])
            cells += len(record[1])
            if rows >= _SAMPLE_ROWS or (cells > _SAMPLE_CELLS and len(taken) >= 12):
                break
    return taken
