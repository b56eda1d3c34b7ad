"""What goes into a sweep's solvers, and what comes out, whatever the model."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from core.arrays import Floats, Ints, Reals
from core.messages import Note
from core.models.inputs import Inputs
from core.models.objective import bounded, summed_errors
from core.models.polynomial import Polynomial
from core.models.sample import Sample
from core.progress import checkpoint
from core.settings.fields import Task

# Work goes in pieces of about this many numbers, which stay in the processor's cache.
PIECE = 2**18


@dataclass(frozen=True, eq=False)
class Neighbours:
    """Answers on sets much like a stack's, from which a search may start. They change no answer."""

    close: bool
    """Whether the sets differ in only one row."""
    answers: dict[Hashable, Floats] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Stack:
    """Training sets of equal size, fitted together so that Python's overhead is paid once.

    A set can have several targets: the same x with y drawn again.
    """

    x: Floats
    """(sets, rows, inputs)"""
    y: Floats
    """(sets, targets, rows)"""
    inputs: Inputs
    task: Task
    source_rows: Ints | None = None
    """(sets, rows): where each row stands in the user's table, for messages."""
    validation: Stack | None = None
    """Rows on which descent may decide to stop. They are never test rows or held-out folds."""
    memo: dict[Hashable, Any] = field(default_factory=dict)
    """Factorisations of these rows, so that one request does not repeat them."""
    neighbours: Neighbours | None = None
    leads: bool = True
    """Whether it is a sweep's first stack, which does for all what is much the same in each."""
    share: float = 1.0
    """Of all the sets that the sweep fits."""

    @cached_property
    def sample(self) -> Sample:
        return Sample(self.inputs, self.x, self.source_rows)


@dataclass(frozen=True, eq=False)
class Weights:
    """The parameters of one fit at each value of a sweep, as a reader wants them."""

    terms: list[str]
    intercepts: Floats
    """(values,)"""
    coefficients: Floats
    """(values, terms), in the units of the data."""
    standardize: Callable[[], Floats]
    polynomial: tuple[Polynomial, Reals] | None = None
    """For a polynomial, its basis and the weights on it, from which other forms can be written."""

    @cached_property
    def standardized(self) -> Floats:
        """(values, terms), as the penalty sees them. That can take longer than the fit did."""
        return self.standardize()


class Fits(ABC):
    """The fitted models for every set and target of a stack, at every value of a sweep."""

    task: Task
    train_error: Floats
    """(sets, targets, values): mean squared error or log loss on the training rows."""

    @abstractmethod
    def predict(self, x: Floats) -> Floats:
        """From x (sets or 1, rows, inputs) to ŷ or log odds (sets, targets, values, rows)."""

    @abstractmethod
    def weights(self) -> Weights:
        """The parameters for the first set and target."""

    @abstractmethod
    def notes(self) -> list[Note]:
        """What went wrong or was special in any of the fits."""

    def breadth(self) -> int:
        """About how many numbers `predict` holds for each row."""
        return self.train_error.size

    def noise_gain(self, x: Floats) -> Floats:
        """For fits that are linear in y, the variance of ŷ per unit variance of the noise.

        It is averaged over x (1, rows, inputs), and has shape (sets, values).
        """
        raise TypeError("Only least squares and ridge are linear in y.")

    def condensed(self, x: Floats, f: Floats) -> tuple[Floats, Floats] | None:
        """The fits at x (1, rows, inputs), and f (rows,), each as a few numbers, if that can be.

        The mean product of any two of them is kept. Only a stack of one set is asked.
        """
        return None

    def events(self) -> list[tuple[int, bool, float]]:
        """For a sweep over λ: (term, whether it enters, λ), for the first set and target."""
        return []

    def pieces(self, rows: int) -> list[slice]:
        """Runs of rows that are short enough to predict at once."""
        step = max(256, PIECE // self.breadth())
        return [slice(start, start + step) for start in range(0, rows, step)]

    def scores(self, x: Floats) -> Floats:
        """As `predict`, for any number of rows."""
        pieces = self.pieces(x.shape[1])
        if len(pieces) == 1:
            return self.predict(x)
        scores = np.empty((*self.train_error.shape, x.shape[1]))
        for rows in pieces:
            checkpoint()
            scores[..., rows] = self.predict(x[:, rows])
        return scores

    def error(self, x: Floats, y: Floats) -> Floats:
        """The mean error (sets, targets, values) on x (sets, rows, inputs).

        y is (sets, targets, rows), or (sets, rows) if all targets are scored on the same.
        """
        total, y = np.zeros(self.train_error.shape), y[:, None] if y.ndim == 2 else y
        for rows in self.pieces(y.shape[2]):
            checkpoint()
            scores = bounded(self.predict(x[:, rows]))
            total += summed_errors(self.task, scores, y[:, :, None, rows])
        total /= y.shape[2]
        return total
