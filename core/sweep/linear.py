"""What the exact regression and logistic fits share: a weighted sum of columns."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Floats, Ints
from core.messages import Note, listing
from core.solvers.least_squares import Factored, factor
from core.solvers.newton import UNSOLVED
from core.solvers.shortening import shorten
from core.solvers.triangular import back_substitute
from core.sweep.fits import Fits, Weights
from core.sweep.summaries import Summarised

_NAMED_DEPENDENCIES = 5
# A fit is spoilt by an error of this share of its size.
_SPOILT = 1e-6
# Typed powers of a far-off x are always rough. They get a note if round-off could reach this share.
_ROUGH = 0.02


@dataclass(frozen=True, eq=False)
class Problems:
    """Problem k weighs the first widths[k] columns under lambdas[k]. All are penalised, or none."""

    widths: Ints
    lambdas: Floats
    alpha: float

    @property
    def penalised(self) -> bool:
        return bool(self.lambdas[0] > 0)

    @property
    def share_lambda(self) -> bool:
        return bool(self.lambdas.min() == self.lambdas.max())


class LinearFits(Fits):
    intercepts: Floats
    """(sets, targets, values), or with one value for all."""
    beta: Floats
    """(sets, targets, values, columns), on the scaled columns of `self.data.design`."""
    status: Ints | None = None

    def __init__(self, data: Summarised, problems: Problems, leads: bool) -> None:
        self.data, self.problems, self._leads = data, problems, leads

    @cached_property
    def factored(self) -> Factored:
        return self.data.factors.of()

    @abstractmethod
    def gradient(self) -> Floats:
        """The loss's downhill slope in each weight, at the first fit's last value."""

    def least_squares(self, factored: Factored, widths: Ints) -> Floats:
        """Of many equally good solutions, the one with the smallest standardized coefficients."""
        data = self.data
        if not data.penalised:
            return factored.solve(widths)
        smallest = factored.solve(widths, data.metric)
        if data.model.standardize or factored.pivots.all():
            return smallest
        # In very uneven units, round-off in the step to the smallest weights can spoil the fit.
        first = back_substitute(factored.staircase, factored.pivots, factored.targets, widths)
        fitted, moved = (beta @ data.columns[:, None] for beta in (first, smallest - first))
        spoilt = np.vecdot(moved, moved) > _SPOILT**2 * np.vecdot(fitted, fitted)
        return np.where(spoilt[..., None], first, smallest)

    def predict(self, x: Floats) -> Floats:
        sets, targets, values, width = self.beta.shape
        scores = self.beta.reshape(sets, targets * values, width) @ self.data.design.columns(x)
        scores = scores.reshape(sets, targets, values, x.shape[1])
        scores += self.intercepts[..., None]
        return scores

    def breadth(self) -> int:
        return self.train_error.size + len(self.beta) * self.data.summary.width

    def weights(self) -> Weights:
        return self.data.weights(self.intercepts[0, 0], self.beta[0, 0])

    def notes(self) -> list[Note]:
        notes = []
        if self.problems.penalised or not self.factored.pivots.all():
            notes = self.data.reported.notes() + self._dependence() + self._ties()
        unsolved = self.status is not None and np.count_nonzero(self.status == UNSOLVED)
        if unsolved or self._cancels():
            message = (
                "A fit did not meet its optimality conditions, because its terms are too alike "
                f"for the precision of a float. {self._remedy()} or use fewer terms."
            )
            notes.append(Note(code="not_converged", message=message))
        return notes

    def _remedy(self) -> str:
        if self.data.model.kind == "terms" and not self.problems.penalised:
            return "Centre x, as in (x-2000)^6, add a penalty"
        return "Raise λ" if self.data.model.standardize else "Turn on standardize, raise λ"

    def _cancels(self) -> bool:
        """Whether round-off spoils the sum of the terms.

        A penalty prevents that unless their units are huge. Without one the choice of rank does,
        unless they are typed.
        """
        data, penalised = self.data, self.problems.penalised
        if data.model.standardize if penalised else data.model.kind != "terms":
            return False
        means = np.abs(data.design.scaling.mean)
        sizes = (data.summary.sd + means) * data.design.scaling.factor
        round_off = np.finfo(float).eps * np.vecdot(np.abs(self.beta), sizes[:, None, None])
        spread = np.linalg.norm(data.targets, axis=2, keepdims=True)
        return bool((round_off > (_SPOILT if penalised else _ROUGH) * spread).any())

    def _dependence(self) -> list[Note]:
        """Which columns repeat others, and whether that leaves the answer open."""
        data, penalised = self.data, self.problems.penalised
        if penalised:
            # High powers are near to dependent without being so, and a penalty does not mind.
            inputs = data.model.kind in ("polynomial", "terms")
            if not (inputs and self._leads) or data.plain_width == 1:
                return []
            width = min(int(self.problems.widths.max()), data.plain_width)
            if not 1 < width < data.summary.rows.min():
                return []
            # What repeats in the data does so in every set, so the first stands for all.
            columns = shorten(data.columns[:1, :width].copy(), width)
            factored = factor(columns, columns[:, :0])
        else:
            factored, width = self.factored, int(self.problems.widths.max())
        pivots = factored.pivots[:, :width]
        if pivots.all():
            return []
        dependent = ~pivots & (data.reported.scaling.factor[: len(pivots), :width] != 0)
        if not dependent.any():
            return []
        s = int(dependent.any(axis=1).argmax())
        # Once there are as many terms as rows, every further term is a combination of them.
        early = np.flatnonzero(dependent[s] & (np.cumsum(pivots[s]) < data.summary.rows[s] - 1))
        notes, involved = [], set(early.tolist())
        for j in early[:_NAMED_DEPENDENCIES]:
            involved |= set(np.flatnonzero(np.abs(factored.combination(s, j)) > 1e-6).tolist())
        if len(involved) > len(early):
            names = data.basis.names()
            message = (
                f"{listing([names[j] for j in sorted(involved)])} repeat each other in the "
                "training rows: some can be computed from the others, so the data cannot tell "
                "their effects apart."
            )
            if data.model.kind == "terms":
                message += (
                    " Powers of an x far from 0 do so by round-off: centre x, as in (x-2000)^6."
                )
            notes.append(Note(code="redundant_columns", message=message))
        if not penalised:
            where = "" if self.train_error.size == 1 else "For some of these fits, "
            message = (
                f"{where}{'m' if where else 'M'}any sets of coefficients fit equally well, because "
                "there are more terms than the training rows can tell apart. The one with the "
                "smallest standardized coefficients is used."
            )
            notes.append(Note(code="not_unique", message=message))
        return notes

    def _ties(self) -> list[Note]:
        """A lasso has many solutions if a term at the threshold is made of terms in use."""
        if not self._leads:
            return []
        lam, width = self.problems.lambdas.item(-1), self.problems.widths.item(-1)
        beta = self.beta[0, 0, -1, :width]
        used = np.count_nonzero(beta)
        if lam == 0 or self.problems.alpha < 1 or not 0 < used < width:
            return []
        involved = np.logical_or(beta, np.abs(self.gradient()[:width]) > (1 - 1e-6) * lam)
        if np.count_nonzero(involved) == used:
            return []
        columns = self.data.columns[:1, :width][:, involved]
        if factor(columns, columns[:, :0]).pivots.all():
            return []
        message = (
            "Some terms repeat others, so the lasso could share its weight among them in many "
            "equally good ways. It prefers the terms that come first."
        )
        return [Note(code="not_unique", message=message)]
