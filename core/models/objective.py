"""The one objective that every solver minimises, and the errors that are reported.

    J = (1/n) Σ loss + λ [ α ‖β‖₁ + (1 − α)/2 ‖β‖² ]      loss = ½ (y − ŷ)², or cross-entropy

A model's raw output is its *score*: ŷ for regression, and the log odds of class 1 for classes.
"""

import numpy as np
from scipy.special import expit

from core.arrays import Floats
from core.compiled import kernel
from core.settings.fields import Task

# A probability is never taken to be nearer to 0 or 1 than a float can be to 1, as in
# scikit-learn, so one confident mistake costs about 36 and not infinity.
WORST_LOG_LOSS = float(-np.log(np.finfo(np.float64).eps))
# Scores are held within this, so that their squares stay finite however far a fit explodes.
LARGEST_SCORE = 1e140


@kernel("UniTuple(f8, 2)(f8, f8)")
def strengths(lam: float, alpha: float) -> tuple[float, float]:
    """(l1, l2) such that the penalty is l1 ‖β‖₁ + l2/2 ‖β‖²."""
    return lam * alpha, lam * (1.0 - alpha)


@kernel("f8(f8[::1], f8, f8)")
def penalty(beta: Floats, l1: float, l2: float) -> float:
    """l1 ‖β‖₁ + l2/2 ‖β‖²"""
    total = 0.0
    for j in range(len(beta)):
        total += l1 * abs(beta[j]) + 0.5 * l2 * beta[j] * beta[j]
    return total


def expected(task: Task, scores: Floats) -> Floats:
    """What the model expects y to be: ŷ, or the probability of class 1."""
    return scores if task == "regression" else expit(scores)


def row_errors(task: Task, scores: Floats, y: Floats) -> Floats:
    """Each row's squared error, or its log loss. For classes, y may be a probability."""
    if task == "regression":
        errors = scores - y
        return np.square(errors, out=errors)
    if_0 = np.maximum(scores, 0) + np.log1p(np.exp(-np.abs(scores)))
    if_1 = if_0 - scores
    losses: Floats = y * np.minimum(if_1, WORST_LOG_LOSS)
    losses += (1 - y) * np.minimum(if_0, WORST_LOG_LOSS)
    return losses


def summed_errors(task: Task, scores: Floats, y: Floats) -> Floats:
    """Of each fit's rows, which are on the last axis."""
    rows = scores.shape[-1]
    sums: Floats = row_errors(task, scores, y).reshape(-1, rows) @ np.ones(rows)
    return sums.reshape(scores.shape[:-1])


def bounded(scores: Floats) -> Floats:
    """Hold scores within ±LARGEST_SCORE, in place. NaN, where a model is undefined, stays."""
    if np.vdot(scores, scores) < LARGEST_SCORE**2:
        return scores
    return np.clip(scores, -LARGEST_SCORE, LARGEST_SCORE, out=scores)
