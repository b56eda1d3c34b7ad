"""Where the table starts in a file, how wide it is, and which line names its columns."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from core.data.reading.cells import Look, is_unit, look
from core.data.reading.records import Record, is_comment
from core.limits import LIMITS
from core.messages import Refusal


@dataclass(frozen=True)
class Layout:
    header_line: int
    """0 when there is no header."""
    header: list[str]
    first_line: int
    """Nothing above this line is a row of the table."""
    width: int
    valued: frozenset[int]
    """The columns that hold numbers or dates."""
    rows: list[list[str]]
    """The first rows that are as wide as the table."""
    doubtful: bool
    """The header is made of numbers, and could be a row of data."""


def find_layout(sample: list[Record], header_row: int | None, by_blanks: bool) -> Layout:
    """`by_blanks`: the delimiter is blanks, so a title falls into as many cells as it has words."""
    below = [record for record in sample if record[0] > (header_row or 0)]
    plain = [record for record in below if not is_comment(record[1])]
    # Rows may begin with #, as #1 and #ff0000 do.
    plain = plain if len(plain) > 1 else [r for r in below if r[1][0][:2] != "# "]
    if not plain:
        raise no_rows(header_row)
    width, valued = _columns(plain)
    start = next((i for i, (_, cells) in enumerate(plain) if _is_data(cells, valued)), None)

    doubtful = False
    if header_row is not None:
        header = next((record for record in sample if record[0] == header_row), None)
        if header_row and header is None:
            raise Refusal(
                f"Line {header_row:,} is empty, or too far down to be the header. Choose the "
                "line with the columns' names, or 0 for none.",
                "header_row",
            )
        if header and is_comment(header[1]):
            header = _commented_header([header], header_row + 1, width) or header
    elif start is None:
        header = max(plain[:20], key=lambda record: min(_filled(record[1]), width))
    else:
        header = _best_header(plain[:start], plain[start][0], width, valued, by_blanks)
        header = header or _commented_header(sample, plain[start][0], width)
        if not header and _names_are_numbers(plain[start:], valued):
            header, doubtful = plain[start], True

    if header:
        first_line, names = header[0] + 1, header[1]
    else:
        titles = plain[: start or 0] if header_row is None else []
        first_line = 1 + max((n for n, cells in titles if _is_title(cells, valued)), default=0)
        names = []
    body = [cells for line, cells in plain if line >= first_line]
    # A header that matches some rows tells which of two widths is the right one.
    if len(names) < width and any(len(c) == len(names) and _is_data(c, valued) for c in body):
        width = len(names)
    rows = [cells for cells in body if len(cells) == width]
    width = max(width, extent(names))
    if max([extent(names), *map(extent, rows)]) > LIMITS.columns:
        raise Refusal(
            f"The file has more than {LIMITS.columns:,} columns, which is the most. Upload the "
            "columns that you need, with one row for each observation.",
            "file",
        )
    width = min(width, LIMITS.columns)
    inside = frozenset(j for j in valued if j < width)
    return Layout(header[0] if header else 0, names, first_line, width, inside, rows, doubtful)


def no_rows(header_row: int | None) -> Refusal:
    if header_row:
        message = f"There are no rows below line {header_row:,}. Choose an earlier header row."
        return Refusal(message, "header_row")
    return Refusal("The file has no rows of data. Add some below the columns' names.", "file")


def extent(cells: list[str]) -> int:
    """The number of cells, not counting empty ones at the end."""
    return next((j for j in range(len(cells), 0, -1) if cells[j - 1].strip()), 0)


def looks(cells: list[str], valued: frozenset[int]) -> Counter[Look]:
    """What a row has in the columns that should hold numbers or dates."""
    return Counter(look(cells[j]) for j in valued if j < len(cells))


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _columns(plain: list[Record]) -> tuple[int, frozenset[int]]:
    """The commonest width of the rows that hold values, and the columns in which they do."""
    seen = [[look(cell) for cell in cells[: LIMITS.columns + 1]] for _, cells in plain]
    holding = [i for i, row in enumerate(seen) if "value" in row]
    # In a table of words, a stray number or two mean nothing.
    chosen = holding if 10 * len(holding) > len(plain) else range(len(plain))
    counts: Counter[int] = Counter()
    for i in chosen:
        # A row counts by its values, so that a long preamble of settings cannot outvote the table.
        counts[len(plain[i][1])] += max(seen[i].count("value"), 1)
    width = max(counts, key=lambda width: (counts[width], width))
    rows = [seen[i] for i in chosen if len(plain[i][1]) == width]
    columns = [Counter(column) for column in zip(*rows[len(rows) // 3 :], strict=True)]
    return width, frozenset(
        j for j, found in enumerate(columns) if 0 < found["value"] >= found["word"] + found["other"]
    )


def _is_data(cells: list[str], valued: frozenset[int]) -> bool:
    """Values in most columns that should hold them, and no word there."""
    found = looks(cells, valued)
    return not found["word"] and 2 * found["value"] > len(valued) and not cells[0].endswith(":")


def _is_title(cells: list[str], valued: frozenset[int]) -> bool:
    found = looks(cells, valued)
    return bool(found["word"]) or (not found["value"] and _filled(cells) == 1)


def _best_header(
    above: list[Record], first_data: int, width: int, valued: frozenset[int], by_blanks: bool
) -> Record | None:
    """Of the lines above the data, the nearest of those with the most names."""
    counts = {
        line: _name_count(cells, width, valued)
        for line, cells in above
        if not (by_blanks and len(cells) > width)
        and not _is_caption(cells, width, first_data - line)
    }
    named = [(line, cells) for line, cells in above if counts.get(line)]
    # A header is as long as a row, give or take the name of a first column.
    named = [(n, c) for n, c in named if width - 1 <= len(c) and extent(c) <= width] or named
    while len(named) > 1:
        (upper_line, upper), (lower_line, lower) = named[-2:]
        units = _are_units(lower) and 2 * counts[upper_line] > counts[lower_line]
        if not (
            units or (upper_line + 1 == lower_line and _is_row_with_typo(lower, upper, valued))
        ):
            break
        named.pop()
    return max(reversed(named), key=lambda record: counts[record[0]], default=None)


def _name_count(cells: list[str], width: int, valued: frozenset[int]) -> int:
    """The cells that could be names, unless the line has values and no word where they belong."""
    found = looks(cells, valued)
    if not found["word"] and (found["value"] or "word" not in map(look, cells)):
        return 0
    return sum(bool(cell.strip()) and look(cell) != "value" for cell in cells[:width])


def _is_caption(cells: list[str], width: int, distance: int) -> bool:
    """A lone cell is a header only of one column, or just above two of which one is unnamed."""
    if _filled(cells) > 1 or width == 1:
        return False
    return width > 2 or distance > 1 or " " in cells[0].strip()


def _are_units(cells: list[str]) -> bool:
    return 2 * sum(map(is_unit, cells)) >= _filled(cells)


def _is_row_with_typo(cells: list[str], above: list[str], valued: frozenset[int]) -> bool:
    """Such as "Ann, absent" below "name, score": text, and one word in place of a value."""
    plain_names = all(re.fullmatch(r"[\w.()-]+", cell.strip()) for cell in above)
    return len(valued) == 1 < len(cells) == len(above) and plain_names


def _commented_header(sample: list[Record], first_data: int, width: int) -> Record | None:
    """The comment just above the data, if it has a name for each column: numpy writes it so."""
    for line, cells in [record for record in sample if record[0] < first_data][-1:]:
        first = cells[0].strip()
        if len(cells) != width or not re.fullmatch(r"#|# of .*|% .*", first):
            first = first.lstrip("#/% ")
        names = [first, *cells[1:]] if first else cells[1:]
        if is_comment(cells) and len(names) == width and "value" not in map(look, names):
            return line, names
    return None


def _names_are_numbers(rows: list[Record], valued: frozenset[int]) -> bool:
    """A first row such as 2019, 2020, 2021 or 0, 1, 2, above rows that are nothing like it."""

    def counts_up(cells: list[str]) -> bool:
        texts = [cell.strip() for j, cell in enumerate(cells) if j in valued and cell.strip()]
        if len(texts) < 2 or not all(re.fullmatch(r"[0-9]{1,4}", text) for text in texts):
            return False
        numbers = list(map(int, texts))
        years = all(1800 < a < b <= min(a + 10, 2100) for a, b in pairwise(numbers))
        return years or (len(numbers) > 2 and numbers == list(range(len(numbers))))

    def whole_numbers(j: int) -> bool:
        size = len(rows[0][1][j].strip())
        return all(re.fullmatch(rf"\d{{{size}}}", c[j].strip()) for _, c in rows[1:4] if c[j:])

    first = rows[0][1]
    alike = sum(whole_numbers(j) for j in valued if j < len(first))
    return len(rows) > 1 and counts_up(first) and alike < 2
