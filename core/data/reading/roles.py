"""Whether a line is a row of the table, or a title, a total or the like."""

import re

from core.data.reading.cells import is_unit, look
from core.data.reading.layout import Layout, extent, looks
from core.data.reading.options import Reason
from core.data.reading.records import is_blank, is_comment
from core.data.reading.vocabulary import MISSING_TEXT
from core.data.table import level_key

_TOTAL = r"(?:grand |sub-?)?totals?|totaal|totale|gesamt|insgesamt|summe"
_STATISTIC = (
    r"sum|mean|average|avg|median|min|max|minimum|maximum|count|sd|std\.? ?(?:dev)?|stdev"
    r"|standard deviation|mittelwert|moyenne|somme|suma|all|overall"
)
_IS_TOTAL = re.compile(rf"(?:{_TOTAL}) ?(?::|\(.*\))?", re.IGNORECASE)
_IS_STATISTIC = re.compile(rf"(?:{_STATISTIC}) ?(?::|\(.*\))?", re.IGNORECASE)
_BEGINS_SUMMARY = re.compile(rf"(?:{_TOTAL}|{_STATISTIC})\b|.* total$", re.IGNORECASE)
_IS_NOTE = re.compile(r"(?:sources?|notes?|quelle|generated|exported)\b.*:|[*©]", re.IGNORECASE)


def is_plain(cells: list[str], layout: Layout) -> bool:
    """It begins and ends like a row of data."""
    first = cells[0].strip()
    if 0 in layout.valued:
        return first[-1:].isdigit() and first[0] in "0123456789-+."
    return (
        first[:1].isalnum()
        and cells[-1].strip() != ""
        and cells[:2] != layout.header[:2]
        and not (_BEGINS_SUMMARY.match(first) or _IS_NOTE.match(first))
    )


def certain_reason(
    line: int, cells: list[str], layout: Layout, by_blanks: bool, before_data: bool
) -> Reason | None:
    """Why a line is no row of the table, wherever it stands."""
    if is_blank(cells):
        return "empty"
    if is_comment(cells) and (line < layout.first_line or not _is_row_with_hash(cells, layout)):
        return "comment"
    if line < layout.first_line:
        return "title"
    if cells == layout.header:
        return "header"
    if before_data and layout.header and {cell.strip() for cell in cells} <= {"-", ""}:
        return "units"
    j, label = _label(cells)
    if _IS_TOTAL.fullmatch(label) or (j in layout.valued and _BEGINS_SUMMARY.match(label)):
        return "total"
    if _is_wordy(cells, layout):
        found = looks(cells, layout.valued)
        alone = extent(cells) == j + 1 and layout.width > 1
        # One word in a row is a typo, unless it is a unit just below the header.
        unit = before_data and any(map(is_unit, cells))
        if not found["value"] and (alone or found["word"] > 1 or unit):
            return "units" if before_data else "footer"
    # Between blanks, nothing shows which cell of a short row is the absent one.
    if len(cells) != layout.width and (by_blanks or extent(cells) > layout.width):
        return "ragged"
    return None


def reason_at_end(
    cells: list[str], layout: Layout, after_gap: bool, levels: set[str]
) -> Reason | None:
    """Why a line is no row of the table, if no rows follow it. "Average" may be a grade."""
    _, label = _label(cells)
    if _IS_STATISTIC.fullmatch(label) and level_key(cells[0]) not in levels:
        return "total"
    if layout.width == 1 or look(label) != "word":
        return None
    alone = sum(bool(cell.strip()) for cell in cells) == 1
    if alone and (after_gap or len(cells) < layout.width or len(label.split()) > 3):
        return "footer"
    return "footer" if _IS_NOTE.match(label) or (after_gap and _is_wordy(cells, layout)) else None


def _label(cells: list[str]) -> tuple[int, str]:
    """The first cell that is not empty, with its position."""
    return next((j, cell.strip()[:200]) for j, cell in enumerate(cells) if cell.strip())


def _is_wordy(cells: list[str], layout: Layout) -> bool:
    """The first thing in the columns of values is a word."""
    for j in sorted(layout.valued):
        if j < len(cells) and cells[j].strip() and (found := look(cells[j])) != "missing":
            return found == "word"
    return False


def _is_row_with_hash(cells: list[str], layout: Layout) -> bool:
    """#N/A is a missing value, and in a column of text, #1 is a name."""
    first = cells[0].strip()
    named = 0 not in layout.valued and first[1:2].isalnum() and len(cells) == layout.width
    return named or level_key(first) in MISSING_TEXT
