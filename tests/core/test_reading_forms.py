"""Each form that a file takes gives the same table as its clean twin."""

import json
from datetime import date

import numpy as np
import pytest

from core.data.reading.options import Options
from core.data.reading.reader import read_table
from core.data.selection import select
from core.messages import Refusal

CLEAN = "x,y\n1.5,2.25\n2.5,-4\n3,6.5\n"
ROWS = [[1.5, 2.25], [2.5, -4], [3, 6.5]]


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


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.rstrip(),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\r\n"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", " "),
        CLEAN.replace(",", ", "),
        CLEAN.replace(",", "  ,  "),
        CLEAN.replace(",", "\t\t"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", ",,,\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").replace(".", ","),
        CLEAN.replace(",", "   ").replace(".", ","),
        "x,y\n1.5,2.25,\n2.5,-4,\n3,6.5,\n",
        ",,\n,x,y\n,1.5,2.25\n,2.5,-4\n,3,6.5\n",
        '"x","y"\n"1,5","2,25"\n"2,5","-4"\n"3","6,5"\n',
        "sep=;\n" + CLEAN.replace(",", ";"),
        '"sep=;"\n' + CLEAN.replace(",", ";"),
        "| x | y |\n|---|---|\n| 1.5 | 2.25 |\n| 2.5 | -4 |\n| 3 | 6.5 |\n",
        "    x      y\n-----  -----\n  1.5   2.25\n  2.5     -4\n    3    6.5\n",
        "# x y\n1.5e+00 2.25e+00\n2.5e+00 -4.0e+00\n3.0e+00 6.5e+00\n",
        "#x,y" + CLEAN[3:],
        "Lab 3\n" + CLEAN,
        "Lab 3,\n,\n" + CLEAN,
        "2024\n" + CLEAN,
        "Lab 3, group 2\n" + CLEAN,
        "Lab 3, group 2, Monday, room 4\n\n" + CLEAN,
        "Operator,Ann\nRate,100\nGain,2\n\n" + CLEAN,
        "Results of the third lab\n" + CLEAN.replace(",", " "),
        "Lab 3, group 2\n" + CLEAN.replace(",", ";").replace(".", ","),
        '# say, "cheese\n# 1,2\n' + CLEAN,
        CLEAN.replace("2.5,", "# a pause, then more\n#9,9\n\n2.5,"),
        CLEAN.replace("2.5,", "x,y\n2.5,"),
        CLEAN.replace("2.5,", "Subtotal,2.25\nSecond run\n2.5,"),
        CLEAN.replace("y\n", "y\ns,m/s\n"),
        CLEAN.replace("y\n", "y\n[furlong],[stone]\n"),
        CLEAN.replace("y\n", "y\n,kg\n"),
        CLEAN + "Total,4.75\n",
        CLEAN + "\nMean,1.58\nSD,5\n",
        CLEAN + ",\n,\n\n",
        CLEAN + "\nSource: the lab, 2024\n",
        CLEAN + "(3 rows)\n",
        CLEAN + "3 rows selected\n",
        CLEAN + "\x1a",
        CLEAN.replace("y\n", "y\n-,-\n"),
        CLEAN.replace("y\n", "y\nseconds,in cm\n"),
        "```csv\n" + CLEAN + "```\n",
    ],
)
def test_a_form_gives_its_clean_twin(text):
    assert seen(text) == (["x", "y"], ROWS)
    assert not read(text).description.questions


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("x;y\n1,5;2,25", ["x", "y"], [[1.5, 2.25]]),
        ("Area, m2;Price, EUR\n50,5;100,2", ["Area, m2", "Price, EUR"], [[50.5, 100.2]]),
        ("1.0   2.5\n2.0   4.5", ["column 1", "column 2"], [[1, 2.5], [2, 4.5]]),
        ("1,5;2,5\n2,5;3,5", ["column 1", "column 2"], [[1.5, 2.5], [2.5, 3.5]]),
        ("1,NA\n2,3\n4,5", ["column 1", "column 2"], [[1, None], [2, 3], [4, 5]]),
        ("1,2,3\n4,5,6", ["column 1", "column 2", "column 3"], [[1, 2, 3], [4, 5, 6]]),
        ("mass\n1,5\n2,25\n3", ["mass"], [[1.5], [2.25], [3]]),
        ("t (s) v (m/s)\n1 2\n3 4", ["t (s)", "v (m/s)"], [[1, 2], [3, 4]]),
        ("top speed  net mass\n1  2\n3  4", ["top speed", "net mass"], [[1, 2], [3, 4]]),
        ("town   n\nNew York   5\nRome   6", ["town", "n"], [["New York", 5], ["Rome", 6]]),
        ('a,n\n"two\nlines",5\n"""q""",6', ["a", "n"], [["two lines", 5], ['"q"', 6]]),
        ('a,n\n5" nail,5\nbolt,6', ["a", "n"], [['5" nail', 5], ["bolt", 6]]),
        ("tags,n\na;b,5\nc;d,6", ["tags", "n"], [["a;b", 5], ["c;d", 6]]),
        ("hue,n\n#f00,5\n#0f0,6", ["hue", "n"], [["#f00", 5], ["#0f0", 6]]),
        ("x,y\n#N/A,5\n2,6", ["x", "y"], [[None, 5], [2, 6]]),
        ("#,y\n1,5\n2,6", ["#", "y"], [["1", 5], ["2", 6]]),
        ("a,b\nred,up\nblue,down", ["a", "b"], [["red", "up"], ["blue", "down"]]),
        ("x,1,2\n5,6,7\n8,9,3", ["x", "1", "2"], [[5, 6, 7], [8, 9, 3]]),
        ("x,y\n1,oops\n2,3\n4,5", ["x", "y"], [[1, None], [2, 3], [4, 5]]),
        ("x,y\noops,1\n2,3\n4,5", ["x", "y"], [[None, 1], [2, 3], [4, 5]]),
        ("g,y\na,oops\nb,3\na,5", ["g", "y"], [["a", None], ["b", 3], ["a", 5]]),
        ("x,y,z\n1,,\n2,3,4\n5,6,7", ["x", "y", "z"], [[1, None, None], [2, 3, 4], [5, 6, 7]]),
    ],
)
def test_layouts(text, names, rows):
    assert seen(text) == (names, rows)


def test_what_is_left_out_is_listed_with_its_lines():
    description = read("Lab 3\n\nt,v\ns,m/s\n1,2\n# pause\n3,4\nTotal,99\n").description
    assert description.preview == [[1, 2], [3, 4]]
    assert {account.reason: account.lines for account in description.left_out} == {
        "title": [1], "empty": [2], "units": [4], "comment": [6], "total": [8],
    }  # fmt: skip
    notes = " ".join(note.message for note in description.notes)
    assert all(text in notes for text in ("Lab 3", "m/s", "Total 99"))


def test_average_is_a_level_when_other_rows_have_it_and_a_summary_when_not():
    assert read("grade,n\nGood,1\nAverage,2\nGood,3\nAverage,4").table.rows == 4
    assert read("grade,n\nGood,1\nPoor,2\nGood,3\nAverage,2").table.rows == 3


def test_a_total_without_a_label_is_pointed_out():
    assert "line 5" in read(CLEAN + "7,4.75").table.columns[1].caveat.message
    assert read(CLEAN + "7,5").table.columns[1].caveat is None


def test_uneven_rows_are_mentioned_by_every_fit():
    table = read("x,y\n1,2\n2,3,5\n3,4\n4,5\n").table
    assert table.rows == 3
    assert "line 3" in select(table, None, None, None, None).notes[0].message
    assert "line 3" in read("x,y,z\n1,2,3\n2,3\n3,4,5\n").table.columns[0].caveat.message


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
    assert column(["1.000", "2.500"]).table.columns[1].caveat.code == "ambiguous_decimal"
    assert values(["1.000", "2.500"], decimal="comma") == [1000, 2500]
    assert column(["1.000", "2.500"], ",").table.columns[1].caveat is None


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
    assert bool(found.caveat) == (odd not in ("NA", "", "$4"))


def test_a_code_for_missing_values_is_pointed_out():
    assert column(["3", "-999", "4"]).table.columns[1].caveat.code == "possible_missing_code"
    assert column(["-900", "-999", "4"]).table.columns[1].caveat is None


@pytest.mark.parametrize(
    "text",
    [
        ",x,y\n0,1,2\n1,3,4",
        '"","x","y"\n"1",1,2\n"2",3,4',
        '"x","y"\n"Ann",1,2\n"Bo",3,4',
        '"x" "y"\n"1" 1 2\n"2" 3 4',
        "   x  y\n0  1  2\n1  3  4",
        "Unnamed: 0,x,y\n0,1,2\n1,3,4",
        "Patient ID,x,y\n107,1,2\n52,3,4",
    ],
)
def test_row_names_are_a_label_and_no_feature(text):
    description = read(text).description
    assert [(c.name, c.mean) for c in description.columns[1:]] == [("x", 2), ("y", 3)]
    assert description.columns[0].type == "label"
    assert description.suggested.features == ["x"]


@pytest.mark.parametrize("first", [(1958, 1958), (1958, 1959), (0.5, 1.5)])
def test_a_header_that_is_short_at_its_end_shifts_nothing(first):
    text = f"a,b\n{first[0]},1,2\n{first[1]},3,4"
    assert seen(text) == (["a", "b", "column 3"], [[first[0], 1, 2], [first[1], 3, 4]])
    assert read(text).description.questions[0].option == "row_names"
    assert seen(text, row_names=True)[0] == ["column 1", "a", "b"]


def test_years_as_names_are_a_header_with_a_question():
    text = "town,2019,2020\nRome,1.5,2\nOslo,3,4"
    assert seen(text)[0] == ["town", "2019", "2020"]
    assert read(text).description.questions[0].option == "header_row"
    assert read(text, header_row=0).table.rows == 3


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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["Größe", "é", "°C", "µg/m³", "Preis €", "año", "São ± ½"])
@pytest.mark.parametrize("rows", [1, 2, 3000])
def test_encodings_give_the_same_names(encoding, name, rows):
    assert seen((f"{name},y\n" + "1,20\n" * rows).encode(encoding))[0] == [name, "y"]


def test_one_accent_deep_in_a_long_file():
    for encoding in ("utf-8", "cp1252"):
        text = "a,y\n" + "plain,1\n" * 9_000 + "café,2\n" + "plain,1\n" * 20_000
        assert read(text.encode(encoding)).table.columns[0].levels == ("café", "plain")


def test_names_are_made_distinct_and_otherwise_kept():
    header = "x,x,,x (2),<b>x</b>,$x$,=1+1,%{y}"
    assert seen(header + "\n" + "1.5," * 7 + "2")[0] == [
        "x", "x (3)", "column 3", "x (2)", "<b>x</b>", "$x$", "=1+1", "%{y}",
    ]  # fmt: skip


def test_the_students_choices_are_obeyed_and_reported():
    text = "a;b\nc;d\n1,5;2\n3;4"
    assert seen(text, header_row=1)[0] == ["a", "b"]
    assert seen(text, header_row=2)[0] == ["c", "d"]
    assert seen("a;b\n1;2", delimiter="comma") == (["a;b"], [["1;2"]])
    used = read(text).description.used
    assert (used.delimiter, used.decimal, used.header_row) == ("semicolon", "comma", 2)
    assert read("id,y\n1,2\n2,3", types={"id": "number"}).description.columns[0].mean == 1.5


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        ("", {}, "no rows"),
        ("x,y\n", {}, "no rows"),
        ("# only\n# comments", {}, "no rows"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", {}, "save as CSV UTF-8"),
        ("名前,値\n山田,1\n、,2".encode("shift_jis"), {}, "save as CSV UTF-8"),
        ('[{"x": 1, "y": 2}]', {}, "JSON"),
        ('x,y\n1,"2\n3,4\n5,6', {}, "Line 2"),
        ('x,y\n1,"a\n3,b\n5,"c"\n', {}, "Line 2"),
        ("x,y\n1,5,2,25\n2,5,3,75", {}, "semicolons"),
        ("x,y\n" + "1,2\n1,2,5\n" * 9, {}, "line 3"),
        (CLEAN, {"header_row": 4}, "earlier header"),
        (CLEAN, {"types": {"z": "number"}}, "“z”"),
    ],
)
def test_refusals_name_the_cause(data, options, words):
    assert words in refusal(data, **options)


def test_limits():
    assert "500,000 rows" in refusal("x\n" + "1\n" * 500_001)
    assert "500,000 rows" in refusal("\n" * 5_000_000)
    assert "2,000 columns" in refusal(("1," * 2000 + "1\n") * 2)
    assert "2,000 columns" in refusal("1," * 2_000_000)
    assert "12,000,000 cells" in refusal(("1," * 99 + "1\n") * 120_001)
    assert len(read(("1," * 1999 + "1\n") * 2).table.columns) == 2000


def test_real_files(reference):
    folder = reference / "files"
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        description = read((folder / name).read_bytes()).description
        columns = description.columns[expected["row_label_column"] :]
        names = [column.name for column in columns]
        assert (description.rows, len(columns)) == (expected["rows"], expected["columns"]), name
        for found, wanted in zip(names, expected.get("header", names), strict=True):
            assert found == wanted or wanted == "(unnamed)"
        key = expected["mean_column"]
        measured = columns[key if isinstance(key, int) else names.index(key)]
        np.testing.assert_allclose(measured.mean, expected["mean"], rtol=1e-13)
        assert measured.missing == expected["missing_in_mean_column"]
        assert not any(question.blocking for question in description.questions)
