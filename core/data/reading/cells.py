"""What a single cell looks like."""

from typing import Literal

from core.data.reading.dates import looks_like_date
from core.data.reading.numbers import UNITS, looks_like_number
from core.data.table import level_key

MISSING_TEXT = frozenset(
    {"", "na", "n/a", "n.a.", "<na>", "nan", "nat", "null", "\\n", "?", "??", ".", "..", "...", "…"}
    | {"-", "--", "---", "–", "—", "−", *("*" * n for n in range(2, 9))}
    | {"#n/a", "#na", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!"}
    | {"#nv", "#wert!", "#zahl!", "#bezug!", "#calc!", "#error!"}
)
# Among numbers these are gaps too. Among words they may be levels: "none" beside "mild".
MISSING_VALUE = MISSING_TEXT | (
    {"none", "nil", "missing", "unknown", "nd", "n.d.", "n/d", "n.a", "k.a.", "*", ":", "_"}
    | {sign + word for sign in ("", "+", "-", "−") for word in ("inf", "infinity", "∞", "nan")}
)
_TYPE_NAMES = {"float", "int", "integer", "double", "numeric", "string", "text", "unit", "units"}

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
        text in UNITS
        or text.casefold() in _TYPE_NAMES
        or text[:1] + text[-1:] in ("()", "[]", "<>")
        or (len(text) <= 8 and " " not in text and any(sign in text for sign in "/°²³^%$€£"))
    )
