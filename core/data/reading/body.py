"""Which lines are rows of the table, and which are titles, totals and the like."""

import re
from array import array
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from core.data.reading.cells import is_unit, look
from core.data.reading.layout import Layout, extent, looks
from core.data.reading.numbers import SEPARATOR
from core.data.reading.options import LeftOut, Reason
from core.data.reading.records import Record, is_blank, is_comment
from core.data.reading.text import quoted, too_many_rows
from core.data.reading.vocabulary import MISSING_TEXT
from core.data.table import level_key
from core.limits import LIMITS
from core.messages import Note, Refusal, counted, listing

_CHUNK_CELLS = 40_000
_LISTED = 10
_MOST_STRAY_LINES = 20_000
_TOTAL = r"(?:grand |sub-?)?totals?|totaal|totale|gesamt|insgesamt|summe"
_STATISTIC = (
    r"sum|mean|average|avg|median|min|max|minimum|maximum|count|sd|std\.? ?(?:dev)?|stdev"
    r"|standard deviation|mittelwert|moyenne|somme|suma|all|overall"
)
_IS_TOTAL = re.compile(rf"(?:{_TOTAL}) ?(?::|\(.*\))?", re.IGNORECASE)
_IS_STATISTIC = re.compile(rf"(?:{_STATISTIC}) ?(?::|\(.*\))?", re.IGNORECASE)
_BEGINS_SUMMARY = re.compile(rf"(?:{_TOTAL}|{_STATISTIC})\b|.* total$", re.IGNORECASE)
_IS_NOTE = re.compile(r"(?:sources?|notes?|quelle|generated|exported)\b.*:|[*©]", re.IGNORECASE)
_EXPLAINED: dict[Reason, str] = {
    "title": "above the table",
    "comment": "of comments",
    "units": "of units",
    "empty": "with nothing in",
    "total": "of totals",
    "header": "repeating the header",
    "footer": "of text instead of data",
    "ragged": "with too many or too few cells",
}


@dataclass(eq=False)
class Body:
    """The rows, gathered column by column, and an account of every other line."""

    width: int
    lines: "array[int]" = field(default_factory=lambda: array("q"))
    """The line of each row."""
    padded: list[int] = field(default_factory=list)
    """The lines that ended early, and were filled up with missing cells."""
    guessed_total: bool = False
    """A last row was left out for a label, such as "Max", that could also be a name."""
    _cells: list[str] = field(default_factory=list)
    _chunks: list[list[str]] = field(default_factory=list)
    _skipped: dict[Reason, tuple[list[int], str]] = field(default_factory=dict)

    def add(self, line: int, cells: list[str]) -> None:
        self.lines.append(line)
        self._cells += cells
        if len(self._cells) >= _CHUNK_CELLS:
            self._pack()

    def add_uneven(self, line: int, cells: list[str]) -> None:
        if len(cells) < self.width:
            self.padded.append(line)
        self.add(line, cells[: self.width] + [""] * (self.width - len(cells)))

    def skip(self, reason: Reason, line: int, cells: list[str]) -> None:
        if reason not in self._skipped:
            self._skipped[reason] = [], " ".join(" ".join(cells[:20])[:80].split())
        lines = self._skipped[reason][0]
        lines.append(line)
        if len(lines) > _MOST_STRAY_LINES and reason not in ("empty", "comment"):
            raise _no_table(self._account(reason))

    def _pack(self) -> None:
        if len(self.lines) > LIMITS.rows:
            raise too_many_rows()
        if len(self.lines) * self.width > LIMITS.cells:
            raise Refusal(
                f"The table has more than {LIMITS.cells:,} cells, which is the most. Upload "
                "fewer rows or columns.",
                "file",
            )
        if self._cells:
            columns = (self._cells[j :: self.width] for j in range(self.width))
            self._chunks.append([SEPARATOR.join(column) for column in columns])
            self._cells = []

    def columns(self) -> list[str]:
        """Each column as one string."""
        self._pack()
        chunks, self._chunks = self._chunks, []
        return [SEPARATOR.join(pieces) for pieces in zip(*chunks, strict=True)]

    def left_out(self) -> list[LeftOut]:
        return [self._account(reason) for reason in self._skipped]

    def _account(self, reason: Reason) -> LeftOut:
        lines, example = self._skipped[reason]
        message = f"Left out {counted(len(lines), 'line')} {_EXPLAINED[reason]}: {where(lines)}"
        return LeftOut(
            reason=reason,
            count=len(lines),
            lines=lines[:_LISTED],
            example=example,
            message=f"{message} ({quoted(example)})." if example else f"{message}.",
        )

    def padding_note(self) -> Note | None:
        message = (
            f"Too few cells on {where(self.padded)}. The last columns count as missing there; "
            "if an earlier cell is the absent one, mend the file."
        )
        return Note(code="short_rows", message=message) if self.padded else None


def where(lines: list[int]) -> str:
    shown = [str(line) for line in lines[:5]] + [f"{len(lines) - 5:,} more"] * (len(lines) > 5)
    return f"line{'s' * (len(lines) > 1)} {listing(shown)}"


def read_body(found: Iterable[Record], layout: Layout, by_blanks: bool) -> Body:
    body, width = Body(layout.width), layout.width
    # Rows that are data if more data follows, and a footer if not.
    held: list[tuple[Reason, int, list[str]]] = []
    levels: set[str] = set()
    blank_line = 0
    for line, cells in found:
        # Nearly every row is settled by this one test.
        if not (len(cells) == width and line >= layout.first_line and _is_plain(cells, layout)):
            if line == layout.header_line:
                continue
            reason = _certain_reason(line, cells, layout, by_blanks, not body.lines)
            if reason:
                body.skip(reason, line, cells)
                blank_line = line if reason == "empty" else blank_line
                continue
            reason = _reason_at_end(cells, layout, bool(held) or blank_line == line - 1, levels)
            if reason and len(held) < 100:
                held.append((reason, line, cells))
                continue
        if held:
            for _, earlier, row in held:
                levels.add(level_key(row[0]))
                body.add_uneven(earlier, row)
            held.clear()
        (body.add if len(cells) == width else body.add_uneven)(line, cells)
    labels = Counter(level_key(cells[0]) for reason, _, cells in held if reason == "total")
    for reason, line, cells in held:
        # A table has one mean. Several rows called "Average" are a level, sorted to the end.
        if reason == "total" and labels[level_key(cells[0])] > 1 and cells[0].strip():
            body.add_uneven(line, cells)
        else:
            body.skip(reason, line, cells)
            body.guessed_total |= reason == "total"
    for account in body.left_out():
        if account.reason == "ragged" and account.count > max(2, len(body.lines) / 4):
            raise _no_table(account)
    return body


def _no_table(account: LeftOut) -> Refusal:
    return Refusal(
        f"The file has {account.count:,} or more lines {_EXPLAINED[account.reason]}, starting "
        f"with line {account.lines[0]} ({quoted(account.example)}). Give every row one cell for "
        "each column, put quotes round cells that hold the delimiter, or choose another delimiter.",
        "file",
    )


def _is_plain(cells: list[str], layout: Layout) -> bool:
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


def _certain_reason(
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


def _reason_at_end(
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
