"""Whole files: their encodings, those that are refused, and real ones."""

import json

import numpy as np
import pytest

from tests.reading import read, refusal, seen


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["Größe", "é", "°C", "µg/m³", "Preis €", "año", "São ± ½"])
@pytest.mark.parametrize("rows", [1, 2, 3000])
def test_encodings_give_the_same_names(encoding, name, rows):
    assert seen((f"{name},y\n" + "1,20\n" * rows).encode(encoding))[0] == [name, "y"]


def test_one_accent_deep_in_a_long_file():
    for encoding in ("utf-8", "cp1252"):
        text = "a,y\n" + "plain,1\n" * 9_000 + "café,2\n" + "plain,1\n" * 20_000
        assert read(text.encode(encoding)).table.columns[0].levels == ("café", "plain")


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
        ("x,y\n1,2\n", {"header_row": 2}, "earlier header"),
        ("x,y\n1,2\n", {"types": {"z": "number"}}, "“z”"),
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
