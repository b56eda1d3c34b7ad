"""Other columns with the same span, which are far enough apart for Newton's method.

Each column is replaced by its orthonormal one, so the first k still span what they did. But of many
inputs, one that stands clear of those before it is spared: an indicator then stays sparse.
"""

from dataclasses import replace

import numpy as np

from core.arrays import Floats, Ints
from core.solvers.least_squares import Factored
from core.solvers.triangular import back_substitute

# Columns combine into orthonormal ones without much cancellation if their weights stay below this.
_STEADY = 1e4
# A column stands clear if this share of its length lies outside the span of the earlier ones.
_CLEAR = 0.1
_MANY_INPUTS = 25


class Span:
    def __init__(self, factored: Factored, inputs: int) -> None:
        """The first `inputs` columns are the inputs themselves."""
        staircase, pivots = factored.staircase, factored.pivots
        self._factored, lengths = factored, np.sqrt(np.vecdot(staircase, staircase))
        spared = None
        if inputs >= _MANY_INPUTS:
            step = np.maximum(np.cumsum(pivots, axis=1) - 1, 0)[..., None]
            clear = np.abs(np.take_along_axis(staircase, step, 2)[..., 0]) > _CLEAR * lengths
            spared = pivots & clear & (np.arange(pivots.shape[1]) < inputs)
        self._kept, self.steps, self.mixing = factored.orthonormal(spared)
        """The new columns in the staircase's rows, and as combinations of the old ones."""
        self.size = self.mixing.shape[1]
        self.repeats = bool(lengths[~pivots].any())
        if self.repeats and not (np.abs(self.mixing) @ lengths[..., None]).max() < _STEADY:
            # The first independent columns may be barely so, where all together are far from it.
            every = np.array([pivots.shape[1]])
            self.mixing = replace(factored, targets=self.steps).solve(every)[:, :, 0]
        self._changed = None
        if spared is not None:
            sets, old = spared.nonzero()
            new = self.ranks(old)
            self.steps[sets, new], self.mixing[sets, new, old] = staircase[sets, old], 1.0
            self._changed = np.flatnonzero(~spared.all(axis=0)[self._kept])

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
        new[:, self._changed] = changed
        return new

    def weights(self, beta: Floats) -> Floats:
        """From weights (sets, any, columns) to those on the new columns that give the same sums."""
        pivots = self._factored.pivots.compress(self._kept, axis=1)
        sums = beta @ self._factored.staircase
        return back_substitute(self.steps, pivots, sums, np.array([self.size]))[:, :, 0]
