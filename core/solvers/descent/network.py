"""A pass over the rows for a network: each layer beside its derivative.

    hidden = activation(x W)        score = b + hidden · v

All parameters lie in one vector: v, then b, then W row by row. x ends in a column of ones, so the
last row of W holds the hidden units' biases. Rows go through the layers a block at a time.
"""

import math
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.compiled import kernel
from core.solvers.descent.draws import after, uniform
from core.solvers.descent.losses import log_loss_parts, residual_of
from core.solvers.descent.step import GRADIENT, LEARN, VALIDATION, WEIGHTS, Method, step
from core.solvers.sigmoid import tanh
from core.solvers.vectors import add_scaled

# A block holds about this many numbers, which stay in the processor's cache.
_BLOCK = 2**15


class Block(NamedTuple):
    x: Floats
    y: Floats
    hidden: Floats
    slopes: Floats
    scores: Floats
    part: Floats
    """This block's part of ∂loss/∂W."""


@kernel(allocates=True)
def new_block(method: Method) -> Block:
    width, size = method.inputs + 1, method.size
    rows = min(max(_BLOCK // (width + 2 * size + 1), 32), 256) if size else 0
    hidden, slopes = np.empty((rows, size)), np.empty((rows, size))
    return Block(
        np.empty((rows, width)),
        np.empty(rows),
        hidden,
        slopes,
        np.empty(rows),
        np.empty((width, size)),
    )


@kernel()
def pass_network(
    x: Floats,
    y: Floats,
    order: Ints,
    state: Floats,
    run: int,
    method: Method,
    dropout: float,
    place: np.uint64,
    block: Block,
    job: int,
    sloping: bool,
) -> float:
    """One of an epoch's passes, for one run. Returns the sum of the rows' errors."""
    (width, size), learning = block.part.shape, job == LEARN
    weights, gradient = state[run, WEIGHTS], state[run, GRADIENT]
    layer = weights[size + 1 : size + 1 + width * size].reshape((width, size))
    hidden, slopes, scores = block.hidden, block.slopes, block.scores
    all_hidden, all_slopes = hidden.reshape(hidden.size), slopes.reshape(slopes.size)
    start = method.rows if job == VALIDATION else 0
    end = start + (method.held_rows if job == VALIDATION else method.rows)
    errors, in_batch, own = 0.0, 0, run // method.each
    while start < end:
        count = min(len(scores), end - start, method.batch - in_batch if learning else end)
        inputs, targets = x[own, start : start + count], y[run, start : start + count]
        if learning:
            inputs, targets = block.x[:count], block.y[:count]
            for i in range(count):
                row = order[start + i]
                targets[i] = y[run, row]
                for j in range(width):
                    inputs[i, j] = x[own, row, j]

        _hidden_units(inputs, layer, hidden[:count])
        _activate(all_hidden, all_slopes, count * size, method.relu)
        if learning and dropout:
            _drop(all_hidden, all_slopes, count * size, dropout, after(place, start * size))
        _weigh(hidden, count, weights, scores)
        errors += _errors(scores, targets, method.classes)

        if sloping:
            _weigh_back(hidden, count, scores, gradient)
            for i in range(count):  # The chain rule: residual · v · the unit's slope.
                residual = scores[i]
                for j in range(size):
                    slopes[i, j] *= residual * weights[j]
            _hidden_units_back(inputs, slopes[:count], block.part, gradient[size + 1 :])
        start, in_batch = start + count, in_batch + count
        if learning and method.batch < method.rows and (in_batch == method.batch or start == end):
            step(state, run, in_batch, method)
            in_batch = 0
    return errors


@kernel(allocates=True)
def _hidden_units(x: Floats, layer: Floats, hidden: Floats) -> None:
    np.dot(x, layer, hidden)


@kernel(allocates=True)
def _hidden_units_back(x: Floats, errors: Floats, part: Floats, gradient: Floats) -> None:
    """∂loss/∂W += xᵀ errors, where `errors` is ∂loss/∂(x W)."""
    np.dot(x.T, errors, part)
    add_scaled(gradient[: part.size], 1.0, part.reshape(part.size))


@kernel(once=True)
def _activate(values: Floats, slopes: Floats, count: int, relu: bool) -> None:
    """Replace the first `count` of `values` by their activations, and note each derivative."""
    if relu:
        for k in range(count):
            slopes[k] = 1.0 if values[k] > 0.0 else 0.0
            values[k] *= slopes[k]
    else:
        for k in range(count):
            values[k] = tanh(values[k])
            slopes[k] = 1.0 - values[k] * values[k]


@kernel(once=True)
def _drop(values: Floats, slopes: Floats, count: int, rate: float, place: np.uint64) -> None:
    """Zero each value with probability `rate`, and rescale the rest to keep the expected sum."""
    rescale = 1.0 / (1.0 - rate)
    for k in range(count):
        factor = rescale if uniform(after(place, k)) >= rate else 0.0
        values[k] *= factor
        slopes[k] *= factor


@kernel(once=True)
def _weigh(hidden: Floats, count: int, weights: Floats, scores: Floats) -> None:
    """score = b + hidden · v. Four rows share each loop, since the loops are short."""
    width, fours = hidden.shape[1], count - count % 4
    for i in range(0, fours, 4):
        a = b = c = d = weights[width]
        for j in range(width):
            a += weights[j] * hidden[i, j]
            b += weights[j] * hidden[i + 1, j]
            c += weights[j] * hidden[i + 2, j]
            d += weights[j] * hidden[i + 3, j]
        scores[i], scores[i + 1], scores[i + 2], scores[i + 3] = a, b, c, d
    for i in range(fours, count):
        a = weights[width]
        for j in range(width):
            a += weights[j] * hidden[i, j]
        scores[i] = a


@kernel(once=True)
def _weigh_back(hidden: Floats, count: int, residuals: Floats, gradient: Floats) -> None:
    """∂loss/∂v += residual · hidden, and ∂loss/∂b += residual."""
    width, fours = hidden.shape[1], count - count % 4
    for i in range(0, fours, 4):
        a, b, c, d = residuals[i], residuals[i + 1], residuals[i + 2], residuals[i + 3]
        for j in range(width):
            gradient[j] += (a * hidden[i, j] + b * hidden[i + 1, j]) + (
                c * hidden[i + 2, j] + d * hidden[i + 3, j]
            )
        gradient[width] += a + b + c + d
    for i in range(fours, count):
        a = residuals[i]
        for j in range(width):
            gradient[j] += a * hidden[i, j]
        gradient[width] += a


@kernel(once=True)
def _errors(scores: Floats, y: Floats, classes: bool) -> float:
    """The sum of the squared errors or log losses. Each score becomes its residual."""
    errors, together = 0.0, 1.0
    for i in range(len(y)):
        residual = residual_of(scores[i], y[i], classes)
        wrong, likelier = log_loss_parts(scores[i], y[i], residual)
        errors += wrong if classes else residual * residual
        together *= likelier if classes else 1.0
        scores[i] = residual
    return errors - math.log(together)
