"""The plane that a loss surface is drawn over: its loss, its marked points and its extent."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.experiments.outlines import penalty_outline
from core.settings.model import Model
from core.sweep.design import Design
from core.sweep.fits import Fits, Stack
from core.sweep.formula import FormulaFits
from core.sweep.plane import Plane


@dataclass(frozen=True, eq=False)
class Slice:
    loss: Callable[[Floats], Floats]
    """At each of the points (k, 2)."""
    ranges: Floats
    """[low, high] for each axis."""
    solution: Floats
    start: Floats | None = None
    optimum: Floats | None = None
    region: Floats | None = None


def formula_slice(fits: FormulaFits, stack: Stack, pair: list[int]) -> Slice:
    t = fits.parameters[0, 0]

    def loss(points: Floats) -> Floats:
        parameters = np.tile(t, (len(points), 1))
        parameters[:, pair] = points
        return fits.error_at(parameters)

    # A stride moves the predictions by about the spread of y. Neighbouring valleys lie a few
    # strides away, so each side of the view goes out as far as it can before it meets a wall.
    spread = stack.y.std() or np.abs(stack.y).max() or 1.0
    slopes = fits.formula.values_and_slopes(stack.x[0], np.array([[t], [fits.start]]))[1][pair]
    strides = spread / np.sqrt(np.fmax(*np.mean(slopes**2, axis=-1).T))
    sizes = np.maximum(np.abs(t), np.abs(fits.start))[pair]
    sizes[sizes == 0] = 1
    strides = np.where((strides > 1e-9 * sizes) & (strides < 100 * sizes), strides, sizes / 8)
    marks, wall = [fits.start[pair]], fits.train_error.item() + 6 * spread**2
    for stride in (*np.diag(strides), *np.diag(-strides)):
        points = t[pair] + np.arange(1, 9)[:, None] * stride
        marks.append(points[np.cumprod(loss(points[1:]) <= wall).sum()])
    return Slice(loss, _covering(np.array(marks), 0.1), t[pair], start=fits.start[pair])


def linear_slice(
    model: Model, fits: Fits, stack: Stack, pair: list[int], asked: list[tuple[float, float]] | None
) -> Slice:
    """`pair` counts the intercept as 0 and the terms from 1. `asked` is the request's ranges."""
    columns = Design.learn(model, stack).columns(stack.x)[0]
    scores, beta = fits.scores(stack.x)[0, 0, 0], fits.weights().standardized[0]
    solution = np.append(np.mean(scores - beta @ columns), beta)[pair]
    moving = np.array([columns[j - 1] if j else np.ones(len(scores)) for j in pair])
    plane = Plane(stack.task, moving, scores, stack.y[0, 0])
    move = plane.lowest()
    optimum = None if move is None else solution + move
    marks = [np.zeros(2), solution, solution if optimum is None else optimum]

    region, round_off = None, 1e-12 if model.standardize else 0.0
    if 0 not in pair:
        region = penalty_outline(solution, model.alpha) if model.lam else None
        ranges = _covering(np.vstack(marks if region is None else [*marks, region]), 0.4, round_off)
        if model.standardize or model.lam:
            # On equal scales ridge's circle looks like one.
            half = np.ptp(ranges, axis=1).max() / 2
            ranges = ranges.mean(axis=1, keepdims=True) + np.array([-half, half])
    else:
        ranges, free = _covering(np.array(marks), 0.6, round_off), pair.index(0)
        if model.lam:
            # The intercept is not penalised, so the region is a band across the whole view.
            region = solution * np.array([[1.0], [1], [-1], [-1], [1]])
            ranges = _covering(np.vstack([*marks, region * (np.arange(2) != free)]), 0.6, round_off)
            region[:, free] = np.array(asked or ranges)[free, [0, 1, 1, 0, 0]]
    return Slice(
        lambda points: plane.loss(points - solution), ranges, solution, None, optimum, region
    )


def _covering(points: Floats, margin: float, negligible: float = 0) -> Floats:
    """Ranges round the points (k, 2), with a share of their extent to spare on each side.

    An axis whose extent is negligible beside the other's borrows that one.
    """
    low, high = points.min(axis=0), points.max(axis=0)
    extent = high - low
    extent = np.where(extent > negligible * extent.max(), extent, extent.max() or 1.0)
    return np.column_stack([low - margin * extent, high + margin * extent])
