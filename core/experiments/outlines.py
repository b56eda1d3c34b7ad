"""Outlines of regions in the plane that treat both weights, and both signs, alike."""

import numpy as np

from core.arrays import Floats


def mirrored(eighth: Floats) -> Floats:
    """The whole closed outline, from its points (k, 2) between the w1 axis and the diagonal."""
    quarter = np.concatenate([eighth, eighth[-2::-1, ::-1]])
    half = np.concatenate([quarter, quarter[-2::-1] * (-1, 1)])
    return np.concatenate([half, -half[1:]])
