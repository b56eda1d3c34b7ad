"""What a student can say about a file, and what the reader says back."""

from typing import Literal

from core.data.table import ColumnType
from core.limits import LIMITS
from core.settings.fields import Block, Name, Part, setting

Delimiter = Literal["comma", "semicolon", "tab", "pipe", "spaces", "aligned", "none"]
DecimalMark = Literal["point", "comma"]
DateOrder = Literal["dmy", "mdy", "ymd"]
Reason = Literal["title", "comment", "units", "empty", "total", "header", "footer", "ragged"]

DELIMITERS: dict[str, str] = {
    "comma": "Comma",
    "semicolon": "Semicolon",
    "tab": "Tab",
    "pipe": "Bar |",
    "spaces": "Spaces",
    "aligned": "Two or more spaces",
    "none": "None: one column",
}
DECIMAL_MARKS: dict[str, str] = {"point": "Point: 1,234.5", "comma": "Comma: 1.234,5"}
DATE_ORDERS: dict[str, str] = {
    "dmy": "Day, month, year",
    "mdy": "Month, day, year",
    "ymd": "Year, month, day",
}
ROW_NAMES: dict[str, str] = {
    "true": "The first column names the rows",
    "false": "The first column is data",
}
COLUMN_TYPES: dict[str, str] = {
    "number": "Number",
    "category": "Category",
    "date": "Date",
    "label": "Label",
}


class Options(Block):
    """How to read a file. Whatever is left out is worked out from the file."""

    sheet: Name | None = setting(None, "Sheet", "By default the first sheet that holds a table.")
    header_row: int | None = setting(
        None, "Header row", "The line with the columns' names, from 1; 0 if there is none.",
        ge=0, le=LIMITS.rows,
    )  # fmt: skip
    delimiter: Delimiter | None = setting(
        None, "Delimiter", "What stands between the cells of a line.", choices=DELIMITERS
    )
    decimal: DecimalMark | None = setting(
        None, "Decimal mark", "For columns that can be read either way.", choices=DECIMAL_MARKS
    )
    date_order: DateOrder | None = setting(
        None, "Date order", "For dates such as 01/02/2024.", choices=DATE_ORDERS
    )
    row_names: bool | None = setting(
        None, "Row names", "Whether the first column names the rows and has no name of its own.",
        choices=ROW_NAMES,
    )  # fmt: skip
    types: dict[Name, ColumnType] = setting(
        {}, "Types", "Column names with the type to give them, as a JSON object.",
        choices=COLUMN_TYPES, max_length=LIMITS.columns,
    )  # fmt: skip


class Choice(Part):
    value: str
    """What to send in the form field."""
    label: str


def choices(labels: dict[str, str], *values: str) -> list[Choice]:
    """The given values of an option with their labels; by default all of them."""
    return [Choice(value=value, label=labels[value]) for value in values or labels]


class Question(Part):
    """A doubt about the file. To answer, post the file again with `option` set to a choice."""

    code: str
    message: str
    option: str
    """The form field that settles it. For `types`, send {column: choice}."""
    choices: list[Choice]
    column: str | None = None
    """The column in doubt; null when the doubt is about the whole file."""
    blocking: bool = False
    """The column cannot be used until this is answered."""


class LeftOut(Part):
    """Lines of the file that are not rows of the table."""

    reason: Reason
    count: int
    lines: list[int]
    """The first few, counted from 1."""
    example: str
    message: str
