"""Each layout that a file takes gives the same table as its clean twin."""

import pytest

from core.data.selection import select
from tests.reading import read, seen

CLEAN = "x,y\n1.5,2.25\n2.5,-4\n3,6.5\n"
ROWS = [[1.5, 2.25], [2.5, -4], [3, 6.5]]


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
        CLEAN.replace("y\n", "y\n,-\n"),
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


def test_of_two_delimiters_that_split_equally_well_one_is_taken_and_reported():
    description = read("a;b,c\nd;e,f\ng;h,i").description
    first_rows = {"comma": ["d;e", "f"], "semicolon": ["d", "e,f"]}
    assert description.preview[0] == first_rows[description.used.delimiter]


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
    assert "line 5" in read(CLEAN + "7,4.75").table.columns[1].caveats[0].message
    assert read(CLEAN + "7,5").table.columns[1].caveats == ()


def test_a_fit_repeats_every_doubt_about_its_file_and_its_columns():
    rows = "".join(f"{k},{k % 3 + 4},{k}\n" for k in range(9))
    table = read(f"x,y,z\n{rows}1,2,3,4\n1,2\n-999,5,1\n1..5,5,1\n").table
    said = " ".join(note.message for note in select(table, "y", ["x"], None, None).notes)
    for words in ("cells: line 11", "Too few cells on line 12", "holds -999", "“1..5” on line 14"):
        assert said.count(words) == 1


def test_uneven_rows_are_mentioned_by_every_fit():
    table = read("x,y\n1,2\n2,3,5\n3,4\n4,5\n").table
    assert table.rows == 3
    assert "line 3" in select(table, None, None, None, None).notes[0].message
    assert "line 3" in read("x,y,z\n1,2,3\n2,3\n3,4,5\n").table.columns[0].caveats[0].message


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
