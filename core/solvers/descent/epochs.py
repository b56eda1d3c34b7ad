"""The training loop: passes over the rows, steps, and the record of each epoch."""

import numpy as np

from core.arrays import Floats, Ints
from core.compiled import kernel
from core.solvers.descent.layers import (
    Counter,
    activate,
    cross_entropy,
    drop,
    hidden_units,
    hidden_units_back,
    shuffle,
    squared_error,
    weigh,
    weigh_back,
)

Rows = tuple[Floats, Floats, Ints]
"""x and y of the training rows and then the validation rows; the order of the training rows."""
Method = tuple[int, bool, bool, int, float, float, int]
"""Hidden units (0 for a linear model), ReLU?, classes?, batch size, dropout, momentum, patience."""
Record = tuple[Floats, Ints, Floats]
"""The history; each epoch's slot among the snapshots, or −1; (latest | best, slots, parameters)."""

# The rows of `state`, each with one number for each parameter.
WEIGHTS, GRADIENT, PREVIOUS, RATE, L1, L2, LATEST, BEST = range(8)
# The rows of the history. The first three are also the passes of an epoch, in order.
LEARN, TRAIN, VALIDATION, OBJECTIVE = range(4)

# Training ends once the objective is this many times what it was at the start, or overflows.
_BLOWN_UP = 1e8
OVERFLOWING = 1e250
# Rows go through the layers in blocks of about this many numbers, which stay in the cache.
_BLOCK = 2**15


@kernel(inline=True)
def _step(state: Floats, rows: int, batch: int, momentum: float, penalised: bool) -> None:
    """Step down the loss's gradient, summed over `rows` rows, and then apply the penalty:

        w ← soft(w − rate · gradient + momentum · last step, rate · l1) / (1 + rate · l2)

    Soft thresholding makes zeros exact, and dividing is stable however large l2 is. A short last
    batch takes a short step, so that every row counts the same.
    """
    per_row = 1.0 / batch
    if momentum:
        for k in range(state.shape[1]):
            w = state[WEIGHTS, k]
            state[WEIGHTS, k], state[PREVIOUS, k] = w + momentum * (w - state[PREVIOUS, k]), w
    for k in range(state.shape[1]):
        state[WEIGHTS, k] -= state[RATE, k] * per_row * state[GRADIENT, k]
        state[GRADIENT, k] = 0.0
    if penalised:
        for k in range(state.shape[1]):
            w, rate = state[WEIGHTS, k], state[RATE, k] * rows * per_row
            threshold = rate * state[L1, k]
            w -= min(max(w, -threshold), threshold)
            state[WEIGHTS, k] = w * (1.0 / (1.0 + rate * state[L2, k]))


@kernel(inline=True)
def _penalty(state: Floats) -> float:
    """Σ l1 |w| + l2/2 w², with each parameter's own strengths."""
    total = 0.0
    for k in range(state.shape[1]):
        w = state[WEIGHTS, k]
        total += state[L1, k] * abs(w) + 0.5 * state[L2, k] * (w * w)
    return total


@kernel(inline=True)
def _remember(state: Floats, is_best: bool, snapshots: Floats, slot: int) -> None:
    for k in range(state.shape[1]):
        state[LATEST, k] = state[WEIGHTS, k]
        if is_best:
            state[BEST, k] = state[WEIGHTS, k]
        if slot >= 0:
            snapshots[0, slot, k], snapshots[1, slot, k] = state[LATEST, k], state[BEST, k]


@kernel(
    "Tuple((i8, i8, b1))(Tuple((f8[:, ::1], f8[::1], i8[::1])), f8[:, ::1], u8[::1], "
    "Tuple((i8, b1, b1, i8, f8, f8, i8)), Tuple((f8[:, ::1], i8[::1], f8[:, :, ::1])), i8, i8, i8)"
)
def run_epochs(
    rows: Rows,
    state: Floats,
    counter: Counter,
    method: Method,
    record: Record,
    first: int,
    last: int,
    best: int,
) -> tuple[int, int, bool]:
    """Run epochs `first` to `last`, given the best so far. Epoch 0 only measures the start.

    Returns the last epoch recorded, the best, and whether training has ended early.
    """
    x, y, order = rows
    size, relu, classes, batch, dropout, momentum, patience = method
    history, slots, snapshots = record
    n, width = len(order), x.shape[1]
    # With one plain step an epoch, the pass that measures also gives the next step's gradient.
    plain = batch == n and not dropout
    penalised = False
    for k in range(state.shape[1]):
        penalised |= state[L1, k] + state[L2, k] > 0
    watched = VALIDATION if len(y) > n else TRAIN

    weights, gradient = state[WEIGHTS], state[GRADIENT]
    layer = weights[len(weights) - width * size :].reshape((width, size))
    layer_gradient = gradient[len(weights) - width * size :].reshape((width, size))
    most, units = min(max(_BLOCK // (width + 2 * size + 1), 32), 256), size if size else width
    block, part = np.empty((most, width)), np.empty((width, size))
    hidden, slopes = np.empty((most, size)), np.empty((most, units))
    targets, scores = np.empty(most), np.empty(most)
    all_features = (hidden if size else block).reshape(most * units)
    all_slopes = slopes.reshape(most * units)

    # A closure, since passing all these arrays would cost more than a pass over a few rows.
    def visit(job: int) -> float:
        """One pass over the rows, a block at a time. Returns the mean squared error or log loss."""
        begin, end = (n, len(y)) if job == VALIDATION else (0, n)
        learning = job == LEARN
        inputs = block if learning else x  # Batches and dropout work on a copy of their rows.
        features = hidden if size else inputs
        total, start, in_batch = 0.0, begin, 0
        while start < end:
            count = min(most, end - start, batch - in_batch if learning else most)
            if learning:
                for i in range(count):
                    row = order[start + i]
                    targets[i] = y[row]
                    for j in range(width):
                        block[i, j] = x[row, j]
            else:
                for i in range(count):
                    targets[i] = y[np.uint64(start + i)]
            top = 0 if learning else start
            start, in_batch = start + count, in_batch + count

            if size:
                hidden_units(inputs, top, count, layer, hidden)
                activate(all_features, all_slopes, count * size, relu)
            if dropout and learning:
                drop(all_features, all_slopes, count * units, dropout, counter)
            top_feature = 0 if size else top
            weigh(features, top_feature, count, weights, scores)
            if classes:
                total += cross_entropy(scores, targets, count)
            else:
                total += squared_error(scores, targets, count)

            if learning or (plain and job == TRAIN):
                weigh_back(features, top_feature, count, scores, gradient)
                if size:
                    for i in range(count):  # The chain rule: residual · v · the unit's slope.
                        residual = scores[i]
                        for j in range(size):
                            slopes[i, j] *= residual * weights[j]
                    hidden_units_back(inputs, top, count, slopes, part, layer_gradient)
            if learning and (in_batch == batch or start == end):
                _step(state, in_batch, batch, momentum, penalised)
                in_batch = 0
        return total / (end - begin)

    for epoch in range(first, last + 1):
        if epoch and plain:
            _step(state, n, n, momentum, penalised)
        elif epoch and batch < n:
            shuffle(order, counter)
        for job in range(LEARN if epoch and not plain else TRAIN, watched + 1):
            history[job, epoch] = visit(job)

        objective = history[TRAIN, epoch] * (1.0 if classes else 0.5) + _penalty(state)
        history[OBJECTIVE, epoch] = objective
        if epoch and not objective < OVERFLOWING:  # NaN too
            return epoch - 1, best, True
        if history[watched, epoch] < history[watched, best]:
            best = epoch
        _remember(state, best == epoch, snapshots, slots[epoch])
        if epoch - best >= patience or objective > _BLOWN_UP * (1.0 + history[OBJECTIVE, 0]):
            return epoch, best, True
    return last, best, False
