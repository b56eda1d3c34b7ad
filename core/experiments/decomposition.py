"""Bias, variance and noise, from many fits h at the same points.

    E(y − h)² = (f − h̄)² + E(h − h̄)² + σ²          h̄ is the average fit

For classes, h and f are probabilities, σ² is f(1 − f), and the error is the Brier score.
"""

from dataclasses import astuple, dataclass

import numpy as np

from core.arrays import Bools, Floats
from core.experiments.common import standard_error
from core.experiments.resampling import Predictions
from core.messages import Refusal


@dataclass(frozen=True, eq=False)
class Decomposition:
    """Each is one number for each value of the sweep."""

    bias2: Floats
    """Where the truth is unknown, the noise is in here too."""
    variance: Floats
    median_error: Floats
    bias2_se: Floats
    variance_se: Floats

    @classmethod
    def joined(cls, parts: list["Decomposition"]) -> "Decomposition":
        """Sweeps side by side."""
        if len(parts) == 1:
            return parts[0]
        return cls(*map(np.concatenate, zip(*map(astuple, parts), strict=True)))


def against_truth(found: Predictions, noise: float) -> Decomposition:
    """The predictions are overwritten at the points where the truth f is given."""
    f = found.aim
    assert f is not None
    misses = found.fits[..., : len(f)]
    misses -= f
    median_error = _median(_mean_product(misses, misses)) + noise
    from_noise = np.zeros((1, 1))
    if found.noiseless is not None and found.noise_gain is not None:
        # A fit that is linear in y averages, over the noise, to its fit of f. Only x is left to
        # average over.
        misses, from_noise = found.noiseless[..., : len(f)] - f, noise * found.noise_gain
    count, bias = len(misses), misses.sum(axis=0) / len(misses)
    if count == 1:
        exact = np.zeros(len(bias))
        return Decomposition(_mean_product(bias, bias), from_noise[0], median_error, exact, exact)
    deviations = np.subtract(misses, bias, out=misses)
    spreads = _mean_product(deviations, deviations) * count / (count - 1)
    # The average of `count` fits still wobbles, which adds variance/count to its squared miss.
    bias2 = _mean_product(bias, bias) - spreads.sum(axis=0) / count**2
    # What each training set contributes to that estimate, for its jackknife error.
    influence = 2 * (_mean_product(deviations, bias) - spreads / count)
    variances = spreads + from_noise
    return Decomposition(
        np.maximum(bias2, 0),
        variances.sum(axis=0) / count,
        median_error,
        standard_error(influence),
        standard_error(variances),
    )


def out_of_sample(found: Predictions, y: Floats, missed: Bools) -> Decomposition:
    """Each row, the first of the points, is scored only by the fits that never saw it.

    The predictions are overwritten at those points.
    """
    counts = missed.sum(axis=0)
    usable = counts >= 2
    if not usable.any():
        raise Refusal(
            "No row was left out of two training sets, so none can be scored. Use more "
            "resamples, or more rows.",
            "resamples",
        )
    weight = (missed & usable) / np.maximum(counts, 2)
    misses = found.fits[..., : len(y)]
    misses -= y
    average = np.einsum("rvi,ri->vi", misses, weight)
    scored = (missed & usable).astype(np.float64)
    squares = np.square(misses)
    each = (squares @ scored[..., None])[..., 0][scored.any(axis=1)]
    each /= scored.sum(axis=1)[scored.any(axis=1), None]
    total = (squares @ weight[..., None])[..., 0].sum(axis=0) / usable.sum()
    np.square(np.subtract(misses, average, out=misses), out=squares)
    shares = (squares @ (scored / np.maximum(counts - 1, 1))[..., None])[..., 0] / usable.sum()
    variance = shares.sum(axis=0)
    return Decomposition(
        np.maximum(total - variance, 0),
        variance,
        _median(each),
        np.zeros(len(variance)),
        standard_error(shares * len(shares)),
    )


def _median(errors: Floats) -> Floats:
    """Over the training sets. For so few, sorting is several times quicker than np.median."""
    errors.sort(axis=0)
    middle: Floats = errors[(len(errors) - 1) // 2] / 2 + errors[len(errors) // 2] / 2
    return middle


def _mean_product(a: Floats, b: Floats) -> Floats:
    """The mean over the points."""
    product: Floats = np.vecdot(a, b) / a.shape[-1]
    return product
