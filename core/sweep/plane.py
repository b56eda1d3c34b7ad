"""A linear or logistic model's training loss as two of its weights move, and the rest stay."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from core.arrays import Floats
from core.models.objective import row_errors
from core.progress import checkpoint
from core.settings.fields import Task
from core.sweep.fits import PIECE

_NEWTON_STEPS = 50


@dataclass(frozen=True, eq=False)
class Plane:
    """After a move δ of the two weights, the scores are `scores` + δ·`columns`."""

    task: Task
    columns: Floats
    """(2, rows)"""
    scores: Floats
    y: Floats

    def loss(self, moves: Floats) -> Floats:
        """The mean squared error or log loss after each of the moves (k, 2)."""
        columns, scores, y = self.columns, self.scores, self.y
        if self.task == "regression":
            # A rotation keeps lengths, so the three rows of a QR factor stand in for all the rows.
            triangle = np.transpose(np.linalg.qr(np.vstack([columns, y - scores]).T, mode="r"))
            columns, scores, y = triangle[:2], np.zeros(1), triangle[2]
        total, at_once = np.empty(len(moves)), max(1, PIECE // len(y))
        for first in range(0, len(moves), at_once):
            checkpoint()
            some = slice(first, first + at_once)
            total[some] = row_errors(self.task, scores + moves[some] @ columns, y).sum(axis=1)
        return total / len(self.y)

    def lowest(self) -> Floats | None:
        """The move to the lowest point, by Newton's method. None if there is no single one."""
        move, loss = np.zeros(2), self.loss(np.zeros((1, 2)))[0]
        for _ in range(_NEWTON_STEPS):
            scores = self.scores + move @ self.columns
            if self.task == "regression":
                return self._newton_step(self.y - scores, np.ones(1))
            p, not_p = expit(scores), expit(-scores)
            step = self._newton_step(np.where(self.y == 1, not_p, -p), p * not_p)
            if step is None:
                return None
            if np.abs(step @ self.columns).max() < 1e-7:
                return move + step
            for length in 0.5 ** np.arange(30):
                tried = self.loss((move + length * step)[None])[0]
                if tried <= loss * (1 + 1e-12):
                    break
            move, loss = move + length * step, tried
        # The steps never shrink when the classes are separable.
        return None

    def _newton_step(self, residuals: Floats, curvatures: Floats) -> Floats | None:
        hessian = (self.columns * curvatures) @ self.columns.T
        sizes = np.sqrt(hessian.diagonal())
        correlations = hessian / sizes / sizes[:, None]
        if not abs(correlations[0, 1]) < 1 - 1e-13:
            return None
        return np.asarray(np.linalg.solve(correlations, self.columns @ residuals / sizes) / sizes)
