"""Ramps max(0, w·z + b), whose unit directions w and offsets b are random and never trained."""

import numpy as np

from core.arrays import Floats
from core.models.bases.family import Expansion, expanding
from core.models.sample import Sample

# With a stream each, a larger size adds features and keeps those that it had.
_DIRECTION_STREAM, _OFFSET_STREAM = 7011, 7012


def _expand(sample: Sample, size: int, seed: int) -> Expansion:
    inputs = sample.z.shape[1]
    directions = np.random.default_rng([seed, _DIRECTION_STREAM]).standard_normal((size, inputs))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    # One even input spans ±√3. Along a mix of many, a bend beyond ±1 would have few rows past it.
    reach = np.sqrt(max(1, 3 / inputs))
    offsets = np.random.default_rng([seed, _OFFSET_STREAM]).uniform(-reach, reach, (size, 1))

    def columns(z: Floats) -> Floats:
        ramps = directions @ z
        ramps += offsets
        return np.asarray(np.maximum(ramps, 0, out=ramps))

    return Expansion(columns, lambda names: [f"ramp {k + 1}" for k in range(size)])


FAMILY = expanding(_expand, per_input=False, nested=True)
