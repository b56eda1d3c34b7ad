"""What every request block and result shares."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from core.limits import LIMITS
from core.messages import Note

Task = Literal["regression", "classification"]
Number = Annotated[float, Field(ge=-LIMITS.magnitude, le=LIMITS.magnitude)]
Name = Annotated[str, Field(max_length=1000)]
FormulaText = Annotated[str, Field(min_length=1, max_length=LIMITS.formula_length)]
# Long lists stop at their first bad entry, since a report on each would outgrow the request.
# One value for each point with one input; one row for each point with several.
Points = Annotated[
    list[Number | Name | Annotated[list[Number | Name], Field(fail_fast=True)]],
    Field(max_length=LIMITS.rows),
    Field(fail_fast=True),
]


class Block(BaseModel):
    """Part of a request. An unknown field, NaN or infinity is an error."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, serialize_by_alias=True
    )


class Part(BaseModel):
    """Part of a response. It cannot be built with NaN or infinity in it."""

    model_config = ConfigDict(
        allow_inf_nan=False,
        serialize_by_alias=True,
        validate_by_name=True,
        use_attribute_docstrings=True,
    )


class Result(Part):
    """A whole response."""

    notes: list[Note]
    """What the reader should know about these numbers."""


def setting(
    default: Any,
    label: str,
    help: str,
    *,
    slider: tuple[float, float, float | Literal["log"]] | None = None,
    choices: dict[str, str] | None = None,
    **bounds: Any,
) -> Any:
    """A field with what a page needs to show it.

    `slider` is (from, to, step): the useful part of the allowed range. `choices` labels the
    values of a fixed set.
    """
    extra: dict[str, Any] = {}
    if slider:
        extra["slider"] = dict(zip(("min", "max", "step"), slider, strict=True))
    if choices:
        extra["choices"] = choices
    return Field(default, title=label, description=help, json_schema_extra=extra, **bounds)


def seed_setting(help: str) -> Any:
    return setting(0, "Seed", help, ge=0, le=2**32 - 1)
