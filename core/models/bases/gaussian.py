"""Bumps exp(−½ Σ ((z − centre)/width)²), where the sum is over the inputs.

The centres stand at evenly spread quantiles of each input, from its lowest value to its highest.
A bump's width follows the gap to its neighbours, so bumps are narrow where the rows are dense.
"""

import numpy as np

from core.arrays import Floats
from core.models.bases.family import Expansion, expanding
from core.models.sample import Sample

_GOLDEN_RATIO = (1 + 5**0.5) / 2
# The width, in gaps. Narrower bumps leave ripples in a fit; wider ones are nearly dependent.
_WIDTH = 1.5
# In standard deviations. Below it the expanded square in `columns` would lose too many digits.
_NARROWEST = 1e-4


def _expand(sample: Sample, size: int, seed: int) -> Expansion:
    inputs = sample.z.shape[1]
    shares, gap = _lattice(inputs, size), max(size - 1, 1) ** (-1 / inputs)
    below, above = np.maximum(shares - gap, 0), np.minimum(shares + gap, 1)
    low, centres, high = np.split(sample.quantiles(np.hstack([below, shares, above])), 3, axis=-1)
    # Distances grow as √inputs. With many inputs, bumps that did not follow would reach no row.
    widths = _WIDTH * gap * (high - low) / (above - below) * np.sqrt(max(1, inputs / 10))
    a = -0.5 / np.maximum(widths, _NARROWEST) ** 2
    # a (z − c)² = a z² − 2ac z + ac², which turns the sum over inputs into a matrix product.
    weights = np.concatenate([a, -2 * a * centres, (a * centres**2).sum(1, keepdims=True)], axis=1)

    def columns(z: Floats) -> Floats:
        powers = np.concatenate([z * z, z, np.ones_like(z[:, :1])], axis=1)
        exponents = np.matmul(weights.mT, powers, order="C")
        # A far tail is cut off, since exp is slow near underflow.
        return np.asarray(np.exp(exponents.clip(-200, 0, out=exponents), out=exponents))

    return Expansion(columns, lambda names: [f"bump {k + 1}" for k in range(size)])


def _lattice(inputs: int, size: int) -> Floats:
    """Points (inputs, size) that fill the unit cube, at `size` even levels of every input.

    The second input takes its levels in golden-ratio order, which covers a square most evenly.
    """
    keys = np.empty((inputs, size))
    keys[0] = np.arange(size)
    keys[1:] = (keys[0] + 0.5) * _GOLDEN_RATIO % 1
    if inputs > 2:
        keys[2:] = np.random.default_rng(0).random((inputs - 2, size))
    levels = np.linspace(0, 1, size) if size > 1 else np.array([0.5])
    return levels[keys.argsort(axis=1).argsort(axis=1)]


FAMILY = expanding(_expand, per_input=False)
