"""Short ways to read a file in a test."""

import pytest

from core.data.reading.options import Options
from core.data.reading.reader import read_table
from core.messages import Refusal


def read(text, **options):
    return read_table(text.encode() if isinstance(text, str) else text, Options(**options))


def seen(text, **options):
    description = read(text, **options).description
    return [column.name for column in description.columns], description.preview


def column(cells, delimiter="\t", **options):
    """The reading of one column, beside a plain one."""
    lines = [f"{i}{delimiter}{cell}" for i, cell in enumerate(cells, 5)]
    return read("\n".join([f"x{delimiter}v", *lines]), **options)


def values(cells, delimiter="\t", **options):
    return [row[1] for row in column(cells, delimiter, **options).description.preview]


def refusal(text, **options):
    with pytest.raises(Refusal) as caught:
        read(text, **options)
    return caught.value.message
