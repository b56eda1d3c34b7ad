"""From a request to the text of its script."""

import ast
import re
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from app.export import literals
from app.export.experiments import OUTLINES, Outline
from app.export.kinds import require_exportable
from app.export.pipelines import Pipeline
from core.data.dataset import Dataset
from core.experiments.catalog import EXPERIMENTS
from core.limits import LIMITS
from core.messages import Refusal
from core.models.bases import fourier
from core.models.sample import numeric_inputs
from core.progress import claim
from core.settings.evaluation import Experiment
from core.settings.model import KINDS
from core.sweep.plan import Plan

_SECONDS_FOR_CODE, _SECONDS_PER_NUMBER = 0.01, 2e-6

_STANDARD_LIBRARY = {"collections": ["defaultdict"], "itertools": ["combinations_with_replacement"]}
_SCIKIT_LEARN = {
    "sklearn.base": ["BaseEstimator", "ClassifierMixin", "RegressorMixin", "TransformerMixin"],
    "sklearn.compose": ["make_column_transformer"],
    "sklearn.decomposition": ["PCA"],
    "sklearn.dummy": ["DummyClassifier", "DummyRegressor"],
    "sklearn.linear_model": [
        "ElasticNet",
        "Lasso",
        "LinearRegression",
        "LogisticRegression",
        "Ridge",
    ],
    "sklearn.metrics": ["accuracy_score", "mean_squared_error", "r2_score"],
    "sklearn.model_selection": ["LeaveOneOut", "PredefinedSplit"],
    "sklearn.pipeline": ["make_pipeline"],
    "sklearn.preprocessing": ["FunctionTransformer", "PolynomialFeatures", "StandardScaler"],
}

_TEMPLATES = Environment(
    loader=PackageLoader("app.export"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters.update(literal=literals.literal, comment=literals.comment)
_TEMPLATES.globals.update(KINDS=KINDS, PERIOD=fourier.PERIOD)


def write_script(experiment: str, request: Experiment, data: Dataset) -> str:
    """The experiment runs first: its refusals apply, and its notes shape the script."""
    require_exportable(request)
    draws_its_rows = experiment == "biasvar" and data.truth is not None
    _claim_room(0 if draws_its_rows else data.x.size + data.y.size)
    result = EXPERIMENTS[experiment].run(request.model_copy(update={"picture": False}), data)
    notes = frozenset(note.code for note in result.notes)
    with np.errstate(all="ignore"):
        outline = OUTLINES[experiment](request, data, result)
        pipelines = _pipelines(outline, data, notes)
        numeric = numeric_inputs(data.inputs)
        context = outline.context | {
            "experiment": experiment,
            "template": outline.template,
            "plan": outline.plan,
            "data": data,
            "classifies": data.task == "classification",
            "numeric": numeric,
            "indicators": sorted(set(range(len(data.inputs))) - set(numeric)),
            "notes": notes,
            "pipelines": pipelines,
            "pipeline": pipelines[0],
        }
        code = _render("model", context) + _render(outline.template, context)
    code = _render("helpers", context | {"used": _names_in(code)}) + code
    used = _names_in(code)
    imports = [_imports(modules, used) for modules in (_STANDARD_LIBRARY, _SCIKIT_LEARN)]
    rows = "" if draws_its_rows else literals.table(np.column_stack([data.x, data.y]))
    return _render(
        "script", context | {"code": code, "imports": imports, "used": used, "table": rows}
    )


def _claim_room(numbers: int) -> None:
    if numbers > LIMITS.script_numbers:
        raise Refusal(
            f"A script carries its own data, at most {LIMITS.script_numbers:,} numbers, and this "
            f"data has {numbers:,}. Use fewer rows or features.",
            "data",
            code="too_much_data",
        )
    claim(_SECONDS_FOR_CODE + numbers * _SECONDS_PER_NUMBER, "Use fewer rows or features.", "data")


def _pipelines(outline: Outline, data: Dataset, notes: frozenset[str]) -> list[Pipeline]:
    plan, plans = outline.plan, {"make_model": outline.plan}
    if plan.over == "model" and outline.template != "fit":
        plans = {f"model_{k + 1}": Plan.single(model) for k, model in enumerate(plan.values)}
    return [
        Pipeline(name, one, data, outline.rows, outline.smallest, notes)
        for name, one in plans.items()
    ]


def _render(name: str, context: dict[str, Any]) -> str:
    return _TEMPLATES.get_template(f"{name}.py.jinja").render(context)


def _names_in(code: str) -> set[str]:
    # A syntax tree of a long list of numbers would be slow and large, and holds no name.
    tree = ast.parse(re.sub(r"(?m)^    [-\[0-9][-+\[\]0-9.e, ]*,\n", "", code))
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _imports(modules: dict[str, list[str]], used: set[str]) -> list[str]:
    wanted = {module: [n for n in names if n in used] for module, names in modules.items()}
    return [f"from {module} import {', '.join(names)}" for module, names in wanted.items() if names]
