"""The columns' names, and whether the first column only names the rows."""

import re

from core.data.reading.cells import look
from core.data.reading.layout import Layout, extent
from core.data.reading.options import ROW_NAMES, Question, choices
from core.messages import Note, Refusal, counted, listing

_LONGEST_NAME = 200
_ID_NAME = re.compile(
    r"(?i:(?:.*[ _.-])?(?:id|idx|uuid)|id[ _.-].*|index|no\.?|nr\.?|#|obs|rownames?|row[ _.]?"
    r"(?:id|no|number|names?)?|unnamed: 0|s\.? ?no\.?|serial no\.?|\.\.\.1)|.*[a-z]I[dD]"
)
# A header that begins like this has a name for the first column.
_FIRST_NAME = re.compile(
    r"(.*[ _.])?(name|label|country|city|state|model|sample|subject|student|item"
    r"|t|n|i|time|day|week|month|year|trial|run|step|epoch)",
    re.IGNORECASE,
)


def is_id_name(name: str) -> bool:
    return bool(_ID_NAME.fullmatch(name))


def place_header(layout: Layout, row_names: bool | None) -> tuple[list[str], Question | None]:
    """A name or "" for each column. R leaves out the first name, and other programs the last."""
    header = layout.header[: layout.width]
    used = max(map(extent, layout.rows), default=0)
    short = used - len(header) if header else 0
    question = None
    if short > 1 and short == len(header) and _are_digits(layout.rows):
        raise Refusal(
            f"The header on line {layout.header_line:,} has {len(header)} names, but the rows "
            f"have {used} cells. If commas are both the delimiter and the decimal mark, save the "
            "file with semicolons between the cells.",
            "file",
        )
    if short == 1 and row_names is None:
        row_names = _first_column_names_rows(header[0], [cells[0].strip() for cells in layout.rows])
        question = Question(
            code="short_header",
            message=f"The header has {counted(len(header), 'name')} for {used} columns. "
            + (
                "The first column was taken to name the rows, as R writes tables."
                if row_names
                else "The last column was taken to be the one without a name."
            ),
            option="row_names",
            choices=choices(ROW_NAMES),
        )
    if short > 0 and row_names:
        header = ["", *header]
    return header + [""] * (layout.width - len(header)), question


def _are_digits(rows: list[list[str]]) -> bool:
    return all(cell.lstrip("-").isdigit() for cells in rows for cell in cells)


def _first_column_names_rows(first_name: str, cells: list[str]) -> bool:
    """Row names never repeat, and are words or row numbers. Years and measurements are data."""
    name = first_name.strip()
    if len(set(cells)) < len(cells) or is_id_name(name) or _FIRST_NAME.fullmatch(name):
        return False
    if all(re.fullmatch(r"[0-9]{1,7}", cell) for cell in cells):
        return min(map(int, cells)) <= 1 or max(map(int, cells)) < 1000
    return any(look(cell) == "word" for cell in cells)


def distinct_names(header: list[str], has_header: bool) -> tuple[list[str], list[Note]]:
    """An empty name becomes "column 3", and a second "x" becomes "x (2)"."""
    given = [" ".join(name.split())[:_LONGEST_NAME].strip() for name in header]
    reserved, names, changed = set(given), dict[str, None](), []
    copies: dict[str, int] = {}
    for j, name in enumerate(given):
        base = chosen = name or f"column {j + 1}"
        while chosen in names or (chosen != name and chosen in reserved):
            copies[base] = copies.get(base, 1) + 1
            chosen = f"{base} ({copies[base]})"
        names[chosen] = None
        if chosen != name:
            changed.append(f"“{chosen}”")
    if not has_header:
        message = "No line names the columns, so they are numbered."
        return list(names), [Note(code="no_header", message=message)]
    message = f"Names that were empty or repeated became {listing(changed)}."
    return list(names), [Note(code="columns_renamed", message=message)] if changed else []
