"""Uploading, describing and deleting tables."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Header, HTTPException, Request, Response

from app.errors import documented
from app.routes.upload_form import form_schema, read_upload
from app.store import NO_SUCH_TABLE, Store, StoreFull
from app.work.answer import Answer
from app.work.job import leave_event_loop
from core.data.builtin import BUILTIN, builtin_description
from core.data.description import Description
from core.data.reading.options import Options
from core.data.reading.reader import read_table
from core.data.reading.workbook import is_workbook
from core.progress import checkpoint

router = APIRouter(tags=["Tables"])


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


@router.post(
    "/datasets",
    status_code=201,
    response_model=Uploaded,
    summary="Upload a table",
    openapi_extra=form_schema(),
    responses=documented({413: "The file is too large.", 503: "The store is full."}),
)
async def upload(request: Request) -> Response:
    """Anyone who has the id can see the table. To read the file another way, upload it again."""
    data, options, title = await read_upload(request)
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
