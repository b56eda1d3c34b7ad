"""The one primitive: a model, an axis and its values, fitted to training sets.

Shortcuts live here and below, and each gives what a plain loop of single fits would give.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from core.arrays import Floats, Ints
from core.data.dataset import Dataset
from core.data.splits import TrainingSets
from core.progress import checkpoint, part
from core.settings.model import Model
from core.sweep.cost import Cost, cost_of
from core.sweep.descent import VARIANT_AXES, fit_descent
from core.sweep.design import width_of
from core.sweep.fits import PIECE, Fits, Stack
from core.sweep.formula import fit_formula
from core.sweep.joined import Joined
from core.sweep.linear import Problems
from core.sweep.logistic import LogisticFits
from core.sweep.plan import Plan, is_exact
from core.sweep.regression import RegressionFits
from core.sweep.summaries import BlockSummaries, Merged, summarised

# A stack takes about this long at most, so that progress moves and a cancelled request ends soon.
_STACK_SECONDS = 0.1


def sweep(plan: Plan, stack: Stack | Merged) -> Fits:
    model, values = plan.model, plan.values
    if plan.over == "epochs":
        return _fit(model, stack, values)
    if model.descent and plan.over in VARIANT_AXES:
        return _fit(model, stack, variants=[plan.at(value) for value in values])
    if plan.shares_columns:
        lambdas = np.array(values if plan.over == "lambda" else [model.lam] * len(values), float)
        return _exact(plan.extremes[0], stack, np.array(plan.widths(stack.inputs)), lambdas)
    fits = []
    for k, value in enumerate(values):
        with part(k / len(values), (k + 1) / len(values)):
            checkpoint(0)
            rows = _rows(stack, slice(value)) if plan.over == "n" else stack
            fits.append(_fit(plan.at(value), rows))
    return fits[0] if len(fits) == 1 else Joined(fits)


def sweep_sets(
    plan: Plan, data: Dataset, sets: TrainingSets, which: Ints | None = None
) -> Iterator[tuple[Ints, Fits]]:
    """Sweep training sets of a dataset's rows, a stack at a time: the sets' numbers and fits."""
    which = np.arange(len(sets.sizes)) if which is None else which
    cost = cost_of(plan, data.inputs, data.task, int(sets.sizes.max()))
    width = plan.most_parameters(data.inputs)
    most = stack_size(cost, int(sets.sizes.max()) * (width + len(data.inputs)))
    merged, most_merged = np.zeros(len(which), dtype=bool), 0
    if sets.blocks and merges(plan, data, sets):
        blocks, counts = BlockSummaries(data, sets.blocks.rows), sets.blocks.counts
        merged = blocks.suit(counts[which]) if width > len(data.inputs) else ~merged
        most_merged = stack_size(
            replace(cost, reading=0, numbers=0), counts.shape[1] * (width + 2) ** 2
        )
    sizes, done = sets.sizes[which], 0
    neighbours: dict[Hashable, Floats] = {}
    for size, merging in sorted(set(zip(sizes.tolist(), merged.tolist(), strict=True))):
        alike, step = which[(sizes == size) & (merged == merging)], most_merged if merging else most
        for start in range(0, len(alike), step):
            chosen = alike[start : start + step]
            with part(done / len(which), (done := done + len(chosen)) / len(which)):
                checkpoint(0)
                if merging:
                    fits = sweep(plan, Merged(blocks, counts[chosen], data.inputs, data.task))
                else:
                    stack = stack_of(data, sets.rows(chosen))
                    fits = sweep(plan, replace(stack, neighbours=neighbours))
            yield chosen, fits


def sets_seconds(
    plan: Plan, data: Dataset, sets: TrainingSets, predicted: int, count: int
) -> float:
    """About how long `count` sets like these take, with this many rows predicted for each."""
    rows = int(sets.sizes.max())
    cost = cost_of(plan, data.inputs, data.task, rows)
    if sets.blocks and merges(plan, data, sets):
        width = plan.most_parameters(data.inputs)
        merged = cost_of(plan, data.inputs, data.task, len(sets.blocks.rows) * (width + 2))
        return cost.reading * len(data.y) / rows + merged.seconds(count, predicted)
    return cost.seconds(count, predicted)


def merges(plan: Plan, data: Dataset, sets: TrainingSets) -> bool:
    """Whether summarising each block of rows once is possible, and saves work."""
    if not sets.blocks or data.task != "regression" or plan.over == "n":
        return False
    typical = len(data.y) / len(sets.blocks.rows)
    return all(
        model.kind == "polynomial"
        and is_exact(model)
        and 2 * width_of(model, data.inputs) < typical
        for model in plan.extremes
    )


def stack_size(cost: Cost, numbers: int) -> int:
    """How many sets, or targets, to fit at once when each needs this many numbers besides."""
    by_time = _STACK_SECONDS / max(cost.seconds(), 1e-9)
    return max(1, int(min(2 * PIECE / (cost.numbers + numbers + 1), by_time)))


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
    model: Model, stack: Stack | Merged, epochs: Sequence[int] = (), variants: Sequence[Model] = ()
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


def _exact(model: Model, stack: Stack | Merged, widths: Ints, lambdas: Floats) -> Fits:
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


def _rows(stack: Stack | Merged, rows: slice | Ints) -> Stack:
    assert isinstance(stack, Stack)
    x, y = np.ascontiguousarray(stack.x[:, rows]), np.ascontiguousarray(stack.y[..., rows])
    source = None if stack.source_rows is None else stack.source_rows[:, rows]
    return Stack(x, y, stack.inputs, stack.task, source, stack.validation)
