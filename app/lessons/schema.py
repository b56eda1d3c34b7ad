"""What a lesson file holds. docs/writing-lessons.md describes each field."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, JsonValue

Identifier = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$")]
Text = Annotated[str, Field(min_length=1)]
Place = tuple[str | int, ...]


class Mistake(Exception):
    """A fault in a lesson file, and the field that has it."""

    def __init__(self, message: str, *place: str | int) -> None:
        super().__init__(message)
        self.place = place

    @property
    def field(self) -> str:
        """Such as steps[2].model.degree. Entries are counted from 1, as an author counts."""
        parts = (f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in self.place)
        return "".join(parts).removeprefix(".")


class Settings(BaseModel):
    """The blocks of the lab's state. A lesson, a step, a case and a chart can each set some."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    data: dict[str, JsonValue] = {}
    model: dict[str, JsonValue] = {}
    split: dict[str, JsonValue] = {}
    sweep: dict[str, JsonValue] = {}
    cv: dict[str, JsonValue] = {}
    biasvar: dict[str, JsonValue] = {}
    norms: dict[str, JsonValue] = {}
    view: dict[str, JsonValue] = {}

    @property
    def changes(self) -> dict[str, Any]:
        """The settings by their paths, such as {"model.degree": 3}."""
        return {
            path: value
            for block in Settings.model_fields
            for path, value in _flattened(block, getattr(self, block))
            if path != block
        }


def _flattened(path: str, value: JsonValue) -> Iterator[tuple[str, JsonValue]]:
    if isinstance(value, dict) and value:
        for key, inner in value.items():
            yield from _flattened(f"{path}.{key}", inner)
    else:
        yield path, value


class Case(Settings):
    """A button that puts the step into a known state, which text and claims can refer to."""

    label: Text


class Chart(Settings):
    figure: str
    name: Identifier | None = None
    title: str | None = None
    caption: str | None = None
    covered: bool = False
    buttons: bool = False
    hide: list[Literal["legend", "marker", "player"]] = []


def _chart_or_figure(chart: Any) -> Any:
    return {"figure": chart} if isinstance(chart, str) else chart


class Step(Settings):
    title: Text
    text: Text
    formula: str | None = None
    predict: Text
    choices: list[Text] = Field(min_length=2, max_length=4)
    answer: int = Field(ge=1)
    task: Text = Field(alias="try")
    explanation: Text
    controls: list[str] = Field([], max_length=3)
    cases: dict[Identifier, Case] = {}
    charts: list[Annotated[Chart, BeforeValidator(_chart_or_figure)]] = Field(
        min_length=1, max_length=4
    )
    claims: list[Text] = []

    @property
    def named_charts(self) -> dict[str, Chart]:
        return {chart.name or chart.figure: chart for chart in self.charts}


class LessonFile(Settings):
    title: Text
    summary: Text
    group: Text = "More lessons"
    steps: list[Step] = Field(min_length=2, max_length=5)
