"""Uploading, describing and deleting tables."""

import json
from collections.abc import AsyncGenerator
from contextlib import suppress
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Header, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.datastructures import FormData, UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import ClientDisconnect

from app.errors import documented
from app.store import NO_SUCH_TABLE, Store, StoreFull
from app.work.answer import Answer
from app.work.job import leave_event_loop
from core.data.builtin import BUILTIN, builtin_description
from core.data.description import Description
from core.data.reading.options import Options
from core.data.reading.reader import TOO_LARGE, read_table
from core.data.reading.workbook import is_workbook
from core.limits import LIMITS
from core.messages import Refusal
from core.progress import checkpoint

router = APIRouter(tags=["Tables"])

_LARGEST_BODY = LIMITS.file_bytes + 2**19
_HOW_TO_SEND = 'Send the table as multipart/form-data, as one file in the field "file".'


class TableInfo(Description):
    id: str
    title: str
    """The name of the uploaded file, or the title of a built-in table."""
    credit: str | None = None
    """Null for an upload."""
    terms: str | None = None
    """Null for an upload."""


class Uploaded(TableInfo):
    delete_key: str
    """Send it as X-Delete-Key to delete the table. It is shown only this once."""


class _InMemoryParser(MultiPartParser):
    """The usual parser moves a large file to a temporary folder, outside the data folder."""

    spool_max_size = _LARGEST_BODY + 1
    ended = False

    def on_end(self) -> None:
        self.ended = True


def _form_schema() -> dict[str, Any]:
    fields = Options.model_json_schema()["properties"]
    file = {"type": "string", "format": "binary", "description": "CSV, TSV, text or a workbook."}
    schema = {"type": "object", "required": ["file"], "properties": {"file": file, **fields}}
    return {
        "requestBody": {"required": True, "content": {"multipart/form-data": {"schema": schema}}}
    }


@router.post(
    "/datasets",
    status_code=201,
    response_model=Uploaded,
    summary="Upload a table",
    openapi_extra=_form_schema(),
    responses=documented({413: "The file is too large.", 503: "The store is full."}),
)
async def upload(request: Request) -> Response:
    """Anyone who has the id can see the table. To read the file another way, upload it again."""
    form = await _form(request)
    try:
        file = form.get("file")
        if not isinstance(file, UploadFile):
            raise Refusal(f"No file came with the request. {_HOW_TO_SEND}", "file")
        options, data = _options(form), await file.read()
    finally:
        await form.close()
    if len(data) > LIMITS.file_bytes:
        raise HTTPException(413, TOO_LARGE)
    title = "".join(filter(str.isprintable, file.filename or ""))[:200] or "Uploaded table"
    seconds = 0.1 + 4e-7 * len(data) if is_workbook(data) else 1e-7 * len(data)
    return Answer(partial(_keep, data, options, title), expected=seconds)


@router.get(
    "/datasets/{id}", summary="Describe a table", responses=documented({404: "No such table."})
)
def describe(id: str, request: Request) -> TableInfo:
    """A built-in table, or an upload."""
    if about := BUILTIN.get(id):
        fields = dict(builtin_description(id))
        return TableInfo(id=id, title=about.title, credit=about.credit, terms=about.terms, **fields)
    store: Store = request.app.state.store
    found = store.describe(id)
    if found is None:
        raise HTTPException(404, NO_SUCH_TABLE)
    title, description = found
    return TableInfo(id=id, title=title, **dict(description))


@router.delete(
    "/datasets/{id}",
    status_code=204,
    summary="Delete an upload",
    responses=documented({403: "Not the table's key.", 404: "No such table."}),
)
def delete(id: str, request: Request, x_delete_key: Annotated[str, Header()] = "") -> None:
    if id in BUILTIN:
        raise HTTPException(403, "A built-in table cannot be deleted. Only uploads can.")
    store: Store = request.app.state.store
    try:
        deleted = store.delete(id, x_delete_key)
    except PermissionError:
        raise HTTPException(
            403,
            "Only the key that came with the upload deletes it. Send that in the header "
            "X-Delete-Key, or ask whoever runs this server.",
        ) from None
    if not deleted:
        raise HTTPException(404, NO_SUCH_TABLE)


async def _form(request: Request) -> FormData:
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        raise Refusal(_HOW_TO_SEND, "file")
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and float(declared) > _LARGEST_BODY:
        raise HTTPException(413, TOO_LARGE)

    async def bounded() -> AsyncGenerator[bytes]:
        size = 0
        async for chunk in request.stream():
            if (size := size + len(chunk)) > _LARGEST_BODY:
                raise HTTPException(413, TOO_LARGE)
            yield chunk
        if not parser.ended:
            raise MultiPartException("The closing boundary is missing.")

    parser = _InMemoryParser(request.headers, bounded(), max_files=1, max_fields=20)
    try:
        return await parser.parse()
    except (MultiPartException, ClientDisconnect):
        raise Refusal(f"The upload did not arrive whole. {_HOW_TO_SEND}", "file") from None


def _options(form: FormData) -> Options:
    """An empty field, as a form sends for "automatic", counts as left out."""
    fields: dict[str, Any] = {name: v for name, v in form.items() if name != "file" and v != ""}
    if "types" in fields:
        with suppress(ValueError, RecursionError):  # What is not JSON is refused below.
            fields["types"] = json.loads(fields["types"])
    try:
        return Options.model_validate(fields)
    except ValidationError as error:
        problems = [{**problem, "loc": ("body", *problem["loc"])} for problem in error.errors()]
        raise RequestValidationError(problems) from None


def _keep(data: bytes, options: Options, title: str, store: Store) -> Response:
    leave_event_loop()
    reading = read_table(data, options)
    # If the client has left, stop here: nobody would ever have the key to delete the table.
    checkpoint()
    try:
        id, key = store.add(reading, title)
    except StoreFull:
        raise HTTPException(
            503,
            "The server's store is full, and has no room for this table. Delete an upload that "
            "you no longer need, or ask whoever runs the server for more room.",
        ) from None
    answer = Uploaded(id=id, delete_key=key, title=title, **dict(reading.description))
    return Response(answer.model_dump_json(), 201, media_type="application/json")
