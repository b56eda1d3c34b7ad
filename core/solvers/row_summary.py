"""The summary of a model that is linear in its inputs, from the table's rows as they lie.

Turning a long table's rows into columns, and centring those, takes as long as their products do.
"""

import numpy as np

from core.arrays import Floats
from core.compiled import kernel
from core.progress import checkpoint
from core.solvers.lanes import LANES, TILE, WIDE, aligned_zeros, load_tile, padded, store
from core.solvers.shortening import from_inner_products
from core.solvers.summary import Summary

# Rows are multiplied this many at a time, with this many multiplications between checkpoints.
_BLOCK, _BETWEEN_CHECKPOINTS = 32, 10**9
_SAMPLE = 256
# Zeros are skipped if the average row has no more than this share of other values.
_MOSTLY_ZEROS = 0.2


def summarise_inputs(x: Floats, origin: Floats, scale: Floats, y: Floats) -> Summary | None:
    """For the columns (x − origin) · scale and one target, or None if they are too alike."""
    sets, rows, width = x.shape
    mean, short = np.empty((sets, width + 1)), np.zeros((sets, width + 1, width + 1))
    size = padded(width + 2, WIDE)
    # An odd number of cache lines to a row keeps the rows from crowding each other out.
    products, block = aligned_zeros(size, size), aligned_zeros(_BLOCK, size + LANES)
    step = max(_BLOCK, _BETWEEN_CHECKPOINTS // size**2)
    for s in range(sets):
        # Products about a rough centre lose no digits when they are moved to the true one.
        some = slice(None, None, 1 + rows // _SAMPLE)
        sample = np.column_stack([x[s, some], y[s, 0, some]])
        centre, factor = sample[0] + (sample - sample[0]).mean(axis=0), np.append(scale[s], 1.0)
        filled = np.count_nonzero(sample, axis=0) / len(sample)
        if skips := filled.sum() < _MOSTLY_ZEROS * width:
            centre[filled < 0.5] = 0
        products[:] = 0
        for start in range(0, rows, step):
            checkpoint()
            piece = s, slice(start, start + step)
            inputs, target = np.ascontiguousarray(x[piece]), np.ascontiguousarray(y[:, 0][piece])
            if skips:
                products += _nonzero_products(size, inputs, target, centre, factor)
            else:
                _add_rows(products, block, inputs, target, centre, factor)
        if not _about_the_mean(products, short[s]):
            return None
        shift = products[width + 1, : width + 1] / rows
        mean[s] = (centre - np.append(origin[s], 0.0)) * factor + shift
    return Summary(width, np.full(sets, float(rows)), mean, short)


@kernel("void(f8[:, ::1], f8[:, ::1], f8[:, ::1], f8[::1], f8[::1], f8[::1])")
def _add_rows(
    products: Floats, block: Floats, x: Floats, y: Floats, centre: Floats, factor: Floats
) -> None:
    """To the lower triangle of the inner products of the inputs, the target and the constant 1."""
    width = x.shape[1]
    for start in range(0, len(x), len(block)):
        count = min(len(block), len(x) - start)
        for i in range(count):
            for j in range(width):
                block[i, j] = (x[start + i, j] - centre[j]) * factor[j]
            block[i, width], block[i, width + 1] = y[start + i] - centre[width], 1.0
        # Four rows of products at a time stay in the registers, which is quicker than BLAS here.
        for k in range(0, width + 2, TILE):
            for j in range(k, width + 2, 4):
                a = b = c = d = 0.0 * load_tile(products, (j, k))
                for i in range(count):
                    row = load_tile(block, (i, k))
                    a, b = a + block[i, j] * row, b + block[i, j + 1] * row
                    c, d = c + block[i, j + 2] * row, d + block[i, j + 3] * row
                store(products, (j, k), a + load_tile(products, (j, k)))
                store(products, (j + 1, k), b + load_tile(products, (j + 1, k)))
                store(products, (j + 2, k), c + load_tile(products, (j + 2, k)))
                store(products, (j + 3, k), d + load_tile(products, (j + 3, k)))


@kernel("f8[:, ::1](i8, f8[:, ::1], f8[::1], f8[::1], f8[::1])")
def _nonzero_products(size: int, x: Floats, y: Floats, centre: Floats, factor: Floats) -> Floats:
    """What `_add_rows` would add, for rows that are mostly at the centre, as indicators are."""
    width, products = x.shape[1], np.zeros((size, size))
    places, values = np.empty(width + 2, np.uint64), np.empty(width + 2)
    for i in range(len(x)):
        count = 0
        for j in range(width):
            if x[i, j] != centre[j]:
                places[count], values[count] = j, (x[i, j] - centre[j]) * factor[j]
                count += 1
        places[count], values[count] = width, y[i] - centre[width]
        places[count + 1], values[count + 1] = width + 1, 1.0
        for k in range(count + 2):
            row, value = places[k], values[k]
            for m in range(k + 1):
                products[row, places[m]] += value * values[m]
    return products


@kernel("b1(f8[:, ::1], f8[:, ::1])")
def _about_the_mean(products: Floats, short: Floats) -> bool:
    sums = products[len(short)]
    share = 1 / sums[len(short)]
    for j in range(len(short)):
        for k in range(j + 1):
            short[j, k] = products[j, k] - sums[j] * share * sums[k]
    return from_inner_products(short, 0.0)
