"""Each step of a forward pass, beside its derivative.

    hidden = activation(x W)        score = b + hidden · v        (a linear model: b + x · v)

All parameters lie in one vector: v, then b, then W row by row. A network's x ends in a column
of ones, so the last row of W holds the hidden units' biases. These functions work on the first
`count` rows of a block that is small enough to stay in the processor's cache.
"""

import math

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Ints
from core.compiled import kernel
from core.models.objective import WORST_LOG_LOSS

Counter = NDArray[np.uint64]


@kernel(inline=True)
def tanh(x: float) -> float:
    """tanh x to about 5e-16, by arithmetic alone, so that a loop over it vectorises.

    Lambert's continued fraction gives tanh(x/8) as p/q. Then the angle is doubled three times,
    by tanh 2u = 2 tanh u / (1 + tanh² u).
    """
    u = min(max(x, -20.0), 20.0) * 0.125
    s = u * u
    p = u * (135135.0 + s * (17325.0 + s * (378.0 + s)))
    q = 135135.0 + s * (62370.0 + s * (3150.0 + s * 28.0))
    p, q = 2.0 * p * q, p * p + q * q
    p, q = 2.0 * p * q, p * p + q * q
    return 2.0 * p * q / (p * p + q * q)


@kernel(inline=True)
def activate(values: Floats, slopes: Floats, count: int, relu: bool) -> None:
    """Replace the first `count` of `values` by their activations, and note each derivative."""
    if relu:
        for k in range(count):
            slopes[k] = 1.0 if values[k] > 0.0 else 0.0
            values[k] *= slopes[k]
    else:
        for k in range(count):
            values[k] = tanh(values[k])
            slopes[k] = 1.0 - values[k] * values[k]


@kernel(inline=True)
def uniform(counter: np.uint64) -> float:
    """The counter's random number in [0, 1), by the SplitMix64 hash."""
    z = counter * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float(np.int32(z >> np.uint64(33))) * 0.5**31


@kernel(inline=True)
def shuffle(order: Ints, counter: Counter) -> None:
    """Put the rows in a new random order (Fisher and Yates)."""
    first = counter[0]
    for i in range(1, len(order)):
        j = int(uniform(first + np.uint64(i)) * (i + 1))
        order[i], order[j] = order[j], order[i]
    counter[0] = first + np.uint64(len(order))


@kernel(inline=True)
def drop(values: Floats, slopes: Floats, count: int, rate: float, counter: Counter) -> None:
    """Zero each value with probability `rate`, and rescale the rest to keep the expected sum."""
    first, rescale = counter[0], 1.0 / (1.0 - rate)
    for k in range(count):
        factor = rescale if uniform(first + np.uint64(k)) >= rate else 0.0
        values[k] *= factor
        slopes[k] *= factor
    counter[0] = first + np.uint64(count)


@kernel(allocates=True)
def hidden_units(x: Floats, top: int, count: int, layer: Floats, hidden: Floats) -> None:
    """x W, for `count` rows of x from `top`."""
    np.dot(x[top : top + count], layer, hidden[:count])


@kernel(allocates=True)
def hidden_units_back(
    x: Floats, top: int, count: int, errors: Floats, part: Floats, gradient: Floats
) -> None:
    """∂loss/∂W += xᵀ errors, where `errors` is ∂loss/∂(x W)."""
    np.dot(x[top : top + count].T, errors[:count], part)
    for i in range(part.shape[0]):
        for j in range(part.shape[1]):
            gradient[i, j] += part[i, j]


@kernel(inline=True)
def weigh(features: Floats, top: int, count: int, weights: Floats, scores: Floats) -> None:
    """score = b + features · v. Four rows share each loop, since the loops are short."""
    width, fours = features.shape[1], count - count % 4
    for i in range(0, fours, 4):
        row = top + i
        a = b = c = d = weights[width]
        for j in range(width):
            a += weights[j] * features[row, j]
            b += weights[j] * features[row + 1, j]
            c += weights[j] * features[row + 2, j]
            d += weights[j] * features[row + 3, j]
        scores[i], scores[i + 1], scores[i + 2], scores[i + 3] = a, b, c, d
    for i in range(fours, count):
        a = weights[width]
        for j in range(width):
            a += weights[j] * features[top + i, j]
        scores[i] = a


@kernel(inline=True)
def weigh_back(features: Floats, top: int, count: int, residuals: Floats, gradient: Floats) -> None:
    """∂loss/∂v += residual · features, and ∂loss/∂b += residual."""
    width, fours = features.shape[1], count - count % 4
    for i in range(0, fours, 4):
        row = top + i
        a, b, c, d = residuals[i], residuals[i + 1], residuals[i + 2], residuals[i + 3]
        for j in range(width):
            gradient[j] += (a * features[row, j] + b * features[row + 1, j]) + (
                c * features[row + 2, j] + d * features[row + 3, j]
            )
        gradient[width] += a + b + c + d
    for i in range(fours, count):
        a = residuals[i]
        for j in range(width):
            gradient[j] += a * features[top + i, j]
        gradient[width] += a


@kernel(inline=True)
def squared_error(scores: Floats, y: Floats, count: int) -> float:
    """Σ (ŷ − y)². Each score becomes its residual ŷ − y, the derivative of ½ (ŷ − y)²."""
    total = 0.0
    for i in range(count):
        scores[i] -= y[i]
        total += scores[i] * scores[i]
    return total


@kernel(inline=True)
def cross_entropy(scores: Floats, y: Floats, count: int) -> float:
    """Σ −log P(y). Each score becomes its residual p − y, the derivative of −log P(y).

    −log P(y) is −log P(the likelier class), plus |score| if that class is wrong. The likelier
    class has P ≥ ½, so a block's product cannot underflow, and one logarithm serves it all.
    """
    wrong, likelier = 0.0, 1.0
    for i in range(count):
        t = tanh(0.5 * scores[i])  # p = (1 + t)/2
        wrong += min(max((1.0 - 2.0 * y[i]) * scores[i], 0.0), WORST_LOG_LOSS)
        likelier *= 0.5 + 0.5 * min(abs(t), 1.0)
        scores[i] = 0.5 + 0.5 * t - y[i]
    return wrong - math.log(likelier)
