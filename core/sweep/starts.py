"""Guesses from which a search needs few steps: the answers on rows much like its own.

A guess is (problems, β and the intercept). It saves time, and leaves no trace in the answer.
"""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from core.arrays import Floats, Ints
from core.data.dataset import Dataset
from core.data.splits import TrainingSets
from core.models.scaling import reciprocal
from core.solvers.newton import SOLVED
from core.solvers.path import NO_GUESSES, Path, solve_path
from core.sweep.design import width_of
from core.sweep.fits import Neighbours, Stack
from core.sweep.linear import Problems
from core.sweep.plan import Plan, is_exact
from core.sweep.pools import Pooled
from core.sweep.summaries import BROAD, Summarised

# Along a longer path, the answers at the last two λ give a better start than any other.
_FEW_LAMBDAS = 3
# Sets that differ in more than a row have nearly the same answer only with this many rows a term.
_ROWS_TO_AGREE = 30
# A long table is first fitted on every so-manyth row, if that leaves enough rows for each term.
_THINNING, _ROWS_PER_TERM, _FEWEST_ROWS = 16, 20, 500


def room_for_answers(plan: Plan, data: Dataset, sets: TrainingSets) -> Neighbours | None:
    """Where the first stack of folds or resamples leaves its answers, if others can use them."""
    if plan.over == "n" or (plan.over == "lambda" and len(plan.values) > _FEW_LAMBDAS):
        return None
    if data.task == "regression" and sets.lacking is None:
        return None
    nested = plan.shares_columns and plan.over != "lambda" and len(plan.values) > 1
    exact = [model for model in plan.extremes if is_exact(model)]
    rows = sets.sizes.min() / (1 if sets.lacking is not None else _ROWS_TO_AGREE)
    exact = [m for m in exact if _helps(m.lam > 0, nested, width_of(m, data.inputs), rows)]
    if data.task == "classification":
        return {} if exact else None
    # A lasso is soon found from 0, unless it has many terms. Then leave-one-out's guess pays.
    sparse = [model for model in exact if model.lam > 0 and model.alpha > 0]
    broad = any(width_of(model, data.inputs) > BROAD for model in sparse)
    return {} if broad else None


def from_neighbours(data: Summarised, problems: Problems, stack: Stack | Pooled) -> Floats:
    """For each set, what the first stack of folds or resamples found. Empty if there was none."""
    known = stack.neighbours.get(_key(data, problems)) if stack.neighbours else None
    if known is None:
        return NO_GUESSES
    guesses, scaling = np.tile(known, (len(data.summary.rows), 1, 1)), data.design.scaling
    guesses[..., :-1] *= reciprocal(scaling.factor)[:, None]
    guesses[..., -1] += scaling.mean @ known[:, :-1].T
    return guesses


def from_another_mix(data: Summarised, problems: Problems, stack: Stack) -> Floats:
    """For each set, its own answer under the last α of a sweep. Empty if there was none."""
    guesses: Floats = stack.memo.get(_mix_key(data, problems), NO_GUESSES)
    return guesses


def tell_other_mixes(data: Summarised, problems: Problems, stack: Stack, path: Path) -> None:
    if problems.penalised and path.status.shape[1:] == (1, 1):
        stack.memo[_mix_key(data, problems)] = _answers(path)[:, 0]


def tell_neighbours(
    data: Summarised, problems: Problems, stack: Stack | Pooled, path: Path
) -> None:
    if not stack.leads or stack.neighbours is None:
        return
    widths, rows = problems.widths, data.summary.rows[0]
    helps = _helps(problems.penalised, widths.min() < widths.max(), widths.max(), rows)
    if helps and _is_short(problems.lambdas):
        # Each set scales its columns in its own way, so the weights are passed on unscaled.
        scaling = data.design.scaling
        beta = path.beta * scaling.factor[:, None, None]
        intercepts = path.intercepts - np.vecdot(beta, scaling.mean[:, None, None])
        unscaled = replace(path, beta=beta, intercepts=intercepts)
        stack.neighbours[_key(data, problems)] = _typical(unscaled)


def from_some_rows(
    columns: Floats, y: Floats, widths: Ints, lambdas: Floats, alpha: float
) -> Floats:
    """For each set, the answer on a sample of the rows. Empty if they are too few for that."""
    sets, width, rows = columns.shape
    if rows < _THINNING * max(_ROWS_PER_TERM * width, _FEWEST_ROWS) or not _is_short(lambdas):
        return NO_GUESSES
    some = slice(None, None, _THINNING)
    path = solve_path(columns[..., some], y[..., some], True, widths, lambdas, alpha)
    return np.tile(_typical(path), (sets, 1, 1))


def _helps(penalised: bool, nested: bool, width: int, rows: float) -> bool:
    """Under a penalty, fewer terms on the same rows are the better start. So is the usual way down
    from a large λ where terms outnumber rows, since neighbours then use quite different terms."""
    return not penalised or (not nested and width < rows)


def _is_short(lambdas: Floats) -> bool:
    return len(set(lambdas)) <= _FEW_LAMBDAS


def _key(data: Summarised, problems: Problems) -> Hashable:
    numbers = problems.alpha, problems.lambdas.tobytes(), problems.widths.tobytes()
    return data.model.model_dump_json(), *numbers


def _mix_key(data: Summarised, problems: Problems) -> Hashable:
    return data, problems.lambdas.tobytes(), problems.widths.tobytes()


def _answers(path: Path) -> Floats:
    return np.concatenate([path.beta, path.intercepts[..., None]], axis=3)


def _typical(path: Path) -> Floats:
    """The median over the fits, which keeps a lasso's zeros.

    It is marked by NaN where many are not solved: a start that leads to separation only loses time.
    """
    answers = _answers(path)
    answers = np.sort(answers.reshape(-1, *answers.shape[2:]), axis=0)
    typical: Floats = (answers[len(answers) // 2] + answers[(len(answers) - 1) // 2]) / 2
    typical[(path.status == SOLVED).mean(axis=(0, 1)) < 0.75, -1] = np.nan
    return typical
