"""Doubts about a whole file, which every fit to it repeats."""

import numpy as np

from core.data.reading.body import Body
from core.data.reading.layout import Layout
from core.data.reading.options import Choice, Question
from core.data.table import Column
from core.messages import Note

NO_HEADER = Choice(value="0", label="None")


def header_question(layout: Layout) -> Question | None:
    if not layout.doubtful:
        return None
    line = layout.header_line
    return Question(
        code="numbers_as_names",
        message=f"Line {line} holds numbers, but was taken to name the columns. If it is a row of "
        "data, choose no header row.",
        option="header_row",
        choices=[Choice(value=str(line), label=f"Line {line}"), NO_HEADER],
    )


def uneven_rows(body: Body) -> list[Note]:
    """Lines left out that may be lost data, or that may start a second table."""
    notes = [
        Note(code="lines_left_out", message=account.message)
        for account in body.left_out()
        if account.reason == "ragged"
        or (account.reason == "total" and body.guessed_total)
        or (account.reason == "footer" and account.lines[0] < body.lines[-1])
    ]
    padding = body.padding_note()
    return [*notes, padding] if padding else notes


def unlabelled_total(columns: list[Column], line: int) -> list[Note]:
    """A last row that sums the rows above it. That may be chance, so the row stays."""
    numbers = [c.values for c in columns if c.type == "number" and not np.isnan(c.values[-1])]
    with np.errstate(over="ignore", invalid="ignore"):
        sums = [
            np.isclose(v[-1], np.nansum(v[:-1]), rtol=1e-6, atol=0) and v[-1] != 0 for v in numbers
        ]
    # A lone 1 among 0s is the sum of any other lone 1, so a value seen before proves nothing.
    if (
        len(columns[0].values) < 4
        or not sums
        or not all(sums)
        or all(v[-1] in v[:-1] for v in numbers)
    ):
        return []
    message = (
        f"The numbers on line {line} are the sums of those above. The row is used; if it is a "
        "total, remove it from the file."
    )
    return [Note(code="possible_total", message=message)]
