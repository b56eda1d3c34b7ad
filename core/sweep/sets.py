"""Many training sets of one table's rows, such as folds, swept a stack at a time."""

from collections.abc import Hashable, Iterator
from dataclasses import replace

import numpy as np

from core.arrays import Floats, Ints
from core.data.dataset import Dataset
from core.data.splits import TrainingSets
from core.progress import checkpoint, part
from core.sweep.cost import Cost, cost_of
from core.sweep.design import width_of
from core.sweep.fits import PIECE, Fits
from core.sweep.plan import Plan, is_exact
from core.sweep.run import stack_of, sweep
from core.sweep.summaries import BlockSummaries, Merged

# A stack takes about this long at most, so that progress moves and a cancelled request ends soon.
_STACK_SECONDS = 0.1


def sweep_sets(
    plan: Plan, data: Dataset, sets: TrainingSets, which: Ints | None = None
) -> Iterator[tuple[Ints, Fits]]:
    """Sweep training sets of a dataset's rows, a stack at a time: the sets' numbers and fits."""
    which = np.arange(len(sets.sizes)) if which is None else which
    cost = cost_of(plan, data.inputs, data.task, int(sets.sizes.max()))
    width = plan.most_parameters(data.inputs)
    most = stack_size(cost, int(sets.sizes.max()) * (width + len(data.inputs)))
    merged, most_merged = np.zeros(len(which), dtype=bool), 0
    if sets.blocks and merges(plan, data, sets):
        blocks, counts = BlockSummaries(data, sets.blocks.rows), sets.blocks.counts
        merged = blocks.suit(counts[which]) if width > len(data.inputs) else ~merged
        most_merged = stack_size(
            replace(cost, reading=0, numbers=0), counts.shape[1] * (width + 2) ** 2
        )
    sizes, done = sets.sizes[which], 0
    neighbours: dict[Hashable, Floats] = {}
    for size, merging in sorted(set(zip(sizes.tolist(), merged.tolist(), strict=True))):
        alike, step = which[(sizes == size) & (merged == merging)], most_merged if merging else most
        for start in range(0, len(alike), step):
            chosen = alike[start : start + step]
            with part(done / len(which), (done := done + len(chosen)) / len(which)):
                checkpoint(0)
                if merging:
                    fits = sweep(plan, Merged(blocks, counts[chosen], data.inputs, data.task))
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
    if sets.blocks and merges(plan, data, sets):
        width = plan.most_parameters(data.inputs)
        merged = cost_of(plan, data.inputs, data.task, len(sets.blocks.rows) * (width + 2))
        return cost.reading * len(data.y) / rows + merged.seconds(count, predicted)
    return cost.seconds(count, predicted)


def merges(plan: Plan, data: Dataset, sets: TrainingSets) -> bool:
    """Whether summarising each block of rows once is possible, and saves work."""
    if not sets.blocks or data.task != "regression" or plan.over == "n":
        return False
    typical = len(data.y) / len(sets.blocks.rows)
    return all(
        model.kind == "polynomial"
        and is_exact(model)
        and 2 * width_of(model, data.inputs) < typical
        for model in plan.extremes
    )


def stack_size(cost: Cost, numbers: int) -> int:
    """How many sets, or targets, to fit at once when each needs this many numbers besides."""
    by_time = _STACK_SECONDS / max(cost.seconds(), 1e-9)
    return max(1, int(min(2 * PIECE / (cost.numbers + numbers + 1), by_time)))
