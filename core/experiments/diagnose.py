"""POST /diagnose: whether a model underfits or overfits, and what to try."""

from typing import Any, Literal

from core.settings.evaluation import Experiment, Folds, Split, folds_setting
from core.settings.fields import Part, Result, seed_setting


class DiagnoseRequest(Experiment):
    split: Split = Split()
    folds: Folds = folds_setting()
    seed: int = seed_setting("Another seed shuffles the rows into other folds.")


class Remedy(Part):
    label: str
    change: dict[str, Any] | None
    """Settings to merge into the request, such as {"model": {"degree": 3}}; null for advice."""


class DiagnoseResult(Result):
    verdict: Literal["underfitting", "about_right", "overfitting"]
    sentence: str
    """The verdict in words, with the numbers behind it."""
    train_error: float
    cv_error: float
    cv_se: float
    bias2: float | None
    variance: float | None
    noise: float | None
    """The three are null where the truth is unknown."""
    remedies: list[Remedy]
