"""Which delimiter a text uses."""

import re
from collections import Counter
from itertools import islice

from core.data.reading.cells import look
from core.data.reading.dates import looks_like_date
from core.data.reading.options import Delimiter
from core.data.reading.records import MARKS, is_blank, is_comment, records
from core.data.reading.text import lines
from core.messages import Refusal

Rows = list[list[str]]

_DECLARED = re.compile(r'"?sep=(.)"?[,;\t ]*(?=\n|$)', re.IGNORECASE)
_BY_MARK = {mark: name for name, mark in MARKS.items()}
_HEAD_CHARACTERS = 200_000


def declared_delimiter(text: str) -> tuple[str, Delimiter | None]:
    """Excel's first line "sep=;" becomes a comment, so that the lines keep their numbers."""
    match = _DECLARED.match(text)
    if not match:
        return text, None
    return "# " + text.replace('"', "", match[0].count('"')), _BY_MARK.get(match[1])


def find_delimiter(text: str) -> Delimiter:
    """The one that splits the first lines most evenly, and of those, into the most values."""
    head = _head(text)
    splits = {name: _split(head, name) for name in MARKS if name != "none" and MARKS[name] in head}
    marked: dict[Delimiter, Rows] = {name: r for name, r in splits.items() if _width(r) > 1}
    if "tab" in marked and _cells_hold_several_values(marked["tab"]):
        del marked["tab"]
    if list(marked) == ["comma"] and _is_one_column_of_decimal_commas(marked["comma"]):
        return "none"
    candidates = marked | _blank_separated(head, marked)
    if not candidates:
        return "none"
    scores = {name: (_evenness(rows), _value_length(rows)) for name, rows in candidates.items()}
    best = [name for name in candidates if scores[name] == max(scores.values())]
    tied = [MARKS[name] for name in best if name in MARKS]
    if len(tied) > 1:
        from clevercsv import Detector  # Ties are rare, and this would slow every start.

        dialect = Detector().detect(head[:2000], delimiters=tied)
        if dialect and dialect.delimiter in tied:
            return _BY_MARK[dialect.delimiter]
    return best[0]


def _head(text: str) -> str:
    taken: list[str] = []
    size = 0
    for line in islice(lines(text), 20_000):
        if line.strip() and not line.startswith("# "):
            taken.append(line)
            size += len(line)
            if len(taken) >= 200 or size > _HEAD_CHARACTERS:
                break
    return "".join(taken)


def _split(head: str, delimiter: Delimiter) -> Rows:
    rows: Rows = []
    try:
        for _, cells in records(head, delimiter):
            if not is_blank(cells):
                rows.append(cells)
    except Refusal:
        pass  # The head may end inside a quoted cell. The rows before it still count.
    return [cells for cells in rows if not is_comment(cells)] or rows


def _data(rows: Rows) -> Rows:
    """The rows that hold a value, since titles and notes may outnumber them in a small file."""
    return [cells for cells in rows if any(look(cell) == "value" for cell in cells[:20])] or rows


def _width(rows: Rows) -> int:
    counts = Counter(map(len, _data(rows)))
    return max(counts, key=lambda width: (counts[width], width), default=0)


def _evenness(rows: Rows) -> int:
    """Rows as wide as most."""
    width = _width(rows)
    return sum(len(cells) == width for cells in rows)


def _value_length(rows: Rows) -> int:
    return sum(len(cell.strip()) for cells in rows for cell in cells[:20] if look(cell) == "value")


def _cells_hold_several_values(rows: Rows) -> bool:
    """A tab or a wide gap is then only one more blank in a line of numbers."""

    def several(cell: str) -> bool:
        return look(cell) != "value" and [look(word) for word in cell.split()[:2]] == ["value"] * 2

    data = _data(rows)
    return 2 * sum(any(map(several, cells[:20])) for cells in data) > len(data)


def _is_one_column_of_decimal_commas(rows: Rows) -> bool:
    """One name, then lines such as 1,5 and 2."""
    name, *data = rows
    return (
        len(name) == 1
        and len(name[0].split()) == 1
        and look(name[0]) == "word"
        and all(re.fullmatch(r"-?\d+(,\d+)?", ",".join(cells).strip()) for cells in data)
    )


def _blank_separated(head: str, marked: dict[Delimiter, Rows]) -> dict[Delimiter, Rows]:
    """Blanks can be the delimiter only if every rival mark stands inside a number."""
    words = _split(head, "spaces")
    data = _data(words)
    rivals = [MARKS[name] for name in marked]
    outside = sum(
        any(mark in word and look(word) != "value" for word in cells[:20] for mark in rivals)
        for cells in data
    )
    only_dates = all(looks_like_date(" ".join(cells)) for cells in data)
    if "tab" in marked or 2 * outside > len(data) or only_dates:
        return {}
    splits: dict[Delimiter, Rows] = {"spaces": words}
    if not _cells_hold_several_values(aligned := _split(head, "aligned")):
        splits["aligned"] = aligned
    return {name: rows for name, rows in splits.items() if _width(rows) > 1}
