"""What this server offers, and whether it is up."""

from dataclasses import asdict
from functools import cache
from typing import Any, get_args

from fastapi import APIRouter, Request
from pydantic import BaseModel

from app.lessons.library import Library, library
from core.data.builtin import BUILTIN, BuiltinTable
from core.data.generators import GENERATORS, thumbnail
from core.experiments.biasvar import BiasVarRequest
from core.experiments.cv import CvRequest
from core.experiments.norms import NormsRequest
from core.limits import LIMITS, Limits
from core.settings.data import FromTable, Generated
from core.settings.evaluation import Axis, Split, Sweep
from core.settings.fields import Part, Task
from core.settings.model import KINDS, Descent, KindName, Model
from core.sweep.plan import axes_of

router = APIRouter(tags=["about"])

# The blocks that hold each group of settings, by the group's name in the pages' state.
_BLOCKS: dict[str, list[type[BaseModel]]] = {
    "data": [FromTable, Generated],
    "model": [Model],
    "model.descent": [Descent],
    "split": [Split],
    "sweep": [Sweep],
    "cv": [CvRequest],
    "biasvar": [BiasVarRequest],
    "norms": [NormsRequest],
}


class GeneratorEntry(Part):
    name: str
    """The value for `data.function`."""
    label: str
    description: str
    task: Task
    settings: list[str]
    """Which of spacing, range, inputs and correlation apply."""
    inputs: int
    correlation: float | None
    n: int
    noise: float
    degree: int
    """With `n` and `noise`: a good first experiment. A request's defaults do not depend on them."""
    thumbnail: list[list[float]]
    """Points in the unit square: [across, up], or [across, up, class]."""


class TableEntry(BuiltinTable):
    id: str


class KindEntry(Part):
    name: KindName
    label: str
    help: str
    settings: list[str]
    """The fields of `model` that have a meaning for this kind."""
    size_label: str | None
    classifies: bool
    exact_axes: dict[str, list[Axis]]
    """By penalty, what a sweep can go over without `descent`, given a λ above 0."""
    descent_axes: dict[str, list[Axis]]
    """The same with `descent`. Empty for a kind that does not take it."""


class LessonEntry(Part):
    name: str
    """Its page is /lessons/{name}, and a step's is /lessons/{name}#{number from 1}."""
    title: str
    summary: str
    group: str
    steps: list[str]
    """Their titles."""


class Catalog(Part):
    generators: list[GeneratorEntry]
    tables: list[TableEntry]
    """The built-in tables. Uploads are listed nowhere."""
    kinds: list[KindEntry]
    lessons: list[LessonEntry]
    limits: Limits
    settings: dict[str, dict[str, dict[str, Any]]]
    """The JSON schema of each setting, by block. `slider` is the useful part of its range, and
    `choices` labels its values."""


@router.get("/catalog")
def get_catalog(request: Request) -> Catalog:
    """Generators, built-in tables, kinds of model, lessons, limits and settings."""
    lessons = [
        LessonEntry(**vars(lesson) | {"steps": [step.written.title for step in lesson.steps]})
        for lesson in lessons_of(request).lessons.values()
    ]
    return catalog().model_copy(update={"lessons": lessons})


def lessons_of(request: Request) -> Library:
    return library(request.app.state.config.lessons_dir, setting_paths())


def setting_paths() -> list[str]:
    """Such as model.degree: every setting that has a control."""
    return [f"{block}.{name}" for block, names in catalog().settings.items() for name in names]


@router.get("/healthz")
async def healthz() -> dict[str, str]:
    """Answers once requests will be fast."""
    return {"status": "ok"}


@cache
def catalog() -> Catalog:
    """All but the lessons, which depend on the deployment."""
    return Catalog(
        generators=[
            GeneratorEntry(name=name, thumbnail=thumbnail(name), **vars(generator))
            for name, generator in GENERATORS.items()
        ],
        tables=[TableEntry(id=name, **dict(table)) for name, table in BUILTIN.items()],
        kinds=[
            KindEntry(
                name=name,
                exact_axes=_axes(name, None),
                descent_axes=_axes(name, Descent()) if "descent" in kind.settings else {},
                **asdict(kind),
            )
            for name, kind in KINDS.items()
        ],
        lessons=[],
        limits=LIMITS,
        settings={group: _settings(blocks) for group, blocks in _BLOCKS.items()},
    )


def _axes(kind: KindName, descent: Descent | None) -> dict[str, list[Axis]]:
    def model(penalty: str) -> Model:
        settings = {"kind": kind, "penalty": penalty, "lambda": int(penalty != "none")}
        return Model.model_validate(settings | {"descent": descent})

    penalties = get_args(Model.model_fields["penalty"].annotation)
    allowed = penalties if "penalty" in KINDS[kind].settings else ["none"]
    return {penalty: axes_of(model(penalty)) for penalty in allowed}


def _settings(blocks: list[type[BaseModel]]) -> dict[str, dict[str, Any]]:
    """The fields that carry a label and help, without the blocks nested among them."""
    return {
        name: schema
        for block in blocks
        for name, schema in block.model_json_schema()["properties"].items()
        if "title" in schema and "description" in schema and "oneOf" not in schema
    }
