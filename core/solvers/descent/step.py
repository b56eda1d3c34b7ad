"""What runs carry from step to step, and the step itself."""

from typing import NamedTuple

from core.arrays import Floats
from core.compiled import kernel
from core.solvers.lanes import LANES, Lanes, clamp, if_greater, load, store, total

# `state` is (runs, these rows, parameters). Each row is padded with zeros to whole lanes.
# GRADIENT is a sum over rows, so RATE is the learning rate over the size of a batch.
WEIGHTS, GRADIENT, PREVIOUS, RATE, L1, L2, LATEST, BEST = range(8)
# The passes of an epoch, in order: one that steps, and two that measure the loss.
LEARN, TRAIN, VALIDATION = range(-1, 2)


class Method(NamedTuple):
    """What runs that descend together have in common."""

    inputs: int
    size: int
    """Hidden units. A linear model has none."""
    relu: bool
    classes: bool
    each: int
    """Runs on each training set."""
    rows: int
    held_rows: int
    batch: int
    momentum: float
    penalised: bool
    drops: bool
    patience: int


@kernel(inline=True)
def step(state: Floats, run: int, rows: int, method: Method) -> None:
    """Step down the gradient that the run has added up over `rows` rows."""
    for k in range(0, state.shape[2], LANES):
        step_lanes(state, run, k, load(state, (run, GRADIENT, k)), rows, method)


@kernel(inline=True)
def step_lanes(state: Floats, run: int, k: int, gradient: Lanes, rows: int, method: Method) -> None:
    """Step the weights from the k-th on down the loss's gradient, and then apply the penalty:

        w ← soft(w − rate · gradient + momentum · last step, rate · l1) / (1 + rate · l2)

    Soft thresholding makes zeros exact, and dividing is stable however large l2 is. A short last
    batch takes a short step, so that every row counts the same.
    """
    w, rate = load(state, (run, WEIGHTS, k)), load(state, (run, RATE, k))
    if method.momentum:
        last_step = w - load(state, (run, PREVIOUS, k))
        store(state, (run, PREVIOUS, k), w)
        w += method.momentum * last_step
    w -= rate * gradient
    if method.penalised:
        rate *= float(rows)
        threshold = rate * load(state, (run, L1, k))
        w -= clamp(w, 0.0 - threshold, threshold)
        w *= 1.0 / (1.0 + rate * load(state, (run, L2, k)))
    store(state, (run, WEIGHTS, k), w)
    store(state, (run, GRADIENT, k), 0.0)


@kernel(inline=True)
def sizes(state: Floats, run: int) -> tuple[float, float]:
    """The penalty Σ l1 |w| + l2/2 w², with each parameter's own strengths, and Σ w²."""
    penalty = squares = 0.0
    for k in range(0, state.shape[2], LANES):
        w = load(state, (run, WEIGHTS, k))
        l1, l2 = load(state, (run, L1, k)), load(state, (run, L2, k))
        penalty += total(l1 * if_greater(w, 0.0, w, 0.0 - w) + 0.5 * l2 * (w * w))
        squares += total(w * w)
    return penalty, squares
