"""A stack as descent sees it, in groups of runs that descend together.

Such runs share Python's overhead, their random numbers, and on one set their passes over x.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from core.arrays import Floats, Ints
from core.messages import Refusal
from core.models.objective import LARGEST_SCORE, strengths
from core.models.scaling import moments, spread
from core.settings.model import Descent, Model
from core.solvers.descent.coordinates import Coordinates
from core.solvers.descent.layout import Layout
from core.solvers.descent.problem import Problem
from core.sweep.descent_fits import finite
from core.sweep.design import Design
from core.sweep.fits import PIECE, Stack

# About how many numbers a group may return to in every epoch, and still find them in the cache.
_CACHED = 2**15


@dataclass(frozen=True, eq=False)
class Training:
    """A group of runs, as descent sees them, with the way back to the model's own units."""

    where: tuple[Ints, Ints, Ints]
    """Each run's set, target and variant."""
    problem: Problem
    coordinates: Coordinates
    start: Floats
    y_mean: Floats
    y_sd: Floats

    def parameters(self, inner: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            return finite(self.coordinates.restored(inner, self.y_mean, self.y_sd))

    def errors(self, inner: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return np.minimum(inner * self.y_sd[:, None] ** 2, LARGEST_SCORE**2)


def trainings(
    variants: Sequence[Model],
    stack: Stack,
    validation: Stack | None,
    design: Design,
    layout: Layout,
    marks: Ints,
) -> Iterator[Training]:
    """A run for each set, target and variant. All that it sees is learnt from its training rows."""
    descent = variants[0].descent or Descent()
    assert validation or not descent.patience
    restraints = [_restraints(model) for model in variants]
    l1, l2, dropout = np.array(restraints).T
    sets, targets, rows = stack.y.shape
    if descent.normalize_target and stack.task == "regression":
        y_mean, y_sd = moments(stack.y.copy())
        y_sd[spread(y_mean, y_sd) == 0] = 1
    else:
        y_mean, y_sd = np.zeros((sets, targets)), np.ones((sets, targets))
    parts = [stack, validation] if validation else [stack]
    columns = [design.columns(part.x) for part in parts]
    ys = [(part.y - y_mean[..., None]) / y_sd[..., None] for part in parts]
    varying = design.scaling.factor != 0

    kept = rows + 3 * int(marks[-1]) + 2 * len(marks) * layout.length
    most = min(_CACHED // (4 * layout.length + 32), 8 * PIECE // kept)
    # Dropout uses up random numbers, and a ridge penalty changes the whitening.
    kinds = [(q > 0, descent.whiten and ridge > 0) for _, ridge, q in restraints]
    patterns = [s if descent.whiten else varying[s].tobytes() for s in range(sets)]
    for pairs in _alike(product(range(targets), range(len(kinds))), kinds * targets, most):
        # Rows that several runs use can afford to come from further away.
        room = _CACHED * min(len(pairs), 4) // (rows * (layout.inputs + 1))
        for chosen in _alike(range(sets), patterns, min(most // len(pairs), room)):
            s, t, v = np.array([(one, *pair) for one in chosen for pair in pairs]).T
            coordinates = Coordinates.plain(layout, varying[chosen[0]])
            if descent.whiten:
                coordinates = coordinates.whitened(columns[0][chosen[0]], penalised=l2[v[0]] > 0)
            train, *held = (
                (coordinates.rows(x if len(chosen) == sets else x[chosen]), y[s, t])
                for x, y in zip(columns, ys, strict=True)
            )
            inner, sd = coordinates.inner, y_sd[s, t]
            penalties = coordinates.strengths(l1[v], l2[v], sd)
            problem = Problem(
                inner, stack.task, train, next(iter(held), None), *penalties, dropout[v]
            )
            yield Training((s, t, v), problem, coordinates, inner.start(descent), y_mean[s, t], sd)


def _restraints(model: Model) -> tuple[float, float, float]:
    """l1, l2 and the dropout."""
    descent, (l1, l2) = model.descent or Descent(), strengths(model.lam, model.alpha)
    if descent.whiten and l1:
        raise Refusal(
            "Whitening mixes the columns, so a step can no longer set one coefficient to zero, "
            "as the lasso and the elastic net must. Turn off whiten, or use ridge.",
            *("model", "descent", "whiten"),
        )
    return l1, l2, descent.dropout


def _alike[Item](
    items: Iterable[Item], kinds: Sequence[Hashable], most: int
) -> Iterator[list[Item]]:
    """The items in lists of one kind, each of at most `most` if that is 1 or more."""
    by_kind: dict[Hashable, list[Item]] = {}
    for item, kind in zip(items, kinds, strict=True):
        by_kind.setdefault(kind, []).append(item)
    step = max(most, 1)
    for same in by_kind.values():
        yield from (same[first : first + step] for first in range(0, len(same), step))
