"""The values that a sweep takes when none are given."""

from typing import Any

import numpy as np

from core.arrays import Floats, Ints
from core.data.dataset import Dataset
from core.limits import LIMITS
from core.messages import Refusal
from core.models.monomials import term_count
from core.progress import claim
from core.settings.evaluation import Axis, Sweep
from core.settings.model import Model
from core.sweep.cost import cost_of
from core.sweep.fits import Stack
from core.sweep.plan import (
    Plan,
    axes_of,
    check_axis,
    checked_values,
    largest_size,
    parameter_count,
    resolve,
)
from core.sweep.run import stack_of
from core.sweep.summaries import summarised

_HIGHEST_DEGREE = 15
# A default grid stops where fitting all its values to one training set would take this long.
_PATIENCE = 0.1


def plan_sweep(
    model: Model, sweep: Sweep, data: Dataset, rows: Ints, size: int, fresh: bool = False
) -> Plan:
    """`rows` may shape the grid, so they hold no test row. A training set has `size` rows.

    `fresh` training sets are drawn, many of them: they get fewer λ, and if they come from a
    generator they can have any size.
    """
    over = sweep.over or _default_axis(model, sweep)
    model = resolve(model, data)
    check_axis(model, over)
    if sweep.values:
        most = LIMITS.rows if fresh and data.truth else size
        return Plan(model, over, checked_values(over, sweep.values, data, most))
    values: list[Any]
    if over == "lambda":
        count = 12 if model.descent else 30 if fresh else 100
        values = lambda_grid(model, stack_of(data, rows), count).tolist()
    elif over in ("degree", "size"):
        values = _affordable(model, over, data, size)
    elif over == "model":
        models = [Model(degree=1), Model(degree=3 if len(data.inputs) <= 3 else 0), model]
        values = [m for k, m in enumerate(models) if m not in models[:k]]
    elif over == "epochs":
        assert model.descent
        values = _whole(_geometric(1, max(model.descent.epochs, 2), 25))
    elif over == "n":
        # With hardly more rows than parameters, a formula's search wanders for long.
        formula = model.kind == "formula"
        fewest = 4 * (parameter_count(model, data.inputs) + 1) if formula else 5
        first = max(min(fewest, size // 2), size / 100, 2)
        values = _whole(_geometric(first, size, 8 if formula else 15))
    else:
        values = (np.arange(11) / 10 if over == "l1_ratio" else np.arange(9) / 10).tolist()
    return Plan(model, over, values)


def lambda_grid(model: Model, stack: Stack, count: int) -> Floats:
    """Evenly spaced in log λ, falling from where the weights are about 0.

    With an L1 part that is λmax = max|g|/α, where g is the loss's gradient at β = 0. Ridge never
    reaches 0: it halves the weight along a direction whose variance is λ, so its grid covers the
    variances of the columns' principal directions.
    """
    exact = model.model_copy(update={"descent": None, "lam": 0.0})
    if model.kind == "network":
        return _geometric(0.3, 1e-5, count)
    reading = cost_of(Plan.single(exact), stack.inputs, "regression", stack.y.shape[2]).reading
    claim(reading, "Lower the degree or size, or use fewer rows or inputs.", "model")
    data = summarised(exact if model.descent else model, stack, penalised=True)
    columns, rows = data.columns[0], stack.y.shape[2]
    variances = np.vecdot(columns, columns)
    if not variances.any():
        return _geometric(1, 1e-4, count)
    steepest = float(np.abs(columns @ data.targets[0, 0]).max())
    # The log loss curves a quarter as much as the squared loss, at most.
    weakest = variances[variances > 0].min() * (1 if stack.task == "regression" else 0.25)
    spread = np.sqrt(variances.max()) * np.linalg.norm(data.targets[0, 0])
    if model.alpha >= 1e-3 and steepest > max(1e-9 * spread, 1e-200):
        low = steepest * (1e-4 if len(columns) < max(rows, 100) else 1e-3)
        if model.alpha < 1:
            low = max(min(low, 1e-3 * weakest), 1e-7 * steepest)
        return _geometric(steepest / model.alpha, low, count)
    gram = columns @ columns.T if len(columns) <= columns.shape[1] else columns.T @ columns
    spectrum = np.linalg.eigvalsh(gram)
    smallest = (
        spectrum[spectrum > 1e-13 * spectrum[-1]].min() if (variances > 0).sum() > 1 else weakest
    )
    low = np.clip(min(smallest, weakest) / 100, 1e-6 * weakest, None)
    return _geometric(100 * spectrum[-1], low if stack.task == "regression" else low / 10, count)


def _default_axis(model: Model, sweep: Sweep) -> Axis:
    if sweep.values and isinstance(sweep.values[0], Model):
        return "model"
    if not sweep.values and model.penalty != "none" and model.lam == 0:
        return "lambda"
    return axes_of(model)[0]


def _affordable(model: Model, over: Axis, data: Dataset, rows: int) -> list[int]:
    """From too simple to too flexible, always with the model's own value."""
    own, inputs = model.degree if over == "degree" else model.size, data.inputs
    assert own is not None
    if over == "degree":
        # Least squares falls apart as the terms near the rows, and a classifier separates.
        room = rows - 2 if len(inputs) == 1 else min(rows, 500 if data.task == "regression" else 70)
        highest = _HIGHEST_DEGREE if term_count(inputs, 2) > len(inputs) else 1
        values = [d for d in range(highest + 1) if d <= 2 or term_count(inputs, d) <= room]
    elif model.kind == "random_features":
        # Past the peak at parameters = rows, for double descent.
        shares = np.array(
            [0.03, 0.1, 0.2, 0.3, 0.45, 0.6, 0.75, 0.9, 1, 1.1, 1.3, 1.6, 2, 3, 5, 10]
        )
        values = [v for v in _whole(shares * (rows - 1)) if 1 <= v <= 1000] or [1]
        values = sorted({*values, *(v for v in (1, 3, 10, 30, 100) if 2 * v < values[0])})
    elif model.kind == "network":
        values = [1, 2, 3, 4, 6, 8, 16, 32]
    else:
        top = min(largest_size(model, inputs), max(rows - 2, 2), 100 if model.kind == "pca" else 20)
        values = _whole(np.linspace(1, top, 20))
    while len(values) > 2 and values[-1] > own and _too_slow(Plan(model, over, values), data, rows):
        values.pop()
    return sorted({*values, own})


def _too_slow(plan: Plan, data: Dataset, rows: int) -> bool:
    try:
        return cost_of(plan, data.inputs, data.task, rows).seconds() > _PATIENCE
    except Refusal:
        return True


def _geometric(first: float, last: float, count: int) -> Floats:
    """np.geomspace, without the checks that take a tenth as long as a small path does."""
    start, step = np.log(first), (np.log(last) - np.log(first)) / max(count - 1, 1)
    values: Floats = np.exp(start + step * np.arange(count))
    values[-1], values[0] = last, first
    return values


def _whole(values: Floats) -> list[int]:
    return sorted(set(np.rint(values).astype(int).tolist()))
