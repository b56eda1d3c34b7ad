"""One route for each experiment."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Body, Request, Response
from pydantic import BaseModel

from core.data.load import load
from core.experiments.catalog import EXPERIMENTS, Entry
from core.settings.evaluation import Experiment

router = APIRouter(tags=["experiments"])


def _endpoint(entry: Entry) -> Callable[..., Response]:
    def answer(request: Request, body: BaseModel) -> Response:
        if isinstance(body, Experiment):
            result = entry.run(body, load(body.data, request.app.state.store.table))
        else:
            result = entry.run(body)
        return Response(result.model_dump_json(), media_type="application/json")

    examples: Any = {name: {"value": value} for name, value in entry.examples.items()}
    answer.__annotations__["body"] = Annotated[entry.request, Body(openapi_examples=examples)]
    return answer


for name, entry in EXPERIMENTS.items():
    router.add_api_route(
        f"/{name}",
        _endpoint(entry),
        methods=["POST"],
        response_model=entry.result,
        name=name,
        summary=entry.summary,
    )
