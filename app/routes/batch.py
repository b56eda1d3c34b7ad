"""POST /batch: several small experiments for the price of one request."""

from contextlib import suppress
from typing import Any

from fastapi import APIRouter, Response
from pydantic import Field, field_validator

from app.routes.experiments import json_response, result_of
from app.store import Store
from app.work.route import add_job_route
from core.experiments.catalog import EXPERIMENTS
from core.limits import LIMITS
from core.messages import Refusal, listing
from core.progress import Overdrawn, allowance
from core.settings.fields import Block, Part

router = APIRouter(tags=["experiments"])


class Ask(Block):
    experiment: str = Field("fit", json_schema_extra={"enum": list(EXPERIMENTS)})
    request: dict[str, Any] = Field({}, description="What you would post to that experiment.")

    @field_validator("experiment")
    @classmethod
    def _exists(cls, name: str) -> str:
        if name not in EXPERIMENTS:
            names = listing(list(EXPERIMENTS), most=len(EXPERIMENTS))
            raise Refusal(f"There is no such experiment. There are {names}.")
        return name


class BatchRequest(Block):
    requests: list[Ask] = Field([], max_length=LIMITS.batch_requests)


class BatchResult(Part):
    results: list[dict[str, Any] | None]
    """What each experiment would answer alone. Null for one that is refused, and from the first
    that would keep the others waiting. Post those alone, for the answer or the reason."""


def _run(batch: BatchRequest, store: Store) -> Response:
    results = [b"null"] * len(batch.requests)
    with suppress(Overdrawn), allowance(LIMITS.batch_seconds):
        for k, ask in enumerate(batch.requests):
            with suppress(Exception):
                request = EXPERIMENTS[ask.experiment].request.model_validate(ask.request)
                results[k] = result_of(ask.experiment, request, store)
    return json_response(b'{"results":[%b]}' % b",".join(results))


add_job_route(
    router,
    "/batch",
    BatchRequest,
    _run,
    {
        "A fit and its diagnosis": {
            "requests": [
                {"experiment": "fit", "request": {"model": {"degree": 9}}},
                {"experiment": "diagnose", "request": {"model": {"degree": 9}}},
            ]
        }
    },
    response_model=BatchResult,
    name="batch",
    summary="Run several small experiments at once",
)
