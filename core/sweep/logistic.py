"""Exact logistic regression, on any basis and under any penalty."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.special import expit

from core.arrays import Floats, Ints
from core.messages import Note
from core.progress import checkpoint
from core.solvers.newton import SEPARABLE
from core.solvers.path import Path, solve_path, trace_events
from core.solvers.row_space import RowSpace
from core.solvers.span import Span
from core.solvers.walk import ONE_CLASS
from core.sweep.fits import PIECE, Stack
from core.sweep.linear import LinearFits, Problems
from core.sweep.starts import (
    from_another_mix,
    from_neighbours,
    from_some_rows,
    tell_neighbours,
    tell_other_mixes,
)
from core.sweep.summaries import Summarised

# Round-off hides separation only behind weights larger than this.
_SUSPICIOUS = 1e4
# Weights past this may cancel so much that the predictions' loss is higher, by more than this.
_HUGE, _LOST = 1e8, 0.01


class LogisticFits(LinearFits):
    task = "classification"

    def __init__(self, data: Summarised, problems: Problems, stack: Stack) -> None:
        super().__init__(data, problems, stack.leads)
        self.stack = stack
        guesses = from_another_mix(data, problems, stack)
        guesses = guesses if len(guesses) else from_neighbours(data, problems, stack)
        if not problems.penalised:
            path = self._unpenalised(guesses)
        elif problems.alpha == 0 and data.summary.width > 1.5 * stack.y.shape[2]:
            path = self._wide_ridge(self._columns)
        else:
            path = self._solve(self._columns, problems.widths, problems.lambdas, guesses)
        self.intercepts, self.beta, self.status = path.intercepts, path.beta, path.status
        self.train_error = path.losses
        tell_other_mixes(data, problems, stack, path)
        tell_neighbours(data, problems, stack, path)

    @cached_property
    def _columns(self) -> Floats:
        return self._scaled()

    def _scaled(self, span: Span | None = None) -> Floats:
        """The scaled columns, or those of their `span`. A long table's are made in the cache."""
        x, design, width = self.stack.x, self.data.design, self.data.summary.width

        def mixed(columns: Floats) -> Floats:
            return span.columns(columns) if span else columns

        if self.data.made is not None:
            return mixed(design.scaling.apply(self.data.made.copy()))
        step = max(PIECE // (4 * len(x) * width), 256)
        whole = np.empty((len(x), span.size if span else width, x.shape[1]))
        for rows in (slice(start, start + step) for start in range(0, x.shape[1], step)):
            checkpoint()
            whole[..., rows] = mixed(design.columns(x[:, rows]))
        return whole

    def _solve(self, columns: Floats, widths: Ints, lambdas: Floats, guesses: Floats) -> Path:
        y, problems = self.stack.y, (widths, lambdas, self.problems.alpha * self.problems.penalised)
        guesses = guesses if len(guesses) else from_some_rows(columns, y, *problems)
        return solve_path(columns, y, True, *problems, guesses)

    def _unpenalised(self, guesses: Floats) -> Path:
        """Only the span of the columns matters, so Newton's method works on steadier ones."""
        factored, widths, data = self.factored, self.problems.widths, self.data
        span = Span(factored, data.plain_width if data.model.kind == "polynomial" else 0)
        ranks = span.ranks(widths)
        distinct, firsts, which = np.unique(ranks, return_index=True, return_inverse=True)
        if len(guesses):
            on_span = span.weights(guesses[:, firsts, :-1])
            guesses = np.concatenate([on_span, guesses[:, firsts, -1:]], axis=2).copy()
        path = self._solve(self._scaled(span), distinct, np.zeros(len(distinct)), guesses)
        beta = path.beta[:, :, which] @ span.mixing[:, None]
        if span.repeats or (data.penalised and not factored.pivots.all()):
            scores = path.beta @ span.steps[:, None]
            for v in range(len(widths)):
                reached = replace(factored, targets=scores[:, :, which[v]].copy())
                beta[:, :, v] = self.least_squares(reached, widths[v : v + 1])[:, :, 0]
        return Path(
            path.intercepts[..., which], path.losses[..., which], beta, path.status[..., which]
        )

    def _wide_ridge(self, columns: Floats) -> Path:
        """Ridge weights lie in the span of the rows, and a rotation leaves the penalty alone."""
        widths, lambdas, rows = self.problems.widths, self.problems.lambdas, columns.shape[2]
        shape = (*self.stack.y.shape[:2], len(widths))
        beta = np.zeros((*shape, columns.shape[1]))
        whole = Path(np.empty(shape), np.empty(shape), beta, np.empty(shape, np.int64))
        for width in np.unique(widths):
            same = np.flatnonzero(widths == width)
            space = RowSpace(columns[:, :width]) if width > rows else None
            short = space.columns if space else columns[:, :width]
            every = np.full(len(same), short.shape[1])
            path = solve_path(short, self.stack.y, True, every, lambdas[same], 0.0)
            whole.intercepts[..., same], whole.losses[..., same] = path.intercepts, path.losses
            whole.status[..., same] = path.status
            beta[:, :, same, :width] = space.unrotated(path.beta) if space else path.beta
        return whole

    def gradient(self) -> Floats:
        scores = self.intercepts[0, 0, -1] + self.beta[0, 0, -1] @ self._columns[0]
        return np.asarray(self._columns[0] @ (self.stack.y[0, 0] - expit(scores)) / len(scores))

    def events(self) -> list[tuple[int, bool, float]]:
        if not (self.problems.penalised and self.problems.alpha > 0):
            return []
        columns, down_to = self._columns[0], self.problems.lambdas.min()
        return trace_events(columns, self.stack.y[0, 0], True, down_to, self.problems.alpha)

    def _one_term_separates(self) -> bool:
        """Whether a term tells the class wherever it is not 0, as the tail of a spline can.

        Round-off in very large weights may hide that from Newton's method.
        """
        if self.problems.penalised or not np.abs(self.beta).max(initial=0) > _SUSPICIOUS:
            return False
        signs = np.sign(self.data.basis.columns(self.stack.x)[:, : self.problems.widths.max()])
        agreeing = np.abs(signs @ (2 * self.stack.y.mT - 1))
        return bool(((agreeing == np.vecdot(signs, signs)[..., None]) & (agreeing > 0)).any())

    def _cancels(self) -> bool:
        """Without a penalty the solver had other columns, so its loss is checked on these."""
        if self.problems.penalised:
            return super()._cancels()
        if not np.abs(self.beta).max(initial=0) > _HUGE:
            return False
        return bool((self.error(self.stack.x, self.stack.y) > self.train_error + _LOST).any())

    def notes(self) -> list[Note]:
        assert self.status is not None
        notes = super().notes()
        if (self.status == SEPARABLE).any() or self._one_term_separates():
            which = "The model" if self.status.size == 1 else "In some of these fits the model"
            message = (
                f"{which} separates the classes perfectly, on all training rows or some, as far "
                "as a float can tell. Then no finite weights are best, and the ones used are where "
                "the search stopped. Add a penalty to hold them."
            )
            notes.append(Note(code="separable", message=message))
        if (self.status == ONE_CLASS).any():
            message = (
                "A training set holds only one class, so its fit predicts that class everywhere."
            )
            notes.append(Note(code="rare_class", message=message))
        return notes
