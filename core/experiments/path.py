"""POST /regularization-path: the coefficients at every λ, and where each term enters or leaves."""

from typing import Annotated, Literal

from pydantic import Field

from core.limits import LIMITS
from core.settings.evaluation import Experiment, Split
from core.settings.fields import Part, Result, setting


class PathRequest(Experiment):
    split: Split = Split()
    lambdas: list[Annotated[float, Field(ge=0, le=LIMITS.magnitude)]] | None = setting(
        None,
        "λ values",
        "By default 100 values, from where every coefficient is about 0 to where the penalty "
        "hardly matters.",
        min_length=1,
        max_length=LIMITS.sweep_values,
    )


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
