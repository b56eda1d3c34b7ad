"""Random tables in random dialects read back; damaged files never crash the reader."""

import csv
import io
import random
from contextlib import suppress
from datetime import date, timedelta

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from core.data.reading.options import COLUMN_TYPES, DELIMITERS, Options
from core.data.reading.reader import read_table
from core.data.selection import select
from core.messages import Refusal

NAMES = ["x", "mass", "Größe", "Area, m2", "a;b", 'say "when"', "t (s)", "<b>x</b>", "=1+1", "a|b"]
LEVELS = ["red", "dark blue", "Smith, J.", "a;b", '5" nail', "café", "it's"]
CELLS = {
    "number": st.floats(allow_nan=False, allow_infinity=False) | st.integers(-5000, 5000),
    "category": st.sampled_from(LEVELS),
    "date": st.dates(date(1900, 1, 1), date(2100, 1, 1)),
}


@st.composite
def tables(draw):
    rows = draw(st.integers(2, 12))
    kinds = ["number", *draw(st.lists(st.sampled_from(list(CELLS)), min_size=1, max_size=5))]
    names = draw(st.permutations(NAMES))
    columns = []
    for kind in kinds:
        cells = CELLS[kind] | st.none() if columns else CELLS[kind]
        first = draw(CELLS[kind])
        columns.append([first, *draw(st.lists(cells, min_size=rows - 1, max_size=rows - 1))])
    return list(draw(st.permutations(list(zip(names, kinds, columns, strict=False)))))


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    table=tables(),
    delimiter=st.sampled_from(",;\t|"),
    mark=st.sampled_from(".,"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    gap=st.sampled_from(["", "NA", "?", "#N/A"]),
    title=st.sampled_from(["", "Results of lab 3\n", "# made today\n\n"]),
    date_form=st.sampled_from(["%Y-%m-%d", "%d %b %Y", "%B %d, %Y"]),
)
def test_a_written_table_reads_back_exactly(
    table, delimiter, mark, quoting, ending, encoding, gap, title, date_form
):
    def written(cell):
        if isinstance(cell, date):
            return cell.strftime(date_form)
        return (
            gap
            if cell is None
            else cell
            if isinstance(cell, str)
            else repr(cell).replace(".", mark)
        )

    out = io.StringIO()
    writer = csv.writer(out, delimiter=delimiter, quoting=quoting, lineterminator="\n")
    writer.writerow(name for name, _, _ in table)
    writer.writerows(map(written, row) for row in zip(*(c for _, _, c in table), strict=True))
    data = (title + out.getvalue()).replace("\n", ending).encode(encoding)

    reading = read_table(data)
    if reading.description.questions:
        assert {question.code for question in reading.description.questions} == {
            "ambiguous_decimal"
        }
        reading = read_table(data, Options(decimal="point" if mark == "." else "comma"))
    for found, (name, kind, cells) in zip(reading.table.columns, table, strict=True):
        assert found.name == name
        if found.type == "label":
            assert kind == "category"
            assert len({*cells} - {None}) == len(cells) - cells.count(None) > 2
            continue
        assert found.type == kind
        meaning = {
            "number": float,
            "category": lambda value, levels=found.levels: levels[int(value)],
            "date": lambda value: date(1970, 1, 1) + timedelta(value),
        }[kind]
        assert [None if np.isnan(v) else meaning(v) for v in found.values.tolist()] == cells


SEEDS = [
    'Lab 3\n\nt;v;"a b"\ns;m/s;\n1,5;2.000,25;yes\n2;−3 €;no\nTotal;99;\n',
    ",x,when\n0,1e5,2024-03-01 10:00+02:00\n1,NA,31/12/9999 23:59\n# end\n",
    '1.0   2.5\t"a b"\n2.0   ?\t"c"\n',
    'sep=|\nid|y\n1|"$1,200.50"\n2|(3)\n3|12%\n',
]
PIECES = [*",;\t|\"\n\r #.-e%$()'/:0123456789", "\0", "\xa0", "٣", "²", "ſ", "İ", "\x85", "\u2028"]
PIECES += [
    "1e308",
    "-1e308",
    "nan",
    "Total",
    "mean",
    "sep=",
    "---",
    "9" * 5000,
    "Mar",
    "\n\n",
    "0001-01-01",
]


def test_damaged_files_are_read_or_refused():
    rng = random.Random(0)
    read = 0
    for _ in range(2500):
        text = rng.choice(SEEDS)
        for _ in range(rng.randint(1, 8)):
            at = rng.randrange(len(text) + 1)
            text = text[:at] + rng.choice(PIECES) + text[at + rng.choice([0, 0, 1, 3, 20]) :]
        options = rng.choice(
            [
                *[{}] * 4,
                {"delimiter": rng.choice(list(DELIMITERS))},
                {"header_row": rng.randrange(5)},
                {"row_names": rng.random() < 0.5, "decimal": "comma", "date_order": "ymd"},
                {"types": {rng.choice(["x", "y", "when"]): rng.choice(list(COLUMN_TYPES))}},
            ]
        )
        data = text.encode(rng.choice(["utf-8", "utf-16", "cp1252"]), "replace")
        with suppress(Refusal):
            reading = read_table(data, Options(**options))
            read += 1
            assert reading.description.model_dump_json()
            assert {len(column.values) for column in reading.table.columns} == {reading.table.rows}
            dataset = select(reading.table, None, None, None, None)
            assert np.isfinite(dataset.x).all()
            assert np.isfinite(dataset.y).all()
    assert read > 1000
