"""Principal components: the standardised inputs along the directions in which they vary most."""

from dataclasses import replace

import numpy as np

from core.messages import Refusal, counted
from core.models.bases.family import Expansion, expanding
from core.models.basis import Basis
from core.models.inputs import Inputs
from core.models.sample import Sample, numeric_inputs
from core.settings.model import Model


def _expand(sample: Sample, size: int, seed: int) -> Expansion:
    sets, inputs, _ = sample.z.shape
    # The triangle of a QR factorisation has the same directions as the rows, and is smaller.
    found = np.linalg.svd(np.linalg.qr(sample.z.mT, mode="r"), full_matrices=False).Vh
    directions = np.zeros((sets, size, inputs))
    directions[:, : found.shape[1]] = found[:, :size]
    # The first large loading is made positive. The very largest would not do: two inputs tie.
    sizes = np.abs(directions)
    first_large = (sizes >= 0.9 * sizes.max(axis=-1, keepdims=True)).argmax(-1, keepdims=True)
    directions *= np.sign(np.take_along_axis(directions, first_large, axis=-1))
    return Expansion(lambda z: directions @ z, lambda names: [f"PC{k + 1}" for k in range(size)])


_UNCHECKED = expanding(_expand, per_input=False, nested=True)


def _largest_size(inputs: Inputs) -> int:
    numeric = len(numeric_inputs(inputs))
    if not numeric:
        raise Refusal(
            "Principal components need a numeric input, and these are all categories. Add one, "
            "or choose a polynomial of degree 1.",
            "model",
            "kind",
        )
    return numeric


def _learn(model: Model, sample: Sample) -> Basis:
    largest = _largest_size(sample.inputs)
    if model.size and model.size > largest:
        raise Refusal(
            f"With {counted(largest, 'numeric input')} there cannot be {model.size:,} principal "
            f"components. Choose a size of at most {largest:,}.",
            "model",
            "size",
        )
    return _UNCHECKED.learn(model, sample)


FAMILY = replace(_UNCHECKED, learn=_learn, largest_size=_largest_size)
