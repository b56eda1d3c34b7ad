"""The training rows that a basis is learnt from, and what all its sizes need of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Floats, Ints
from core.models.inputs import Inputs
from core.models.scaling import Scaling


@dataclass(frozen=True, eq=False)
class Sample:
    inputs: Inputs
    x: Floats
    """(sets, rows, inputs)"""
    source_rows: Ints | None = None
    """(sets, rows): where each row stands in the user's table, for messages."""

    @property
    def scaling(self) -> Scaling:
        """From the numeric inputs to z."""
        return self._standardised[0]

    @property
    def z(self) -> Floats:
        """The standardised numeric inputs, (sets, inputs, rows)."""
        return self._standardised[1]

    def quantiles(self, shares: Floats) -> Floats:
        """Quantiles (sets, inputs, k) of z's distinct values, at shares (inputs or 1, k).

        Counting tied values once keeps the quantiles apart, unless the input is constant.
        """
        ordered, last = self._distinct
        place = shares * last
        below = place.astype(np.int64)
        low = np.take_along_axis(ordered, below, axis=-1)
        high = np.take_along_axis(ordered, np.minimum(below + 1, last), axis=-1)
        return np.asarray(low + (place - below) * (high - low))

    @cached_property
    def _standardised(self) -> tuple[Scaling, Floats]:
        numeric = by_input(self.x, numeric_inputs(self.inputs))
        scaling = Scaling.standard(numeric)
        return scaling, scaling.apply(numeric)

    @cached_property
    def _distinct(self) -> tuple[Floats, Ints]:
        """Each input's distinct values in order, and the place of its last."""
        ordered = np.sort(self.z, axis=-1)
        tied = np.diff(ordered, axis=-1) < 1e-10
        last = ordered.shape[-1] - 1 - tied.sum(axis=-1, keepdims=True)
        if tied.any():
            ordered[..., 1:][tied] = np.inf
            ordered.sort(axis=-1)
        return ordered, last


def numeric_inputs(inputs: Inputs) -> list[int]:
    return [j for j, one in enumerate(inputs) if one.type != "indicator"]


def by_input(x: Floats, chosen: list[int]) -> Floats:
    """Some inputs of x (sets, rows, inputs), as a new C-order array (sets, chosen, rows)."""
    return np.ascontiguousarray(x.transpose(0, 2, 1)[:, chosen])
