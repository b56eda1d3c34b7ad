"""From a column of text to a typed column, with a question wherever it could be misread."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from core.arrays import Floats
from core.data.reading import dates
from core.data.reading.kinds import identifies, kind_of
from core.data.reading.numbers import SEPARATOR, Survey, plain_survey, read_numbers, survey
from core.data.reading.options import (
    COLUMN_TYPES,
    DATE_ORDERS,
    DECIMAL_MARKS,
    DateOrder,
    DecimalMark,
    Delimiter,
    Options,
    Question,
    choices,
)
from core.data.reading.text import quoted
from core.data.reading.vocabulary import MISSING_TEXT, MISSING_VALUE
from core.data.table import Column, ColumnType, level_key, number_text, text_column
from core.limits import LIMITS
from core.messages import Note, Refusal, counted, listing

_SENTINELS = (-9999.0, -999.0, -999.9, -99.99, -99.9, -99.0, -9.99)


@dataclass(eq=False)
class ColumnReader:
    """Reads the columns of one file, which share its conventions."""

    options: Options
    delimiter: Delimiter | None
    lines: Sequence[int]
    notes: list[Note] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    marks: set[DecimalMark] = field(default_factory=set)
    """The decimal marks that some column proves."""
    orders: set[DateOrder] = field(default_factory=set)
    """The date orders that some column proves."""

    def read(self, names: list[str], texts: list[str], row_names: bool | None) -> list[Column]:
        """`row_names`: the first column names the rows; None if it has no name, and may."""
        chosen = self.options.types
        kinds: list[ColumnType] = []
        surveys: dict[str, Survey] = {}
        for name, text in zip(names, texts, strict=True):
            plain = plain_survey(text)
            if name in chosen or (row_names and not kinds):
                kinds.append(chosen.get(name, "label"))
            else:
                kinds.append("number" if plain else kind_of(text.split(SEPARATOR)))
            if kinds[-1] == "number":
                surveys[name] = plain or survey(text)
                self.marks.update(mark for mark, _ in surveys[name].votes.most_common(1))

        columns: list[Column] = []
        for name, text, kind in zip(names, texts, kinds, strict=True):
            said = len(self.notes), len(self.questions)
            if kind == "number":
                column = self._numbers(name, text, surveys.pop(name))
            elif kind == "date":
                column = self._dates(name, text)
            else:
                column = self._category(name, text) if kind == "category" else _label(name, text)
            if name not in chosen and identifies(column, row_names is None and not columns):
                column = _label(name, text)
                del self.notes[said[0] :], self.questions[said[1] :]
            columns.append(column)
        return columns

    def _numbers(self, name: str, text: str, found: Survey) -> Column:
        mark = self._decimal_mark(found)
        column = Column(name, "number", read_numbers(text, found, mark or "point"))
        if found.two_ways and not found.votes and not self.options.decimal:
            column = self._ask_decimal_mark(column, found.two_ways, mark)
        if found.unit:
            message = f"The numbers in “{name}” are in {found.unit}, and were read without it."
            self.notes.append(Note(code="unit_removed", message=message))
        return self._check_cells(_warn_of_sentinel(column, self.notes), text)

    def _ask_decimal_mark(self, column: Column, example: str, mark: DecimalMark | None) -> Column:
        """For a column in which every number could be read both ways."""
        sign = "," if "," in example else "."
        thousands, decimal = example.replace(sign, ""), example.replace(sign, ".")
        as_decimal = mark == ("comma" if sign == "," else "point")
        if as_decimal and (self.marks or self.delimiter in ("comma", "semicolon")):
            return column
        message = f"In “{column.name}”, {quoted(example)} " + (
            f"could be {thousands} or {decimal}. Choose the decimal mark."
            if mark is None
            else f"was read as {decimal if as_decimal else thousands}. If it means "
            f"{thousands if as_decimal else decimal}, choose the other decimal mark."
        )
        question = Question(
            code="ambiguous_decimal",
            message=message,
            option="decimal",
            choices=choices(DECIMAL_MARKS),
            column=column.name,
            blocking=mark is None,
        )
        return self._ask(column, question)

    def _decimal_mark(self, found: Survey) -> DecimalMark | None:
        """The column's own evidence, then the student's choice, then the rest of the file's."""
        if len(found.votes) == 1:
            return min(found.votes)
        if self.options.decimal:
            return self.options.decimal
        if found.votes:
            return found.votes.most_common(1)[0][0]
        if not found.two_ways:
            return "point"
        if len(self.marks) == 1:
            return min(self.marks)
        # Semicolons are used where the comma is the decimal mark.
        semicolons = self.delimiter == "semicolon"
        if "," in found.two_ways:
            if found.unit in ("$", "£"):
                return "point"
            return "comma" if semicolons and not self.marks else None
        return None if semicolons or found.unit == "€" or self.marks else "point"

    def _dates(self, name: str, text: str) -> Column:
        cells = text.split(SEPARATOR)
        readings = dates.readings(cells)
        orders = _possible_orders(readings)
        chosen = self.options.date_order
        if chosen and not np.isnan(readings[chosen]).all():
            orders = [chosen]
        values = readings[orders[0]]
        differing = [i for order in orders[1:] for i in _differences(values, readings[order])[:1]]
        if not differing:
            if any(_differences(values, other) for other in readings.values()):
                self.orders.add(orders[0])
            return self._check_cells(Column(name, "date", values), text)
        row = differing[0]
        question = Question(
            code="ambiguous_date",
            message=f"In “{name}”, day and month cannot be told apart: {quoted(cells[row])} on "
            f"line {self.lines[row]} can be read in more than one order. Choose the date order.",
            option="date_order",
            choices=choices(DATE_ORDERS, *orders),
            column=name,
            blocking=True,
        )
        return self._ask(Column(name, "date", values), question)

    def _category(self, name: str, text: str) -> Column:
        cells = text.split(SEPARATOR)
        column = text_column(name, cells, MISSING_TEXT)
        if (levels := len(column.levels)) > LIMITS.columns:
            raise Refusal(
                f"“{name}” has {levels:,} different values, and a category can have at most "
                f"{LIMITS.columns:,}. Give it another type.",
                "types", name,
            )  # fmt: skip
        spellings = {" ".join(cell.split()) for cell in set(cells)}
        merged = sorted(s for s in spellings - {*column.levels} if s.casefold() not in MISSING_TEXT)
        if merged:
            message = (
                f"In “{name}”, levels that differ only in capitals are one, such as "
                f"{listing([quoted(spelling) for spelling in merged[:3]])}."
            )
            self.notes.append(Note(code="levels_merged", message=message))
        return column

    def _check_cells(self, column: Column, text: str) -> Column:
        """A few unreadable cells count as missing, and are named. Many put the type in doubt."""
        if not column.missing:
            return column
        cells = text.split(SEPARATOR)
        gaps = np.flatnonzero(np.isnan(column.values)).tolist()
        marks = {cell for cell in {cells[i] for i in gaps} if level_key(cell) in MISSING_VALUE}
        bad = [i for i in gaps if cells[i] not in marks]
        if not bad:
            return column
        named = [f"{quoted(cells[i])} on line {self.lines[i]}" for i in bad[:3]]
        many = len(bad) > max(2, (len(cells) - len(gaps)) / 10)
        blocking = many and column.name not in self.options.types
        question = Question(
            code="unreadable_cells",
            message=f"“{column.name}” has {counted(len(bad), 'cell')} that cannot be read like "
            f"its other {column.type}s: {', '.join(named)}{', …' * (len(bad) > 3)}. "
            + (
                f"Correct the file, or choose the column's type: as a {column.type}, such cells "
                "count as missing."
                if blocking
                else "Such cells count as missing until you correct the file."
            ),
            option="types",
            choices=choices(COLUMN_TYPES, column.type, "category", "label"),
            column=column.name,
            blocking=blocking,
        )
        return self._ask(column, question)

    def _ask(self, column: Column, question: Question) -> Column:
        note = Note(code=question.code, message=question.message)
        self.notes.append(note)
        if question.option != "types" or column.name not in self.options.types:
            self.questions.append(question)
        if question.blocking:
            return replace(column, problem=column.problem or question.message)
        return column.doubted(note)


def _label(name: str, text: str) -> Column:
    gaps = [cell.strip() in MISSING_TEXT for cell in text.casefold().split(SEPARATOR)]
    return Column(name, "label", np.where(gaps, np.nan, 0.0))


def _possible_orders(readings: dict[DateOrder, Floats]) -> list[DateOrder]:
    """The orders that read the most cells. A two-digit year comes first only if it must."""
    failures = {order: np.isnan(values).sum() for order, values in readings.items()}
    best = [order for order in readings if failures[order] == min(failures.values())]
    return [order for order in best if order != "ymd"] or best


def _differences(one: Floats, other: Floats) -> list[int]:
    differ = (one != other) & ~(np.isnan(one) & np.isnan(other))
    return [int(differ.argmax())] if differ.any() else []


def _warn_of_sentinel(column: Column, notes: list[Note]) -> Column:
    """Instruments write −999 for "no reading". It stays a number, but the student is told."""
    lowest = float(np.fmin.reduce(column.values))
    if lowest not in _SENTINELS:
        return column
    others = column.values[column.values > lowest]
    if not len(others) or others.min() < lowest / 10:
        return column
    note = Note(
        code="possible_missing_code",
        message=f"“{column.name}” holds {number_text(lowest)}, far below its other values. It is "
        "used as a number; if it stands for a missing value, empty those cells in the file.",
    )
    notes.append(note)
    return column.doubted(note)
