"""The `data` block: where the rows come from."""

from typing import Annotated, Any, Literal, Self

from pydantic import Discriminator, Field, Tag, model_validator

from core.limits import LIMITS
from core.messages import Refusal
from core.settings.fields import Block, FormulaText, Name, Number, Task, seed_setting, setting


class _Data(Block):
    task: Task | None = setting(
        None,
        "Task",
        "Predict a number, or one of two classes. By default, classification for a "
        "classification generator or a text target with two values.",
        choices={"regression": "Regression", "classification": "Classification"},
    )


class Generated(_Data):
    """Rows drawn from a known truth."""

    source: Literal["generated"] = "generated"
    function: FormulaText = setting(
        "sine", "Function", "A generator from GET /catalog, or a formula in x such as sin(pi*x)."
    )
    n: int = setting(
        30, "Points", "How many rows to draw.", ge=2, le=LIMITS.rows, slider=(5, 1000, "log")
    )
    noise: float = setting(
        0.3,
        "Noise",
        "The standard deviation of the noise added to y, or for classes, to the points.",
        ge=0,
        le=LIMITS.magnitude,
        slider=(0, 1, 0.01),
    )
    spacing: Literal["even", "random"] = setting(
        "even",
        "Spacing",
        "How x is spread over the range. Several inputs are always random.",
        choices={"even": "Even", "random": "Random"},
    )
    range: tuple[Number, Number] = setting((-1, 1), "Range", "The lowest and highest x.")
    inputs: int | None = setting(
        None,
        "Inputs",
        "How many inputs, for a generator that can have several.",
        ge=1,
        le=LIMITS.columns,
        slider=(2, 100, 1),
    )
    correlation: float | None = setting(
        None,
        "Correlation",
        "How alike neighbouring inputs are, for a generator with correlated inputs.",
        ge=0,
        le=0.999,
        slider=(0, 0.99, 0.01),
    )
    seed: int = seed_setting("Another seed draws another sample.")

    @model_validator(mode="after")
    def _range_rises(self) -> Self:
        if self.range[0] >= self.range[1]:
            raise Refusal("The range must go from a lower number to a higher one.", "range")
        return self


class _Given(_Data):
    positive: Name | Number | None = setting(
        None,
        "Class to predict",
        "The value of the target that counts as class 1; all others are class 0. Needed when "
        "the target has more than two values.",
    )


class Inline(_Given):
    """Rows given in the request."""

    source: Literal["inline"] = "inline"
    x: list[Number | Annotated[list[Number | None], Field(fail_fast=True)] | None] = setting(
        ..., "x", "One number, or one list of numbers, for each row. null is missing.",
        max_length=LIMITS.rows, fail_fast=True,
    )  # fmt: skip
    y: list[Number | Name | None] = setting(
        ...,
        "y",
        "One number or class name for each row. null is missing.",
        max_length=LIMITS.rows,
        fail_fast=True,
    )
    names: list[Name] | None = setting(
        None, "Names", "The names of the inputs. By default x, or x1, x2, …", fail_fast=True
    )
    truth: Generated | None = setting(
        None,
        "Truth",
        "A generator whose true curve is drawn beside the fit. It affects no number.",
    )


class FromTable(_Given):
    """Rows of a built-in or uploaded table."""

    source: Literal["table"] = "table"
    id: Name = setting("diabetes", "Table", "The name of a built-in table, or an upload's id.")
    target: Name | None = setting(
        None, "Target", "The column to predict. By default the table's suggested target."
    )
    features: list[Name] | None = setting(
        None,
        "Features",
        "The columns to predict from. By default every other column that is not a label or id.",
        min_length=1,
        max_length=LIMITS.columns,
        fail_fast=True,
    )


def _source(data: Any) -> Any:
    if isinstance(data, dict):
        source = data.get("source", "generated")
        return source if isinstance(source, str) else None
    return getattr(data, "source", None)


Data = Annotated[
    Annotated[Generated, Tag("generated")]
    | Annotated[Inline, Tag("inline")]
    | Annotated[FromTable, Tag("table")],
    Discriminator(
        _source,
        custom_error_type="unknown_source",
        custom_error_message='The data must be an object whose "source" is generated, inline '
        "or table.",
    ),
    Field(description="Where the rows come from."),
]
