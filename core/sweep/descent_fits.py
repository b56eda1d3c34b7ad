"""Models that descent has trained: their predictions, and their weights in the data's units."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.limits import LIMITS
from core.messages import Note, Refusal, first_of_each
from core.models.objective import LARGEST_SCORE, bounded
from core.settings.fields import Task
from core.solvers.descent.layout import Layout
from core.sweep.design import Design
from core.sweep.fits import PIECE, Fits, Weights


@dataclass(eq=False)
class DescentFits(Fits):
    task: Task
    design: Design
    """The columns of a linear model, or the scaled inputs of a network."""
    layout: Layout
    parameters: Floats
    """(sets, targets, values, parameters), on the design's columns and in y's units."""
    train_error: Floats
    remarks: list[Note]

    def predict(self, x: Floats) -> Floats:
        sets, targets, values, length = self.parameters.shape
        parameters = self.parameters.reshape(sets, targets * values, length)
        with np.errstate(over="ignore", invalid="ignore"):
            scores = self.layout.scores(parameters, self.design.columns(x))
        if self.layout.size:  # A network is defined everywhere, so NaN can only be an overflow.
            scores = finite(scores)
        return bounded(scores).reshape(sets, targets, values, -1)

    def pieces(self, rows: int) -> list[slice]:
        # Many wide networks can afford only a few rows at once.
        step = max(16, PIECE // self.breadth())
        return [slice(start, start + step) for start in range(0, rows, step)]

    def breadth(self) -> int:
        sets = len(self.parameters)
        return self.train_error.size * (1 + self.layout.size) + sets * self.layout.inputs

    def weights(self) -> Weights:
        parameters, bias = self.parameters[0, 0], self.layout.bias
        if not self.layout.size:
            return self.design.weights(parameters[:, bias], parameters[:, :bias])
        if parameters.size > LIMITS.response_numbers // 2:
            raise Refusal(
                f"The network has too many weights to list ({parameters.size:,}). Use fewer "
                "hidden units or inputs.",
                "model",
                "size",
            )
        return self._network_weights(parameters)

    def _network_weights(self, parameters: Floats) -> Weights:
        """ŷ = intercept + Σ [unit k → output] · activation([unit k bias] + Σ [x → unit k] · x)

        In the data's units, so that this formula gives the predictions. The penalty sees no bias.
        """
        values, size, inputs = len(parameters), self.layout.size, self.layout.inputs
        layer = self.layout.hidden(parameters).swapaxes(1, 2).reshape(values * size, inputs + 1)
        # Each hidden unit is a linear model of the inputs.
        units = self.design.weights(layer[:, -1], layer[:, :-1])
        names = [f"unit {k + 1} → output" for k in range(size)]
        for k in range(size):
            names += [*(f"{name} → unit {k + 1}" for name in units.terms), f"unit {k + 1} bias"]

        def listed(weights: Floats, biases: Floats) -> Floats:
            hidden = np.column_stack([weights, biases]).reshape(values, -1)
            return np.hstack([parameters[:, :size], hidden])

        return Weights(
            names,
            parameters[:, size],
            listed(units.coefficients, units.intercepts),
            lambda: listed(units.standardized, np.zeros(values * size)),
        )

    def notes(self) -> list[Note]:
        return first_of_each([*self.remarks, *self.design.notes()])


def finite(values: Floats) -> Floats:
    """Bound values in place. An overflow that left NaN counts as huge."""
    values[np.isnan(values)] = LARGEST_SCORE
    return bounded(values)
