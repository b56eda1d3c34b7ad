"""What can be said of a fit when the truth behind the data is known."""

import math

import numpy as np

from core.arrays import Floats
from core.data.dataset import Dataset, Truth
from core.recent import remembered
from core.settings.model import Model
from core.sweep.fits import Fits

_EVEN_POINTS = 200
_RANDOM_POINTS = 400


@remembered(lambda truth, inputs, plenty: inputs <= 20, most=32)
def typical_points(truth: Truth, inputs: int, plenty: bool) -> tuple[Floats, Floats]:
    """Points (points, inputs) over which an average stands for the expectation, and f at them."""
    if truth.span:
        low, high = truth.span
        x = (low + (high - low) * (np.arange(_EVEN_POINTS) + 0.5) / _EVEN_POINTS)[:, None]
    else:
        count = _RANDOM_POINTS * (5 if plenty else 1)
        x = truth.draw_x(np.random.default_rng([0, 7]), 1, count).reshape(count, inputs)
    return x, truth.mean(x)


def true_error(fits: Fits, data: Dataset) -> float | None:
    """The first fit's expected squared error or log loss on new rows, if that is defined."""
    if data.truth is None:
        return None
    x, mean = typical_points(data.truth, len(data.inputs), plenty=len(data.inputs) <= 100)
    noise = data.truth.noise_variance(mean) if data.task == "regression" else 0.0
    error = fits.error(x[None], mean[None]).item(0) + noise
    return error if math.isfinite(error) else None


def true_terms(model: Model, data: Dataset, count: int) -> list[bool] | None:
    """Which of a polynomial's terms have a nonzero coefficient in the truth."""
    truth = data.truth
    if truth is None or model.kind != "polynomial":
        return None
    if truth.weights is not None:
        return [j < len(truth.weights) and bool(truth.weights[j]) for j in range(count)]
    # The penalty sees powers of x − mean(x), which are the truth's own only about 0.
    centred = truth.span is not None and truth.fixed_x and truth.span[0] == -truth.span[1]
    if truth.powers is not None and (centred or not model.center):
        return [power in truth.powers for power in range(1, count + 1)]
    return None
