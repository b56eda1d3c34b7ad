"""The objective in use, and the settings that give the same fit in other tools."""

from typing import Literal

import numpy as np
from pydantic import Field

from core.arrays import Floats
from core.settings.fields import Part, Task
from core.settings.model import Model

_OLDER = "scikit-learn before 1.10"


class Equivalent(Part):
    tool: str
    """Such as "scikit-learn", or a textbook's objective."""
    setting: str
    """Such as "Ridge(alpha=3)"."""
    rule: str
    """Such as "alpha = nλ"."""


class Objective(Part):
    """J = (1/n) Σ loss + λ [ α ‖β‖₁ + (1 − α)/2 ‖β‖² ]"""

    loss: Literal["squared", "cross_entropy"]
    n: int
    lam: float = Field(alias="lambda")
    l1_ratio: float
    """α: 0 for ridge and 1 for the lasso."""
    equivalents: list[Equivalent]


def objective_of(model: Model, task: Task, y: Floats) -> Objective:
    """`y` holds the training targets."""
    n, lam, alpha = len(y), model.lam, model.alpha
    rows: list[tuple[str, str, str]] = []
    if model.kind not in ("formula", "network"):
        rows = _classes(n, lam, alpha) if task == "classification" else _numbers(y, lam, alpha)
    return Objective(
        loss="squared" if task == "regression" else "cross_entropy",
        n=n,
        lam=lam,
        l1_ratio=alpha,
        equivalents=[Equivalent(tool=t, setting=s, rule=r) for t, s, r in rows],
    )


def _numbers(y: Floats, lam: float, alpha: float) -> list[tuple[str, str, str]]:
    n = len(y)
    if lam == 0:
        return [
            ("scikit-learn", "LinearRegression()", "no penalty"),
            ("R", "lm(y ~ .)", "no penalty"),
        ]
    l1, l2 = lam * alpha, lam * (1 - alpha)
    # glmnet divides y by its standard deviation first, which weakens only the ridge part.
    glmnet = l1 + l2 * float(np.std(y))
    mix = l1 / glmnet if glmnet else alpha
    if alpha == 0:
        sklearn = f"Ridge(alpha={n * lam:.6g})", "alpha = nλ"
        rule, form = "lambda = λ·sd(y), with the 1/n sd", "½RSS + (λ′/2)‖β‖²"
    elif alpha == 1:
        sklearn = f"Lasso(alpha={lam:.6g})", "alpha = λ"
        rule, form = "lambda = λ", "½RSS + λ′‖β‖₁"
    else:
        sklearn = f"ElasticNet(alpha={lam:.6g}, l1_ratio={alpha:.6g})", "alpha = λ, l1_ratio = α"
        rule = "lambda = λα + λ(1 − α)·sd(y), alpha = λα/lambda"
        form = "½RSS + λ′[α‖β‖₁ + (1 − α)/2 ‖β‖²]"
    return [
        ("scikit-learn", *sklearn),
        ("glmnet", f"lambda = {glmnet:.6g}, alpha = {mix:.6g}", rule),
        (form, f"λ′ = {n * lam:.6g}", "λ′ = nλ"),
        (
            "RSS + b₁‖β‖₁ + b₂‖β‖²",
            f"b₁ = {2 * n * l1:.6g}, b₂ = {n * l2:.6g}",
            "b₁ = 2nλα, b₂ = nλ(1 − α)",
        ),
        (
            "MSE + a₁‖β‖₁ + a₂‖β‖²",
            f"a₁ = {2 * l1:.6g}, a₂ = {l2:.6g}",
            "a₁ = 2λα, a₂ = λ(1 − α)",
        ),
    ]


def _classes(n: int, lam: float, alpha: float) -> list[tuple[str, str, str]]:
    if lam == 0:
        return [
            ("scikit-learn", "LogisticRegression(alpha=0)", "no penalty"),
            (_OLDER, "LogisticRegression(C=np.inf)", "no penalty"),
            ("R", "glm(y ~ ., family = binomial)", "no penalty"),
        ]
    mix = f', l1_ratio={alpha:.6g}, solver="saga"' if alpha else ""
    return [
        ("scikit-learn", f"LogisticRegression(alpha={n * lam:.6g}{mix})", "alpha = nλ"),
        (_OLDER, f"LogisticRegression(C={1 / (n * lam):.6g}{mix})", "C = 1/(nλ)"),
        ("glmnet", f'family = "binomial", lambda = {lam:.6g}, alpha = {alpha:.6g}', "lambda = λ"),
        ("Σ cross-entropy + λ′[α‖β‖₁ + (1 − α)/2 ‖β‖²]", f"λ′ = {n * lam:.6g}", "λ′ = nλ"),
    ]
