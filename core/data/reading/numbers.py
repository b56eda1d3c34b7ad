"""Numbers as people write them, read by one rule for a whole column.

A cell's *shape* is its text with every digit turned into 9. A column of half a million cells has
few shapes, so the rules are tried on the shapes, and `float` alone reads the digits.
"""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from math import nan

import numpy as np

from core.arrays import Floats
from core.data.reading.options import DecimalMark
from core.data.reading.vocabulary import MISSING_VALUE, UNITS
from core.data.table import level_key

# A column is held as one string with this between its cells: a tenth of the memory of a list.
SEPARATOR = "\0"
_CURRENCY = r"(?:US|R|A|C)?\$|[€£¥₹₩₽]|USD|EUR|GBP|CHF|kr|zł"
_NUMBER = re.compile(
    rf"(?P<sign>[-+−–]?) ?(?P<before>{_CURRENCY})? ?(?P<inner>[-−–]?)"
    r"(?P<digits>[.,]?9(?:[9.,'’ ]*[9.])?)(?P<exponent>[eE][-+−]?9+)?"
    rf" ?(?P<after>%|{_CURRENCY}|[^\s.,+-][^\s.,]{{0,3}})?"
)
_DIGITS: dict[DecimalMark, re.Pattern[str]] = {
    "point": re.compile(r"(?:9*|9{1,3}([,'’ ])(?:999\1)*999|99?(?:,99)+,999)(?:\.9*)?"),
    "comma": re.compile(r"(?:9*|9{1,3}([.'’ ])(?:999\1)*999)(?:,9+)?"),
}
_TO_SHAPE = str.maketrans("012345678０１２３４５６７８９\xa0\u202f\u2009", "9" * 19 + "   ")
_PLAIN = re.compile(r" *[-+]?[9.,]+(?:[eE][-+]?9+)? *")
_SIGNS: dict[DecimalMark, str] = {"point": ".", "comma": ","}
_LONGEST = 400
_TOP = 2_000


@dataclass(frozen=True)
class Form:
    """How the cells of one shape are written."""

    marks: frozenset[DecimalMark]
    """The decimal marks under which they are numbers."""
    two_ways: bool
    """They are different numbers under the two marks, as 1,234 is."""
    unit: str
    negative: bool
    span: tuple[int, int]
    """Where the digits and the exponent stand."""


def shape(text: str) -> str:
    return text.translate(_TO_SHAPE)


def form(shaped: str) -> Form | None:
    """None unless the shape is a number under some decimal mark."""
    return _form(shaped) if "9" in shaped and len(shaped) <= _LONGEST else None


@lru_cache(maxsize=4096)
def _form(shaped: str) -> Form | None:
    text = shaped.strip()
    bracketed = text[0] + text[-1] == "()"  # an accountant's minus
    # A spreadsheet marks a number stored as text with a leading apostrophe.
    text = text[1:-1] if bracketed else text.removeprefix("'")
    if text.endswith("9-") and not bracketed and re.search("[.,]", text):  # and a ledger's
        text, bracketed = text[:-1], True
    match = _NUMBER.fullmatch(text)
    if not match or bracketed + bool(match["sign"]) + bool(match["inner"]) > 1:
        return None
    after = match["after"] or ""
    if after and after != "%" and not re.fullmatch(_CURRENCY, after):
        spaced = text[match.start("after") - 1] == " "
        # 3A is a class or a seat, where 3 A is a current.
        if after.replace("9", "2") not in UNITS or not (spaced or len(after) > 1 or after == "°"):
            return None
    digits = match["digits"]
    marks = frozenset(mark for mark, pattern in _DIGITS.items() if pattern.fullmatch(digits))
    two_ways = len(marks) == 2 and ("," in digits or "." in digits)
    if two_ways and match["exponent"]:
        marks, two_ways = frozenset(["comma" if "," in digits else "point"]), False
    start = shaped.index(digits)
    return (
        Form(
            marks,
            two_ways,
            unit=(match["before"] or "") + after.replace("9", "2"),
            negative=bracketed or match["sign"] + match["inner"] not in ("", "+"),
            span=(start, start + len(digits) + len(match["exponent"] or "")),
        )
        if marks
        else None
    )


def looks_like_number(cell: str) -> bool:
    return form(shape(cell)) is not None


@dataclass(frozen=True, eq=False)
class Survey:
    """The ways in which a column's cells are written as numbers."""

    forms: dict[str, Form]
    counts: Counter[str]
    votes: Counter[DecimalMark]
    """For each decimal mark, the cells that are numbers under that mark alone."""
    two_ways: str | None
    """A cell such as 1,234, whose value depends on the mark."""
    values: Floats | None = None
    """The numbers, where the column is so plain that only its top had to be surveyed."""

    @property
    def unit(self) -> str:
        """The commonest currency, unit or %. One stray unit is not the column's."""
        units: Counter[str] = Counter()
        for shaped, found in self.forms.items():
            units[found.unit] += self.counts[shaped]
        bare = units.pop("", 0)
        unit, count = max(units.items(), key=lambda item: item[1], default=("", 0))
        return unit if count >= bare or re.fullmatch(_CURRENCY, unit) else ""


def plain_survey(column: str) -> Survey | None:
    """The quick way, for a column that `float` reads whole, but for the gaps seen at its top."""
    top = column if len(column) < _TOP else column[:_TOP].rpartition(SEPARATOR)[0]
    found = survey(top)
    marks = {mark for mark, sign in _SIGNS.items() if sign in column}
    if not found.forms or len(marks) > 1 or marks != set(found.votes) or "_" in column:
        return None
    gaps = {cell: "nan" for cell in {"", *top.split(SEPARATOR)} if "9" not in shape(cell)}
    if not column.isascii() or not all(level_key(gap) in MISSING_VALUE for gap in gaps):
        return None
    cells = column.replace(",", ".").split(SEPARATOR)
    gappy = len(gaps) > 1 or 2 * SEPARATOR in f"\0{column}\0"
    try:
        values = _finite(map(float, map(gaps.get, cells, cells, strict=True) if gappy else cells))
    except ValueError:
        return None
    return replace(found, values=values)


def _finite(numbers: Iterable[float]) -> Floats:
    values = np.fromiter(numbers, np.float64)
    values[np.isinf(values)] = nan
    return values


def survey(column: str) -> Survey:
    shaped_column = shape(column)
    counts = Counter(shaped_column.split(SEPARATOR))
    forms = {shaped: found for shaped in counts if (found := form(shaped))}
    votes: Counter[DecimalMark] = Counter()
    example = None
    for shaped, found in forms.items():
        if len(found.marks) == 1:
            votes[min(found.marks)] += counts[shaped]
        elif found.two_ways and example is None:
            start = f"\0{shaped_column}\0".index(f"\0{shaped}\0")
            example = column[start : start + len(shaped)].strip()
    if example and not votes:
        # Nobody writes 0,125 for a hundred and twenty-five.
        votes.update(
            m for m, sign in _SIGNS.items() if re.search(rf"0(?<![\d.,]0)[{sign}]\d", column)
        )
    return Survey(forms, counts, votes, example)


def read_numbers(column: str, found: Survey, mark: DecimalMark) -> Floats:
    """NaN where a cell is not a number with this decimal mark and the column's unit."""
    if found.values is not None:
        return found.values
    unit = found.unit
    # Beside 12%, a bare 0.5 could be 50% or 0.5%.
    allowed = {unit} if unit == "%" else {unit, ""}
    forms = {s: f for s, f in found.forms.items() if mark in f.marks and f.unit in allowed}
    plain = column.replace(",", ".") if mark == "comma" else column
    grouping = "." if mark == "comma" else ","
    simple = {s for s in forms if grouping not in s and _PLAIN.fullmatch(s)}
    to_plain = str.maketrans(",−", ".-", grouping + "'’ \xa0\u202f\u2009")

    def dressed(cell: str, written: Form | None) -> float:
        if written is None:
            return nan
        size = float(cell[written.span[0] : written.span[1]].translate(to_plain))
        return -size if written.negative else size

    pieces = (text.split(SEPARATOR) for text in (shape(column), plain, column))
    return _finite(
        float(digits) if shaped in simple else dressed(cell, forms.get(shaped))
        for shaped, digits, cell in zip(*pieces, strict=True)
    )
