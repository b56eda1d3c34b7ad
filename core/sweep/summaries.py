"""The summaries that exact linear fits start from: of each set's rows, or from a pool."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from core.arrays import Floats, Reals
from core.models.basis import Basis
from core.models.inputs import Inputs
from core.models.polynomial import Polynomial
from core.models.scaling import Scaling, reciprocal
from core.settings.model import Model
from core.solvers.least_squares import DEPENDENT
from core.solvers.rank import Factors
from core.solvers.summary import Summary, summarise
from core.sweep.design import Design, learn_basis, width_of
from core.sweep.fits import PIECE, Stack, Weights
from core.sweep.pools import Pooled, in_pieces

# With more terms than this, a regression's factorisations outweigh Python's overhead.
BROAD = 64


@dataclass(frozen=True, eq=False)
class Summarised:
    """A stack as a least-squares problem: ½‖target − Aβ‖² is half the mean squared error."""

    model: Model
    basis: Basis
    summary: Summary
    penalised: Polynomial | None
    """The columns that the penalty sees, where `basis` is a steadier way to span them."""
    made: Floats | None = None
    """The basis at every row, if the rows are few and a logistic fit will need it again."""

    @cached_property
    def design(self) -> Design:
        mean, sd = self.summary.mean[:, : self.summary.width], self.summary.sd
        if self.penalised is None:
            return Design.of(self.model, self.basis, mean, sd)
        # A term that is 0 on every training row is kept: the smallest solution may use it.
        return Design(self.basis, Scaling(mean, reciprocal(sd) + (sd == 0)))

    @cached_property
    def columns(self) -> Floats:
        factor = self.design.scaling.factor[..., None] / self._root_of_rows
        return self.summary.vectors[:, : self.summary.width] * factor

    @cached_property
    def targets(self) -> Floats:
        return self.summary.vectors[:, self.summary.width :] / self._root_of_rows

    @cached_property
    def _root_of_rows(self) -> Floats:
        return np.sqrt(self.summary.rows)[:, None, None]

    @cached_property
    def factors(self) -> Factors:
        # Newton's basis is exactly 0 where it repeats, and accurate where an SVD would not be.
        tolerance, least = DEPENDENT, 0 if self.model.kind == "polynomial" else DEPENDENT
        if self.model.kind == "terms":
            # Typed powers of a far-off x are nearly dependent, so only true round-off may count.
            scaling = self.design.scaling
            offset = np.abs(scaling.mean) * reciprocal(self.summary.sd) * (scaling.factor > 0)
            tolerance = min(DEPENDENT, 1e-14 * (1 + offset.max()))
            least = tolerance / 10
        return Factors(self.columns, self.targets, tolerance, least)

    @cached_property
    def reported(self) -> Design:
        """The design whose coefficients are the standardized ones."""
        if self.penalised is None:
            return self.design
        assert isinstance(self.basis, Polynomial)
        summary = _rewritten(self.summary, self.basis, self.penalised)
        return Design.of(self.model, self.penalised, summary.mean[:, : summary.width], summary.sd)

    @property
    def plain_width(self) -> int:
        """How many columns come before a polynomial's powers and products."""
        return (
            len(self.basis.terms.inputs) if isinstance(self.basis, Polynomial) else self.basis.width
        )

    def weights(self, intercepts: Reals, beta: Reals) -> Weights:
        """The first set's weights on `design`, as a reader wants them."""
        weights = self.design.weights(intercepts, beta)
        if not (self.penalised and weights.polynomial):
            return weights
        return replace(weights, standardize=partial(self._standardized, *weights.polynomial))

    def _standardized(self, basis: Polynomial, weights: Reals) -> Floats:
        assert self.penalised
        seen = basis.rewrite(weights, self.penalised.first())[0, :, 1:].astype(np.float64)
        return seen * reciprocal(self.reported.scaling.factor[0]) + 0.0

    def metric(self) -> Floats:
        """M, such that βM holds the standardized coefficients of weights β on `design`."""
        assert isinstance(self.basis, Polynomial)
        assert self.penalised
        change = _change(self.basis, self.penalised)[..., 1:]
        factor = self.reported.scaling.factor
        # Any size will do for a constant column. It only has to count, and so be driven to 0.
        sizes: Floats = 1 / (factor + (factor == 0))
        return change * self.design.scaling.factor[..., None] * sizes[:, None]


def summarised(model: Model, stack: Stack | Pooled, penalised: bool) -> Summarised:
    if isinstance(stack, Pooled):
        return _from_pool(model, stack, penalised)
    newton = not penalised and _needs_newton(model, stack.inputs, stack.y.shape[2])
    shape = (model.kind, model.degree, model.size, model.seed, *model.terms)
    short = not (penalised and _needs_no_triangle(model, stack))
    key = (shape, model.center, model.standardize, newton, short)
    if key not in stack.memo:
        basis, seen = learn_basis(model, stack, newton), None
        if newton and isinstance(basis, Polynomial):
            seen = basis.about(basis.origin)
        exact = model.model_copy(update={"descent": None}) if model.descent else model
        stack.memo.clear()
        if (
            stack.task == "classification"
            and len(stack.y) * stack.y.shape[2] * basis.width <= 2 * PIECE
        ):
            made = basis.columns(stack.x)
            stack.memo[key] = Summarised(exact, basis, summarise(made, stack.y, short), seen, made)
        else:
            stack.memo[key] = Summarised(
                exact, basis, in_pieces(basis, stack.x, stack.y, short), seen
            )
    found: Summarised = stack.memo[key]
    return found


def _needs_no_triangle(model: Model, stack: Stack) -> bool:
    """For a penalised fit. Logistic steps read the rows, and ridge finds a triangle of its own."""
    width, rows = width_of(model, stack.inputs), int(stack.y.shape[2])
    if stack.task == "classification":
        return rows * width <= 2 * PIECE
    # From a near guess, a lasso passes over its columns only a few times.
    few_passes = model.alpha == 0 or stack.neighbours is not None
    return width > BROAD and rows < (2 if few_passes else 1.2) * width


def _needs_newton(model: Model, inputs: Inputs, rows: int) -> bool:
    """Newton's basis pays off with powers, unless several inputs give more terms than rows."""
    if model.kind != "polynomial" or (model.degree or 0) < 2:
        return False
    return width_of(model, inputs) < max(rows, 64)


def _from_pool(model: Model, stack: Pooled, penalised: bool) -> Summarised:
    sizes = stack.pool.sizes[stack.which]
    newton = not penalised and _needs_newton(model, stack.inputs, int(sizes.min()))
    shared, sums, summary = stack.pool.draw(model, newton, stack.which)
    learnt = (shared.origin, shared.scale, shared.nodes)
    basis = Polynomial(shared.terms, *(np.repeat(a, len(sizes), axis=0) for a in learnt))
    own = basis.about(sums / sizes[:, None] if model.center else 0.0)
    if newton:
        return Summarised(model, basis, summary, own)
    if basis.terms.curved and model.center:
        return Summarised(model, own, _rewritten(summary, basis, own), None)
    return Summarised(model, basis, summary, None)


def _change(source: Polynomial, target: Polynomial) -> Floats:
    """Each of the source's terms in the target's: (sets, terms, intercept + terms)."""
    each = np.eye(source.width + 1)[None, 1:]
    return source.rewrite(each, target).astype(np.float64, copy=False)


def _rewritten(summary: Summary, basis: Polynomial, other: Polynomial) -> Summary:
    """The summary that the same rows would have had in the other basis."""
    change, width = _change(other, basis), summary.width
    mean, vectors = summary.mean.copy(), summary.vectors.copy()
    mean[:, :width] = change[..., 0] + np.vecdot(change[..., 1:], summary.mean[:, None, :width])
    vectors[:, :width] = change[..., 1:] @ summary.vectors[:, :width]
    return replace(summary, mean=mean, vectors=vectors)
