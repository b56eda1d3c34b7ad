"""Leave-one-out errors of least squares from a single fit.

Leaving out row i turns its residual e into e/(1 − h), where h is the row's leverage, and lowers the
others' sum of squares by e²/(1 − h). That needs the columns to span the same curves without row i,
so it does not hold with a penalty, whose scaling is learnt again, or with knots or components.
"""

import numpy as np

from core.arrays import Floats, Ints
from core.data.dataset import Dataset
from core.messages import Note
from core.sweep.plan import Plan, is_exact
from core.sweep.regression import RegressionFits
from core.sweep.run import stack_of, sweep

# Dividing by less than this would lose digits, so such a row is left to an ordinary refit.
_SMALLEST_DIVISOR = 1e-3


def has_closed_form(plan: Plan, data: Dataset) -> bool:
    model = plan.extremes[0]
    return (
        data.task == "regression"
        and (plan.over == "degree" or (plan.over == "model" and len(plan.values) == 1))
        and model.kind in ("polynomial", "terms")
        and is_exact(model)
        and model.lam == 0
    )


def leave_one_out(plan: Plan, data: Dataset, rows: Ints) -> tuple[Floats, Floats, list[Note]]:
    """The training and held-out errors, each (rows, values). NaN marks a row that needs a refit."""
    stack = stack_of(data, rows)
    fits = sweep(plan, stack)
    assert isinstance(fits, RegressionFits)
    kept, units, inverse = fits.factored.orthonormal()
    if plan.extremes[0].kind == "terms" and not kept.all():
        inverse = fits.factored.from_all_columns(units)
    within = (np.flatnonzero(kept) < fits.problems.widths[:, None]).astype(np.float64)
    n = len(rows)
    train, held = np.empty((2, n, len(plan.values)))
    for piece in fits.pieces(n):
        orthonormal = inverse[0] @ fits.data.design.columns(stack.x[:, piece])[0]
        divisor = 1 - (1 + within @ orthonormal**2) / n
        divisor[divisor < _SMALLEST_DIVISOR] = np.nan
        squares = (stack.y[0, :, piece] - fits.predict(stack.x[:, piece])[0, 0]) ** 2
        held[piece] = (squares / divisor**2).T
        train[piece] = np.maximum(n * fits.train_error[0] - (squares / divisor).T, 0) / (n - 1)
    return train, held, fits.notes()
