"""Other columns with the same span, which are far enough apart for Newton's method.

Each column is replaced by its orthonormal one, so the first k still span what they did. But many
inputs are only scaled to length 1, for as long as they stand clear of each other: an indicator then
stays sparse.
"""

import numpy as np

from core.arrays import Floats, Ints
from core.solvers.least_squares import Factored
from core.solvers.rank import stand_clear
from core.solvers.triangular import back_substitute

# Columns combine into orthonormal ones without much cancellation if their weights stay below this.
_STEADY = 1e4
# About the condition number that spared inputs may have. A Newton step solves with its square.
_CLEAR = 1e3
# Fewer inputs are soon made orthonormal, and are too few to be read as sparse.
_MANY_INPUTS = 25


class Span:
    steps: Floats
    """The new columns in the staircase's rows."""
    mixing: Floats
    """The new columns as combinations of the old ones."""

    def __init__(self, factored: Factored, inputs: int) -> None:
        """The first `inputs` columns are the inputs themselves."""
        staircase, pivots = factored.staircase, factored.pivots
        self._factored, lengths = factored, np.sqrt(np.vecdot(staircase, staircase))
        spared = None
        if inputs >= _MANY_INPUTS:
            spared = stand_clear(staircase, pivots, _CLEAR)
            spared[:, inputs:] = False
        self._kept, self.steps, self.mixing = factored.orthonormal(spared)
        self.size = self.mixing.shape[1]
        self.repeats = bool(lengths[~pivots].any())
        if self.repeats and not (np.abs(self.mixing) @ lengths[..., None]).max() < _STEADY:
            self.mixing = factored.from_all_columns(self.steps)
        self._changed = None
        if spared is not None:
            sets, old = spared.nonzero()
            new = self.ranks(old)
            self.mixing[sets, new, old] = 1 / lengths[sets, old]
            self.steps[sets, new] = staircase[sets, old] / lengths[sets, old, None]
            self._changed = np.flatnonzero(~spared[:, self._kept].all(axis=0))

    def ranks(self, widths: Ints) -> Ints:
        """How many of the new columns stand for the first `width` old ones."""
        ranks: Ints = np.concatenate([[0], np.cumsum(self._kept)])[widths]
        return ranks

    def columns(self, old: Floats) -> Floats:
        """From (sets, columns, any rows), which are used up."""
        if self._changed is None:
            return self.mixing @ old
        changed = self.mixing[:, self._changed] @ old
        new = old if self._kept.all() else old.compress(self._kept, axis=1)
        new *= self.mixing[:, np.arange(self.size), self._kept, None]
        new[:, self._changed] = changed
        return new

    def weights(self, beta: Floats) -> Floats:
        """From weights (sets, any, columns) to those on the new columns that give the same sums."""
        pivots = self._factored.pivots.compress(self._kept, axis=1)
        sums = beta @ self._factored.staircase
        return back_substitute(self.steps, pivots, sums, np.array([self.size]))[:, :, 0]
