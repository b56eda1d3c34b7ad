"""Least squares, by orthogonal factorisations.

Each function minimises ½‖b − Aβ‖² for many sets and targets at once. `columns` holds
A as (sets, columns, rows) and `targets` holds b as (sets, targets, rows).
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.compiled import kernel
from core.solvers.blas import divide, find_mirrors, reflect
from core.solvers.triangular import back_substitute, triangularize
from core.solvers.vectors import copy, dot

# A column that is this near to a combination of earlier ones is that combination, plus round-off.
DEPENDENT = 1e-10

Measure = Callable[[], Floats]
"""Gives M (sets, columns, any), such that the size of a solution β is ‖βM‖."""


@dataclass(frozen=True, eq=False)
class Factored:
    """A = QR, where R is a staircase with one step for each independent column."""

    staircase: Floats
    """R, as (sets, columns, rows)."""
    pivots: Bools
    """(sets, columns): which columns are independent of those before them."""
    targets: Floats
    """Qᵀb"""

    def solve(self, widths: Ints, measure: Measure | None = None) -> Floats:
        """(sets, targets, widths, columns): the fit on the first `width` columns, for each width.

        Where many β fit equally well, it is the smallest: by `measure`, or else by its length.
        """
        beta = back_substitute(self.staircase, self.pivots, self.targets, widths)
        if self.pivots.all():
            return beta
        free = ~self.pivots if measure else ~self.pivots & self.staircase.any(axis=2)
        first_free = np.where(free.any(axis=1), free.argmax(axis=1), free.shape[1])
        metric = measure() if measure else None
        for v, width in enumerate(widths):
            if not (sets := np.flatnonzero(first_free < width)).size:
                continue
            steps, pivots = self.staircase[sets, :width], self.pivots[sets, :width]
            if metric is None:
                rank = pivots.sum(axis=1).max()
                best = least_norm(steps[..., :rank], self.targets[sets, :, :rank], 0.0)
            else:
                best = _smallest(steps, pivots, beta[sets, :, v, :width], metric[sets, :width])
            beta[sets, :, v, :width] = best
        return beta

    def orthonormal(self, spared: Bools | None = None) -> tuple[Bools, Floats, Floats]:
        """Q, as combinations of the columns: one for each column that is a pivot in any set.

        Returns those columns, the unit vectors that stand for Q's in the staircase's rows, and
        R⁻¹ as (sets, combinations, columns). Where a column is no pivot or `spared`, both are 0.
        """
        _, width, rows = self.staircase.shape
        kept = np.asarray(self.pivots.any(axis=0))
        wanted = self.pivots if spared is None else self.pivots & ~spared
        steps = np.where(wanted, np.cumsum(self.pivots, axis=1) - 1, -1)[:, kept]
        units = np.ascontiguousarray(steps[..., None] == np.arange(rows), dtype=np.float64)
        inverse = back_substitute(self.staircase, self.pivots, units, np.array([width]))
        return kept, units, inverse[:, :, 0]

    def from_all_columns(self, units: Floats) -> Floats:
        """As `orthonormal`'s R⁻¹, but with the smallest weights on all the columns.

        The first independent columns may be barely so, where all together are far from it.
        """
        every = np.array([self.pivots.shape[1]])
        return replace(self, targets=units).solve(every)[:, :, 0]

    def noise_gain(self, probes: Floats, widths: Ints) -> Floats:
        """(sets, widths): Σ (βᵀ probe)² over the probes and over b = each unit vector.

        The columns must be independent. Each further one adds one more orthonormal term's share.
        """
        terms = self.orthonormal()[2] @ probes
        gain: Floats = np.vecdot(terms, terms) @ (np.arange(terms.shape[1])[:, None] < widths)
        return gain

    def combination(self, s: int, column: int) -> Floats:
        """The weights of earlier columns that make up a dependent column of set s."""
        steps, pivots = self.staircase[s : s + 1], self.pivots[s : s + 1]
        target = steps[:, column : column + 1].copy()
        return back_substitute(steps, pivots, target, np.array([column])).ravel()


def factor(columns: Floats, targets: Floats, tolerance: float = DEPENDENT) -> Factored:
    width = columns.shape[1]
    problems = np.ascontiguousarray(np.concatenate([columns, targets], axis=1))
    pivots = triangularize(problems, width, tolerance)
    return Factored(problems[:, :width].copy(), pivots, problems[:, width:].copy())


def least_norm(columns: Floats, targets: Floats, l2: float) -> Floats:
    """β = Aᵀ(AAᵀ + l2)⁻¹b, as (sets, targets, columns). With l2 = 0 it is the shortest exact fit.

    With Aᵀ stacked on √l2·I and factored as QR, β is Aᵀ's part of QR⁻ᵀb. Without l2, the
    rows must be independent, but for some at the end that are all 0.
    """
    columns = np.ascontiguousarray(columns)
    return _least_norm(columns, largest_first(columns), np.array(targets, order="C"), l2)


def largest_first(columns: Floats) -> Ints:
    """The order in which a QR of Aᵀ must take them, or it would lose the small ones."""
    return np.argsort(-np.vecdot(columns, columns), axis=1, kind="stable")


@kernel("f8[:, :, ::1](f8[:, :, ::1], i8[:, ::1], f8[:, :, ::1], f8)")
def _least_norm(columns: Floats, order: Ints, targets: Floats, l2: float) -> Floats:
    (sets, width, _), count = columns.shape, targets.shape[1]
    beta = np.zeros((sets, count, width))
    for s in range(sets):
        rows = columns.shape[2]
        while rows and not columns[s, :, rows - 1].any():
            rows -= 1
        if not rows:
            continue
        length = width + rows * (l2 > 0)
        stacked, found = np.zeros((rows, length)), np.zeros((count, length))
        # √l2·I takes its place among the columns by its size too.
        larger, extra = 0, length - width
        for k in range(width):
            column = columns[s, order[s, k]]
            larger += larger == k and dot(column, column) > l2
            copy(stacked[:, k + extra * (k >= larger)], column)
        for i in range(extra):
            stacked[i, larger + i] = np.sqrt(l2)
        for t in range(count):
            copy(found[t, :rows], targets[s, t])
        blocks = find_mirrors(stacked)
        divide(found, stacked, rows)
        reflect(found, stacked, blocks, True)
        for k in range(width):
            if columns[s, order[s, k]].any():
                copy(beta[s, :, order[s, k]], found[:, k + extra * (k >= larger)])
    return beta


def _smallest(steps: Floats, pivots: Bools, beta: Floats, metric: Floats) -> Floats:
    """Add to β whichever combination of moves that change no fitted value makes βM shortest."""
    width = steps.shape[1]
    moves = np.eye(width) - back_substitute(steps, pivots, steps, np.array([width]))[:, :, 0]
    moves = (moves * ~pivots[..., None])[:, ~pivots.all(axis=0)]
    amounts = factor(moves @ metric, -beta @ metric, 1e-15)
    whole = np.array([moves.shape[1]])
    taken = back_substitute(amounts.staircase, amounts.pivots, amounts.targets, whole)[:, :, 0]
    return beta + taken @ moves
