"""The summaries that exact linear fits start from: of each set's rows, or merged from blocks."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from core.arrays import Bools, Floats, Ints, Reals
from core.data.dataset import Dataset
from core.models.basis import Basis
from core.models.inputs import Inputs
from core.models.polynomial import Polynomial
from core.models.scaling import Scaling, reciprocal
from core.progress import checkpoint
from core.settings.fields import Task
from core.settings.model import Model
from core.solvers.summary import Summary, merge, remix, summarise
from core.sweep.design import Design, learn_basis, width_of
from core.sweep.fits import PIECE, Stack, Weights

_LEAST_RANGE = 0.4


@dataclass(frozen=True, eq=False)
class BlockSummaries:
    """Blocks of a table's rows, each summarised once for all the training sets that hold it.

    The blocks share one polynomial basis. Each set's summary is afterwards rewritten about that
    set's own mean, so the rows outside a set still have no say in its fit.
    """

    data: Dataset
    rows: list[Ints]
    memo: dict[object, tuple[Polynomial, Floats, list[Summary]]] = field(default_factory=dict)

    def suit(self, counts: Ints) -> Bools:
        """Which sets the shared basis serves: those that span much of every input's range.

        In a set that misses an outlier, powers on the shared scale would drown in round-off.
        """
        curved = [j for j, one in enumerate(self.data.inputs) if one.type != "indicator"]
        low, high = np.empty((2, len(self.rows), len(curved)))
        for k, rows in enumerate(self.rows):
            values = self.data.x.take(rows, axis=0).T[curved]
            low[k], high[k] = values.min(axis=1), values.max(axis=1)
        needed = _LEAST_RANGE * (high.max(axis=0) - low.min(axis=0))
        return np.array(
            [(high[has].max(axis=0) - low[has].min(axis=0) >= needed).all() for has in counts > 0],
            bool,
        )

    def of(self, model: Model, newton: bool) -> tuple[Polynomial, Floats, list[Summary]]:
        """The shared basis, each block's sum of x, and each block's summary."""
        key = (model.degree, model.center, newton)
        if key not in self.memo:
            data, rows = self.data, np.concatenate(self.rows)
            every = Stack(
                data.x.take(rows, axis=0)[None], data.y[None, None, rows], data.inputs, data.task
            )
            edges = np.cumsum([len(block) for block in self.rows[:-1]])
            x, y = np.split(every.x, edges, axis=1), np.split(every.y, edges, axis=2)
            basis = learn_basis(model, every, newton)
            assert isinstance(basis, Polynomial)
            sums = np.concatenate([np.ones(part.shape[1]) @ part for part in x])
            summaries = [_in_pieces(basis, *part) for part in zip(x, y, strict=True)]
            self.memo[key] = basis, sums, summaries
        return self.memo[key]


@dataclass(frozen=True, eq=False)
class Merged:
    """Stands in for a `Stack` whose sets are made of blocks, without gathering their rows."""

    blocks: BlockSummaries
    counts: Ints
    """(sets, blocks)"""
    inputs: Inputs
    task: Task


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
        basis, plain = weights.polynomial
        seen = basis.rewrite(plain, self.penalised.first())[0, :, 1:].astype(np.float64)
        return replace(
            weights, standardized=seen * reciprocal(self.reported.scaling.factor[0]) + 0.0
        )

    def metric(self) -> Floats:
        """M, such that βM holds the standardized coefficients of weights β on `design`."""
        assert isinstance(self.basis, Polynomial)
        assert self.penalised
        change = _change(self.basis, self.penalised)[..., 1:]
        factor = self.reported.scaling.factor
        # Any size will do for a constant column. It only has to count, and so be driven to 0.
        sizes: Floats = 1 / (factor + (factor == 0))
        return change * self.design.scaling.factor[..., None] * sizes[:, None]


def summarised(model: Model, stack: Stack | Merged, penalised: bool) -> Summarised:
    if isinstance(stack, Merged):
        return _from_blocks(model, stack, penalised)
    newton = not penalised and _needs_newton(model, stack.inputs, stack.y.shape[2])
    shape = (model.kind, model.degree, model.size, model.seed, *model.terms)
    key = (shape, model.center, model.standardize, penalised)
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
            summary = summarise(made, stack.y, short=not penalised)
            stack.memo[key] = Summarised(exact, basis, summary, seen, made)
        else:
            stack.memo[key] = Summarised(exact, basis, _in_pieces(basis, stack.x, stack.y), seen)
    found: Summarised = stack.memo[key]
    return found


def _needs_newton(model: Model, inputs: Inputs, rows: int) -> bool:
    """Newton's basis pays off with powers, unless several inputs give more terms than rows."""
    if model.kind != "polynomial" or (model.degree or 0) < 2:
        return False
    return width_of(model, inputs) < max(rows, 64)


def _in_pieces(basis: Basis, x: Floats, y: Floats) -> Summary:
    sets, targets, rows = y.shape
    step = max(PIECE // (sets * (basis.width + targets)), 16 * basis.width, 256)
    parts = []
    for start in range(0, rows, step):
        checkpoint()
        piece = slice(start, start + step)
        parts.append(summarise(basis.columns(x[:, piece]), y[..., piece]))
    return merge(parts)


def _from_blocks(model: Model, stack: Merged, penalised: bool) -> Summarised:
    sizes = stack.counts @ [len(rows) for rows in stack.blocks.rows]
    newton = not penalised and _needs_newton(model, stack.inputs, sizes.min())
    shared, sums, parts = stack.blocks.of(model, newton)
    summary = remix(parts, stack.counts)
    learnt = (shared.origin, shared.scale, shared.nodes)
    basis = Polynomial(shared.terms, *(np.repeat(a, len(sizes), axis=0) for a in learnt))
    own = basis.about(stack.counts @ sums / sizes[:, None] if model.center else 0.0)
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
