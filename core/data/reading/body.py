"""Gathering the rows of the table, with an account of the lines that are left out."""

from array import array
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from core.data.reading.layout import Layout
from core.data.reading.numbers import SEPARATOR
from core.data.reading.options import LeftOut, Reason
from core.data.reading.records import Record
from core.data.reading.roles import certain_reason, is_plain, reason_at_end
from core.data.reading.text import quoted, too_many_rows
from core.data.table import level_key
from core.limits import LIMITS
from core.messages import Note, Refusal, counted, listing

_CHUNK_CELLS = 40_000
_LISTED = 10
_MOST_STRAY_LINES = 20_000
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
    lines: array[int] = field(default_factory=lambda: array("q"))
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
        if not (len(cells) == width and line >= layout.first_line and is_plain(cells, layout)):
            if line == layout.header_line:
                continue
            reason = certain_reason(line, cells, layout, by_blanks, not body.lines)
            if reason:
                body.skip(reason, line, cells)
                blank_line = line if reason == "empty" else blank_line
                continue
            reason = reason_at_end(cells, layout, bool(held) or blank_line == line - 1, levels)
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
