"""One route for each experiment."""

from functools import partial

from fastapi import APIRouter, Response
from pydantic import BaseModel

from app.store import Store
from app.work.route import add_job_route
from app.work.rows import rows_of
from core.experiments.catalog import EXPERIMENTS
from core.settings.evaluation import Experiment

router = APIRouter(tags=["experiments"])


def _run(name: str, request: BaseModel, store: Store) -> Response:
    run = EXPERIMENTS[name].run
    rows = [rows_of(request, store)] if isinstance(request, Experiment) else []
    result = run(request, *rows)
    return Response(result.model_dump_json(), media_type="application/json")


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
