"""The multipart form in which a file and its options arrive."""

import json
from collections.abc import AsyncGenerator
from contextlib import suppress
from typing import Any

from fastapi import HTTPException, Request
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.datastructures import FormData, UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import ClientDisconnect

from core.data.reading.options import Options
from core.data.reading.reader import TOO_LARGE
from core.limits import LIMITS
from core.messages import Refusal

_LARGEST_BODY = LIMITS.file_bytes + 2**19
_HOW_TO_SEND = 'Send the table as multipart/form-data, as one file in the field "file".'


class _InMemoryParser(MultiPartParser):
    """The usual parser moves a large file to a temporary folder, outside the data folder."""

    spool_max_size = _LARGEST_BODY + 1
    ended = False

    def on_end(self) -> None:
        self.ended = True


def form_schema() -> dict[str, Any]:
    fields = Options.model_json_schema()["properties"]
    file = {"type": "string", "format": "binary", "description": "CSV, TSV, text or a workbook."}
    schema = {"type": "object", "required": ["file"], "properties": {"file": file, **fields}}
    return {
        "requestBody": {"required": True, "content": {"multipart/form-data": {"schema": schema}}}
    }


async def read_upload(request: Request) -> tuple[bytes, Options, str]:
    """The file, how to read it, and its name."""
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
    return data, options, title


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
    except MultiPartException, ClientDisconnect:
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
