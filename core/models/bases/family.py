"""What a kind of basis offers, and the part that all those with a size share."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.models.basis import Basis
from core.models.inputs import Inputs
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

    learn: Callable[[Model, Inputs, Floats, Ints | None], Basis]
    """From x (sets, rows, inputs) and, for messages, each row's place in the source."""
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
    expand: Callable[[Floats, int, int], Expansion], per_input: bool, nested: bool = False
) -> Family:
    """The family whose columns are the indicators, untouched, and then `expand(z, size, seed)`.

    Working from z makes the columns independent of each input's unit and origin.
    """

    def width(model: Model, inputs: Inputs) -> int:
        assert model.size is not None
        numeric = len(numeric_inputs(inputs))
        return len(inputs) - numeric + model.size * (numeric if per_input else min(numeric, 1))

    def learn(model: Model, inputs: Inputs, x: Floats, source_rows: Ints | None) -> Basis:
        assert model.size is not None
        numeric = _by_input(x, numeric_inputs(inputs))
        scaling = Scaling.standard(numeric)
        z = scaling.apply(numeric)
        expansion = expand(z, model.size, model.seed) if z.size else Expansion(np.copy, list)
        count = width(model, inputs)
        return _Expanded(count, inputs, scaling, expansion, _flat(expansion, z, count))

    return Family(learn, width, nested=nested)


def numeric_inputs(inputs: Inputs) -> list[int]:
    return [j for j, one in enumerate(inputs) if one.type != "indicator"]


def quantiles(z: Floats, shares: Floats) -> Floats:
    """Quantiles (sets, inputs, k) of each input's distinct values, at shares (inputs or 1, k).

    Counting tied values once keeps the quantiles apart, unless the input is constant.
    """
    ordered = np.sort(z, axis=-1)
    tied = np.diff(ordered, axis=-1) < 1e-10
    last = z.shape[-1] - 1 - tied.sum(axis=-1, keepdims=True)
    if tied.any():
        ordered[..., 1:][tied] = np.inf
        ordered.sort(axis=-1)
    place = shares * last
    below = place.astype(np.int64)
    low = np.take_along_axis(ordered, below, axis=-1)
    high = np.take_along_axis(ordered, np.minimum(below + 1, last), axis=-1)
    return np.asarray(low + (place - below) * (high - low))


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
        z = self.scaling.apply(_by_input(x, numeric_inputs(self.inputs)))
        columns = self.expansion.columns(z.clip(-_FARTHEST, _FARTHEST, out=z))
        columns[self.flat] = 0
        if indicators := self._indicators():
            return np.concatenate([_by_input(x, indicators), columns], axis=1)
        return columns

    def names(self) -> list[str]:
        numeric = [self.inputs[j].name for j in numeric_inputs(self.inputs)]
        return [self.inputs[j].name for j in self._indicators()] + self.expansion.names(numeric)

    def _indicators(self) -> list[int]:
        return [j for j, one in enumerate(self.inputs) if one.type == "indicator"]


def _by_input(x: Floats, chosen: list[int]) -> Floats:
    """Some inputs of x (sets, rows, inputs), as a new C-order array (sets, chosen, rows)."""
    return np.ascontiguousarray(x.transpose(0, 2, 1)[:, chosen])
