import io
import zipfile
from datetime import date, datetime

import pytest
from openpyxl import Workbook

from core.data.reading.options import Options
from core.data.reading.reader import read_table
from core.messages import Refusal

TABLE = [["x", "y"], [1, 1.234], [2, 0.1 + 0.25]]


def workbook(cells=(), **sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    for address in cells:
        sheet[address] = "stray"
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def rewritten(data, part, pieces):
    """The workbook with one part of its archive changed."""
    out = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for name in old.namelist():
            with new.open(name, "w") as file:
                file.writelines(pieces(old.read(name)) if name == part else [old.read(name)])
    return out.getvalue()


def test_the_first_sheet_with_a_table_is_read_and_another_can_be_chosen():
    data = workbook(
        empty=[], cover=[["My lab"], ["by me"]], first=TABLE, other=[["a", "b"], [5, 6]]
    )
    description = read_table(data).description
    assert (description.used.sheet, description.preview) == ("first", TABLE[1:])
    assert [c.value for c in description.choices["sheet"]] == ["empty", "cover", "first", "other"]
    assert read_table(data, Options(sheet="other")).description.preview == [[5, 6]]
    for sheet, words in (("empty", "is empty"), ("absent", "no sheet")):
        with pytest.raises(Refusal, match=words):
            read_table(data, Options(sheet=sheet))


def test_cells_of_every_type():
    rows = [
        ["stored as text", "number", "when", "flag", "two\nlines"],
        ["1,5", 1.234, date(2024, 2, 1), True, "#DIV/0!"],
        ["2,25", 2.125, datetime(2024, 4, 3, 12), False, 1e-20],
        ["", "", "", "", ""],
    ]
    description = read_table(workbook(data=rows)).description
    assert description.columns[4].name == "two lines"
    assert description.preview == [
        [1.5, 1.234, "2024-02-01", "TRUE", None],
        [2.25, 2.125, "2024-04-03 12:00:00", "FALSE", 1e-20],
    ]


def test_lines_are_the_sheets_row_numbers():
    rows = [[], [None, "Title"], [], *([None, *row] for row in [*TABLE, [3, "12..5"]])]
    description = read_table(workbook(data=rows)).description
    assert ([c.name for c in description.columns], description.used.header_row) == (["x", "y"], 4)
    assert "line 7" in description.questions[0].message


@pytest.mark.parametrize("address", ["XFD1048576", "A1048576", "XFD1", "ALL400000"])
def test_a_stray_far_cell_is_refused_by_its_place(address):
    with pytest.raises(Refusal, match="stray cell"):
        read_table(workbook([address], data=TABLE))


def test_a_far_cell_in_another_sheet_does_no_harm():
    assert read_table(workbook(["XFD1048576"], data=TABLE, junk=[])).table.rows == 2


def test_a_far_cell_that_the_measuring_misses_ends_only_the_reading_process():
    data = rewritten(
        workbook(["XFD1048576"], data=TABLE),
        "xl/worksheets/sheet1.xml",
        lambda xml: [xml.replace(b'r="XFD1048576"', b"r='XFD1048576'")],
    )
    with pytest.raises(Refusal, match="too large"):
        read_table(data)


def test_a_small_workbook_that_unpacks_to_something_huge_is_refused():
    data = rewritten(
        workbook(data=TABLE), "xl/worksheets/sheet1.xml", lambda xml: [xml, *[b" " * 2**20] * 301]
    )
    assert len(data) < 2**21
    with pytest.raises(Refusal, match="unpacks to more than 300 MB"):
        read_table(data)


def test_damaged_and_empty_workbooks_are_refused():
    whole = workbook(data=TABLE)
    broken = rewritten(whole, "xl/worksheets/sheet1.xml", lambda xml: [xml[:-150]])
    for data in (whole[:900], broken, b"PK\x03\x04", b"\xd0\xcf\x11\xe0" + bytes(600)):
        with pytest.raises(Refusal, match="damaged"):
            read_table(data)
    with pytest.raises(Refusal, match="empty"):
        read_table(workbook(data=[]))
