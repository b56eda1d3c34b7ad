"""How many training sets go into one stack, and whether stacks are fitted side by side.

Both depend on sizes alone, never on the clock or the cores.
"""

from core.sweep.cost import Cost
from core.sweep.fits import PIECE
from core.sweep.plan import Plan
from core.sweep.run import is_one_solve

# A stack takes about this long at most, so that progress moves and a cancelled request ends soon.
_LONGEST = 0.1
# Threads need several stacks to share. But a stack takes at least this long, and this long for each
# separate solve or descent, or Python's overhead would tell.
_SHARES, _SHORTEST, _SHORTEST_SOLVE, _SHORTEST_DESCENT = 8, 0.008, 0.002, 0.04
# Larger sets are fitted one at a time, so that threads add little to a request's memory.
_MOST_SIDE_BY_SIDE = 8 * PIECE


class Stacking:
    def __init__(self, plan: Plan, cost: Cost, numbers: int, count: int, again: float = 0) -> None:
        """For `count` sets that need this many numbers besides. Each stack costs `again` more."""
        each, numbers = max(cost.seconds(), 1e-9), cost.numbers + numbers + 1
        solves = 1 if is_one_solve(plan) else len(plan.values)
        least = solves * (_SHORTEST_DESCENT if plan.model.descent else _SHORTEST_SOLVE)
        most = min(int(each * count / max(least, _SHORTEST, 4 * again)), _SHARES)
        stacks = 1 << max(most.bit_length() - 1, 0)  # so that two or four threads end together
        self.size = max(1, int(min(2 * PIECE / numbers, _LONGEST / each, -(-count // stacks))))
        """How many sets, or targets, to fit at once."""
        self.is_long = count > self.size and each * count > _SHORTEST / 2
        self.is_light = is_light(numbers)


def is_light(numbers: int) -> bool:
    """Whether several sets that each need this many may be in memory at once."""
    return numbers <= _MOST_SIDE_BY_SIDE


def together(*stackings: Stacking) -> bool:
    """Whether threads would save time on these stacks, at little cost in memory."""
    return any(one.is_long for one in stackings) and all(one.is_light for one in stackings)
