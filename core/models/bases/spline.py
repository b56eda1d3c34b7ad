"""Cubic B-splines in each input, with knots at the quantiles of the training rows.

With k inner knots there are k + 4 B-splines. They add up to 1, so the intercept makes the first
redundant, and size = k + 3. Sizes 1, 2 and 3 have no inner knot: they are the line, the parabola
and the cubic. Larger sizes go on along their tangent beyond the training rows.
"""

import numpy as np

from core.arrays import Floats
from core.compiled import kernel
from core.models.bases.family import Expansion, expanding
from core.models.sample import Sample


def _expand(sample: Sample, size: int, seed: int) -> Expansion:
    degree = min(size, 3)
    # Each end is a knot degree + 1 times over.
    shares = (np.arange(-degree, size + 2) / (size - degree + 1)).clip(0, 1)
    knots = np.ascontiguousarray(sample.quantiles(shares[None]))

    def columns(z: Floats) -> Floats:
        sets, inputs, rows = z.shape
        splines = np.zeros((sets * inputs, size, rows))
        _fill(splines, z.reshape(sets * inputs, rows), knots.reshape(sets * inputs, -1), degree)
        return splines.reshape(sets, inputs * size, rows)

    return Expansion(columns, lambda names: [f"B{k + 1}({x})" for x in names for k in range(size)])


@kernel("void(f8[:, :, ::1], f8[:, ::1], f8[:, ::1], i8)")
def _fill(splines: Floats, z: Floats, knots: Floats, degree: int) -> None:
    """The Cox–de Boor recurrence, over the degree + 1 B-splines that are not zero at a point:

    B[j, d] = w[j] B[j, d − 1] + (1 − w[j + 1]) B[j + 1, d − 1]
    w[j] = (u − t[j])/(t[j + d] − t[j]), for knots t
    """
    size = splines.shape[1]
    b, per_length = np.empty(4), np.empty((4, knots.shape[1]))
    for s in range(len(z)):
        t = knots[s]
        if t[0] == t[-1]:
            continue
        for d in range(1, degree + 1):
            for j in range(d, len(t)):
                per_length[d, j] = 1 / (t[j] - t[j - d])
        for i in range(z.shape[1]):
            u = z[s, i]
            if size > 3:
                u = min(max(u, t[0]), t[-1])
            piece = degree
            for j in range(degree + 1, size + 1):
                piece += u >= t[j]
            b[0] = 1.0
            for d in range(1, degree + 1):
                carried = 0.0
                for k in range(d):
                    left, right = t[piece + 1 + k - d], t[piece + 1 + k]
                    share = b[k] * per_length[d, piece + 1 + k]
                    b[k] = carried + (right - u) * share
                    carried = (u - left) * share
                b[d] = carried
            if u != z[s, i]:
                # At an end only the two outermost B-splines have a slope: ±3/(the piece's length).
                rise = 3 * (z[s, i] - u) / (t[piece + 1] - t[piece])
                k = 0 if rise < 0 else 2
                b[k] -= rise
                b[k + 1] += rise
            for k in range(degree + 1):
                if piece - degree + k > 0:
                    splines[s, piece - degree + k - 1, i] = b[k]


FAMILY = expanding(_expand, per_input=True)
