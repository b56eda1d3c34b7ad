"""Numbers, gaps, levels and dates, as people write them."""

from datetime import date

import pytest

from core.data.selection import select
from core.messages import Refusal
from tests.reading import column, seen, values


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (['"$1,200.50"', "$3", "-$4.25", "($5.00)"], [1200.5, 3, -4.25, -5]),
        (["12%", "7.5 %", "−3%"], [12, 7.5, -3]),
        (["−3", "+4", "–5", "1e−3"], [-3, 4, -5, 0.001]),
        (["1.200,50 €", "3 €", "1.000 €"], [1200.5, 3, 1000]),
        (["1,234", "1,234,567", "12"], [1234, 1234567, 12]),
        (["1,234", "0,125"], [1.234, 0.125]),
        (["1,234", "2,5"], [1.234, 2.5]),
        (["1.234", "2.500"], [1.234, 2.5]),
        (["1 234,5", "2\xa0000", "3\u202f000,25"], [1234.5, 2000, 3000.25]),
        (["1'234.5", "12,34,567", "'7"], [1234.5, 1234567, 7]),
        (["3504.", "-.18", " 7 ", "007"], [3504, -0.18, 7, 7]),
        (["１２.５", "2.25-"], [12.5, -2.25]),
        (["5 kg", "6.5kg", "7 kg"], [5, 6.5, 7]),
    ],
)
def test_numbers_as_people_write_them(cells, numbers):
    assert values(cells) == numbers


@pytest.mark.parametrize("odd", ["12..5", "1_000", "2,5", "5 kg", "12%", "1e999", "O.5", "1.2.3"])
def test_one_odd_cell_is_named_with_its_line_and_the_column_stays_numbers(odd):
    reading = column([f"{i}.5" for i in range(38)] + [odd, "1.5"])
    found = reading.description.columns[1]
    assert (found.type, found.missing) == ("number", 1)
    (question,) = reading.description.questions
    assert f"“{odd}” on line 40" in question.message
    notes = select(reading.table, "v", ["x"], None, None).notes
    assert [note.code for note in notes] == ["rows_dropped", "unreadable_cells"]


def test_many_odd_cells_block_the_column_until_its_type_is_chosen():
    cells = ["1", "2", "3+", "1", "3+", "2", "3+"]
    with pytest.raises(Refusal, match="3\\+"):
        select(column(cells).table, "x", ["v"], None, None)
    assert values(cells, types={"v": "category"}) == cells
    assert values(cells, types={"v": "number"}) == [1, 2, None, 1, None, 2, None]


@pytest.mark.parametrize(
    ("cells", "delimiter"), [(["1,234", "2,500"], "\t"), (["1.234", "2.500"], ";")]
)
def test_a_mark_that_could_be_either_is_a_question(cells, delimiter):
    reading = column(cells, delimiter)
    (question,) = reading.description.questions
    assert (question.option, question.blocking) == ("decimal", True)
    assert reading.description.columns[1].mean is None
    with pytest.raises(Refusal, match="decimal mark"):
        select(reading.table, "v", None, None, None)
    answers = [values(cells, delimiter, decimal=choice.value) for choice in question.choices]
    assert sorted(answers) == [[1.234, 2.5], [1234, 2500]]


def test_pasted_points_that_could_group_thousands_are_read_as_decimals_and_pointed_out():
    assert column(["1.000", "2.500"]).table.columns[1].caveats[0].code == "ambiguous_decimal"
    assert values(["1.000", "2.500"], decimal="comma") == [1000, 2500]
    assert column(["1.000", "2.500"], ",").table.columns[1].caveats == ()


def test_other_columns_settle_the_decimal_mark():
    assert seen("a;b\n1.234;2,5\n2.500;3")[1] == [[1234, 2.5], [2500, 3]]
    assert seen('a,b\n"1,234",2.5\n"2,500",3')[1] == [[1234, 2.5], [2500, 3]]


@pytest.mark.parametrize(
    "mark", ["", " ", "NA", "n/a", "NaN", "?", "-", "***", "#DIV/0!", "inf", "-Inf"]
)
def test_missing_marks_are_counted(mark):
    description = column(["1", mark, "4"]).description
    assert (description.columns[1].missing, description.columns[1].mean) == (1, 2.5)
    assert not description.questions


@pytest.mark.parametrize("odd", ["12..5", "1_000", "2,5", "1e999", "soon", "NA", "", "$4"])
def test_an_odd_cell_far_down_a_plain_column(odd):
    found = column(["0.25"] * 3000 + [odd]).table.columns[1]
    assert found.missing == (odd != "$4")
    assert bool(found.caveats) == (odd not in ("NA", "", "$4"))


def test_a_code_for_missing_values_is_pointed_out():
    assert column(["3", "-999", "4"]).table.columns[1].caveats[0].code == "possible_missing_code"
    assert column(["-900", "-999", "4"]).table.columns[1].caveats == ()


def test_levels_ignore_case_and_padding():
    found = column(["Yes", "yes ", "YES", "Yes", " no", "NA", "None"]).description.columns[1]
    assert (found.type, found.levels, found.missing) == ("category", ["no", "None", "Yes"], 1)


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-03-01", "2024-03-13"],
        ["2024/3/1", "2024/3/13"],
        ["1 Mar 2024", "13 March 2024"],
        ["01-Mar-24", "13-MAR-24"],
        ["March 1st, 2024", "Wed, Mar 13, 2024"],
        ["01/03/2024", "13/03/2024"],
        ["3/1/24", "3/13/24"],
        ["1.3.2024", "13.3.2024"],
        ["2024-03-01T00:00:00Z", "2024-03-13 02:00+02:00"],
        ["3/1/2024 12:00 AM", "3/13/2024 0:00"],
    ],
)
def test_dates_are_days_since_1970(cells):
    data = select(column(cells).table, "x", ["v"], None, None)
    first = (date(2024, 3, 1) - date(1970, 1, 1)).days
    assert data.x[:, 0].tolist() == [first, first + 12]
    assert data.inputs[0].type == "date"


def test_times_and_months():
    assert values(["2024-03-01 6:30 pm", "2024-04"]) == ["2024-03-01 18:30:00", "2024-04-01"]


def test_day_and_month_that_cannot_be_told_apart_are_a_question():
    cells = ["01/02/2024", "03/04/2024"]
    reading = column(cells)
    (question,) = reading.description.questions
    assert [choice.value for choice in question.choices] == ["dmy", "mdy"]
    with pytest.raises(Refusal, match="day and month"):
        select(reading.table, "x", None, None, None)
    assert values(cells, date_order="dmy") == ["2024-02-01", "2024-04-03"]
    assert values(cells, date_order="mdy") == ["2024-01-02", "2024-03-04"]
