"""How text and claims point at a number in an answer: [case.]chart[.answer].field[index]…"""

import ast
from dataclasses import dataclass
from typing import Any, get_args

from pydantic import BaseModel

from app.lessons.offers import FIGURES
from app.lessons.schema import Mistake, Step
from core.experiments.catalog import EXPERIMENTS
from core.messages import listing

_LONGEST = 500


@dataclass(frozen=True)
class Source:
    """One answer: of which chart, with the step in which case (None for how it opens)."""

    case: str | None
    chart: str
    answer: str


@dataclass(frozen=True)
class Reference:
    source: Source
    path: tuple[str | ast.expr, ...]
    """Names of fields, and expressions for indices."""


def parse(text: str) -> ast.expr:
    if len(text) > _LONGEST:
        raise Mistake(f"This is longer than {_LONGEST} characters. Split it up.")
    try:
        return ast.parse(f"({text.strip()})", mode="eval").body
    except (SyntaxError, ValueError) as error:
        raise Mistake(f'"{text}" cannot be read: {error.args[0]}.') from None


def reference(node: ast.expr, step: Step) -> Reference:
    """Checked against the step's cases and charts, and the fields of the API's answers."""
    path: list[str | ast.expr] = []
    while isinstance(node, ast.Attribute | ast.Subscript):
        path.insert(0, node.attr if isinstance(node, ast.Attribute) else node.slice)
        node = node.value
    if not isinstance(node, ast.Name):
        raise Mistake(f'"{ast.unparse(node)}" is not the name of a chart or a case.')
    path.insert(0, node.id)

    case = str(path.pop(0)) if node.id in step.cases else None
    charts = step.named_charts
    if not path or path[0] not in charts:
        raise Mistake(
            f'"{path[0] if path else case}" is not a chart of this step. Its charts are called '
            f"{listing(list(charts))}."
        )
    chart = str(path.pop(0))
    answers = FIGURES[charts[chart].figure]
    answer = str(path.pop(0)) if path and path[0] in answers else next(iter(answers))
    _check_fields(EXPERIMENTS[answers[answer]].result, [p for p in path if isinstance(p, str)])
    return Reference(Source(case, chart, answer), tuple(path))


def _check_fields(result: type[BaseModel], names: list[str]) -> None:
    models = [result]
    for name in names:
        fields = {f.alias or key: f for model in models for key, f in model.model_fields.items()}
        if name not in fields:
            known = f" It has {listing(list(fields), most=len(fields))}." if fields else ""
            raise Mistake(f'The answer has no field "{name}" there.{known}')
        models = _models_in(fields[name].annotation)


def _models_in(annotation: Any) -> list[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return [annotation]
    return [model for inner in get_args(annotation) for model in _models_in(inner)]
