"""Many training sets of one table's rows, such as folds, swept a stack at a time."""

from collections.abc import Hashable, Iterator
from dataclasses import replace

import numpy as np

from core.arrays import Floats, Ints
from core.data.dataset import Dataset
from core.data.splits import TrainingSets
from core.limits import LIMITS
from core.progress import checkpoint, part
from core.sweep.cost import Cost, cost_of
from core.sweep.design import width_of
from core.sweep.fits import PIECE, Fits
from core.sweep.plan import Plan, is_exact
from core.sweep.pools import AllButOnePool, BlockPool, Pool, Pooled
from core.sweep.run import stack_of, sweep

# A stack takes about this long at most, so that progress moves and a cancelled request ends soon.
_STACK_SECONDS = 0.1
_MANY_OMISSIONS = 100


def sweep_sets(
    plan: Plan, data: Dataset, sets: TrainingSets, which: Ints | None = None
) -> Iterator[tuple[Ints, Fits]]:
    """Sweep training sets of a dataset's rows, a stack at a time: the sets' numbers and fits."""
    which = np.arange(len(sets.sizes)) if which is None else which
    cost = cost_of(plan, data.inputs, data.task, int(sets.sizes.max()))
    width = plan.most_parameters(data.inputs)
    most = stack_size(cost, int(sets.sizes.max()) * (width + len(data.inputs)))
    pool: Pool | None = None
    pooled, most_pooled = np.zeros(len(which), dtype=bool), 0
    if blocks := shared_blocks(plan, data, sets):
        if sets.blocks:
            pool = BlockPool(data, sets.blocks, sets.sizes)
        else:
            assert sets.lacking is not None
            pool = AllButOnePool(data, sets.lacking, sets.sizes)
        pooled = pool.suits(plan.extremes, which)
        most_pooled = stack_size(_pooled_cost(plan, data, blocks), blocks * (width + 2) ** 2)
    sizes, done = sets.sizes[which], 0
    neighbours: dict[Hashable, Floats] = {}
    for size, pooling in sorted(set(zip(sizes.tolist(), pooled.tolist(), strict=True))):
        alike, step = which[(sizes == size) & (pooled == pooling)], most_pooled if pooling else most
        for start in range(0, len(alike), step):
            chosen = alike[start : start + step]
            with part(done / len(which), (done := done + len(chosen)) / len(which)):
                checkpoint(0)
                if pool and pooling:
                    fits = sweep(plan, Pooled(pool, chosen, data.inputs, data.task))
                else:
                    stack = stack_of(data, sets.rows(chosen))
                    fits = sweep(plan, replace(stack, neighbours=neighbours))
            yield chosen, fits


def sets_seconds(
    plan: Plan, data: Dataset, sets: TrainingSets, predicted: int, count: int
) -> float:
    """About how long `count` sets like these take, with this many rows predicted for each."""
    rows = int(sets.sizes.max())
    cost = cost_of(plan, data.inputs, data.task, rows)
    if blocks := shared_blocks(plan, data, sets):
        # Leaving one out needs an orthonormal basis too, and a few rows need a fit of their own.
        readings = len(data.y) / rows if sets.blocks else 10
        return cost.reading * readings + _pooled_cost(plan, data, blocks).seconds(count, predicted)
    return cost.seconds(count, predicted)


def shared_blocks(plan: Plan, data: Dataset, sets: TrainingSets) -> int:
    """How many summaries the sets can all be made from. 0 if they cannot, or it would not pay."""
    if data.task != "regression" or plan.over == "n":
        return 0
    if sets.blocks:
        blocks, typical = len(sets.blocks.rows), len(data.y) / len(sets.blocks.rows)
    elif sets.lacking is not None and len(sets.lacking) >= _MANY_OMISSIONS and plan.is_penalised:
        # Its orthonormal basis is held whole.
        blocks, typical = 1, min(len(sets.lacking), LIMITS.held_numbers / len(sets.lacking))
    else:
        return 0
    return blocks * all(
        model.kind == "polynomial"
        and is_exact(model)
        and 2 * width_of(model, data.inputs) < typical
        for model in plan.extremes
    )


def _pooled_cost(plan: Plan, data: Dataset, blocks: int) -> Cost:
    width = plan.most_parameters(data.inputs)
    return cost_of(plan, data.inputs, data.task, blocks * (width + 2))


def stack_size(cost: Cost, numbers: int) -> int:
    """How many sets, or targets, to fit at once when each needs this many numbers besides."""
    by_time = _STACK_SECONDS / max(cost.seconds(), 1e-9)
    return max(1, int(min(2 * PIECE / (cost.numbers + numbers + 1), by_time)))
