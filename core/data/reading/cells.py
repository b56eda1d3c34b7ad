"""What a single cell looks like."""

from typing import Literal

from core.data.reading.dates import looks_like_date
from core.data.reading.numbers import looks_like_number
from core.data.reading.vocabulary import MISSING_VALUE, UNITS
from core.data.table import level_key

_SPELLED_OUT = (
    {"metre", "meter", "second", "gram", "kilogram", "newton", "volt", "ampere", "joule", "watt"}
    | {"litre", "liter", "degree", "celsius", "kelvin", "percent", "dollar", "euro", "unit"}
    | {"float", "int", "integer", "double", "numeric", "string"}
)

Look = Literal["missing", "value", "word", "other"]


def look(cell: str) -> Look:
    """A value is a number or a date. "12..5" is no value, but it is no word either."""
    if level_key(cell) in MISSING_VALUE:
        return "missing"
    if looks_like_number(cell) or looks_like_date(cell):
        return "value"
    return "word" if any(c.isalpha() or c in "%°$€£#" for c in cell[:100]) else "other"


def is_unit(cell: str) -> bool:
    """Such as kg, m/s, [anything] or (anything)."""
    text = cell.strip()
    return (
        text.removeprefix("in ") in UNITS
        or text.casefold().removeprefix("in ").removesuffix("s") in _SPELLED_OUT
        or text[:1] + text[-1:] in ("()", "[]", "<>")
        or (len(text) <= 8 and " " not in text and any(sign in text for sign in "/°²³^%$€£"))
    )
