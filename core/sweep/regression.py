"""Exact regression: least squares, ridge, the lasso and the elastic net, from one summary."""

import math
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from core.arrays import Floats, Reals
from core.models.objective import LARGEST_SCORE
from core.models.polynomial import Polynomial
from core.solvers.path import solve_path, trace_events
from core.solvers.ridge import Spectrum, nested_gain, ridge, widest
from core.solvers.shortening import shorten
from core.sweep.fits import Stack, Weights
from core.sweep.linear import LinearFits, Problems
from core.sweep.pools import Pooled
from core.sweep.starts import from_neighbours, tell_neighbours
from core.sweep.summaries import Summarised

# Extra precision is slow, and a larger table's own noise is far above the round-off it removes.
_MOST_REFINED = 100_000


class RegressionFits(LinearFits):
    task = "regression"

    def __init__(self, data: Summarised, problems: Problems, stack: Stack | Pooled) -> None:
        super().__init__(data, problems, stack.leads)
        self.stack = stack
        self.intercepts = data.summary.mean[:, data.summary.width :, None]
        if problems.penalised and problems.alpha > 0:
            asked = problems.widths, problems.lambdas, problems.alpha
            guesses = from_neighbours(data, problems, stack)
            path = solve_path(data.columns, data.targets, False, *asked, guesses)
            tell_neighbours(data, problems, stack, path)
            self.beta, self.status, self.train_error = path.beta, path.status, path.losses
            return
        if problems.penalised:
            self.beta = self._ridge(data.targets)
        else:
            self.beta = self.least_squares(self.factored, problems.widths)
        sets, targets, values, width = self.beta.shape
        residuals = self.beta.reshape(sets, targets * values, width) @ data.columns
        residuals = residuals.reshape(sets, targets, values, data.columns.shape[2])
        residuals -= data.targets[:, :, None]
        self.train_error = np.vecdot(residuals, residuals)

    @cached_property
    def _spectrum(self) -> Spectrum | None:
        columns, problems = self.data.columns, self.problems
        same_columns = (problems.widths == columns.shape[1]).all()
        return Spectrum.of(columns, problems.lambdas) if same_columns else None

    def _ridge(self, targets: Floats) -> Floats:
        columns, widths, lambdas = self.data.columns, self.problems.widths, self.problems.lambdas
        if self._spectrum:
            return self._spectrum.solve(targets)
        if self.problems.share_lambda:
            return ridge(columns, targets, widths, lambdas[0])
        return np.concatenate([ridge(columns, targets, widths[:1], one) for one in lambdas], axis=2)

    def noise_gain(self, x: Floats) -> Floats:
        """ŷ(x) = Σ sᵢ(x) yᵢ, so noise of variance 1 gives it the variance Σ sᵢ(x)².

        A summary is a rotation of the rows, and rotated noise is still independent. So the sum is
        over the fits to each of the summary's unit targets, and the mean, each with variance 1/n.
        """
        probes, problems = self.data.design.columns(x), self.problems
        _, width, length = self.data.columns.shape
        if problems.penalised and self._spectrum:
            gain = self._spectrum.noise_gain(probes)
        elif not problems.penalised and self.factored.pivots.all():
            gain = self.factored.noise_gain(probes, problems.widths)
        elif problems.penalised and problems.share_lambda and width <= widest(length):
            short = shorten(probes, width)
            gain = nested_gain(self.data.columns, short, problems.widths, problems.lambdas[0])
        else:
            gain = self._gain_by_units(probes)
        return np.asarray((1 + gain / x.shape[1]) / self.data.summary.rows[:, None])

    def _gain_by_units(self, probes: Floats) -> Floats:
        columns, widths = self.data.columns, self.problems.widths
        sets, width, length = columns.shape
        units = np.broadcast_to(np.eye(length), (sets, length, length))
        if self.problems.penalised:
            beta = self._ridge(units)
        else:
            beta = self.least_squares(self.data.factors.of(units), widths)
        if length * widths.sum() > 4 * width**2:
            probes = shorten(probes, width)
        gain = np.empty((sets, len(widths)))
        for v, used in enumerate(widths):
            responses = (beta[:, :, v, :used] @ probes[:, :used]).reshape(sets, -1)
            gain[:, v] = np.vecdot(responses, responses)
        return gain

    def condensed(self, x: Floats, f: Floats) -> tuple[Floats, Floats] | None:
        """Every fit is a sum of the constant and the columns, so only those are shortened."""
        width = self.beta.shape[3]
        vectors = np.empty((1, width + 2, len(f)))
        vectors[0, 0], vectors[:, 1:-1], vectors[0, -1] = 1, self.data.design.columns(x), f
        if not np.vdot(vectors, vectors) < LARGEST_SCORE**2:
            return None
        short = shorten(vectors, width + 1)[0]
        short *= math.sqrt(short.shape[1] / len(f))
        scores = self.beta.reshape(self.train_error.size, width) @ short[1:-1]
        scores = scores.reshape(*self.train_error.shape, -1)
        scores[..., 0] += self.intercepts * short[0, 0]
        return scores, short[-1]

    def gradient(self) -> Floats:
        columns = self.data.columns[0]
        return np.asarray(columns @ (self.data.targets[0, 0] - self.beta[0, 0, -1] @ columns))

    def events(self) -> list[tuple[int, bool, float]]:
        if not (self.problems.penalised and self.problems.alpha > 0):
            return []
        down_to, alpha = self.problems.lambdas.min(), self.problems.alpha
        return trace_events(self.data.columns[0], self.data.targets[0, 0], False, down_to, alpha)

    def weights(self) -> Weights:
        stack, basis, width = self.stack, self.data.basis, self.beta.shape[3]
        if (
            isinstance(basis, Polynomial)
            and isinstance(stack, Stack)
            and self.train_error.size == 1
            and not self.problems.penalised
            and 0 < stack.y.size * width <= _MOST_REFINED
            and self.factored.pivots.all()
        ):
            return self.data.weights(*self._refined(basis, stack))
        return super().weights()

    def _refined(self, basis: Polynomial, stack: Stack) -> tuple[Reals, Reals]:
        """Correct the fit by the fit to its own residuals, which are found with extra precision.

        Plain powers of x are differences of large numbers, and need more digits than ŷ does.
        """
        long, scaling = np.longdouble, self.data.design.scaling
        u = ((stack.x[0].astype(long) - basis.origin) * basis.scale).T
        columns = np.ones((basis.width + 1, u.shape[1]), long)
        for k, (parent, j, node) in enumerate(basis.terms.recipe.tolist()):
            columns[k] = columns[parent] * (u[j] - basis.nodes[0, j, node])
        columns = (columns[:-1] - scaling.mean.T) * scaling.factor.T
        lower = self.factored.staircase[0, :, : basis.width]
        beta, y = self.beta[0, 0, 0].astype(long), stack.y[0, 0].astype(long)
        for _ in range(2):
            residuals = y - beta @ columns
            slope = columns @ (residuals - residuals.sum() / len(y)) / len(y)
            beta += lapack.dpotrs(lower, slope.astype(np.float64), lower=True)[0]
        return np.array([y.sum() - beta @ columns.sum(axis=1)]) / len(y), beta[None]
