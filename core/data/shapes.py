"""Two classes in the plane whose true probability is known exactly.

Each class is a string of beads: a point is one of its class's centres, plus normal scatter. So
each class's density is a mixture of Gaussians, and Bayes' rule gives p(x).
"""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints

_PIECE = 2**15


@dataclass(frozen=True, eq=False)
class Shape:
    centres: Floats
    """(2 classes, beads, 2 inputs)"""
    thickness: float
    """The standard deviation of a bead before any noise is added."""

    def points(self, rng: np.random.Generator, classes: Ints, noise: float) -> Floats:
        """A point (..., 2) from each of `classes` (...)."""
        beads = rng.integers(self.centres.shape[1], size=classes.shape)
        scatter = rng.standard_normal((*classes.shape, 2))
        return np.asarray(self.centres[classes, beads] + np.hypot(self.thickness, noise) * scatter)

    def probability(self, x: Floats, noise: float) -> Floats:
        """p(x) = Σ₁ g / (Σ₀ g + Σ₁ g), where g = exp(−‖x − c‖²/2s²), over each class's centres c.

        s² = thickness² + noise².
        """
        centres = self.centres.reshape(-1, 2)
        precision = 1 / (self.thickness**2 + noise**2)
        # ‖x‖² is the same for every centre and cancels, which leaves an exponent linear in x.
        slopes, offsets = precision * centres, -precision / 2 * (centres**2).sum(axis=1)
        points = x.reshape(-1, 2)
        p = np.empty(len(points))
        step = _PIECE // len(centres)
        for start in range(0, len(points), step):
            g = slopes @ points[start : start + step].T
            g += offsets[:, None]
            g -= g.max(axis=0)
            # exp is slow near underflow, and such terms are lost in the sum anyway.
            np.exp(np.maximum(g, -200.0, out=g), out=g)
            class_0, class_1 = g.reshape(2, len(centres) // 2, -1).sum(axis=1)
            p[start : start + step] = class_1 / (class_0 + class_1)
        return p.reshape(x.shape[:-1])


def _polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _opposite(centres: Floats) -> Floats:
    """Class 1, and class 0 as the same turned through half a circle."""
    return np.stack([-centres, centres])


_TURN = np.linspace(0, 2 * np.pi, 48, endpoint=False)
_LOWER_HALF = np.linspace(np.pi, 2 * np.pi, 28)
# The length of a spiral grows as the square of its angle, so these beads are evenly spread.
_WINDING = np.pi * np.sqrt(np.linspace(0.5**2, 2.5**2, 48))

BLOBS = Shape(_opposite(np.array([[0.4, 0.4]])), 0.12)
MOONS = Shape(_opposite(_polar(1.4, _LOWER_HALF) + np.array([0.7, 0.35])), 0.08)
CIRCLES = Shape(np.stack([_polar(2, _TURN), _polar(0.9, _TURN)]), 0.12)
XOR = Shape(0.65 * np.array([[[1.0, 1], [-1, -1]], [[1, -1], [-1, 1]]]), 0.14)
SPIRAL = Shape(_opposite(_polar(0.42 * _WINDING, _WINDING)), 0.13)
