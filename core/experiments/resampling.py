"""Many training sets, and every fit's predictions at the same points."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from core.arrays import Floats
from core.data.dataset import Dataset, Truth
from core.data.splits import TrainingSets
from core.messages import Note
from core.models.objective import bounded, expected
from core.recent import SMALL, remembered
from core.sweep.cost import cost_of
from core.sweep.fits import PIECE, Fits, Stack
from core.sweep.plan import Plan
from core.sweep.run import sweep
from core.sweep.sets import sweep_sets
from core.sweep.stacking import Stacking, together
from core.threads import results


@dataclass(frozen=True, eq=False)
class Predictions:
    fits: Floats
    """(training sets, values, points): ŷ or the probability."""
    notes: list[Note]
    noiseless: Floats | None = None
    """For fits linear in y: the same, fitted to f(x) itself. One set if x never changes."""
    noise_gain: Floats | None = None
    """With them, (sets, values): the variance of ŷ per unit variance of the noise."""
    fresh_error: Floats | None = None
    """For each value, the fits' mean squared error on newly drawn y."""
    aim: Floats | None = None
    """For fresh sets, the truth at the first points."""


def on_fresh_sets(
    plan: Plan, data: Dataset, rows: int, count: int, seed: int, x: Floats, f: Floats
) -> Predictions:
    """Fit `count` samples from the truth. `f` is the truth at the first points of x."""
    truth = data.truth
    assert truth
    linear = plan.is_linear_in_y and truth.noise is not None
    cost = cost_of(plan, data.inputs, data.task, rows)
    width = plan.most_parameters(data.inputs)
    # Fits that share their few columns, and are not drawn, can be compared in few dimensions.
    condense = truth.fixed_x and len(f) == len(x) > 4 * (width + 2)
    numbers = len(plan.values) * (width + 2 if condense else len(x))
    again = 0.0
    if truth.fixed_x:
        # The columns are built once for each stack, and its many targets are read in pieces.
        cost, again, numbers = replace(cost, reading=0), cost.reading, numbers + rows // 8
    else:
        numbers += (rows + len(x)) * width + linear * min(rows, width) * cost.numbers // 4

    def fit(stack_x: Floats, mean: Floats, y: Floats, leads: bool, share: float) -> Predictions:
        first = linear and (leads or not truth.fixed_x)
        targets = np.concatenate([mean, y], axis=1) if first else y
        stack = Stack(stack_x, targets, data.inputs, data.task, leads=leads, share=share)
        fits = sweep(plan, stack)
        if condense and (condensed := fits.condensed(x[None], f)):
            predicted, aim = bounded(condensed[0]), condensed[1]
        else:
            predicted, aim = _predict(fits, x), f
        noisy = predicted[:, int(first) :].reshape(-1, *predicted.shape[2:])
        if not first:
            return Predictions(noisy, fits.notes(), aim=aim)
        gain = fits.noise_gain(x[None, : len(f)])
        return Predictions(noisy, fits.notes(), predicted[:, 0].copy(), gain, aim=aim)

    stacking = Stacking(plan, cost, numbers, count, again)
    samples = _samples(truth, len(data.inputs), rows, count, seed, stacking.size)
    jobs = (
        (share := y.size / (rows * count), partial(fit, stack_x, mean, y, k == 0, share))
        for k, (stack_x, mean, y) in enumerate(samples)
    )
    return _gathered(results(jobs, together(stacking)), count)


def _gathered(stacks: Iterator[Predictions], count: int) -> Predictions:
    noiseless, gains, notes, done = [], [], [], 0
    for one in stacks:
        if done == 0:
            found = np.empty((count, *one.fits.shape[1:]))
        found[done : (done := done + len(one.fits))] = one.fits
        notes += one.notes
        if one.noiseless is not None and one.noise_gain is not None:
            noiseless.append(one.noiseless)
            gains.append(one.noise_gain)
    if not gains:
        return Predictions(found, notes, aim=one.aim)
    return Predictions(found, notes, np.concatenate(noiseless), np.concatenate(gains), aim=one.aim)


def on_resamples(plan: Plan, data: Dataset, sets: TrainingSets, x: Floats) -> Predictions:
    """Fit training sets drawn from the table's own rows."""
    found, notes = np.empty((len(sets.sizes), len(plan.values), len(x))), []
    stacks = sweep_sets(plan, data, sets, lambda _, fits: (_predict(fits, x), fits.notes()))
    for chosen, (predicted, noted) in stacks:
        found[chosen] = predicted[:, 0]
        notes += noted
    return Predictions(found, notes)


def _predict(fits: Fits, x: Floats) -> Floats:
    return expected(fits.task, bounded(fits.scores(x[None])))


def _are_few(truth: Truth, inputs: int, rows: int, count: int, seed: int, most: int) -> bool:
    return count * rows * inputs <= 10 * SMALL


@remembered(_are_few, most=32)
def _samples(
    truth: Truth, inputs: int, rows: int, count: int, seed: int, most: int
) -> Iterable[tuple[Floats, Floats, Floats]]:
    """As `_draws`. Many are drawn only as they are needed."""
    draws = _draws(truth, inputs, rows, count, seed, most)
    return list(draws) if _are_few(truth, inputs, rows, count, seed, most) else draws


def _draws(
    truth: Truth, inputs: int, rows: int, count: int, seed: int, most: int
) -> Iterator[tuple[Floats, Floats, Floats]]:
    """Stacks of at most `most` samples: x, the true mean (sets, 1, rows) and y.

    Where x never changes, the samples are the targets of one set, and share its factorisation.
    The draws depend on the seed and the sizes alone, so every model meets the same samples.
    """
    x_stream, y_stream = np.random.default_rng([seed, 4]), np.random.default_rng([seed, 5])
    at_once = count if truth.fixed_x else max(1, PIECE // (rows * inputs))
    for first in range(0, count, at_once):
        size = min(at_once, count - first)
        x = truth.draw_x(x_stream, 1 if truth.fixed_x else size, rows)
        mean = truth.mean(x)[:, None]
        for start in range(0, size, most):
            if truth.fixed_x:
                shape = (1, min(most, size - start), rows)
                yield x, mean, truth.draw_y(y_stream, np.broadcast_to(mean, shape))
            else:
                some = slice(start, start + most)
                yield x[some], mean[some], truth.draw_y(y_stream, mean[some])
