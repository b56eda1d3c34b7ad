"""The random numbers of batches and dropout. Each is a hash of its place in one long sequence."""

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Ints
from core.compiled import kernel

Places = NDArray[np.uint64]

STRIDE = np.uint64(0x9E3779B97F4A7C15)
"""Places are kept multiplied by this, which is the first step of the hash."""
# Each seed starts far from every other.
_SEED_SPACING = 2**40 + 1


def first_place(seed: int) -> Places:
    """An array of one, which moves on as numbers are drawn."""
    return np.array([seed * _SEED_SPACING * int(STRIDE) % 2**64], dtype=np.uint64)


@kernel(inline=True)
def after(place: np.uint64, count: int) -> np.uint64:
    return place + np.uint64(count) * STRIDE


@kernel(inline=True)
def uniform(place: np.uint64) -> float:
    """The random number in [0, 1) at a place, by the SplitMix64 hash."""
    z = (place ^ (place >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float(np.int32(z >> np.uint64(33))) * 0.5**31


@kernel()
def draw(into: Floats, first: np.uint64, offsets: Places) -> None:
    """The numbers at these offsets from a place."""
    for k in range(len(offsets)):
        into[k] = uniform(first + offsets[k])


@kernel()
def shuffle(order: Ints, place: Places) -> None:
    """Put the rows in a new random order (Fisher and Yates)."""
    first = place[0]
    for i in range(1, len(order)):
        j = np.uint64(np.int64(uniform(after(first, i)) * (i + 1)))
        order[i], order[j] = order[j], order[i]
    place[0] = after(first, len(order))
