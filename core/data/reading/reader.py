"""Reading a file, from end to end."""

from dataclasses import dataclass

from core.data.description import PREVIEW_ROWS, Description, preview, suggest, summarise
from core.data.reading.body import read_body
from core.data.reading.columns import ColumnReader
from core.data.reading.delimiter import declared_delimiter, find_delimiter
from core.data.reading.doubts import NO_HEADER, header_question, uneven_rows, unlabelled_total
from core.data.reading.layout import Layout, find_layout, no_rows
from core.data.reading.names import distinct_names, place_header
from core.data.reading.numbers import SEPARATOR
from core.data.reading.options import (
    COLUMN_TYPES,
    DATE_ORDERS,
    DECIMAL_MARKS,
    DELIMITERS,
    ROW_NAMES,
    Choice,
    Delimiter,
    Options,
    choices,
)
from core.data.reading.records import MARKS, Record, records, sample
from core.data.reading.text import decode, quoted, require_few_lines
from core.data.reading.workbook import is_workbook, read_sheet
from core.data.table import Column, Table
from core.data.targets import likely_target
from core.limits import LIMITS
from core.messages import Note, Refusal, listing

TOO_LARGE = (
    f"The file is larger than {LIMITS.file_bytes >> 20} MB, which is the most. Upload fewer rows "
    "or columns."
)


@dataclass(frozen=True, eq=False)
class Reading:
    table: Table
    description: Description


@dataclass(frozen=True, eq=False)
class _Source:
    """The text of a file or of a sheet."""

    text: str
    delimiter: Delimiter
    notes: list[Note]
    choices: dict[str, list[Choice]]
    sheet: str | None = None


def read_table(data: bytes, options: Options | None = None) -> Reading:
    options = options or Options()
    source = _source(data, options)
    by_blanks = source.delimiter not in MARKS
    head = sample(records(source.text, source.delimiter))
    layout = find_layout(head, options.header_row, by_blanks)
    header, shift = place_header(layout, options.row_names)
    body = read_body(records(source.text, source.delimiter), layout, by_blanks)
    if not body.lines:
        raise no_rows(options.header_row)

    # A column with neither a name nor a cell is only the margin of a sheet.
    pairs = zip(header, body.columns(), strict=True)
    kept = [(name, text) for name, text in pairs if name.strip() or text.strip(SEPARATOR + " \t")]
    names, renaming = distinct_names([name for name, _ in kept], bool(layout.header))
    _require_known(options, names)
    row_names = options.row_names
    if row_names is None and (not layout.header or kept[0][0].strip() or len(kept) == 1):
        row_names = False
    reader = ColumnReader(options, None if source.sheet else source.delimiter, body.lines)
    columns = reader.read(names, [text for _, text in kept], row_names)

    questions = [question for question in (shift, header_question(layout)) if question]
    doubts = [Note(code=q.code, message=q.message) for q in questions] + uneven_rows(body)
    doubts += unlabelled_total(columns, body.lines[-1])
    for doubt in doubts:
        columns = [column.doubted(doubt) for column in columns]
    table = Table(tuple(columns), likely_target(columns))
    left_out = body.left_out()
    skipped = [Note(code="lines_left_out", message=account.message) for account in left_out]
    notes = [*source.notes, *skipped, *doubts, *renaming, *reader.notes, *_labels(columns)]
    used = Options(
        sheet=source.sheet,
        header_row=min(layout.header_line, LIMITS.rows),
        delimiter=None if source.sheet else source.delimiter,
        decimal=options.decimal or (min(reader.marks) if len(reader.marks) == 1 else None),
        date_order=options.date_order or (min(reader.orders) if len(reader.orders) == 1 else None),
        row_names=columns[0].type == "label" and row_names is not False,
        types=options.types,
    )
    offered = source.choices | {
        "header_row": _header_choices(head, layout),
        "decimal": choices(DECIMAL_MARKS),
        "types": choices(COLUMN_TYPES),
    }
    if any(column.type == "date" for column in columns):
        offered["date_order"] = choices(DATE_ORDERS)
    if shift or options.row_names is not None:
        offered["row_names"] = choices(ROW_NAMES)
    description = Description(
        rows=table.rows,
        columns=[summarise(column) for column in columns],
        preview=preview(
            table, [text.split(SEPARATOR, PREVIEW_ROWS)[:PREVIEW_ROWS] for _, text in kept]
        ),
        suggested=suggest(table),
        used=used,
        choices=offered,
        left_out=left_out,
        questions=questions + reader.questions,
        notes=list(dict.fromkeys(notes)),
    )
    return Reading(table, description)


def _source(data: bytes, options: Options) -> _Source:
    if len(data) > LIMITS.file_bytes:
        raise Refusal(TOO_LARGE, "file")
    if is_workbook(data):
        sheet = read_sheet(data, options.sheet)
        message = f"Read the sheet “{sheet.name}”, one of {len(sheet.names)} in the workbook."
        notes = [Note(code="sheet", message=message)] if len(sheet.names) > 1 else []
        offered = [Choice(value=name, label=name) for name in sheet.names]
        return _Source(sheet.text, "tab", notes, {"sheet": offered}, sheet.name)
    text, notes = decode(data)
    require_few_lines(text)
    _require_table_text(text)
    text, declared = declared_delimiter(text)
    delimiter = options.delimiter or declared or find_delimiter(text)
    return _Source(text, delimiter, notes, {"delimiter": choices(DELIMITERS)})


def _require_table_text(text: str) -> None:
    start = text[:200].lstrip().lower()
    json_starts = ('{"', "{\n", '{ "', "[{", "[\n", "[[", "[ {")
    if start.startswith(("%pdf", "<!doctype", "<html", "<?xml", "<table", "{\\rtf", *json_starts)):
        raise Refusal(
            f"The file begins {quoted(text, 20)}, like a document or JSON and not like a table. "
            "Save the table as CSV UTF-8 or xlsx, or paste its cells.",
            "file",
        )


def _require_known(options: Options, names: list[str]) -> None:
    for name in sorted(options.types.keys() - set(names)):
        raise Refusal(
            f"A type is given for “{name}”, but the columns are {listing(names, 12)}. Use one of "
            "those names.",
            "types", name,
        )  # fmt: skip


def _header_choices(head: list[Record], layout: Layout) -> list[Choice]:
    """The lines round the top of the table."""
    top = next((i for i, (line, _) in enumerate(head) if line >= layout.first_line), 0)
    return [NO_HEADER] + [
        Choice(value=str(line), label=f"Line {line}: {quoted(' '.join(cells[:20]))}")
        for line, cells in head[max(0, top - 15) : top + 15]
    ]


def _labels(columns: list[Column]) -> list[Note]:
    names = [f"“{column.name}”" for column in columns if column.type == "label"]
    message = f"Taken to label the rows, and so not offered as a feature: {listing(names)}."
    return [Note(code="label_columns", message=message)] if names else []
