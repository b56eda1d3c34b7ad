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
# Fewer terms on the same rows are the better start, unless this many must enter, leave or flip.
_MANY_CHANGES = {"regression": 8, "classification": 24}
# A long table is first fitted on every so-manyth row, if that leaves enough rows for each term.
_THINNING, _ROWS_PER_TERM, _FEWEST_ROWS = 16, 20, 500


def room_for_answers(plan: Plan, data: Dataset, sets: TrainingSets) -> Neighbours | None:
    """Where the first stack of folds or resamples leaves its answers, if others can use them."""
    if plan.over == "n" or (plan.over == "lambda" and len(plan.values) > _FEW_LAMBDAS):
        return None
    close, rows = sets.lacking is not None, int(sets.sizes.min())
    exact = [(model, width_of(model, data.inputs)) for model in plan.extremes if is_exact(model)]
    if data.task == "regression":
        # A lasso is soon found from 0, unless it has many terms. Then leave-one-out's guess pays.
        pays = close and any(m.lam > 0 and m.alpha > 0 and width > BROAD for m, width in exact)
    else:
        nested = plan.shares_columns and plan.over != "lambda" and len(plan.values) > 1
        pays = any(close or _helps(m.lam > 0, nested, width, rows) for m, width in exact)
    return Neighbours(close) if pays else None


def from_neighbours(data: Summarised, problems: Problems, stack: Stack | Pooled) -> Floats:
    """For each set, what the first stack of folds or resamples found. Empty if there was none."""
    known = stack.neighbours.answers.get(_key(data, problems)) if stack.neighbours else None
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
    neighbours, widths = stack.neighbours, problems.widths
    if not (stack.leads and neighbours and _is_short(problems.lambdas)):
        return
    width, rows = int(widths.max()), data.summary.rows[0]
    nested = int(widths.min()) < width
    if not (neighbours.close or _helps(problems.penalised, nested, width, rows)):
        return
    # Each set scales its columns in its own way, so the weights are passed on unscaled.
    scaling = data.design.scaling
    beta = path.beta * scaling.factor[:, None, None]
    intercepts = path.intercepts - np.vecdot(beta, scaling.mean[:, None, None])
    typical = _typical(replace(path, beta=beta, intercepts=intercepts))
    if nested and problems.penalised:
        order = np.argsort(widths)
        changes = np.count_nonzero(np.diff(np.sign(typical[order, :-1]), axis=0, prepend=0), axis=1)
        typical[order[changes < _MANY_CHANGES[stack.task]], -1] = np.nan
    neighbours.answers[_key(data, problems)] = typical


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


def _helps(penalised: bool, nested: bool, width: int, rows: int) -> bool:
    """Whether the answer on a set that differs in many rows is better than the usual start."""
    return not penalised or (not nested and _ROWS_TO_AGREE * width < rows)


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
