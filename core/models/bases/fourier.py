"""sin θ, cos θ, sin 2θ, cos 2θ, … in each input, where θ = 2π (x − middle)/period."""

import numpy as np

from core.arrays import Floats
from core.models.bases.family import Expansion, expanding
from core.models.sample import Sample
from core.models.scaling import reciprocal

# The period, in training ranges. At 1 the fit would have to be equal at both ends of the range.
# Much above 1 the columns are nearly dependent: with 40 terms their condition number is about
# 1e5 at this value, and 1e14 at 2.
PERIOD = 1.25


def _expand(sample: Sample, size: int, seed: int) -> Expansion:
    low, high = sample.z.min(axis=-1, keepdims=True), sample.z.max(axis=-1, keepdims=True)

    def columns(z: Floats) -> Floats:
        sets, inputs, rows = z.shape
        # exp(ikθ) = cos kθ + i sin kθ, and a product is far cheaper than a sine.
        first = np.exp(2j * np.pi / PERIOD * reciprocal(high - low) * (z - (low + high) / 2))
        wave = first.copy()
        waves = np.empty((sets, size, inputs, rows))
        for k in range(size):
            waves[:, k] = wave.real if k % 2 else wave.imag
            if k % 2:
                wave *= first
        return waves.reshape(sets, size * inputs, rows)

    def names(inputs: list[str]) -> list[str]:
        return [f"{('sin', 'cos')[k % 2]}{k // 2 + 1}({x})" for k in range(size) for x in inputs]

    return Expansion(columns, names)


FAMILY = expanding(_expand, per_input=True, nested=True)
