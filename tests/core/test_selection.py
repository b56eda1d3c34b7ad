import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_diabetes

from core.data.builtin import BUILTIN, builtin_table
from core.data.reading.reader import read_table
from core.data.selection import from_inline, select
from core.data.table import Column, Table
from core.messages import Refusal
from core.settings.data import Inline

TEXT = """name,dose,site,when,spare,cured,y
Ann,1,north,2024-01-01,,yes,3
Bo,2,south,2024-01-02,,no,
Cy,3,east,2024-01-03,7,yes,5
Di,4,north,2024-01-04,,no,6
"""
TABLE = read_table(TEXT.encode()).table


def chosen(target=None, features=None, task=None, positive=None, table=TABLE):
    return select(table, target, features, task, positive)


def inline(**fields):
    return from_inline(Inline(**fields))


def test_only_rows_missing_a_used_column_are_dropped():
    assert chosen("cured", ["dose"]).dropped == 0
    data = chosen("y", ["dose"])
    assert (data.dropped, data.source_rows.tolist(), data.y.tolist()) == (1, [0, 2, 3], [3, 5, 6])
    assert [note.code for note in data.notes] == ["rows_dropped"]


def test_defaults_leave_out_labels_and_mostly_empty_columns():
    data = chosen()
    assert data.target == "y"
    assert [i.name for i in data.inputs] == ["dose", "site[north]", "when", "cured[yes]"]
    assert "spare" in data.notes[0].message


def test_a_category_becomes_indicators_against_its_first_level():
    data = chosen("dose", ["site"])
    assert [(i.name, i.type) for i in data.inputs] == [
        ("site[north]", "indicator"), ("site[south]", "indicator"),
    ]  # fmt: skip
    assert data.x.tolist() == [[1, 0], [0, 1], [0, 0], [1, 0]]
    assert "“east”" in data.notes[0].message


@pytest.mark.parametrize(
    ("low", "high"),
    [("No", "Yes"), ("false", "true"), ("nein", "ja"), ("low", "high"), ("not spam", "junk"),
     ("benign", "malignant"), ("week 2", "week 10"), (0, 1), (-1, 1), (1, 2)],
)  # fmt: skip
def test_which_of_two_values_is_class_1(low, high):
    data = inline(x=[1, 2, 3], y=[high, low, high], task="classification")
    assert (data.y.tolist(), data.classes) == ([1, 0, 1], (str(low), str(high)))


def test_text_is_classified_and_numbers_are_not_unless_asked():
    assert inline(x=[1, 2], y=["a", "b"]).task == "classification"
    assert inline(x=[1, 2], y=[0, 1]).task == "regression"
    coded = inline(x=[1, 2], y=["b", "a"], task="regression")
    assert (coded.y.tolist(), coded.classes, coded.notes[0].code) == ([1, 0], None, "target_coded")


def test_one_class_against_the_rest():
    data = chosen("site", ["dose"], positive="North")
    assert (data.y.tolist(), data.classes) == ([1, 0, 0, 1], ("not north", "north"))
    assert inline(x=[1, 2, 3], y=[5, 6, 7], positive="6").y.tolist() == [0, 1, 0]


@pytest.mark.parametrize(
    ("request_", "field", "words"),
    [
        ({"target": "Y2"}, "target", "no column"),
        ({"features": ["dos"]}, "features", "Did you mean “dose”"),
        ({"features": ["name"]}, "features", "label"),
        ({"features": ["y"]}, "features", "is the target"),
        ({"features": ["dose", "dose"]}, "features", "twice"),
        ({"target": "when"}, "target", "dates"),
        ({"target": "site", "features": ["dose"]}, "positive", "east, north and south"),
        ({"target": "site", "positive": "west"}, "positive", "“west”"),
        ({"target": "cured", "features": ["spare"]}, "target", "both classes"),
    ],
)
def test_table_refusals(request_, field, words):
    with pytest.raises(Refusal, match=words) as caught:
        chosen(**request_)
    assert caught.value.loc == ("data", field)


@pytest.mark.parametrize(
    ("fields", "field", "words"),
    [
        ({"x": [1, 2], "y": [1]}, "y", "2 rows"),
        ({"x": [], "y": []}, "x", "no points"),
        ({"x": [[1, 2], [3]], "y": [1, 2]}, "x", "Row 2"),
        ({"x": [[1, 2], 3], "y": [1, 2]}, "x", "Row 2"),
        ({"x": [[], []], "y": [1, 2]}, "x", "0 numbers"),
        ({"x": [1, 2], "y": [1, "a"]}, "y", "mixes"),
        ({"x": [1, None], "y": [None, 2]}, "x", "No row is complete"),
        ({"x": [1, 2], "y": [1, 2], "names": ["a", "b"]}, "names", "1 name"),
        ({"x": [1, 2], "y": [1, 1], "task": "classification"}, "y", "both classes"),
    ],
)
def test_inline_refusals(fields, field, words):
    with pytest.raises(Refusal, match=words) as caught:
        inline(**fields)
    assert caught.value.loc[:2] == ("data", field)


@pytest.mark.parametrize(
    ("fields", "task", "y"),
    [
        ({"y": ["1.5", "-2", "1e1"]}, "regression", [1.5, -2, 10]),
        ({"y": [1, "2", ""]}, "regression", [1, 2]),
        ({"y": ["10", "20", "10"], "task": "regression"}, "regression", [10, 20, 10]),
        ({"y": ["10", "20", "10"]}, "classification", [0, 1, 0]),
        ({"y": ["1", "2", "3"], "positive": "2"}, "classification", [0, 1, 0]),
        ({"y": ["inf", "nan", "inf"], "task": "regression"}, "regression", [0, 1, 0]),
    ],
)
def test_a_number_in_quotes_is_a_number_unless_it_names_a_class(fields, task, y):
    data = inline(x=[1, 2, 3], **fields)
    assert (data.task, data.y.tolist()) == (task, y)


def test_inline_rows_with_gaps():
    data = inline(x=[[1, 2], None, [3, None], [5, 6]], y=[1, 2, 3, 4])
    assert (data.x.tolist(), data.dropped) == ([[1, 2], [5, 6]], 2)
    assert [i.name for i in data.inputs] == ["x1", "x2"]


def test_huge_numbers_are_refused():
    with pytest.raises(Refusal, match="1e\\+200 in row 2"):
        chosen(table=read_table(b"x,y\n1,2\n1e200,3").table)


def test_too_many_indicators_are_refused():
    values = np.arange(30_000.0)
    category = Column("town", "category", values % 1500, tuple(map(str, range(1500))))
    with pytest.raises(Refusal, match="“town”, which has 1,500 levels"):
        chosen(table=Table((category, Column("y", "number", values))))


def test_selections_are_remembered_within_their_room():
    table = builtin_table("diabetes")
    names = [column.name for column in table.columns]
    for target in names:
        assert chosen(target, table=table) is chosen(target, table=table)
        held = sum(d.x.nbytes + d.y.nbytes for d in table.selections.values())
        assert held <= table.selection_bytes


@pytest.mark.parametrize("id", BUILTIN)
def test_a_built_in_table_runs_its_suggestion(id):
    about = BUILTIN[id]
    data = chosen(features=about.suggested.features, table=builtin_table(id))
    assert (data.target, data.task) == (about.suggested.target, about.suggested.task)
    assert about.description.startswith(f"{builtin_table(id).rows} ")


def test_built_in_tables_equal_their_sources():
    diabetes, source = chosen(table=builtin_table("diabetes")), load_diabetes(scaled=False)
    assert np.array_equal(diabetes.x, source.data)
    assert np.array_equal(diabetes.y, source.target)
    cancer, source = chosen(table=builtin_table("breast_cancer")), load_breast_cancer()
    assert np.array_equal(cancer.x, source.data)
    assert (cancer.y.sum(), cancer.classes) == (212, ("benign", "malignant"))
