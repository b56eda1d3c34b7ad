"""POST /cv: the error on held-out rows at each value of a sweep, and the value to choose."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.data.dataset import Dataset
from core.data.splits import Folding, fold_rows
from core.experiments.common import (
    check_defined,
    check_response,
    data_notes,
    experiment,
    standard_error,
)
from core.experiments.pictures import Canvas, Curve, Pictured, Scene, canvas, curves
from core.experiments.swept import Swept, SweptValue, simplest_near_best, sweep_notes, swept
from core.experiments.truth import true_error
from core.messages import Note, first_of_each
from core.models.objective import bounded, expected, row_errors
from core.progress import claim, part
from core.settings.evaluation import Folds, Split, Sweep, folds_setting
from core.settings.fields import Part, seed_setting, setting
from core.sweep.cost import cost_of
from core.sweep.fits import Fits
from core.sweep.grids import plan_sweep
from core.sweep.leave_one_out import has_closed_form, leave_one_out
from core.sweep.plan import Plan
from core.sweep.run import stack_of, sweep
from core.sweep.sets import sets_seconds, sweep_sets

_DRAWN = 20


class CvRequest(Pictured):
    sweep: Sweep = Sweep()
    split: Split = Split()
    folds: Folds = folds_setting()
    seed: int = seed_setting("Another seed shuffles the rows into other folds.")
    brief: bool = setting(False, "Brief", "Leave out the refit, and each fold's own errors.")


class Refit(Part):
    """The best value, fitted again to all but the test rows."""

    rows: int
    terms: list[str]
    intercept: float | None
    coefficients: list[float | None]


class CvPicture(Scene):
    folds: list[int | None]
    """The fold that holds each point out: null for a test row, −1 for one never held out."""
    curves: list[list[Curve]]
    """By value, then fold (the first 20): that fold's fit on the grid."""
    refit: Curve | None


class CvResult(Swept):
    train_error: list[float]
    """The mean over folds of the error on their own training rows."""
    cv_error: list[float]
    """Pooled over all held-out rows."""
    cv_se: list[float]
    """The standard deviation of the fold errors over √folds; for a holdout, of the rows'."""
    fold_errors: list[list[float]]
    """By fold, then value. Empty in a brief answer."""
    best: SweptValue
    one_se: SweptValue
    """The simplest value whose error is within one standard error of the best."""
    best_index: int
    one_se_index: int
    refit: Refit | None
    """Null, like all that comes from it, only in a brief answer."""
    test_error: float | None
    """Of the refit; null without test rows."""
    true_error: float | None
    """The refit's expected error on new rows, where the truth is known."""
    picture: CvPicture | None


@dataclass(frozen=True, eq=False)
class FoldErrors:
    train: Floats
    held_out: Floats
    """Both are (folds, values)."""
    pooled: Floats
    se: Floats
    notes: list[Note]


@experiment
def cv(request: CvRequest, data: Dataset) -> CvResult:
    folding, test = fold_rows(data, request.split, request.folds, request.seed)
    rows, folds = folding.rows, len(folding.sizes)
    plan = plan_sweep(request.model, request.sweep, data, rows, len(rows) - folding.largest)
    view = canvas(data, request.frame, fine=False) if request.picture else None
    drawn = 0 if view is None or view.grid is None else min(folds, _DRAWN) * view.grid.shape[1]
    check_response((folds + drawn) * len(plan.values), "Use fewer folds or values.", "folds")
    if plan.over == "n":
        folding = folding.mixed(data, request.seed)
    seconds = cv_seconds(plan, data, folding) * (2 if drawn else 1) * (1 + 1 / folds)
    claim(seconds, "Use fewer folds or values, a simpler model, or fewer rows.", "sweep")
    with part(0, folds / (folds + 1)):
        errors = cross_validate(plan, data, folding)

    best = simplest_near_best(plan, data, rows, errors.pooled)
    one_se = simplest_near_best(plan, data, rows, errors.pooled, errors.se[best])

    refit = test_error = None
    if not request.brief:
        refit = sweep(Plan.single(plan.at(plan.values[best])), stack_of(data, rows))
    if refit and len(test):
        test_error = refit.error(data.x[None, test], data.y[None, test]).item()
    shared = swept(plan, request.sweep, data)
    return CvResult(
        **shared,
        train_error=errors.train.mean(axis=0).tolist(),
        cv_error=errors.pooled.tolist(),
        cv_se=errors.se.tolist(),
        fold_errors=[] if request.brief else errors.held_out.tolist(),
        best=shared["values"][best],
        one_se=shared["values"][one_se],
        best_index=best,
        one_se_index=one_se,
        refit=_described(refit, len(rows)) if refit else None,
        test_error=test_error,
        true_error=true_error(refit, data) if refit else None,
        picture=_picture(view, plan, data, folding, refit) if view else None,
        notes=first_of_each(
            data_notes(data, rows, max(min(folds, 10), 5))
            + errors.notes
            + sweep_notes(plan, data, rows)
        ),
    )


def cross_validate(plan: Plan, data: Dataset, folding: Folding) -> FoldErrors:
    """Fit to all but one fold and score on that fold, for each fold in turn."""
    folds = len(folding.sizes)
    notes: list[Note] = []
    (train, held_out), left = np.empty((2, folds, len(plan.values))), None
    if _leaves_one_out(plan, data, folding):
        train, held_out, notes = leave_one_out(plan, data, folding.held_out(np.arange(folds))[:, 0])
        left = np.flatnonzero(np.isnan(held_out).any(axis=1))
        seconds = sets_seconds(plan, data, folding.training_sets, 1, len(left))
        claim(seconds, "Many rows need a fit of their own. Use fewer folds.", "folds")

    def score(chosen: Ints, fits: Fits) -> tuple[Floats, Floats, Floats, list[Note]]:
        rows = folding.held_out(chosen)
        x, y, se = data.x.take(rows, axis=0), data.y[rows], np.zeros(len(plan.values))
        if folds == 1 < rows.size:
            se = standard_error(row_errors(data.task, bounded(fits.scores(x))[0, 0], y).T)
        return fits.train_error[:, 0], fits.error(x, y)[:, 0], se, fits.notes()

    for chosen, scored in sweep_sets(plan, data, folding.training_sets, score, left):
        train[chosen], held_out[chosen], se, noted = scored
        notes += noted
    check_defined(held_out)
    if folds > 1:
        se = standard_error(held_out)
    return FoldErrors(train, held_out, folding.sizes / folding.sizes.sum() @ held_out, se, notes)


def cv_seconds(plan: Plan, data: Dataset, folding: Folding) -> float:
    if _leaves_one_out(plan, data, folding):
        return 3 * cost_of(plan, data.inputs, data.task, len(data.y)).seconds(1, len(data.y))
    return sets_seconds(plan, data, folding.training_sets, folding.largest, len(folding.sizes))


def _leaves_one_out(plan: Plan, data: Dataset, folding: Folding) -> bool:
    return len(folding.sizes) == len(folding.rows) and has_closed_form(plan, data)


def _described(refit: Fits, rows: int) -> Refit:
    weights = refit.weights()
    return Refit(
        rows=rows,
        terms=weights.terms,
        intercept=curves(weights.intercepts)[0],
        coefficients=curves(weights.coefficients[0]),
    )


def _picture(
    view: Canvas, plan: Plan, data: Dataset, folding: Folding, refit: Fits | None
) -> CvPicture:
    fold = np.full(len(data.y), None)
    fold[folding.rows] = folding.fold
    drawn: Ints = np.arange(min(len(folding.sizes), _DRAWN))
    lines, line = np.empty((len(plan.values), 0, 0)), None
    if view.grid is not None:
        lines = np.empty((len(plan.values), len(drawn), view.grid.shape[1]))
        grid, sets = view.grid, folding.training_sets
        for chosen, scores in sweep_sets(plan, data, sets, lambda _, f: f.scores(grid), drawn):
            lines[:, chosen] = scores[:, 0].swapaxes(0, 1)
        line = curves(expected(data.task, refit.scores(view.grid)[0, 0, 0])) if refit else None
    return CvPicture(
        **vars(view.scene),
        folds=fold[view.shown].tolist(),
        curves=curves(expected(data.task, lines)),
        refit=line,
    )
