"""Passes over the rows for linear and logistic models, whose score is x · w.

x ends in a 1, whose weight is the intercept. The runs on a set meet a row while it is in the
processor's cache, and all runs share its random numbers.
"""

import math
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.compiled import kernel
from core.solvers.descent.draws import Places, after, draw
from core.solvers.descent.losses import log_loss_parts, residual_of
from core.solvers.descent.step import GRADIENT, WEIGHTS, Method, step_lanes
from core.solvers.lanes import (
    LANES,
    WIDE,
    if_greater,
    load,
    load_wide,
    prefetch,
    product,
    store,
    total,
)

# Rows of a table with more numbers than this are sent for this many steps before their turn.
_CACHED, _AHEAD = 2**15, 8


class Room(NamedTuple):
    sets: Ints
    """The training set of each run."""
    offsets: Places
    """Of each random number of a tile or a row, from the first."""
    draws: Floats
    kept: Floats
    """A tile or a row after dropout."""
    products: Floats
    """For each run, the part of its log loss that still waits for a logarithm."""


@kernel(allocates=True)
def new_room(method: Method, runs: int) -> Room:
    width = method.inputs if method.drops and not method.size else 0
    rows = WIDE if method.batch == method.rows else 1
    offsets = np.empty(width * rows, np.uint64)
    for k in range(len(offsets)):
        offsets[k] = after(np.uint64(0), k % rows * width + k // rows)
    length, sets = (width + LANES) * rows, np.empty(runs, np.int64)
    for run in range(runs):
        sets[run] = run // method.each
    return Room(sets, offsets, np.zeros(length), np.zeros(length), np.empty(runs))


@kernel()
def pass_tiles(
    tiles: Floats,
    rows: int,
    state: Floats,
    live: Ints,
    method: Method,
    dropouts: Floats,
    place: Places,
    room: Room,
    wanted: tuple[bool, bool, bool],
    losses: Floats,
) -> None:
    """Visit all rows, 16 at a time: `tiles` is (sets, tiles, x and then each run's y, 16).

    `wanted` says whether to drop inputs, to add up the gradient, and to add up the loss.
    """
    dropping, sloping, measuring = wanted
    width, (sets, offsets, draws, kept, products) = method.inputs, room
    for run in live:
        losses[run], products[run] = 0.0, 1.0
    # Rows that stand in for more rows form a triangle, whose zeros need no visit.
    triangle = tiles.shape[1] * WIDE < rows
    for t in range(tiles.shape[1]):
        skipped = min(t * WIDE, width - width % 2) if triangle else 0
        if dropping:
            draw(draws, after(place[0], t * WIDE * width), offsets)
        for run in live:
            s, rescale = sets[run], 1.0
            first = load_wide(tiles, (s, t, skipped, 0))
            score = 0.0 * first
            if dropping:
                rate = dropouts[run]
                for j in range(width):
                    x = if_greater(
                        rate, load_wide(draws, (j * WIDE,)), 0.0, load_wide(tiles, (s, t, j, 0))
                    )
                    store(kept, (j * WIDE,), x)
                    score += state[run, WEIGHTS, j] * x
                rescale = 1.0 / (1.0 - rate)
            else:
                # Two sums, so that an addition need not wait for the one before it.
                other = state[run, WEIGHTS, skipped] * (width % 2) * first
                for j in range(skipped + width % 2, width, 2):
                    score += state[run, WEIGHTS, j] * load_wide(tiles, (s, t, j, 0))
                    other += state[run, WEIGHTS, j + 1] * load_wide(tiles, (s, t, j + 1, 0))
                score += other
            ones = load_wide(tiles, (s, t, width, 0))
            score = rescale * score + state[run, WEIGHTS, width] * ones
            y = load_wide(tiles, (s, t, width + 1 + run - s * method.each, 0))
            residual = residual_of(score, y, method.classes)

            if measuring and method.classes:
                wrong, likelier = log_loss_parts(score, y, residual)
                losses[run] += total(wrong)
                products[run] *= product(if_greater(ones, 0.0, likelier, 1.0))
                if t % 32 == 31 or t == tiles.shape[1] - 1:
                    losses[run], products[run] = losses[run] - math.log(products[run]), 1.0
            elif measuring:
                losses[run] += total(residual * residual)

            if sloping:
                state[run, GRADIENT, width] += total(residual * ones)
                residual *= rescale
                for j in range(skipped, width):
                    x = load_wide(kept, (j * WIDE,)) if dropping else load_wide(tiles, (s, t, j, 0))
                    state[run, GRADIENT, j] += total(residual * x)
    if dropping:
        place[0] = after(place[0], rows * width)


@kernel()
def pass_batches(
    x: Floats,
    y: Floats,
    order: Ints,
    state: Floats,
    live: Ints,
    method: Method,
    dropouts: Floats,
    place: Places,
    room: Room,
) -> None:
    """Visit the rows of x in `order`, and step after each batch. y is (runs, rows).

    Lanes run past a row's end into the next rows, where they meet weights and rates of 0.
    """
    width, length, (sets, offsets, draws, kept, _) = method.inputs, state.shape[2], room
    in_batch = 0
    for i in range(len(order)):
        row, in_batch = order[i], in_batch + 1
        stepping = in_batch == method.batch or i == len(order) - 1
        if len(order) * length > _CACHED and i + _AHEAD < len(order):
            for k in range(0, length + 1, LANES):
                prefetch(x, (sets[live[0]], order[i + _AHEAD], k))
        if method.drops:
            draw(draws, place[0], offsets)
            place[0] = after(place[0], width)
        for run in live:
            seen = x[sets[run], row]
            if method.drops:
                rate, seen = dropouts[run], kept
                for k in range(0, length, LANES):
                    rescaled = load(x, (sets[run], row, k)) * (1.0 / (1.0 - rate))
                    store(kept, (k,), if_greater(rate, load(draws, (k,)), 0.0, rescaled))
                kept[width] = 1.0
            terms = load(state, (run, WEIGHTS, 0)) * load(seen, (0,))
            for k in range(LANES, length, LANES):
                terms += load(state, (run, WEIGHTS, k)) * load(seen, (k,))
            residual = residual_of(total(terms), y[run, row], method.classes)
            for k in range(0, length, LANES):
                gradient = load(state, (run, GRADIENT, k)) + residual * load(seen, (k,))
                if stepping:
                    step_lanes(state, run, k, gradient, in_batch, method)
                else:
                    store(state, (run, GRADIENT, k), gradient)
        in_batch = 0 if stepping else in_batch
