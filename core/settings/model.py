"""The `model` block: what is fitted, with which penalty, by which method."""

from dataclasses import dataclass
from typing import Literal, Self

from pydantic import model_validator

from core.limits import LIMITS
from core.messages import Refusal
from core.settings.fields import Block, FormulaText, Number, seed_setting, setting

KindName = Literal[
    "polynomial",
    "spline",
    "fourier",
    "gaussian",
    "random_features",
    "pca",
    "terms",
    "formula",
    "network",
]


@dataclass(frozen=True)
class Kind:
    """A kind of model, and the settings that have a meaning for it."""

    label: str
    help: str
    settings: tuple[str, ...]
    size_label: str | None = None
    classifies: bool = True


_SHARED = ("penalty", "lambda", "l1_ratio", "standardize", "descent")
_SIZED = ("size", *_SHARED)

KINDS: dict[KindName, Kind] = {
    "polynomial": Kind(
        "Polynomial", "All products of the inputs up to a degree.", ("degree", "center", *_SHARED)
    ),
    "spline": Kind(
        "Cubic spline", "Cubic pieces, joined smoothly, in each input.", _SIZED, "Terms per input"
    ),
    "fourier": Kind(
        "Fourier", "Sines and cosines, the slowest a little wider than an input's range.", _SIZED,
        "Terms per input",
    ),
    "gaussian": Kind("Gaussian bumps", "Bell curves spread over the data.", _SIZED, "Bumps"),
    "random_features": Kind(
        "Random features", "ReLU ramps in random directions, which are not trained.",
        ("seed", *_SIZED), "Features",
    ),
    "pca": Kind(
        "Principal components", "The directions in which the inputs vary most.", _SIZED,
        "Components",
    ),
    "terms": Kind("Typed terms", "A weighted sum of terms that you type.", ("terms", *_SHARED)),
    "formula": Kind(
        "Nonlinear formula", "A formula with parameters t0, t1, …, fitted from a start.",
        ("formula", "start"), classifies=False,
    ),
    "network": Kind(
        "Neural network", "One hidden layer, trained by gradient descent.",
        ("activation", *_SIZED), "Hidden units",
    ),
}  # fmt: skip


class Descent(Block):
    """Train by gradient descent instead of solving exactly."""

    learning_rate: float = setting(
        0.1,
        "Learning rate",
        "How far each step goes down the gradient. In a network, a layer with more than 8 inputs "
        "takes steps that are shorter in proportion.",
        gt=0,
        le=1e12,
        slider=(1e-4, 10, "log"),
    )
    epochs: int = setting(
        500,
        "Epochs",
        "Passes over the training rows.",
        ge=0,
        le=LIMITS.epochs,
        slider=(1, 20_000, "log"),
    )
    batch_size: int | None = setting(
        None,
        "Batch size",
        "Rows in each step. Without it, every step uses all the training rows.",
        ge=1,
        le=LIMITS.rows,
        slider=(1, 256, "log"),
    )
    momentum: float | None = setting(
        None,
        "Momentum",
        "The share of each step that carries over into the next. By default 0.9 for a network "
        "that steps on all rows at once, and otherwise 0.",
        ge=0,
        le=0.999,
        slider=(0, 0.99, 0.01),
    )
    init: Literal["zeros", "xavier", "ramp"] = setting(
        "xavier",
        "Start",
        "The first weights: all zero, normal with variance 1/inputs (Xavier), or 0, 1, 2, …",
        choices={"zeros": "Zeros", "xavier": "Xavier", "ramp": "Ramp"},
    )
    dropout: float = setting(
        0,
        "Dropout",
        "The share of the last layer's inputs that is zeroed at each step.",
        ge=0,
        le=0.99,
        slider=(0, 0.9, 0.05),
    )
    patience: int | None = setting(
        None,
        "Patience",
        "Stop after this many epochs without a lower validation loss, and keep the best weights.",
        ge=1,
        le=LIMITS.epochs,
        slider=(1, 2000, "log"),
    )
    whiten: bool = setting(
        False,
        "Whiten",
        "Rotate and scale the columns so that they are uncorrelated, with variance 1. It cannot "
        "be combined with the lasso.",
    )
    normalize_target: bool = setting(
        True,
        "Normalize y",
        "Descend on y centred and divided by its standard deviation. Results stay in y's units, "
        "and λ keeps its meaning.",
    )
    seed: int = seed_setting("Decides the first weights, the batches and the dropout.")


class Model(Block):
    """One kind of model. A setting that has no meaning for the kind is an error."""

    kind: KindName = setting(
        "polynomial",
        "Model",
        "The family of curves to choose from.",
        choices={name: kind.label for name, kind in KINDS.items()},
    )
    degree: int | None = setting(
        None,
        "Degree",
        "The highest power; 0 is the mean. By default 3 for one input and 1 for several.",
        ge=0,
        le=LIMITS.degree,
        slider=(0, LIMITS.degree, 1),
    )
    center: bool = setting(True, "Centre x", "Take powers of x − mean(x) instead of x.")
    size: int | None = setting(
        None,
        "Size",
        "How many terms or hidden units. By default 8, or every component if there are fewer.",
        ge=1,
        le=LIMITS.terms,
        slider=(1, 40, 1),
    )
    terms: list[FormulaText] = setting(
        ["x", "x^2"],
        "Terms",
        "Formulas in the inputs, such as x, x^2, exp(x) or sqrt(x).",
        min_length=1,
        max_length=100,
        fail_fast=True,
    )
    formula: FormulaText = setting(
        "t0 + t1*sin(t2*x)", "Formula", "A formula in the inputs and the parameters t0, t1, …"
    )
    start: list[Number] | None = setting(
        None,
        "Start",
        "The first guess at t0, t1, … By default all 1.",
        max_length=30,
        fail_fast=True,
    )
    activation: Literal["tanh", "relu"] = setting(
        "tanh",
        "Activation",
        "The curve of each hidden unit.",
        choices={"tanh": "tanh", "relu": "ReLU"},
    )
    seed: int = seed_setting("Decides the random features.")
    penalty: Literal["none", "ridge", "lasso", "elastic_net"] = setting(
        "none",
        "Penalty",
        "Ridge shrinks the weights, the lasso also sets some to zero, the elastic net mixes both.",
        choices={"none": "None", "ridge": "Ridge", "lasso": "Lasso", "elastic_net": "Elastic net"},
    )
    lam: float = setting(
        0,
        "λ",
        "How hard the penalty pulls the coefficients towards 0. A larger λ gives a simpler fit.",
        alias="lambda",
        ge=0,
        le=LIMITS.magnitude,
        slider=(1e-6, 100, "log"),
    )
    l1_ratio: float = setting(
        0.5,
        "α",
        "The elastic net's mix: 0 is ridge and 1 is the lasso.",
        ge=0,
        le=1,
        slider=(0, 1, 0.01),
    )
    standardize: bool = setting(
        True, "Standardize", "Centre each column and divide it by its standard deviation."
    )
    descent: Descent | None = setting(
        None, "Gradient descent", "Train by gradient descent instead of solving exactly."
    )

    @property
    def alpha(self) -> float:
        """The share of the penalty that is L1."""
        if self.penalty == "elastic_net":
            # Less than this changes no digit of a fit, and would put λmax beyond a float.
            return self.l1_ratio if self.l1_ratio > 1e-15 else 0.0
        return 1.0 if self.penalty == "lasso" else 0.0

    @model_validator(mode="after")
    def _settings_have_meaning(self) -> Self:
        kind = KINDS[self.kind]
        for name in sorted(self.model_fields_set.difference(kind.settings, ["kind"])):
            field = Model.model_fields[name]
            public = field.alias or name
            if public not in kind.settings and getattr(self, name) != field.default:
                raise Refusal(
                    f'"{public}" has no meaning for the model kind "{self.kind}", which takes '
                    f"{', '.join(kind.settings)}. Leave it out, or choose another kind.",
                    public,
                )
        if self.lam > 0 and self.penalty == "none":
            raise Refusal(
                'A lambda above 0 needs a penalty. Set "penalty" to ridge, lasso or '
                "elastic_net, or set lambda to 0.",
                "lambda",
            )
        return self
