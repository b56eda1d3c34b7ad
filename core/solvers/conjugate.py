"""Steps of a logistic fit that make do with an old factor: preconditioned conjugate gradients.

A new factor for k terms costs as much as about k/8 such steps. Each aims along Newton's direction
under the old weights, plus a share of the last direction (Polak and Ribière's), and goes as far as
the loss's true curvature says.
"""

from core.compiled import kernel
from core.solvers.active_set import Lasso
from core.solvers.cholesky import solve
from core.solvers.columns import add_columns
from core.solvers.log_loss import Logistic, assess
from core.solvers.vectors import add_scaled, copy, dot

# A step this many times the old factor's own shows that the factor is of no use.
_FURTHEST = 1e6


@kernel(once=True)
def conjugate_step(
    fit: Logistic, lasso: Lasso, l1: float, l2: float, excess: float, follows: bool
) -> bool:
    """Move the active terms and evaluate the fit. False, and no move, if a sign would change.

    `excess` is the sum of the errors. A step that `follows` another has the same terms and factor.
    """
    beta, sign, size = lasso.beta, lasso.sign, lasso.active.size[0]
    members, roots, moves = lasso.active.members[:size], fit.roots, lasso.work[2, : len(fit.y)]
    # The last entry of each vector is for the intercept of the centred columns.
    direction, pull, aim = fit.bearing[0, : size + 1], fit.bearing[1, : size + 1], fit.bearing[2]
    for k in range(size):
        aim[k] = lasso.gradient[members[k]] - l1 * sign[members[k]] - l2 * beta[members[k]]
    aim[size] = excess
    last_pull = fit.bearing[3, : size + 1]
    copy(last_pull, pull)
    copy(pull, aim)
    solve(lasso.active.lower, aim[:size])
    aim[size] /= dot(roots, roots)
    steepness = dot(pull, aim)
    share = (steepness - dot(last_pull, aim)) / aim[-1] if follows else 0.0
    aim[-1] = steepness
    if share > 0 and share * dot(direction, pull) > -steepness / 2:
        add_scaled(aim[: size + 1], share, direction)
    copy(direction, aim)

    for i in range(len(moves)):
        moves[i] = 0.0
    add_columns(moves, 1.0, direction, lasso.active.columns, members)
    curvature, level, weights = l2 * dot(direction[:size], direction), direction[size], fit.weights
    for i in range(len(moves)):
        moves[i] = level + moves[i] / roots[i]
        curvature += weights[i] * moves[i] * moves[i]
    length = dot(direction, pull) / curvature
    if not 0 < length < _FURTHEST:
        return False
    for k in range(size if l1 > 0 else 0):
        if not (beta[members[k]] + length * direction[k]) * sign[members[k]] > 0:
            return False
    for k in range(size):
        beta[members[k]] += length * direction[k]
        level -= fit.centres[members[k]] * direction[k]
    fit.point[0] += length * level
    add_scaled(fit.scores, length, moves)
    assess(fit)
    return True
