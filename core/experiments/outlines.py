"""Outlines of regions in the plane that treat both weights, and both signs, alike."""

import numpy as np

from core.arrays import Floats


def mirrored(eighth: Floats) -> Floats:
    """The whole closed outline, from its points (k, 2) between the w1 axis and the diagonal."""
    quarter = np.concatenate([eighth, eighth[-2::-1, ::-1]])
    half = np.concatenate([quarter, quarter[-2::-1] * (-1, 1)])
    return np.concatenate([half, -half[1:]])


def penalty_outline(beta: Floats, alpha: float) -> Floats:
    """The level set through `beta` of α ‖β‖₁ + (1 − α)/2 ‖β‖², with `beta` among its points."""
    small, large = np.sort(np.abs(beta))
    if large == 0:
        return np.zeros((2, 2))
    slopes = np.union1d(np.linspace(0, 1, 25), small / large)
    # Along (1, slope)·r the penalty is linear·r + square·r², which is solved for r.
    linear, square = alpha * (1 + slopes), (1 - alpha) / 2 * (1 + slopes**2)
    level = alpha * (small + large) + (1 - alpha) / 2 * (small**2 + large**2)
    r = 2 * level / (linear + np.sqrt(linear**2 + 4 * square * level)) if level else 0 * slopes
    return mirrored(np.column_stack([r, r * slopes]))
