"""POST /regularization-path: the coefficients at every λ, and where each term enters or leaves."""

from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, field_validator

from core.arrays import Floats
from core.data.dataset import Dataset
from core.data.splits import split_rows
from core.experiments.common import check_response, data_notes, experiment, range_notes
from core.experiments.pictures import curves
from core.experiments.single import check_patience
from core.experiments.truth import true_terms
from core.limits import LIMITS
from core.messages import Note, Refusal, first_of_each
from core.progress import claim
from core.settings.evaluation import Experiment, Split
from core.settings.fields import Part, Result, setting
from core.settings.model import Model
from core.sweep.cost import cost_of, tracing_seconds
from core.sweep.grids import lambda_grid
from core.sweep.plan import Plan, parameter_count, resolve
from core.sweep.run import stack_of, sweep

_ON_GRID = Note(
    code="events_on_grid",
    message="This path has too many terms to trace, so each event is given at the first λ of the "
    "grid that shows it. The coefficients are exact.",
)


class PathRequest(Experiment):
    model: Model = Model(penalty="lasso")
    split: Split = Split()
    lambdas: list[Annotated[float, Field(ge=0, le=LIMITS.magnitude)]] | None = setting(
        None,
        "λ values",
        "By default 100 values (25 for a network or slow descent), from where every weight is "
        "about 0 to where the penalty hardly matters.",
        min_length=1,
        max_length=LIMITS.sweep_values,
    )

    @field_validator("model", mode="before")
    @classmethod
    def _lasso_by_default(cls, model: Any) -> Any:
        if isinstance(model, dict) and model.get("kind") != "formula":
            return {"penalty": "lasso", **model}
        return model


class Event(Part):
    term: str
    event: Literal["enter", "leave"]
    """As λ falls."""
    lam: float = Field(alias="lambda")


class PathResult(Result):
    penalty: Literal["ridge", "lasso", "elastic_net"]
    lambdas: list[float]
    """Descending."""
    terms: list[str]
    intercepts: list[float | None]
    coefficients: list[list[float | None]]
    """By λ, then term, in the data's units; null only when too large or small for a float."""
    standardized_coefficients: list[list[float]]
    nonzero: list[int]
    l1_norm: list[float]
    l2_norm: list[float]
    """Of the standardized coefficients."""
    train_error: list[float]
    events: list[Event]
    """In the order of falling λ, down to the last of `lambdas`."""
    true_terms: list[bool] | None
    """Whether each term is in the truth, where that is known."""


@experiment
def regularization_path(request: PathRequest, data: Dataset) -> PathResult:
    model, parts = resolve(request.model, data), split_rows(data, request.split)
    if model.kind == "formula":
        raise Refusal("A nonlinear formula takes no penalty, so it has no path.", "model", "kind")
    if model.penalty == "none":
        raise Refusal(
            'A path follows a penalty as λ changes. Set "penalty" to ridge, lasso or elastic_net.',
            "model",
            "penalty",
        )
    check_patience(model, parts)
    count = len(request.lambdas or ()) or 100
    if model.descent and not request.lambdas:
        # Descent starts afresh at every λ, so a slow model gets fewer.
        each = cost_of(Plan.single(model), data.inputs, data.task, len(parts.train)).seconds()
        count = 100 if each < 0.002 and model.kind != "network" else 25
    outline = Plan(model, "lambda", [1.0] * count)
    seconds = cost_of(outline, data.inputs, data.task, len(parts.train)).seconds()
    smaller = "Use fewer values of λ, a simpler model, or fewer rows or inputs."
    check_response(2 * count * parameter_count(model, data.inputs), smaller, "lambdas")
    traced = model.alpha > 0 and not model.descent
    tracing = tracing_seconds(model, data.inputs, data.task, len(parts.train)) if traced else 0
    too_slow = seconds + tracing > LIMITS.seconds
    claim(seconds + (0 if too_slow else tracing), smaller, "model")

    stack = stack_of(data, parts.train, parts.validation)
    lambdas = sorted(request.lambdas or lambda_grid(model, stack, count).tolist(), reverse=True)
    # Events lie between the values too, so a path that ends at 0 is followed to just above it.
    hidden = [lambda_grid(model, stack, 2)[-1] * 1e-4] if lambdas[-1] == 0 and model.alpha else []
    fits = sweep(Plan(model, "lambda", lambdas + hidden), stack)
    weights = fits.weights()
    beta = weights.standardized[:count]
    events = _on_grid(beta, lambdas) if model.descent or too_slow else fits.events()
    notes = data_notes(data, parts.train) + fits.notes() + range_notes(weights)
    return PathResult(
        penalty=model.penalty,
        lambdas=lambdas,
        terms=weights.terms,
        intercepts=curves(weights.intercepts[:count]),
        coefficients=curves(weights.coefficients[:count]),
        standardized_coefficients=beta.tolist(),
        nonzero=(beta != 0).sum(axis=1).tolist(),
        l1_norm=np.abs(beta).sum(axis=1).tolist(),
        l2_norm=np.sqrt(np.vecdot(beta, beta)).tolist(),
        train_error=fits.train_error[0, 0, :count].tolist(),
        events=[
            Event(term=weights.terms[j], event="enter" if enters else "leave", lam=lam)
            for j, enters, lam in events
            if model.alpha > 0
        ],
        true_terms=true_terms(model, data, len(weights.terms)),
        notes=first_of_each(notes + [_ON_GRID] * too_slow),
    )


def _on_grid(beta: Floats, lambdas: list[float]) -> list[tuple[int, bool, float]]:
    """Each event at the first λ that shows it. Descent has no smooth path to trace."""
    used = beta != 0
    changes = np.argwhere(np.diff(used, axis=0, prepend=False))
    return [(j, bool(used[k, j]), lambdas[k]) for k, j in changes.tolist()]
