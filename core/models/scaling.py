"""Centring and scaling of columns, learnt from training rows alone."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.compiled import kernel

# A column whose spread is this small beside its mean varies only by round-off.
ROUND_OFF = 4 * float(np.finfo(np.float64).eps)


@dataclass(frozen=True, eq=False)
class Scaling:
    """scaled = (column − mean) · factor. Both are (sets, columns); a constant has factor 0."""

    mean: Floats
    factor: Floats

    @classmethod
    def standard(cls, columns: Floats, round_off: float = ROUND_OFF) -> Scaling:
        """To mean 0 and 1/n standard deviation 1, for C-order columns (sets, columns, rows)."""
        mean, sd = moments(columns)
        return cls(mean, reciprocal(spread(mean, sd, round_off)))

    def apply(self, columns: Floats) -> Floats:
        """Scale C-order columns (sets, columns, rows) in place."""
        _scale(columns, self.mean, self.factor)
        return columns


def spread(mean: Floats, sd: Floats, round_off: float = ROUND_OFF) -> Floats:
    """The standard deviations, with 0 for a column that is constant but for round-off."""
    return np.where(sd > round_off * np.abs(mean), sd, 0.0)


def reciprocal(values: Floats) -> Floats:
    """1/values, with 0 for 0 and for what is too small to have a reciprocal."""
    return (values > 1e-300) / np.maximum(values, 1e-300)


@kernel("void(f8[:, :, ::1], f8[:, :], f8[:, :])")
def _scale(columns: Floats, mean: Floats, factor: Floats) -> None:
    for s in range(len(columns)):
        for j in range(columns.shape[1]):
            centre, times = mean[s, j], factor[s, j]
            for i in range(columns.shape[2]):
                columns[s, j, i] = (columns[s, j, i] - centre) * times


@kernel(inline=True)
def mean_of(column: Floats) -> float:
    """Summed as differences from the first value, so a constant's mean is that constant."""
    first, total = column[0], 0.0
    for i in range(len(column)):
        total += column[i] - first
    return float(first + total / len(column))


@kernel("UniTuple(f8[:, ::1], 2)(f8[:, :, ::1])")
def moments(columns: Floats) -> tuple[Floats, Floats]:
    """The mean and 1/n standard deviation of each of (sets, columns, rows)."""
    sets, width, rows = columns.shape
    mean, sd = np.empty((sets, width)), np.empty((sets, width))
    for s in range(sets):
        for j in range(width):
            column = columns[s, j]
            centre = mean_of(column)
            total = 0.0
            for i in range(rows):
                total += (column[i] - centre) ** 2
            mean[s, j], sd[s, j] = centre, np.sqrt(total / rows)
    return mean, sd
