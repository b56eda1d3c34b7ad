"""A bias–variance study: draw training sets, fit each, and split the error at fixed points."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.data.dataset import Dataset
from core.data.points import points_at
from core.data.splits import bootstrap
from core.experiments.common import check_defined
from core.experiments.decomposition import Decomposition, against_truth, out_of_sample
from core.experiments.resampling import Predictions, on_fresh_sets, on_resamples
from core.experiments.truth import typical_points
from core.limits import LIMITS
from core.messages import Note, Refusal
from core.progress import claim
from core.settings.fields import Points
from core.sweep.cost import cost_of
from core.sweep.fits import PIECE
from core.sweep.plan import Plan
from core.sweep.sets import sets_seconds
from core.sweep.stacking import is_light
from core.threads import results

_USUAL_RESAMPLES, _FEWEST_RESAMPLES = 200, 20
# The default number of resamples falls when they would take longer than this.
_PATIENCE = 0.1
# A table is scored on a sample of its rows when rows × values would pass this.
_SCORED = 16_000


@dataclass(frozen=True, eq=False)
class Drawing:
    """The fits at the points of a picture."""

    fits: Floats
    """(training sets, values, points)"""
    average: Floats
    """(values, points)"""
    fresh_error: Floats | None
    """Where the truth is known, each value's mean squared error on newly drawn y."""


class Findings(NamedTuple):
    parts: Decomposition
    notes: list[Note]
    drawing: Drawing | None


@dataclass(frozen=True, eq=False)
class Study:
    data: Dataset
    pool: Ints
    """The rows that a table's training sets are drawn from. Fresh sets have as many."""
    seed: int
    x: Floats
    """(points, inputs): where errors are averaged."""
    aim: Floats
    """At those points, the truth f, or for a table y."""
    noise: float | None
    """The irreducible error; None for a table."""
    scored: Ints
    """For a table, the places in the pool of the rows at x."""

    @classmethod
    def of(cls, data: Dataset, pool: Ints, seed: int, at: Points | None, values: int) -> Study:
        if data.truth:
            if at:
                x = points_at(at, data, "predict_at")
                f = data.truth.mean(x)
            else:
                x, f = typical_points(data.truth, len(data.inputs), plenty=False)
            if not np.isfinite(f).all():
                raise Refusal(
                    "The true function is undefined at one of these points.", "predict_at"
                )
            return cls(data, pool, seed, x, f, data.truth.noise_variance(f), pool[:0])
        if at:
            raise Refusal(
                "The true value at other points is unknown for a table, so errors are averaged "
                "over its own rows. Leave out predict_at.",
                "predict_at",
            )
        scored, most = np.arange(len(pool)), max(1000, _SCORED // max(values, 4))
        if len(pool) > most:
            scored = np.sort(
                np.random.default_rng([seed, 6]).choice(len(pool), most, replace=False)
            )
        return cls(data, pool, seed, data.x[pool[scored]], data.y[pool[scored]], None, scored)

    def affordable(self, plan: Plan, seconds: float = _PATIENCE) -> int:
        """The default number of resamples. It depends on sizes only, never on the clock."""
        usual = self._seconds(plan, _USUAL_RESAMPLES, len(self.x))
        fewest = self._seconds(plan, _FEWEST_RESAMPLES, len(self.x))
        # A long table is read once for all its resamples, so further ones cost little.
        seconds = max(seconds, 1.4 * fewest) if self.noise is None else seconds
        share = (seconds - fewest) / (usual - fewest)
        count = _FEWEST_RESAMPLES + min(max(share, 0), 1) * (_USUAL_RESAMPLES - _FEWEST_RESAMPLES)
        return int(count) // 10 * 10

    def is_exact(self, plan: Plan) -> bool:
        """Whether bias² and variance need no resamples at all."""
        truth = self.data.truth
        return bool(truth and truth.fixed_x and truth.noise is not None and plan.is_linear_in_y)

    def decompose(self, plan: Plan, count: int, drawn: Floats | None = None) -> Findings:
        """The parts of the error, and the predictions at the `drawn` points."""
        x = self.x if drawn is None else np.concatenate([self.x, drawn])
        smaller = "Use fewer resamples, values or points, a simpler model, or fewer rows."
        largest = max(plan.values) if plan.over == "n" else len(self.pool)
        held = count * len(plan.values) * len(x)
        if self.data.truth is None:
            held = max(2 * held, count * min(largest, 10_000))
        if held > LIMITS.held_numbers or largest * len(self.data.inputs) > LIMITS.cells:
            raise Refusal(
                f"This needs more memory than one request may use. {smaller}",
                "resamples",
                code="too_much_work",
            )
        claim(self._seconds(plan, count, len(x)), smaller, "resamples")
        ran = self._run_pieces(plan, count, x)
        parts = Decomposition.joined([parts for parts, _ in ran])
        check_defined(parts.bias2 + parts.variance)
        found = [one for _, one in ran]
        notes = [note for one in found for note in one.notes] + self._notes()
        return Findings(parts, notes, self._drawing(found) if len(x) > len(self.x) else None)

    def _drawing(self, found: list[Predictions]) -> Drawing:
        drawn = slice(len(self.x), None)
        means = (one.fits if one.noiseless is None else one.noiseless for one in found)
        fresh = [one.fresh_error for one in found if one.fresh_error is not None]
        return Drawing(
            np.concatenate([one.fits[..., drawn] for one in found], axis=1),
            np.concatenate([one[..., drawn].mean(axis=0) for one in means]),
            np.concatenate(fresh) if fresh else None,
        )

    def _fresh_error(self, fits: Floats) -> Floats:
        """Score each fit on noisy targets of its own, as a check on the sum of the parts."""
        assert self.data.truth
        f = np.broadcast_to(self.aim, (len(fits), 1, len(self.x)))
        y = self.data.truth.draw_y(np.random.default_rng([self.seed, 8]), f)
        error: Floats = np.mean((fits[..., : len(self.x)] - y) ** 2, axis=(0, 2))
        return error

    def _pieces(self, plan: Plan) -> list[tuple[Plan, int]]:
        """Sweeps that can share their training sets and method, each with its number of rows."""
        if plan.over == "n":
            return [(Plan.single(plan.model), rows) for rows in plan.values]
        if plan.over == "model":
            return [(plan.only(model), len(self.pool)) for model in plan.values]
        return [(plan, len(self.pool))]

    def _run_pieces(
        self, plan: Plan, count: int, x: Floats
    ) -> list[tuple[Decomposition, Predictions]]:
        pieces, inputs = self._pieces(plan), self.data.inputs
        # A learning curve's largest sets go first, so that no thread is left with them at the end.
        order = sorted(range(len(pieces)), key=lambda k: -pieces[k][1])
        jobs = [(1 / len(pieces), partial(self._run, *pieces[k], count, x)) for k in order]
        together = len(pieces) > 3 and is_light(
            pieces[order[0]][1] * (plan.most_parameters(inputs) + len(inputs) + count)
        )
        done = dict(zip(order, results(jobs, together), strict=True))
        return [done[k] for k in range(len(pieces))]

    def _run(
        self, plan: Plan, rows: int, count: int, x: Floats
    ) -> tuple[Decomposition, Predictions]:
        if self.noise is not None:
            found = on_fresh_sets(plan, self.data, rows, count, self.seed, x, self.aim)
            if len(x) > len(self.x):  # Only a picture shows it.
                found = replace(found, fresh_error=self._fresh_error(found.fits))
            return against_truth(found, self.noise), found
        sets, missed = bootstrap(self.pool, rows, count, self.seed, self.scored)
        found = on_resamples(plan, self.data, sets, x)
        return out_of_sample(found, self.aim, missed), found

    def _seconds(self, plan: Plan, count: int, points: int) -> float:
        data, total = self.data, count * len(plan.values) * points * 5e-9
        for piece, rows in self._pieces(plan):
            cost = cost_of(piece, data.inputs, data.task, rows)
            if data.truth is None:
                sets = bootstrap(self.pool, rows, 1, 0, self.scored[:0])[0]
                total += sets_seconds(piece, data, sets, points, count)
            elif data.truth.fixed_x:
                stacks = 1 + count * rows // (16 * PIECE)
                total += stacks * cost.reading + count * (cost.solving + rows * 1e-8)
            else:
                drawing = rows * (len(data.inputs) * 1e-8 + (2e-7 if data.classes else 2e-8))
                exact = 2 if piece.is_linear_in_y and data.task == "regression" else 1
                total += exact * cost.seconds(count, points) + count * drawing
        return total

    def _notes(self) -> list[Note]:
        if not 0 < len(self.scored) < len(self.pool):
            return []
        message = f"Errors are averaged over a random {len(self.scored):,} of the table's rows."
        return [Note(code="rows_sampled", message=message)]
