"""POST /export/python: an experiment as a scikit-learn script."""

from typing import Any, Literal

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from pydantic import Field, ValidationInfo, field_validator

from app.export.script import write_script
from app.store import Store
from app.work.route import add_job_route
from app.work.rows import rows_of
from core.experiments.catalog import EXPERIMENTS
from core.messages import Refusal
from core.settings.evaluation import Experiment
from core.settings.fields import Block

router = APIRouter(tags=["export"])


class ExportRequest(Block):
    experiment: Literal["fit", "cv", "biasvar", "regularization-path"] = "fit"
    request: Experiment = Field(
        default={}, validate_default=True, description="What you would post to that experiment."
    )

    @field_validator("request", mode="plain", json_schema_input_type=dict[str, Any])
    @classmethod
    def _as_its_experiment_reads_it(cls, request: Any, info: ValidationInfo) -> Any:
        if "experiment" not in info.data:
            return request
        return EXPERIMENTS[info.data["experiment"]].request.model_validate(request)


def _run(body: ExportRequest, store: Store) -> Response:
    try:
        script = write_script(body.experiment, body.request, rows_of(body.request, store))
    except Refusal as refusal:
        raise Refusal(refusal.message, "request", *refusal.loc, code=refusal.code) from refusal
    return PlainTextResponse(script)


add_job_route(
    router,
    "/export/python",
    ExportRequest,
    _run,
    {
        "Choose a degree": {"experiment": "cv", "request": {"folds": 5}},
        "The lasso on the diabetes table": {
            "experiment": "regularization-path",
            "request": {"data": {"source": "table", "id": "diabetes"}},
        },
    },
    summary="Write an experiment as a scikit-learn script",
    response_description="A script that carries its own data. Its last printed line is JSON.",
)
