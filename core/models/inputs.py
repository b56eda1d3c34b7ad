"""What the columns of x are."""

from typing import Literal, NamedTuple


class Input(NamedTuple):
    """One column of x.

    A date is held as days since 1970-01-01. An indicator is 1 on the rows that have one level of
    a category, and no basis raises it to a power or bends it.
    """

    name: str
    type: Literal["number", "date", "indicator"] = "number"
    marks: tuple[str, str, str] | None = None
    """For an indicator: its category, its level, and the category's baseline."""


Inputs = tuple[Input, ...]
