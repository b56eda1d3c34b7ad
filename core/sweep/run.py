"""The one primitive: a model, an axis and its values, fitted to training sets.

Shortcuts live here and below, and each gives what a plain loop of single fits would give.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from core.arrays import Floats, Ints
from core.data.dataset import Dataset
from core.progress import checkpoint, claim, part
from core.settings.model import Model
from core.solvers.rank import REMEDY, svd_seconds
from core.sweep.cost import cost_of
from core.sweep.descent import VARIANT_AXES, fit_descent
from core.sweep.design import width_of
from core.sweep.fits import Fits, Stack
from core.sweep.formula import fit_formula
from core.sweep.joined import Joined
from core.sweep.linear import Problems
from core.sweep.logistic import LogisticFits
from core.sweep.plan import Plan, is_exact
from core.sweep.pools import Pooled
from core.sweep.regression import RegressionFits
from core.sweep.summaries import summarised

# Seconds of Python for each separate fit of a stack.
_OVERHEAD = 3e-4


def sweep(plan: Plan, stack: Stack | Pooled) -> Fits:
    model, values = plan.model, plan.values
    if groups := _groups_by_rank(plan, stack):
        assert isinstance(stack, Stack)
        return _fit_apart(plan, stack, groups)
    if plan.shares_columns:
        lambdas = np.array(values if plan.over == "lambda" else [model.lam] * len(values), float)
        return _exact(plan.extremes[0], stack, np.array(plan.widths(stack.inputs)), lambdas)
    if plan.over == "epochs":
        return _fit(model, stack, values)
    if is_one_solve(plan):
        return _fit(model, stack, variants=[plan.at(value) for value in values])
    fits = []
    for k, value in enumerate(values):
        with part(k / len(values), (k + 1) / len(values)):
            checkpoint(0)
            rows = _rows(stack, slice(value)) if plan.over == "n" else stack
            fits.append(_fit(plan.at(value), rows))
    return fits[0] if len(fits) == 1 else Joined(fits)


def _groups_by_rank(plan: Plan, stack: Stack | Pooled) -> list[Ints]:
    """The places of sizes that need a factorisation each, and then of the rest. Usually none."""
    if not (plan.over == "size" and plan.shares_columns) or plan.model.lam or len(plan.values) < 2:
        return []
    sound = summarised(plan.extremes[0], stack, penalised=False).factors.sound
    widths = np.array(plan.widths(stack.inputs))
    order, apart = np.argsort(-widths), np.count_nonzero(widths > sound)
    return [g for g in np.split(order, range(1, apart + 1)) if len(g)] if apart else []


def _fit_apart(plan: Plan, stack: Stack, groups: list[Ints]) -> Fits:
    """The estimate counted one factorisation, so the first stack announces the rest for all."""
    plans = [Plan(plan.model, "size", [plan.values[k] for k in group]) for group in groups]
    (sets, _, rows), seconds = stack.y.shape, [0.0]
    for one in plans:
        width = one.most_parameters(stack.inputs)
        each = cost_of(one, stack.inputs, stack.task, rows).seconds()
        seconds.append(sets * (each + svd_seconds(width, min(width, rows))) + _OVERHEAD)
    marks = np.cumsum(seconds)
    if stack.leads:
        claim(marks[-1] / stack.share, REMEDY, "sweep")
    fits = []
    for one, (start, end) in zip(plans, pairwise(marks / marks[-1]), strict=True):
        with part(start, end):
            checkpoint(0)
            fits.append(sweep(one, stack))
    return Joined(fits, np.argsort(np.concatenate(groups)))


def is_one_solve(plan: Plan) -> bool:
    """Whether all values are found together, and not by a fit for each."""
    descends = plan.model.descent is not None and plan.over in ("epochs", *VARIANT_AXES)
    return descends or plan.shares_columns


def stack_of(data: Dataset, rows: Ints, validation: Ints | None = None) -> Stack:
    """The training sets with these rows, (sets, rows) or for one set (rows,)."""
    held = stack_of(data, validation) if validation is not None and validation.size else None
    if rows.ndim == 1 and len(rows) == len(data.y) and (rows[1:] > rows[:-1]).all():
        x, y, source = data.x[None], data.y[None], data.source_rows[None]
    else:
        rows = np.atleast_2d(rows)
        x, y, source = data.x.take(rows, axis=0), data.y[rows], data.source_rows[rows]
    return Stack(x, y[:, None], data.inputs, data.task, source, held)


def _fit(
    model: Model, stack: Stack | Pooled, epochs: Sequence[int] = (), variants: Sequence[Model] = ()
) -> Fits:
    if is_exact(model):
        width = width_of(model, stack.inputs)
        return _exact(model, stack, np.array([width]), np.array([float(model.lam)]))
    assert isinstance(stack, Stack)
    if model.descent is None:
        return fit_formula(model, stack)
    if model.descent.patience and stack.validation is None:
        # Stopping on the held-out fold would leak it, so a fifth of the training rows is set aside.
        order = np.random.default_rng(model.descent.seed).permutation(stack.y.shape[2])
        aside, kept = np.split(order, [max(1, len(order) // 5)])
        stack = replace(_rows(stack, np.sort(kept)), validation=_rows(stack, np.sort(aside)))
    return fit_descent(model, stack, epochs or [model.descent.epochs], variants)


def _exact(model: Model, stack: Stack | Pooled, widths: Ints, lambdas: Floats) -> Fits:
    penalised = lambdas > 0
    if 0 < np.count_nonzero(penalised) < len(lambdas):
        parts = [_exact(model, stack, widths[s], lambdas[s]) for s in (~penalised, penalised)]
        return Joined(parts, np.argsort(np.argsort(penalised, kind="stable")))
    problems = Problems(widths, lambdas, float(model.alpha))
    data = summarised(model, stack, problems.penalised)
    if stack.task == "regression":
        return RegressionFits(data, problems, stack)
    assert isinstance(stack, Stack)
    return LogisticFits(data, problems, stack)


def _rows(stack: Stack | Pooled, rows: slice | Ints) -> Stack:
    assert isinstance(stack, Stack)
    x, y = np.ascontiguousarray(stack.x[:, rows]), np.ascontiguousarray(stack.y[..., rows])
    source = None if stack.source_rows is None else stack.source_rows[:, rows]
    return Stack(x, y, stack.inputs, stack.task, source, stack.validation, leads=stack.leads)
