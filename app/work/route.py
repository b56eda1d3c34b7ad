"""Routes that take JSON and do their work in the lanes."""

from collections.abc import Callable, Coroutine
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Body, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from app.errors import MOST_ERRORS_READ
from app.store import Store
from app.work.answer import NDJSON, Answer

Run = Callable[[Any, Store], Response]
_SECONDS_PER_BYTE = 1e-7


def add_job_route(
    router: APIRouter,
    path: str,
    model: type[BaseModel],
    run: Run,
    examples: dict[str, Any],
    **options: Any,
) -> None:
    """`run` takes a valid `model` and the store. It must survive pickling, as a job must.

    With a `response_model` among the options it gives JSON, and offers progress. Otherwise, text.
    """
    streams = "response_model" in options

    async def handle(request: Request) -> Response:
        # FastAPI would parse the body here, and a large one would stop the event loop.
        body = await request.body()
        kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
        job = partial(_job, model, run, body if kind == "application/json" and body else b"null")
        wants_progress = streams and NDJSON in request.headers.get("accept", "")
        return Answer(job, len(body) * _SECONDS_PER_BYTE, wants_progress)

    class Route(APIRoute):
        def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
            return handle

    def signature(body: BaseModel) -> None: ...  # Only read, for the request's schema.

    named: Any = {name: {"value": value} for name, value in examples.items()}
    signature.__annotations__["body"] = Annotated[model, Body(openapi_examples=named)]
    if streams:
        options["response_description"] = Answer.DESCRIPTION
        options["responses"] = {200: {"content": {NDJSON: {}}}}
    else:
        options["response_class"] = Response  # a text class would describe refusals as text too
        options["responses"] = {200: {"content": {"text/plain": {"schema": {"type": "string"}}}}}
    router.add_api_route(path, signature, methods=["POST"], route_class_override=Route, **options)


def _job(model: type[BaseModel], run: Run, body: bytes, store: Store) -> Response:
    return run(_parse(model, body), store)


def _parse(model: type[BaseModel], body: bytes) -> BaseModel:
    try:
        return model.model_validate(from_json(body))
    except ValidationError as error:
        first = error.errors(include_url=False)[:MOST_ERRORS_READ]
        problems = [{**problem, "loc": ("body", *problem["loc"])} for problem in first]
    except ValueError as error:
        problems = [{"type": "json_invalid", "loc": ("body",), "ctx": {"error": error}}]
    raise RequestValidationError(problems)
