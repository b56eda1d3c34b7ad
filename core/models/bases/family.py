"""What a kind of basis offers, and the part that all those with a size share."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Floats
from core.models.basis import Basis
from core.models.inputs import Inputs
from core.models.sample import Sample, by_input, numeric_inputs
from core.models.scaling import Scaling
from core.settings.model import Model

# Points are taken to be no further out than this many standard deviations, so cubes stay finite.
_FARTHEST = 1e30
# Columns are of order 1. One that varies less than this is round-off or a bump's far tail.
_NEGLIGIBLE = 1e-9
_PIECE, _FEW_ROWS = 2**20, 50


@dataclass(frozen=True)
class Family:
    """A kind of basis. The models that it is given have their size filled in."""

    learn: Callable[[Model, Sample], Basis]
    width: Callable[[Model, Inputs], int]
    """The number of columns, without building them."""
    largest_size: Callable[[Inputs], int | None] = lambda inputs: None
    nested: bool = False
    """A smaller size's columns are the first columns of a larger size's."""


@dataclass(frozen=True)
class Expansion:
    """The columns that a basis makes of the standardised numeric inputs z."""

    columns: Callable[[Floats], Floats]
    """From z (sets, inputs, rows) to a new C-order array (sets, columns, rows)."""
    names: Callable[[list[str]], list[str]]
    """From the names of the inputs to those of the columns."""


def expanding(
    expand: Callable[[Sample, int, int], Expansion], per_input: bool, nested: bool = False
) -> Family:
    """The family whose columns are the indicators, untouched, and then those of `expand`.

    That takes the sample, the size and the seed. Working from the sample's z makes the columns
    independent of each input's unit and origin.
    """

    def width(model: Model, inputs: Inputs) -> int:
        assert model.size is not None
        numeric = len(numeric_inputs(inputs))
        return len(inputs) - numeric + model.size * (numeric if per_input else min(numeric, 1))

    def learn(model: Model, sample: Sample) -> Basis:
        assert model.size is not None
        z, count = sample.z, width(model, sample.inputs)
        expansion = expand(sample, model.size, model.seed) if z.size else Expansion(np.copy, list)
        flat = _flat(expansion, z, count)
        return _Expanded(count, sample.inputs, sample.scaling, expansion, flat)

    return Family(learn, width, nested=nested)


def _flat(expansion: Expansion, z: Floats, width: int) -> Bools:
    """Which columns (sets, columns) barely vary in training. Scaling would make them a signal."""
    sets, _, rows = z.shape
    # A few rows are nearly always enough to show that every column varies.
    pieces = min(rows, max(1 + sets * width * rows // _PIECE, min(rows // _FEW_ROWS, 8)))
    low, high = np.array(np.inf), np.array(-np.inf)
    for first in range(pieces):
        columns = expansion.columns(np.ascontiguousarray(z[..., first::pieces]))
        low, high = np.minimum(low, columns.min(axis=-1)), np.maximum(high, columns.max(axis=-1))
        flat: Bools = high - low <= _NEGLIGIBLE
        if not flat.any():
            break
    return flat


@dataclass(frozen=True, eq=False)
class _Expanded:
    width: int
    inputs: Inputs
    scaling: Scaling
    expansion: Expansion
    flat: Bools

    def columns(self, x: Floats) -> Floats:
        x = np.broadcast_to(x, (len(self.scaling.mean), *x.shape[1:]))
        z = self.scaling.apply(by_input(x, numeric_inputs(self.inputs)))
        columns = self.expansion.columns(z.clip(-_FARTHEST, _FARTHEST, out=z))
        columns[self.flat] = 0
        if indicators := self._indicators():
            return np.concatenate([by_input(x, indicators), columns], axis=1)
        return columns

    def names(self) -> list[str]:
        numeric = [self.inputs[j].name for j in numeric_inputs(self.inputs)]
        return [self.inputs[j].name for j in self._indicators()] + self.expansion.names(numeric)

    def _indicators(self) -> list[int]:
        return [j for j, one in enumerate(self.inputs) if one.type == "indicator"]
