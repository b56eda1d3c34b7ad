"""Many training sets of one table's rows, such as folds, swept a stack at a time."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from core.arrays import Ints
from core.data.dataset import Dataset
from core.data.splits import TrainingSets
from core.limits import LIMITS
from core.sweep.cost import Cost, cost_of
from core.sweep.design import width_of
from core.sweep.fits import Fits
from core.sweep.plan import Plan, is_exact
from core.sweep.pools import AllButOnePool, BlockPool, Pool, Pooled
from core.sweep.run import stack_of, sweep
from core.sweep.stacking import Stacking, together
from core.sweep.starts import room_for_answers
from core.threads import results

_MANY_OMISSIONS = 100
# The share of its usual time that a fit takes if it starts from an answer on nearly the same rows.
_FROM_A_NEIGHBOUR = 0.45


def sweep_sets[Result](
    plan: Plan,
    data: Dataset,
    sets: TrainingSets,
    reduce: Callable[[Ints, Fits], Result],
    which: Ints | None = None,
) -> Iterator[tuple[Ints, Result]]:
    """Sweep training sets of a dataset's rows, a stack at a time.

    Gives the sets' numbers, and what `reduce` makes of those and their fits.
    """
    which = np.arange(len(sets.sizes)) if which is None else which
    pool = _pool_for(plan, data, sets)
    neighbours = room_for_answers(plan, data, sets)

    def fit(chosen: Ints, pooled: bool, leads: bool, share: float) -> tuple[Ints, Result]:
        if pool and pooled:
            fits = sweep(plan, Pooled(pool, chosen, data.inputs, data.task, neighbours, leads))
        else:
            stack = stack_of(data, sets.rows(chosen))
            fits = sweep(plan, replace(stack, neighbours=neighbours, leads=leads, share=share))
        return chosen, reduce(chosen, fits)

    stacks, at_once = _stacks(plan, data, sets, which, pool)
    # The first stack reads a pool's rows, or finds the answers from which the others start.
    alone = int(at_once and (pool is not None or neighbours is not None))
    if alone and len(chosen := stacks[0][0]) > (few := 1 + len(which) // 32):
        stacks[:1] = (chosen[:few], stacks[0][1]), (chosen[few:], stacks[0][1])
    jobs = [
        (share := len(chosen) / len(which), partial(fit, chosen, pooled, k == 0, share))
        for k, (chosen, pooled) in enumerate(stacks)
    ]
    return results(jobs, at_once, alone)


def _pool_for(plan: Plan, data: Dataset, sets: TrainingSets) -> Pool | None:
    if not shared_blocks(plan, data, sets):
        return None
    if sets.blocks:
        return BlockPool(data, sets.blocks, sets.sizes)
    assert sets.lacking is not None
    return AllButOnePool(data, sets.lacking, sets.sizes)


def _stacks(
    plan: Plan, data: Dataset, sets: TrainingSets, which: Ints, pool: Pool | None
) -> tuple[list[tuple[Ints, bool]], bool]:
    """Each stack's sets and whether the pool serves them, and whether stacks may run together."""
    rows, width = int(sets.sizes.max()), plan.most_parameters(data.inputs)
    sizes = sets.sizes[which]
    pooled = pool.suits(plan.extremes, which) if pool else np.zeros(len(which), dtype=bool)
    ways = {}
    if count := int(np.count_nonzero(pooled)):
        blocks = shared_blocks(plan, data, sets)
        cost = _pooled_cost(plan, data, blocks)
        ways[True] = Stacking(plan, cost, blocks * (width + 2) ** 2, count)
    if count < len(which):
        cost = cost_of(plan, data.inputs, data.task, rows)
        ways[False] = Stacking(plan, cost, rows * (width + len(data.inputs)), len(which) - count)
    stacks = []
    for size, pooling in sorted(set(zip(sizes.tolist(), pooled.tolist(), strict=True))):
        alike, step = which[(sizes == size) & (pooled == pooling)], ways[pooling].size
        stacks += [(alike[start : start + step], pooling) for start in range(0, len(alike), step)]
    return stacks, together(*ways.values())


def sets_seconds(
    plan: Plan, data: Dataset, sets: TrainingSets, predicted: int, count: int
) -> float:
    """About how long `count` sets like these take, with this many rows predicted for each."""
    rows = int(sets.sizes.max())
    cost = cost_of(plan, data.inputs, data.task, rows)
    near = sets.lacking is not None and room_for_answers(plan, data, sets) is not None
    share = _FROM_A_NEIGHBOUR if near and plan.is_penalised else 1
    if blocks := shared_blocks(plan, data, sets):
        # Leaving one out needs an orthonormal basis too, and a few rows need a fit of their own.
        readings = len(data.y) / rows if sets.blocks else 10
        pooled = _pooled_cost(plan, data, blocks)
        return cost.reading * readings + share * pooled.seconds(count, predicted)
    return share * cost.seconds(count, predicted)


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
