"""The parameters of a model that descends: their places, their starts and their step lengths."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.settings.fields import Task
from core.settings.model import Descent

# A network's layer with more inputs than this takes steps that are shorter in proportion. Its
# inputs are alike, so the curvature grows with their number, and a wide layer would diverge.
FULL_STEP_INPUTS = 8


@dataclass(frozen=True)
class Layout:
    """Where each parameter lies in one vector: the last layer, its bias, the hidden layer."""

    inputs: int
    size: int = 0
    """Hidden units. A linear model has none."""
    relu: bool = False

    @property
    def bias(self) -> int:
        """The place of the output's bias, which is also the number of weights before it."""
        return self.size or self.inputs

    @property
    def length(self) -> int:
        return self.bias + 1 + (self.inputs + 1) * self.size

    def hidden(self, parameters: Floats) -> Floats:
        """A view (..., inputs + 1, size) of the hidden layer. The last row holds the biases."""
        shape = (*parameters.shape[:-1], self.inputs + 1, self.size)
        return parameters[..., self.bias + 1 :].reshape(shape)

    def first_layer(self, parameters: Floats) -> Floats:
        """A view (..., inputs + 1, units) of the layer that the inputs meet, biases last."""
        return self.hidden(parameters) if self.size else parameters[..., None]

    def weight_mask(self) -> Floats:
        """1 for each weight and 0 for each bias."""
        mask = np.ones(self.length)
        mask[self.bias] = self.hidden(mask)[-1] = 0
        return mask

    def scores(self, parameters: Floats, columns: Floats) -> Floats:
        """From (sets, fits, parameters) and columns (sets, inputs, rows) to (sets, fits, rows)."""
        last, bias = parameters[..., : self.bias], parameters[..., self.bias, None]
        if not self.size:
            return last @ columns + bias
        layer = self.hidden(parameters).swapaxes(-1, -2)
        units = layer[..., :-1] @ columns[:, None]
        units += layer[..., -1:]
        units = np.maximum(units, 0, out=units) if self.relu else np.tanh(units, out=units)
        return (last[..., None, :] @ units)[..., 0, :] + bias

    def start(self, descent: Descent) -> Floats:
        """The first parameters. Biases are 0, except that Xavier draws the hidden units' too."""
        parameters = np.zeros(self.length)
        last, hidden = parameters[: self.bias], self.hidden(parameters)
        if descent.init == "xavier":
            rng = np.random.default_rng(descent.seed)
            last[:] = rng.standard_normal(self.bias) / np.sqrt(max(self.bias, 1))
            hidden[:] = rng.standard_normal(hidden.shape) / np.sqrt(max(self.inputs, 1))
        elif descent.init == "ramp":
            last[:] = np.arange(self.bias)
            hidden[:-1] = np.arange(hidden[:-1].size).reshape(hidden[:-1].shape)
        return parameters

    def rates(self, descent: Descent) -> Floats:
        """The learning rate of each parameter."""
        rates = np.full(self.length, float(descent.learning_rate))
        if self.size:
            rates[: self.bias] /= max(1, self.size / FULL_STEP_INPUTS)
            self.hidden(rates)[:-1] /= max(1, self.inputs / FULL_STEP_INPUTS)
        return rates

    def momentum(self, descent: Descent, rows: int) -> float:
        """A network needs momentum to bend within a few hundred steps. Small batches take many."""
        if descent.momentum is not None:
            return float(descent.momentum)
        return 0.9 if self.size and batch_rows(descent, rows) == rows else 0.0

    def epoch_seconds(self, descent: Descent, rows: int) -> float:
        """A generous estimate of the time of one epoch, for a run alone."""
        steps = -(-rows // batch_rows(descent, rows))
        passes = 2 if steps > 1 or descent.dropout else 1
        row = 5 + 0.5 * self.inputs + self.size * (3 + 0.15 * self.inputs)
        row += self.bias * (descent.dropout > 0)
        step = 30 + self.length + 500 * (self.size > 0)
        return 1e-9 * (200 + passes * rows * row + (steps + 2) * step)

    def shared_epoch_seconds(self, descent: Descent, rows: int, task: Task) -> float:
        """The same for one of several runs, which share their rows and random numbers."""
        if self.size or batch_rows(descent, rows) < rows:
            return self.epoch_seconds(descent, rows)
        if task == "regression" and not descent.dropout:
            rows = min(rows, self.inputs + 2)
        row = (1 if task == "regression" else 2.5) + self.inputs * (0.3 if descent.dropout else 0.2)
        return 1e-9 * (80 + self.length + (rows + 8) * row)


def batch_rows(descent: Descent, rows: int) -> int:
    """How many of `rows` training rows go into each step."""
    return min(descent.batch_size or rows, rows)
