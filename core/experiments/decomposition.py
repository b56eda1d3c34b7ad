"""Bias, variance and noise, from many fits h at the same points.

    E(y − h)² = (f − h̄)² + E(h − h̄)² + σ²          h̄ is the average fit

For classes, h and f are probabilities, σ² is f(1 − f), and the error is the Brier score.
"""

from dataclasses import astuple, dataclass

import numpy as np

from core.arrays import Bools, Floats
from core.compiled import kernel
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
    def joined(cls, parts: list[Decomposition]) -> Decomposition:
        """Sweeps side by side."""
        if len(parts) == 1:
            return parts[0]
        return cls(*map(np.concatenate, zip(*map(astuple, parts), strict=True)))


def against_truth(found: Predictions, noise: float) -> Decomposition:
    """At the first points, where the truth f is given."""
    assert found.aim is not None
    f, fits, from_noise = found.aim.copy(), found.fits, np.zeros((1, 1))
    median_error = _median(_mean_squared_misses(fits, f)) + noise
    if found.noiseless is not None and found.noise_gain is not None:
        # A fit that is linear in y averages, over the noise, to its fit of f. Only x is left to
        # average over.
        fits, from_noise = found.noiseless, noise * found.noise_gain
    bias2, spreads, influence = _about_their_average(fits, f)
    if len(fits) == 1:
        exact = np.zeros(len(bias2))
        return Decomposition(bias2, from_noise[0], median_error, exact, exact)
    variances = spreads + from_noise
    return Decomposition(
        np.maximum(bias2, 0),
        variances.sum(axis=0) / len(fits),
        median_error,
        standard_error(influence),
        standard_error(variances),
    )


@kernel("f8[:, ::1](f8[:, :, ::1], f8[::1])")
def _mean_squared_misses(fits: Floats, f: Floats) -> Floats:
    errors = np.empty((len(fits), fits.shape[1]))
    for s in range(len(fits)):
        for v in range(fits.shape[1]):
            total = 0.0
            for i in range(len(f)):
                total += (fits[s, v, i] - f[i]) ** 2
            errors[s, v] = total / len(f)
    return errors


@kernel("Tuple((f8[::1], f8[:, ::1], f8[:, ::1]))(f8[:, :, ::1], f8[::1])")
def _about_their_average(fits: Floats, f: Floats) -> tuple[Floats, Floats, Floats]:
    """Bias² for each value. Then for each set and value: its estimate of the variance, and what
    it contributes to that of bias², from which the jackknife error follows."""
    (sets, values, _), points = fits.shape, len(f)
    bias2, spreads, influence = np.zeros(values), np.empty((sets, values)), np.empty((sets, values))
    average, bias, share = np.zeros((values, points)), np.empty((values, points)), 1 / sets
    for s in range(sets):
        for v in range(values):
            for i in range(points):
                average[v, i] += share * fits[s, v, i]
    for v in range(values):
        for i in range(points):
            bias[v, i] = average[v, i] - f[i]
            bias2[v] += bias[v, i] ** 2 / points
    for s in range(sets):
        for v in range(values):
            square = along = 0.0
            for i in range(points):
                deviation = fits[s, v, i] - average[v, i]
                square += deviation * deviation
                along += deviation * bias[v, i]
            spreads[s, v] = square / points * sets / max(sets - 1, 1)
            influence[s, v] = 2 * (along / points - spreads[s, v] / sets)
            # The average of so few fits still wobbles, which adds variance/sets to its miss.
            bias2[v] -= spreads[s, v] / sets**2
    return bias2, spreads, influence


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
