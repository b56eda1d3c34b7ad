"""Fits that were found separately, side by side as one sweep."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats, Ints
from core.messages import Note
from core.sweep.fits import Fits, Weights


class Joined(Fits):
    """`order` says where each of the sweep's values stands among the parts' values."""

    def __init__(self, parts: Sequence[Fits], order: Ints | None = None) -> None:
        self.parts, self.task = parts, parts[0].task
        self.order = slice(None) if order is None else order
        self.train_error = self._join([part.train_error for part in parts], axis=2)

    def _join(self, arrays: list[Floats], axis: int) -> Floats:
        return np.concatenate(arrays, axis=axis)[(slice(None),) * axis + (self.order,)]

    def predict(self, x: Floats) -> Floats:
        return self._join([part.predict(x) for part in self.parts], axis=2)

    def breadth(self) -> int:
        return self.train_error.size + max(part.breadth() for part in self.parts)

    def weights(self) -> Weights:
        """Only for parts with the same terms."""
        each = [part.weights() for part in self.parts]
        return Weights(
            each[0].terms,
            self._join([one.intercepts for one in each], axis=0),
            self._join([one.coefficients for one in each], axis=0),
            lambda: self._join([one.standardized for one in each], axis=0),
        )

    def notes(self) -> list[Note]:
        return [note for part in self.parts for note in part.notes()]

    def noise_gain(self, x: Floats) -> Floats:
        return self._join([part.noise_gain(x) for part in self.parts], axis=1)

    def events(self) -> list[tuple[int, bool, float]]:
        return [event for part in self.parts for event in part.events()]
