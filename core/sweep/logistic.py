"""Exact logistic regression, on any basis and under any penalty."""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from core.arrays import Floats
from core.messages import Note
from core.solvers.newton import SEPARABLE
from core.solvers.path import ONE_CLASS, Path, solve_path, trace_events
from core.sweep.fits import Stack
from core.sweep.linear import LinearFits, Problems
from core.sweep.summaries import Summarised


class LogisticFits(LinearFits):
    task = "classification"

    def __init__(self, data: Summarised, problems: Problems, stack: Stack) -> None:
        super().__init__(data, problems)
        self.stack = stack
        columns = data.design.columns(stack.x)
        self._first_columns = columns[0]
        if not problems.penalised:
            path = self._unpenalised(columns)
        elif problems.alpha == 0 and columns.shape[1] > columns.shape[2]:
            path = self._wide_ridge(columns)
        else:
            widths, lambdas = problems.widths, problems.lambdas
            path = solve_path(columns, stack.y, True, widths, lambdas, problems.alpha)
        self.intercepts, self.beta, self.status = path.intercepts, path.beta, path.status
        self.train_error = path.losses

    def _unpenalised(self, columns: Floats) -> Path:
        """Only the span of the columns matters, so Newton's method works on orthonormal ones."""
        factored, widths = self.factored, self.problems.widths
        kept, units, inverse = factored.orthonormal()
        ranks = np.concatenate([[0], np.cumsum(kept)])[widths]
        distinct, which = np.unique(ranks, return_inverse=True)
        path = solve_path(inverse @ columns, self.stack.y, True, distinct, distinct * 0.0, 0.0)
        beta = path.beta[:, :, which] @ inverse[:, None]
        if not factored.pivots.all():
            scores = path.beta @ units[:, None]
            for v in range(len(widths)):
                reached = replace(factored, targets=scores[:, :, which[v]].copy())
                beta[:, :, v] = self.least_squares(reached, widths[v : v + 1])[:, :, 0]
        return Path(
            path.intercepts[..., which], path.losses[..., which], beta, path.status[..., which]
        )

    def _wide_ridge(self, columns: Floats) -> Path:
        """Ridge weights lie in the span of the rows, and a rotation leaves the penalty alone."""
        widths, lambdas = self.problems.widths, self.problems.lambdas
        shape = (*self.stack.y.shape[:2], len(widths))
        beta = np.zeros((*shape, columns.shape[1]))
        whole = Path(np.empty(shape), np.empty(shape), beta, np.empty(shape, np.int64))
        for width in np.unique(widths):
            same = np.flatnonzero(widths == width)
            rotation, short = np.linalg.qr(columns[:, :width])
            every = np.full(len(same), short.shape[1])
            path = solve_path(short, self.stack.y, True, every, lambdas[same], 0.0)
            whole.intercepts[..., same], whole.losses[..., same] = path.intercepts, path.losses
            whole.status[..., same] = path.status
            beta[:, :, same, :width] = path.beta @ rotation.mT[:, None]
        return whole

    def gradient(self) -> Floats:
        scores = self.intercepts[0, 0, -1] + self.beta[0, 0, -1] @ self._first_columns
        return np.asarray(self._first_columns @ (self.stack.y[0, 0] - expit(scores)) / len(scores))

    def events(self) -> list[tuple[int, bool, float]]:
        if not (self.problems.penalised and self.problems.alpha > 0):
            return []
        columns, down_to = self._first_columns, self.problems.lambdas.min()
        return trace_events(columns, self.stack.y[0, 0], True, down_to, self.problems.alpha)

    def notes(self) -> list[Note]:
        assert self.status is not None
        notes = super().notes()
        if (self.status == SEPARABLE).any():
            which = "The model" if self.status.size == 1 else "In some of these fits the model"
            message = (
                f"{which} separates the classes perfectly, on all training rows or some. Then no "
                "finite weights are best, and the ones used are where the search stopped. Add a "
                "penalty to hold them."
            )
            notes.append(Note(code="separable", message=message))
        if (self.status == ONE_CLASS).any():
            message = (
                "A training set holds only one class, so its fit predicts that class everywhere."
            )
            notes.append(Note(code="rare_class", message=message))
        return notes
