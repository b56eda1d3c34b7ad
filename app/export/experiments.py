"""For each experiment, the plan and the rows that Fitscope used, ready for its template.

Of Fitscope's answer a script gets only what was chosen beforehand: names, grids and counts.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from app.export.truths import describe_truth
from core.arrays import Ints
from core.data.dataset import Dataset
from core.data.points import points_at
from core.data.splits import bootstrap, fold_rows, split_rows
from core.experiments.biasvar import BiasVarRequest, BiasVarResult
from core.experiments.cv import CvRequest, CvResult
from core.experiments.fit import FitRequest, FitResult
from core.experiments.path import PathRequest, PathResult
from core.experiments.study import Study
from core.experiments.swept import simplest_first
from core.settings.data import Generated
from core.sweep.grids import plan_sweep
from core.sweep.plan import Plan, resolve

# To average over the noise exactly, a script fits a rows × rows matrix of targets.
_MOST_EXACT_ROWS = 1_000
# Each event costs a script about 20 fits.
_MOST_EVENTS = 200


@dataclass(frozen=True, eq=False)
class Outline:
    template: str
    plan: Plan
    rows: Ints
    """The rows that training sets are taken from."""
    smallest: int
    """The size of the smallest training set."""
    context: dict[str, Any]


def _fit(request: FitRequest, data: Dataset, result: FitResult) -> Outline:
    parts, at = split_rows(data, request.split), request.predict_at
    points = None if at is None else points_at(at, data, "predict_at")
    context = {"parts": parts, "points": points, "terms": result.terms}
    return Outline("fit", Plan.single(result.model), parts.train, len(parts.train), context)


def _cv(request: CvRequest, data: Dataset, result: CvResult) -> Outline:
    folding, test = fold_rows(data, request.split, request.folds, request.seed)
    rows, size = folding.rows, int(len(folding.rows) - folding.sizes.max())
    plan = plan_sweep(request.model, request.sweep, data, rows, size)
    if plan.over == "n":
        folding, size = folding.mixed(data, request.seed), min(plan.values)
    context = {
        "values": result.model_dump(include={"values"})["values"],
        "folding": folding,
        "test": test,
        "leaves_one_out": request.folds == "loo" and plan.over != "n",
        "simplest_first": simplest_first(plan, data),
    }
    return Outline("cv", plan, rows, size, context)


def _biasvar(request: BiasVarRequest, data: Dataset, result: BiasVarResult) -> Outline:
    pool = split_rows(data, request.split).seen
    plan = plan_sweep(request.model, request.sweep, data, pool, len(pool), fresh=True)
    study = Study.of(data, pool, request.seed, request.predict_at, len(plan.values))
    sizes = plan.values if plan.over == "n" else [len(pool)]
    context: dict[str, Any] = {
        "values": result.model_dump(include={"values"})["values"],
        "resamples": result.resamples,
        "seed": request.seed,
        "study": study,
        "points": study.x if request.predict_at else None,
    }
    if not isinstance(request.data, Generated):
        blocks = bootstrap(pool, len(pool), 1, request.seed, pool[:0])[0].blocks
        context["in_blocks"] = blocks is not None
        # A bootstrap sample holds about two thirds of the rows.
        return Outline("biasvar_table", plan, pool, min(sizes) * 2 // 3, context)
    truth = describe_truth(request.data, data)
    each = [plan.only(value) if plan.over == "model" else plan for value in plan.values]
    linear = [one.is_linear_in_y and not truth["classes"] for one in each]
    exact = [is_linear and max(sizes) <= _MOST_EXACT_ROWS for is_linear in linear]
    context |= {"truth": truth, "exact": exact, "rougher": exact != linear}
    return Outline("biasvar_generated", plan, pool, min(sizes), context)


def _path(request: PathRequest, data: Dataset, result: PathResult) -> Outline:
    model, parts = resolve(request.model, data), split_rows(data, request.split)
    context = {
        "parts": parts,
        "terms": result.terms,
        "traces_events": len(result.events) <= _MOST_EVENTS,
    }
    plan = Plan(model, "lambda", result.lambdas)
    return Outline("path", plan, parts.train, len(parts.train), context)


OUTLINES: dict[str, Callable[..., Outline]] = {
    "fit": _fit,
    "cv": _cv,
    "biasvar": _biasvar,
    "regularization-path": _path,
}
