"""Ridge regression: ½‖b − Aβ‖² + l2/2 ‖β‖², for many sets, targets and problems at once.

`columns` holds A as (sets, columns, rows) and `targets` holds b as (sets, targets, rows).
"""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.solvers.least_squares import Factored, factor, least_norm
from core.solvers.shortening import MOST_DAMPED, by_inner_products


def ridge(columns: Floats, targets: Floats, widths: Ints, l2: float) -> Floats:
    """(sets, targets, widths, columns), for one strength of the penalty."""
    sets, width, rows = columns.shape
    beta = np.zeros((sets, targets.shape[1], len(widths), width))
    wide = widths > widest(rows)
    if not wide.all():
        top = widths[~wide].max()
        beta[:, :, ~wide, :top] = _augmented(columns[:, :top], targets, l2).solve(widths[~wide])
    if wide.any():
        sizes, solve = np.vecdot(columns, columns), least_norm
        if sizes.sum(axis=1).max() < MOST_DAMPED * l2:
            solve = _by_rows
        elif l2 < 1e-6 * sizes.max():
            # So weak a penalty would magnify the round-off in rows that repeat each other.
            steps = factor(columns, targets)
            columns, targets = steps.staircase, steps.targets
        for v in np.flatnonzero(wide):
            beta[:, :, v, : widths[v]] = solve(columns[:, : widths[v]], targets, l2)
    return beta


def _by_rows(columns: Floats, targets: Floats, l2: float) -> Floats:
    """β = Aᵀ(AAᵀ + l2)⁻¹b as it stands, which only a strong enough penalty allows."""
    products = columns.mT @ columns + l2 * np.eye(columns.shape[2])
    beta: Floats = np.linalg.solve(products, targets.mT).mT @ columns.mT
    return beta


def widest(rows: int) -> float:
    """Beyond this many columns, it is quicker to solve for a weight on each row."""
    return max(1.25 * rows, 64)


def nested_gain(columns: Floats, probes: Floats, widths: Ints, l2: float) -> Floats:
    """(sets, widths): Σ (βᵀ probe)² over the probes and over b = each unit vector.

    With QR from the extra rows, βᵀ probe = bᵀQR⁻ᵀ probe, and each column adds one product to that.
    """
    sets, _, rows = columns.shape
    factored = _augmented(columns, np.broadcast_to(np.eye(rows), (sets, rows, rows)), l2)
    terms = factored.orthonormal()[2] @ probes
    responses, gain = np.zeros((sets, rows, probes.shape[2])), np.empty((sets, len(widths)))
    done = 0
    for v in np.argsort(widths):
        more, done = slice(done, widths[v]), widths[v]
        responses += factored.targets[..., more] @ terms[:, more]
        gain[:, v] = np.vecdot(responses, responses).sum(axis=1)
    return gain


def _augmented(columns: Floats, targets: Floats, l2: float) -> Factored:
    """Ridge is least squares with an extra row for each column, which asks its weight to be 0."""
    sets, width, _ = columns.shape
    vectors = np.ascontiguousarray(np.concatenate([columns, targets], axis=1))
    short = np.zeros((*vectors.shape[:2], width + 1))
    if by_inner_products(vectors, l2, short) == sets:
        triangle, rotated = map(np.ascontiguousarray, np.split(short, [width], axis=1))
        return Factored(triangle, np.ones((sets, width), bool), rotated)
    extra = np.broadcast_to(np.sqrt(l2) * np.eye(width), (sets, width, width))
    zeros = np.zeros((*targets.shape[:2], width))
    return factor(np.dstack([columns, extra]), np.dstack([targets, zeros]), 0.0)


@dataclass(frozen=True, eq=False)
class Spectrum:
    """With A = USVᵀ, every strength has β = V · S/(S² + l2) · Uᵀb."""

    u: Floats
    """(sets, directions, rows)"""
    shrink: Floats
    """(sets, strengths, directions)"""
    v: Floats
    """(sets, directions, columns)"""

    @classmethod
    def of(cls, columns: Floats, l2: Floats) -> Spectrum | None:
        """None if it would not pay, or would lose the columns that are far below the largest."""
        if len(l2) < 3 or not columns.size:
            return None
        sizes = np.sqrt(np.vecdot(columns, columns))
        if sizes.max() > 1e4 * sizes.min(where=sizes > 0, initial=1e300):
            return None
        found = _by_eigenvectors(columns, l2.min()) if min(columns.shape[1:]) > 24 else None
        v, s, u = found or np.linalg.svd(columns, False)
        s[s < 1e-15 * s.max(axis=1, keepdims=True)] = 0
        return cls(u, s[:, None] / (s[:, None] ** 2 + l2[:, None]), (v * (sizes > 0)[..., None]).mT)

    def solve(self, targets: Floats) -> Floats:
        """(sets, targets, strengths, columns)"""
        rotated = (targets @ self.u.mT)[:, :, None] * self.shrink[:, None]
        beta: Floats = rotated.reshape(len(rotated), -1, rotated.shape[3]) @ self.v
        return beta.reshape(*rotated.shape[:3], -1)

    def noise_gain(self, probes: Floats) -> Floats:
        """(sets, strengths): Σ (βᵀ probe)² over the probes and over b = each unit vector."""
        along = self.v @ probes
        gain: Floats = np.vecdot(self.shrink**2, np.vecdot(along, along)[:, None])
        return gain


def _by_eigenvectors(columns: Floats, l2: float) -> tuple[Floats, Floats, Floats] | None:
    """As numpy's SVD in half the time, but unordered. None unless l2 hides the round-off in S²."""
    if columns.shape[1] > columns.shape[2]:
        found = _by_eigenvectors(columns.mT, l2)
        return found and (found[2].mT, found[1], found[0].mT)
    products = columns @ columns.mT
    norms = np.minimum(np.abs(products).sum(axis=2).max(axis=1), np.linalg.trace(products))
    if not norms.max() < MOST_DAMPED * l2:
        return None
    v = np.linalg.eigh(products)[1]
    u = v.mT @ columns
    s = np.sqrt(np.vecdot(u, u))
    return v, s, u / np.maximum(s, 1e-300)[..., None]
