"""One route for each experiment."""

from functools import partial

from fastapi import APIRouter, Response
from pydantic import BaseModel
from pydantic_core import to_json

from app.store import Store
from app.work.route import add_job_route
from app.work.rows import rows_of
from core.experiments.catalog import EXPERIMENTS
from core.settings.evaluation import Experiment

router = APIRouter(tags=["experiments"])


def result_of(name: str, request: BaseModel, store: Store) -> bytes:
    """An experiment's answer, as JSON."""
    rows = [rows_of(request, store)] if isinstance(request, Experiment) else []
    return to_json(EXPERIMENTS[name].run(request, *rows))


def json_response(body: bytes) -> Response:
    return Response(body, media_type="application/json")


def _run(name: str, request: BaseModel, store: Store) -> Response:
    return json_response(result_of(name, request, store))


for name, entry in EXPERIMENTS.items():
    add_job_route(
        router,
        f"/{name}",
        entry.request,
        partial(_run, name),
        entry.examples,
        response_model=entry.result,
        name=name,
        summary=entry.summary,
    )
