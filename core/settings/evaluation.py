"""The `split` and `sweep` blocks, and the part of a request that all experiments share."""

from typing import Annotated, Any, Literal, Self

from pydantic import Discriminator, Field, Tag, model_validator

from core.limits import LIMITS
from core.messages import Refusal
from core.settings.data import Data, Generated
from core.settings.fields import Block, Number, seed_setting, setting
from core.settings.model import Model

Axis = Literal["degree", "size", "lambda", "l1_ratio", "epochs", "dropout", "n", "model"]
Value = Annotated[
    Annotated[int | Number, Tag("number")] | Annotated[Model, Tag("object")],
    Discriminator(lambda v: "object" if type(v) in (dict, Model) else "number"),
]
_FoldNumbers = Annotated[list[Annotated[int, Field(ge=-(2**31), le=2**31)]], Field(fail_fast=True)]
Folds = int | Literal["loo", "holdout"] | _FoldNumbers | None


class Split(Block):
    """Rows held out from training. By default there are none."""

    validation: float = setting(
        0,
        "Validation",
        "The share of rows held out for choosing a model or stopping its training.",
        ge=0,
        lt=1,
        slider=(0, 0.4, 0.05),
    )
    test: float = setting(
        0,
        "Test",
        "The share of rows that influence nothing, kept for the final score.",
        ge=0,
        lt=1,
        slider=(0, 0.4, 0.05),
    )
    seed: int = seed_setting("Decides which rows are held out.")

    @model_validator(mode="after")
    def _leaves_training_rows(self) -> Self:
        if self.validation + self.test >= 1:
            raise Refusal(
                "The validation and test shares leave no rows to train on. Make them add up to "
                "less than 1.",
                "test",
            )
        return self


class Sweep(Block):
    """One setting, and the values to try for it."""

    over: Axis | None = setting(
        None,
        "Over",
        "The setting that changes. By default the model's degree or size, or λ if the model has "
        "a penalty but no lambda.",
        choices={
            "degree": "Degree",
            "size": "Size",
            "lambda": "λ",
            "l1_ratio": "α",
            "epochs": "Epochs",
            "dropout": "Dropout",
            "n": "Training rows",
            "model": "Model",
        },
    )
    values: list[Value] | None = setting(
        None,
        "Values",
        "Numbers, or model blocks for a sweep over models. By default a grid that suits the data.",
        min_length=1,
        max_length=LIMITS.sweep_values,
    )


class Experiment(Block):
    """A model and the data to try it on."""

    data: Data = Generated()
    model: Model = Field(default_factory=Model)


def folds_setting() -> Any:
    return setting(
        None,
        "Folds",
        'A number of folds, "loo" to leave out one row at a time, "holdout" to use the '
        "validation rows, or one fold number for each row. By default 10, or one for each row "
        "if there are fewer.",
        slider=(2, 20, 1),
    )


def picture_setting() -> Any:
    return setting(False, "Picture", "Also return the points and curves that a chart needs.")
