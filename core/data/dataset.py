"""The rows that an experiment works on."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.messages import Note
from core.models.inputs import Inputs
from core.recent import SMALL
from core.settings.fields import Task


@dataclass(frozen=True, eq=False)
class Truth:
    """The process behind generated rows."""

    mean: Callable[[Floats], Floats]
    """f(x), or the probability of class 1: from (..., inputs) to (...)."""
    draw_x: Callable[[np.random.Generator, int, int], Floats]
    """(rng, sets, rows) to fresh x of shape (sets, rows, inputs)."""
    noise: float | None
    """The standard deviation of y around f. None for classes, where y is 1 with probability f."""
    fixed_x: bool = False
    """Every sample of one size has the same x."""
    span: tuple[float, float] | None = None
    """For one input that is spread uniformly, its range."""
    weights: Floats | None = None
    """The coefficient of each input, where f is linear in them."""
    powers: tuple[int, ...] | None = None
    """The powers of x with a nonzero coefficient, where f is a polynomial in one input."""

    def draw_y(self, rng: np.random.Generator, mean: Floats) -> Floats:
        """Fresh targets for rows whose true mean is `mean`."""
        if self.noise is None:
            return (rng.random(mean.shape) < mean).astype(np.float64)
        return mean + self.noise * rng.standard_normal(mean.shape)

    def noise_variance(self, mean: Floats) -> float:
        """The irreducible error, averaged over rows whose true mean is `mean`."""
        return float(np.mean(mean * (1 - mean))) if self.noise is None else self.noise**2


@dataclass(frozen=True, eq=False)
class Dataset:
    """Complete rows: x (rows, inputs) in C order and y (rows,), all finite. Classes are 0 and 1."""

    x: Floats
    y: Floats
    inputs: Inputs
    target: str
    task: Task
    source_rows: Ints
    """Where each row stands in its source, counted from 0 and including dropped rows."""
    dropped: int = 0
    classes: tuple[str, str] | None = None
    """The names of class 0 and class 1."""
    truth: Truth | None = None
    drawn_truth: Truth | None = None
    """A truth that is only drawn, beside rows that did not all come from it."""
    notes: tuple[Note, ...] = ()

    @property
    def recurs(self) -> bool:
        """Whether these very rows are remembered, and so serve further requests."""
        return self.truth is not None and self.x.size <= SMALL
