"""A program: reads a workbook on standard input, and writes one sheet as tab-separated text.

The last line of the output is JSON: the sheet's name and the names of all sheets, or a refusal.
It imports nothing from the project, so that it starts quickly and holds little memory.
"""

import contextlib
import csv
import io
import json
import re
import sys
import zipfile
from dataclasses import dataclass
from datetime import timedelta
from xml.etree import ElementTree

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

UNPACKED_BYTES = 300 * 2**20
TEXT_CHARACTERS = 100 * 2**20
MEMORY_BYTES = 1024 * 2**20
_SPARE_ROWS = 1_000
# The address of a cell that is not empty.
_FILLED_CELL = re.compile(rb'c (?:[^<>]{0,100}? )??r="([A-Z]{1,3})([0-9]{1,9})"[^<>/]{0,100}><[^/]')
_TWO_WAYS = re.compile(r"-?[0-9]{1,3}\.[0-9]{3}")
_BREAKS = str.maketrans("\0\n\r", "   ")


class Unreadable(Exception):
    """A message for the student, and the field at fault."""


@dataclass(frozen=True)
class Request:
    sheet: str | None
    rows: int
    columns: int
    cells: int

    def require_size(self, name: str, rows: int, columns: int) -> None:
        if rows > self.rows + _SPARE_ROWS or columns > self.columns or rows * columns > self.cells:
            raise Unreadable(
                f"The sheet “{name}” reaches to row {rows:,} and column {columns:,}. The most is "
                f"{self.rows:,} rows, {self.columns:,} columns and {self.cells:,} cells. If a "
                "stray cell lies far from the table, delete it: Ctrl+End goes there.",
                "file",
            )


def convert(data: bytes, request: Request, out: io.TextIOWrapper) -> dict[str, object]:
    archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
    if archive and sum(part.file_size for part in archive.infolist()) > UNPACKED_BYTES:
        raise Unreadable(
            f"The workbook unpacks to more than {UNPACKED_BYTES >> 20} MB, which is the most. "
            "Save the sheet that you need as CSV UTF-8.",
            "file",
        )
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [s.name for s in sorted(sheets, key=lambda s: s.visible != SheetVisibleEnum.Visible)]
    if request.sheet is not None and request.sheet not in names:
        message = f"The workbook has no sheet “{request.sheet}”. It has {', '.join(names[:20])}."
        raise Unreadable(message, "sheet")
    parts = _sheet_parts(archive) if archive else {}

    def load(name: str) -> CalamineSheet:
        if archive and name in parts:
            _require_near_cells(archive, parts[name], name, request)
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        request.require_size(name, *(last + 1 for last in sheet.end or (0, 0)))
        return sheet

    chosen = None
    for sheet in map(load, names if request.sheet is None else [request.sheet]):
        if _holds_table(sheet):
            chosen = sheet
            break
        chosen = chosen or (sheet if sheet.end else None)
    if chosen is None:
        if request.sheet is None:
            raise Unreadable("Every sheet of the workbook is empty. Choose another file.", "file")
        raise Unreadable(f"The sheet “{request.sheet}” is empty. Choose another.", "sheet")
    _write(chosen, out)
    return {"name": chosen.name, "names": names[:1000]}


def _holds_table(sheet: CalamineSheet) -> bool:
    """A cover sheet with a few lines of text does not."""
    if sheet.height < 2 or sheet.width < 2:
        return False
    rows = sheet.to_python(nrows=50)
    full = [row for row in rows if sum(cell != "" for cell in row) > 1]
    return len(full) > 1 and any(re.search(r"\d", str(cell)) for row in full for cell in row)


def _sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """For an xlsx file, the part of the archive that holds each sheet."""
    if "xl/workbook.xml" not in archive.namelist():
        return {}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    return {
        sheet.get("name", ""): "xl/" + targets[value].removeprefix("/").removeprefix("xl/")
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id")
    }


def _require_near_cells(archive: zipfile.ZipFile, part: str, name: str, request: Request) -> None:
    """The library makes room for the whole rectangle round the filled cells, so measure it."""
    rows, columns, carried = 0, 0, b""
    with archive.open(part) as xml:
        while block := xml.read(2**20):
            if cells := _FILLED_CELL.findall(carried + block):
                letters, numbers = map(set, zip(*cells, strict=True))
                rows = max(rows, *map(int, numbers))
                columns = max(columns, *map(_column_number, letters))
                request.require_size(name, rows, columns)
            carried = block[-300:]


def _column_number(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    return sum((letter - ord("A") + 1) * 26**i for i, letter in enumerate(reversed(letters)))


def _write(sheet: CalamineSheet, out: io.TextIOWrapper) -> None:
    writer = csv.writer(out, delimiter="\t", lineterminator="\n")
    written = 0
    for row in sheet.iter_rows():
        written += writer.writerow(map(_text, row))
        if written > TEXT_CHARACTERS:
            raise Unreadable(
                f"The sheet holds more than {TEXT_CHARACTERS >> 20} MB of text, which is the "
                "most. Upload fewer rows or columns.",
                "file",
            )


def _text(cell: object) -> str:
    if isinstance(cell, timedelta):
        cell = cell.total_seconds()
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        # A true number is never in doubt, so 1.234 must not look like a thousand and more.
        return text + "0" if text[-4:-3] == "." and _TWO_WAYS.fullmatch(text) else text
    return str(cell).upper() if isinstance(cell, bool) else str(cell).translate(_BREAKS)


def main() -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with contextlib.suppress(ValueError, OSError):  # macOS has no such limit
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    request = Request(**json.loads(sys.argv[1]))
    with io.TextIOWrapper(sys.stdout.buffer, "utf-8", "replace", newline="") as out:
        try:
            answer = convert(sys.stdin.buffer.read(), request, out)
        except Unreadable as error:
            answer = dict(zip(("refusal", "field"), error.args, strict=True))
        except CalamineError, zipfile.BadZipFile:
            message = (
                "The file is not a workbook that can be opened: it may be damaged, too large, "
                "locked with a password, or another kind of archive. Save the table as CSV UTF-8."
            )
            answer = {"refusal": message, "field": "file"}
        out.write("\n" + json.dumps(answer))


if __name__ == "__main__":
    main()
