"""Splits, folds and resamples. All of them are only row numbers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Bools, Ints
from core.data.dataset import Dataset
from core.messages import Refusal, counted
from core.recent import remembered
from core.settings.evaluation import Folds, Split

_FEWEST_ROWS = 2
_DEFAULT_FOLDS = 10
_DEFAULT_HOLDOUT = 0.2
# A table this long is resampled in random blocks of rows, which can be summarised once.
_LONG_TABLE = 10_000
_RESAMPLED_BLOCKS = 100


@dataclass(frozen=True, eq=False)
class Parts:
    """The rows of each part of a split, in their own order."""

    train: Ints
    validation: Ints
    test: Ints

    @property
    def seen(self) -> Ints:
        """All but the test rows."""
        return np.union1d(self.train, self.validation) if len(self.validation) else self.train


@dataclass(frozen=True, eq=False)
class Blocks:
    """Training sets that are all made of the same few blocks of rows."""

    rows: list[Ints]
    counts: Ints
    """(sets, blocks): how often each set holds each block."""


@dataclass(frozen=True, eq=False)
class TrainingSets:
    sizes: Ints
    rows: Callable[[Ints], Ints]
    """From the numbers of sets of one size to their rows, (sets, size)."""
    blocks: Blocks | None = None
    lacking: Ints | None = None
    """Where every set is all the rows but one: the row that each lacks."""


@dataclass(frozen=True, eq=False)
class Folding:
    """Rows dealt into folds. Training set k is all of `rows` but fold k."""

    rows: Ints
    fold: Ints
    """The fold of each of `rows`, from 0; −1 for a row that is never held out."""

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.fold + 1)[1:]

    @cached_property
    def largest(self) -> int:
        """The most rows in a fold."""
        return int(self.sizes.max())

    @cached_property
    def _by_fold(self) -> tuple[Ints, Ints]:
        starts = len(self.rows) - np.cumsum(self.sizes[::-1])[::-1]
        # Small integers sort in one pass.
        fold = self.fold.astype(np.int16) if len(self.sizes) < 2**15 else self.fold
        return self.rows[np.argsort(fold, kind="stable")], starts

    def held_out(self, folds: Ints) -> Ints:
        """The rows of folds of one size, (folds, size)."""
        rows, starts = self._by_fold
        held: Ints = rows[starts[folds, None] + np.arange(self.sizes[folds[0]])]
        return held

    @cached_property
    def training_sets(self) -> TrainingSets:
        every, fold = self.rows, self.fold  # A closure over self would keep it from being freed.

        def rows(folds: Ints) -> Ints:
            kept: Ints = every[(fold != folds[:, None]).nonzero()[1]]
            return kept.reshape(len(folds), -1)

        count, blocks = len(self.sizes), None
        if 2 < count <= _RESAMPLED_BLOCKS and len(self.rows) >= 1000:
            ordered, starts = self._by_fold
            blocks = Blocks(np.split(ordered, starts[1:]), 1 - np.eye(count, dtype=np.int64))
        lacking = self._by_fold[0] if count == len(self.rows) else None
        return TrainingSets(len(self.rows) - self.sizes, rows, blocks, lacking)

    def mixed(self, data: Dataset, seed: int) -> Folding:
        """The same folds with the rows shuffled, so that the first n are a fair sample."""
        order = fair_order(data, self.rows, np.random.default_rng([seed, 2]))
        return Folding(self.rows[order], self.fold[order])


@remembered(lambda data, split: data.recurs)
def split_rows(data: Dataset, split: Split) -> Parts:
    """Test rows are chosen by the seed alone, so not even their classes influence a fit."""
    total = len(data.y)
    test, validation = (_share(share, total) for share in (split.test, split.validation))
    if total - test - validation < _FEWEST_ROWS:
        held = test + validation
        raise Refusal(
            f"Too few rows: a fit needs at least {_FEWEST_ROWS} training rows, and the data has "
            f"{counted(total, 'complete row')}"
            + (f", with {held} held out. Add rows or hold out fewer." if held else ". Add rows."),
            "split" if total >= _FEWEST_ROWS else "data",
        )
    rows = np.arange(total)
    if not test and not validation:
        return Parts(rows, rows[:0], rows[:0])
    rng = np.random.default_rng([split.seed, 0])
    part = np.zeros(total, dtype=np.int8)
    part[rng.choice(total, test, replace=False)] = 2
    if validation:
        rest = rows[part == 0]
        part[rest[fair_order(data, rest, rng)[:validation]]] = 1
    return Parts(rows[part == 0], rows[part == 1], rows[part == 2])


def fair_order(data: Dataset, rows: Ints, rng: np.random.Generator) -> Ints:
    """A shuffle of positions in `rows`, in which every run holds the classes in proportion."""
    order = rng.permutation(len(rows))
    if data.task == "regression":
        return order
    ones = data.y[rows[order]] == 1
    place = np.empty(len(rows))
    for members in (ones, ~ones):
        place[members] = (np.arange(members.sum()) + 0.5) / max(members.sum(), 1)
    return order[np.argsort(place, kind="stable")]


@remembered(lambda data, split, folds, seed: data.recurs and not isinstance(folds, list))
def fold_rows(data: Dataset, split: Split, folds: Folds, seed: int) -> tuple[Folding, Ints]:
    """Deal all but the test rows into folds. Also returns the test rows."""
    if folds == "holdout" and not split.validation:
        split = split.model_copy(update={"validation": _DEFAULT_HOLDOUT})
    parts = split_rows(data, split)
    rows = parts.seen
    if folds == "holdout":
        fold = np.isin(rows, parts.validation) - 1
    elif folds == "loo":
        fold = np.arange(len(rows))
    elif isinstance(folds, list):
        fold = _given_folds(data, rows, folds)
    else:
        count = min(_DEFAULT_FOLDS, len(rows)) if folds is None else folds
        fold = _dealt_folds(data, rows, count, seed)
    folding = Folding(rows, fold)
    if len(rows) - folding.largest < _FEWEST_ROWS:
        raise Refusal(
            f"Too few rows: with {counted(len(rows), 'row')}, holding out a fold leaves fewer "
            f"than {_FEWEST_ROWS} to train on. Add rows, or use more folds.",
            "folds",
        )
    return folding, parts.test


def bootstrap(
    pool: Ints, size: int, sets: int, seed: int, watched: Ints
) -> tuple[TrainingSets, Bools]:
    """Training sets of `size` rows, each drawn with replacement from the pool.

    Also returns, as (sets, watched), whether each set missed the rows at those places in the pool.
    """
    rng, total = np.random.default_rng([seed, 3]), len(pool)
    if size == total and total >= _LONG_TABLE:
        # Rows are dealt to the blocks at random, so blocks vary as independent rows do.
        block = rng.permutation(total) % _RESAMPLED_BLOCKS
        members = Folding(pool, block).training_sets.blocks
        assert members
        counts = rng.multinomial(
            _RESAMPLED_BLOCKS, [1 / _RESAMPLED_BLOCKS] * _RESAMPLED_BLOCKS, sets
        )

        def rows(which: Ints) -> Ints:
            return np.stack([np.repeat(pool, counts[k, block]) for k in which])

        drawn_blocks = TrainingSets(counts @ np.bincount(block), rows, Blocks(members.rows, counts))
        return drawn_blocks, counts[:, block[watched]] == 0
    drawn = rng.integers(total, size=(sets, size), dtype=np.int32)
    place = np.full(total, len(watched), dtype=np.int32)
    place[watched] = np.arange(len(watched))
    missed = np.ones((sets, len(watched) + 1), dtype=bool)
    missed[np.arange(sets)[:, None], place[drawn]] = False
    return TrainingSets(np.full(sets, size), lambda which: pool[drawn[which]]), missed[:, :-1]


def _share(share: float, total: int) -> int:
    return max(1, round(share * total)) if share else 0


def _dealt_folds(data: Dataset, rows: Ints, count: int, seed: int) -> Ints:
    if count < 2:
        raise Refusal('Cross-validation needs at least 2 folds. For one, use "holdout".', "folds")
    if count > len(rows):
        raise Refusal(
            f"There are more folds ({count:,}) than rows to share among them ({len(rows):,}). "
            f"Use at most {len(rows):,} folds, or add rows.",
            "folds",
        )
    order = np.random.default_rng([seed, 1]).permutation(len(rows))
    if data.task == "classification":
        order = order[np.argsort(data.y[rows[order]] == 1, kind="stable")]
    fold = np.empty(len(rows), dtype=np.int64)
    fold[order] = np.arange(len(rows)) % count
    return fold


def _given_folds(data: Dataset, rows: Ints, numbers: list[int]) -> Ints:
    given = np.array(numbers)
    if len(given) == len(data.y) + data.dropped:
        given = given[data.source_rows]
    elif len(given) != len(data.y):
        raise Refusal(
            f"folds lists {counted(len(given), 'fold number')}, but the data has "
            f"{counted(len(data.y) + data.dropped, 'row')}. Give one number for each row.",
            "folds",
        )
    distinct, fold = np.unique(given[rows], return_inverse=True)
    if len(distinct) < 2:
        raise Refusal("Every row is in the same fold. Use at least 2 fold numbers.", "folds")
    return fold
