"""Nonlinear least squares by Levenberg–Marquardt: from a start, downhill to the nearest valley.

With residuals r = y − f(x; t) and Jacobian J = ∂f/∂t, each step δ minimises

    ‖r − Jδ‖² + μ ‖Dδ‖²

A small damping μ gives the Gauss–Newton step, and a large one a short step down the gradient. μ
falls when a step gains what it promised, and rises when it does not. D holds the lengths of J's
columns, so the units of the parameters do not matter.
"""

from dataclasses import dataclass, fields
from enum import IntEnum

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.models.formula import Formula
from core.progress import checkpoint
from core.solvers.damped_step import damped_steps, triangles

MOST_STEPS = 1000
_EPS = float(np.finfo(np.float64).eps)
# The first steps are short and follow the slope, so a run stays in the valley where it starts.
_FIRST_DAMPING = 100.0
# D forgets a column's past length only gradually. A parameter whose slope is fading would otherwise
# take ever longer steps, out onto a plateau.
_MEMORY = 0.5
# At a minimum r is perpendicular to J. These bound the cosine between them: where a run stops,
# and what is good enough when round-off stops it sooner.
_TIGHT, _LOOSE = 1e-10, 1e-5


class Outcome(IntEnum):
    CONVERGED = 0
    NOT_UNIQUE = 1
    """At a minimum, along which some parameters can stand in for others."""
    PLATEAU = 2
    """Some parameter has no effect here."""
    NO_SLOPE = 3
    """The formula has no derivative in some parameter, which was held where it was."""
    STUCK = 4
    """No step goes down, though the slope is not 0: a corner, or the edge of what is defined."""
    OUT_OF_STEPS = 5


@dataclass(frozen=True, eq=False)
class Solutions:
    """One entry for each run."""

    parameters: Floats
    squares: Floats
    """The sum of squared residuals."""
    outcomes: Ints
    culprits: Bools
    """(runs, parameters): those that the outcome is about."""


@dataclass(eq=False)
class _Runs:
    """The runs that are still going, each at the best point it has found."""

    index: Ints
    x: Floats
    y: Floats
    t: Floats
    squares: Floats
    factors: Floats
    """[R | Qᵀr], where J = QR."""
    lengths: Floats
    scale: Floats
    """D"""
    damping: Floats
    """μ"""
    growth: Floats
    """What μ is multiplied by if the next step fails."""
    first_squares: Floats
    """‖r‖² when D and μ were last set afresh."""

    def only(self, chosen: Bools) -> _Runs:
        return _Runs(*(getattr(self, field.name)[chosen] for field in fields(self)))


def levenberg_marquardt(
    formula: Formula, x: Floats, y: Floats, start: Floats, most_steps: int = MOST_STEPS
) -> Solutions:
    """Fit each run's x (runs, rows, inputs) and y (runs, rows) from a start where f is defined."""
    count = len(y)
    t = np.tile(start, (count, 1))
    found = Solutions(t.copy(), np.empty(count), np.empty(count, np.int64), np.empty(t.shape, bool))
    # A trial step may overflow or be undefined. It then fails every comparison, and is rejected.
    with np.errstate(all="ignore"):
        squares, factors, lengths = _linearise(formula, x, y, t)
        damping, growth = np.full(count, _FIRST_DAMPING), np.full(count, 2.0)
        point = t, squares, factors, lengths
        runs = _Runs(
            np.arange(count), x, y, *point, np.fmax(lengths, 0), damping, growth, squares.copy()
        )
        for step in range(1, most_steps + 1):
            checkpoint()
            ended = _step(formula, runs)
            if ended.any():
                ended &= ~_start_afresh(runs, ended)
            if step == most_steps:
                _record(found, runs.only(~ended), Outcome.OUT_OF_STEPS)
            if ended.any():
                _record(found, runs.only(ended), Outcome.STUCK)
                if ended.all():
                    break
                runs = runs.only(~ended)
    return found


def _linearise(formula: Formula, x: Floats, y: Floats, t: Floats) -> tuple[Floats, Floats, Floats]:
    values, slopes = formula.values_and_slopes(x, t[:, None])
    residuals = np.subtract(y, values, out=values)
    return np.vecdot(residuals, residuals), *triangles(slopes, residuals)


def _within_reach(factors: Floats) -> Floats:
    """‖Qᵀr‖²: the fall in ‖r‖² that an undamped step promises. It is 0 at a minimum."""
    return np.asarray(np.vecdot(factors[..., -1], factors[..., -1]))


def _round_off(runs: _Runs) -> Floats:
    """About how far ‖r‖ moves when y and the parameters change in their last digit."""
    effects = np.fmax(np.abs(runs.t) * runs.lengths, 0).sum(axis=1)
    return np.asarray(4 * _EPS * (effects + np.sqrt(np.vecdot(runs.y, runs.y))))


def _step(formula: Formula, runs: _Runs) -> Bools:
    """Try one step in every run, keep it where it helps, and say which runs have ended."""
    steps, promised = damped_steps(runs.factors, np.sqrt(runs.damping)[:, None] * runs.scale)
    t = runs.t + steps
    squares, factors, lengths = _linearise(formula, runs.x, runs.y, t)

    fall = runs.squares - squares
    blur = np.sqrt(runs.squares) * _round_off(runs)
    reach, reach_before = _within_reach(factors), _within_reach(runs.factors)
    # ‖r‖² stops changing while the parameters have only half their digits. From there on, a step
    # is judged by whether it brings r nearer to perpendicular.
    blurred = (promised <= blur) & (fall >= -blur)
    better = np.where(blurred, reach < reach_before, fall > 0)
    gain = np.where(blurred, 1.0, fall / promised)

    # Nielsen's rule for the damping.
    runs.damping *= np.where(better, np.maximum(1 / 3, 1 - (2 * gain - 1) ** 3), runs.growth)
    runs.growth = np.where(better, 2.0, 2 * runs.growth)
    np.copyto(runs.t, t, where=better[:, None])
    np.copyto(runs.squares, squares, where=better)
    np.copyto(runs.factors, factors, where=better[:, None, None])
    np.copyto(runs.lengths, lengths, where=better[:, None])
    np.fmax(_MEMORY * runs.scale, lengths, out=runs.scale, where=better[:, None])
    arrived = reach <= _TIGHT**2 * squares
    return np.where(better, arrived, blurred | (runs.damping > 1e100))


def _is_level(runs: _Runs) -> Bools:
    return np.sqrt(_within_reach(runs.factors)) <= _LOOSE * np.sqrt(runs.squares) + _round_off(runs)


def _start_afresh(runs: _Runs, ended: Bools) -> Bools:
    """Give another try to runs that ended on a slope after a long fall, which leaves D stale."""
    again = ended & ~_is_level(runs) & (runs.squares < runs.first_squares / 2)
    runs.first_squares[again] = runs.squares[again]
    runs.scale[again] = np.fmax(runs.lengths[again], 0)
    runs.damping[again], runs.growth[again] = _FIRST_DAMPING, 2.0
    return again


def _record(found: Solutions, runs: _Runs, otherwise: Outcome) -> None:
    """Judge where the runs have ended, by the slopes there and not by how they came to stop."""
    no_slope = np.isnan(runs.lengths)
    faded = runs.lengths <= 1e-10 * runs.scale
    redundant = np.diagonal(runs.factors, axis1=1, axis2=2) == 0
    exact = np.sqrt(runs.squares) <= _round_off(runs)
    outcomes = np.select(
        [no_slope.any(axis=1) & ~exact, faded.any(axis=1) & ~exact, ~_is_level(runs)],
        [Outcome.NO_SLOPE, Outcome.PLATEAU, otherwise],
        np.where((redundant & ~no_slope).any(axis=1), Outcome.NOT_UNIQUE, Outcome.CONVERGED),
    )
    found.parameters[runs.index], found.squares[runs.index] = runs.t, runs.squares
    found.outcomes[runs.index] = outcomes
    found.culprits[runs.index] = np.select(
        [outcomes[:, None] == Outcome.NO_SLOPE, outcomes[:, None] == Outcome.PLATEAU],
        [no_slope, faded],
        redundant,
    )
