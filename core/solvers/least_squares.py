"""Least squares and ridge, by orthogonal factorisations.

Each function minimises ½‖b − Aβ‖² + l2/2 ‖β‖² for many sets and targets at once. `columns` holds
A as (sets, columns, rows) and `targets` holds b as (sets, targets, rows).
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.solvers.triangular import back_substitute, triangularize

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
                best = _dual(steps[..., :rank], self.targets[sets, :, :rank], 0.0)
            else:
                best = _smallest(steps, pivots, beta[sets, :, v, :width], metric[sets, :width])
            beta[sets, :, v, :width] = best
        return beta

    def orthonormal(self) -> tuple[Bools, Floats, Floats]:
        """Q, as combinations of the columns: one for each column that is a pivot in any set.

        Returns those columns, the unit vectors that stand for Q's in the staircase's rows, and
        R⁻¹ as (sets, combinations, columns). Where a column is no pivot, both are 0.
        """
        _, width, rows = self.staircase.shape
        kept = np.asarray(self.pivots.any(axis=0))
        steps = np.where(self.pivots, np.cumsum(self.pivots, axis=1) - 1, -1)[:, kept]
        units = np.ascontiguousarray(steps[..., None] == np.arange(rows), dtype=np.float64)
        inverse = back_substitute(self.staircase, self.pivots, units, np.array([width]))
        return kept, units, inverse[:, :, 0]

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


def ridge(columns: Floats, targets: Floats, widths: Ints, l2: float) -> Floats:
    """(sets, targets, widths, columns), for one strength of the penalty."""
    sets, width, rows = columns.shape
    beta = np.zeros((sets, targets.shape[1], len(widths), width))
    wide = widths > max(1.25 * rows, 64)
    if not wide.all():
        # Ridge is least squares with an extra row for each column, which asks its weight to be 0.
        top = widths[~wide].max()
        extra = np.broadcast_to(np.sqrt(l2) * np.eye(top), (sets, top, top))
        zeros = np.zeros((*targets.shape[:2], top))
        tall = factor(np.dstack([columns[:, :top], extra]), np.dstack([targets, zeros]), 0.0)
        beta[:, :, ~wide, :top] = tall.solve(widths[~wide])
    if wide.any():
        if l2 < 1e-6 * np.vecdot(columns, columns).max():
            # So weak a penalty would magnify the round-off in rows that repeat each other.
            steps = factor(columns, targets)
            columns, targets = steps.staircase, steps.targets
        for v in np.flatnonzero(wide):
            beta[:, :, v, : widths[v]] = _dual(columns[:, : widths[v]], targets, l2)
    return beta


def ridge_path(columns: Floats, targets: Floats, l2: Floats) -> Floats:
    """(sets, targets, strengths, columns). With A = USVᵀ, β = V · S/(S² + l2) · Uᵀb."""
    sizes = np.sqrt(np.vecdot(columns, columns))
    if (
        len(l2) < 3
        or not columns.size
        or sizes.max() > 1e4 * sizes.min(where=sizes > 0, initial=1e300)
    ):
        # An SVD is accurate only beside its largest column, and would lose much smaller ones.
        whole = np.array([columns.shape[1]])
        return np.concatenate([ridge(columns, targets, whole, one) for one in l2], axis=2)
    v, s, u = np.linalg.svd(columns, full_matrices=False)
    s[s < 1e-15 * s[:, :1]] = 0
    shrink = s[:, None] / (s[:, None] ** 2 + l2[:, None])
    rotated = (targets @ u.mT)[:, :, None] * shrink[:, None]
    beta: Floats = rotated.reshape(len(s), -1, s.shape[1]) @ (v * (sizes > 0)[..., None]).mT
    return beta.reshape(*rotated.shape[:3], -1)


def _dual(steps: Floats, targets: Floats, l2: float) -> Floats:
    """β = Aᵀ(AAᵀ + l2)⁻¹b, through the QR factorisation of Aᵀ. With l2 = 0 it has least norm."""
    _, width, rows = steps.shape
    empty = ~steps.any(axis=1)
    if l2 or empty.any():
        extra = np.where(empty, 1.0, np.sqrt(l2))[:, None] * np.eye(rows)
        steps = np.concatenate([steps, extra], axis=1)
    q, r = np.linalg.qr(steps)
    beta: Floats = np.linalg.solve(r.mT, targets.mT).mT @ q[:, :width].mT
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
