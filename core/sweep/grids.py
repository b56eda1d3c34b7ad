"""The values that a sweep takes when none are given."""

import math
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
# A default grid should take about this many seconds on a classroom's rows, and longer in
# proportion on more. But it is never given more than _LONGEST for one training set.
_PATIENCE, _CLASSROOM, _LONGEST = 0.16, 500, 0.1
# Training sets, and points at which each is scored, in cross-validation and in a slow study.
_FOLDS, _RESAMPLES = (10, 0), (30, 400)
# Sizes as multiples of the rows: past the peak where the two are equal, for double descent.
_AROUND_THE_PEAK = [0.03, 0.1, 0.2, 0.3, 0.45, 0.6, 0.75, 0.9, 1, 1.1, 1.3, 1.6, 2, 3, 5, 10]
_COARSELY_AROUND = [0.03, 0.1, 0.3, 0.6, 0.85, 1, 1.2, 2, 5]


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
    if over == "lambda":
        may_thin = fresh or model.descent
        count = len(_affordable(model, over, data, size, fresh).values) if may_thin else 100
        return Plan(model, over, lambda_grid(model, stack_of(data, rows), count).tolist())
    if over == "model":
        models = [Model(degree=1), Model(degree=3 if len(data.inputs) <= 3 else 0), model]
        return Plan(model, over, [m for k, m in enumerate(models) if m not in models[:k]])
    if over == "epochs":
        assert model.descent
        return Plan(model, over, _whole(_geometric(1, max(model.descent.epochs, 2), 25)))
    return _affordable(model, over, data, size, fresh)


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


def _affordable(model: Model, over: Axis, data: Dataset, rows: int, fresh: bool) -> Plan:
    """A slow sweep gets a coarser grid, and then loses its largest degrees or sizes."""
    sets, points = _RESAMPLES if fresh else _FOLDS

    def seconds(values: list[Any]) -> float:
        try:
            cost = cost_of(Plan(model, over, values), data.inputs, data.task, rows)
        except Refusal:
            return math.inf
        return cost.seconds(1, points)

    def shortened(values: list[Any]) -> list[Any]:
        if over not in ("degree", "size"):
            return values
        own = getattr(model, over)
        while len(values) > 2 and values[-1] > own:
            # Unless it is very slow, a grid keeps one value past the model's own.
            if seconds(values) <= (patience if values[-2] > own else _LONGEST):
                break
            values = values[:-1]
        return sorted({*values, own})

    is_network, usual = model.kind == "network", _values(model, over, data, rows, coarse=False)
    patience = min(_PATIENCE / sets * max(rows / _CLASSROOM, 1), _LONGEST)
    patience = _LONGEST if is_network else patience
    fine = shortened(usual)
    if is_network or seconds(usual) <= patience:
        return Plan(model, over, fine)
    coarse = shortened(_values(model, over, data, rows, coarse=True))
    pays = coarse[-1] > fine[-1] or seconds(coarse) < 0.7 * seconds(fine)
    return Plan(model, over, coarse if pays else fine)


def _values(model: Model, over: Axis, data: Dataset, rows: int, coarse: bool) -> list[Any]:
    """A degree or size goes from too simple to too flexible. Of λ, only their number is meant."""
    inputs = data.inputs
    if over == "n":
        # With hardly more rows than parameters, a formula's search wanders for long.
        formula = model.kind == "formula"
        fewest = 4 * (parameter_count(model, inputs) + 1) if formula else 5
        first = max(min(fewest, rows // 2), rows / 100, 2)
        return _whole(_geometric(first, rows, 8 if formula or coarse else 15))
    if over == "l1_ratio":
        return [k / 4 for k in range(5)] if coarse else [k / 10 for k in range(11)]
    if over == "dropout":
        return [k / 4 for k in range(4)] if coarse else [k / 10 for k in range(9)]
    if over == "lambda":
        return [1.0] * ((8 if coarse else 12) if model.descent else (16 if coarse else 30))
    if over == "degree":
        # Least squares falls apart as the terms near the rows, and a classifier separates.
        room = rows - 2 if len(inputs) == 1 else min(rows, 500 if data.task == "regression" else 70)
        highest = _HIGHEST_DEGREE if term_count(inputs, 2) > len(inputs) else 1
        return [d for d in range(highest + 1) if d <= 2 or term_count(inputs, d) <= room]
    if model.kind == "random_features":
        shares = np.array(_COARSELY_AROUND if coarse else _AROUND_THE_PEAK)
        values = [v for v in _whole(shares * (rows - 1)) if 1 <= v <= 1000] or [1]
        return sorted({*values, *(v for v in (1, 3, 10, 30, 100) if 2 * v < values[0])})
    if model.kind == "network":
        return [1, 2, 3, 4, 6, 8, 16, 32]
    top = min(largest_size(model, inputs), max(rows - 2, 2), 100 if model.kind == "pca" else 20)
    return _whole(_geometric(1, top, 11) if coarse else np.linspace(1, top, 20))


def _geometric(first: float, last: float, count: int) -> Floats:
    """np.geomspace, without the checks that take a tenth as long as a small path does."""
    start, step = np.log(first), (np.log(last) - np.log(first)) / max(count - 1, 1)
    values: Floats = np.exp(start + step * np.arange(count))
    values[-1], values[0] = last, first
    return values


def _whole(values: Floats) -> list[int]:
    return sorted(set(np.rint(values).astype(int).tolist()))
