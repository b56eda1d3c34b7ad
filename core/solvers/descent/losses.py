"""A row's loss, and its residual: the loss's derivative in the score."""

from core.compiled import kernel
from core.models.objective import WORST_LOG_LOSS
from core.solvers.lanes import Lanes, clamp, if_greater
from core.solvers.sigmoid import chances


@kernel(inline=True)
def residual_of[Numbers: (float, Lanes)](score: Numbers, y: Numbers, classes: bool) -> Numbers:
    """ŷ − y for the loss ½ (ŷ − y)², and p − y for the loss −log P(y)."""
    return (chances(score)[1] if classes else score) - y


@kernel(inline=True)
def log_loss_parts[Numbers: (float, Lanes)](
    score: Numbers, y: Numbers, residual: Numbers
) -> tuple[Numbers, Numbers]:
    """(a, b) such that −log P(y) = a − log b.

    b is P(the likelier class), and a is |score| if that class is wrong. Since b ≥ ½, hundreds of
    rows can be multiplied without underflow, and share one logarithm.
    """
    p = residual + y
    return clamp((1.0 - 2.0 * y) * score, 0.0, WORST_LOG_LOSS), if_greater(p, 0.5, p, 1.0 - p)
