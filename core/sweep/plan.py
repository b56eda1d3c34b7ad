"""A sweep made definite: a model with its defaults filled in, an axis, and checked values."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from core.data.dataset import Dataset
from core.limits import LIMITS
from core.messages import Refusal, counted, listing
from core.models.bases import BASES
from core.models.inputs import Inputs
from core.models.monomials import term_count
from core.models.parsing import parse
from core.models.sample import Sample
from core.settings.evaluation import Axis
from core.settings.model import KINDS, Descent, Model
from core.sweep.design import width_of

_DEFAULT_SIZE = 8
# For each numeric axis: whether its values are whole numbers, and their bounds.
_BOUNDS: dict[Axis, tuple[bool, float, float]] = {
    "degree": (True, 0, LIMITS.degree),
    "size": (True, 1, LIMITS.terms),
    "lambda": (False, 0, LIMITS.magnitude),
    "l1_ratio": (False, 0, 1),
    "epochs": (True, 0, LIMITS.epochs),
    "dropout": (False, 0, 0.99),
    "n": (True, 2, LIMITS.rows),
}
_NEEDS: dict[Axis, str] = {
    "degree": "a polynomial",
    "size": "a model with a size, such as a spline or a network",
    "lambda": 'a penalty: set the model\'s "penalty" to ridge, lasso or elastic_net',
    "l1_ratio": 'the elastic net: set "penalty" to elastic_net, with a lambda above 0',
    "epochs": 'gradient descent: add "descent" to the model',
    "dropout": 'gradient descent: add "descent" to the model',
}


@dataclass(frozen=True, eq=False)
class Plan:
    model: Model
    over: Axis
    values: Sequence[Any]
    memo: dict[Any, Any] = field(default_factory=dict)
    """Its widths and costs, which one request asks for several times."""

    @classmethod
    def single(cls, model: Model) -> Plan:
        """A single fit is a sweep of one value."""
        return cls(model, "model", [model])

    def at(self, value: Any) -> Model:
        """The model at one value."""
        model = self.model
        if self.over == "model":
            assert isinstance(value, Model)
            return value
        if self.over in ("epochs", "dropout"):
            assert model.descent
            return model.model_copy(
                update={"descent": model.descent.model_copy(update={self.over: value})}
            )
        if self.over == "n":
            return model
        return model.model_copy(update={"lam" if self.over == "lambda" else self.over: value})

    def only(self, value: Any) -> Plan:
        return Plan(self.model, self.over, [value])

    @cached_property
    def extremes(self) -> list[Model]:
        """Every model of a list; otherwise the one at the largest value."""
        return list(self.values) if self.over == "model" else [self.at(max(self.values))]

    @property
    def shares_columns(self) -> bool:
        """Whether every value is an exact fit to the first columns of the largest one."""
        nested = self.over in ("degree", "size") and is_nested(self.model)
        return is_exact(self.model) and (nested or self.over == "lambda")

    def widths(self, inputs: Inputs) -> list[int]:
        """Where columns are shared, how many each value uses."""
        if self.over == "lambda":
            return [width_of(self.model, inputs)] * len(self.values)
        if inputs not in self.memo:
            self.memo[inputs] = [
                term_count(inputs, v) if self.over == "degree" else width_of(self.at(v), inputs)
                for v in self.values
            ]
        widths: list[int] = self.memo[inputs]
        return widths

    def most_parameters(self, inputs: Inputs) -> int:
        return max(parameter_count(model, inputs) for model in self.extremes)

    @property
    def is_penalised(self) -> bool:
        """Whether every fit is."""
        return min(self.values if self.over == "lambda" else [m.lam for m in self.extremes]) > 0

    @property
    def is_linear_in_y(self) -> bool:
        """Whether, for regression, every fit is least squares or ridge."""
        return all(is_exact(m) and (m.lam == 0 or m.alpha == 0) for m in self.extremes)


def is_exact(model: Model) -> bool:
    """Whether the model is linear in its parameters and solved exactly."""
    return model.descent is None and model.kind != "formula"


def is_nested(model: Model) -> bool:
    """Whether a simpler model's columns are the first columns of a richer one's."""
    return model.kind == "polynomial" or (model.kind in BASES and BASES[model.kind].nested)


def parameter_count(model: Model, inputs: Inputs) -> int:
    """Without the intercept."""
    if model.kind == "network":
        return (len(inputs) + 2) * (model.size or 0)
    if model.kind == "formula":
        return parse(model.formula, inputs, "model", "formula", parameters=True).parameters - 1
    return width_of(model, inputs)


def axes_of(model: Model) -> list[Axis]:
    """The axes over which a sweep of this model has a meaning."""
    settings = KINDS[model.kind].settings
    descends = model.descent is not None or model.kind == "network"
    allowed: dict[Axis, bool] = {
        "degree": "degree" in settings,
        "size": "size" in settings,
        "lambda": model.penalty != "none",
        "l1_ratio": model.penalty == "elastic_net" and model.lam > 0,
        "epochs": descends,
        "dropout": descends,
        "n": True,
        "model": True,
    }
    return [axis for axis in allowed if allowed[axis]]


def resolve(model: Model, data: Dataset, *loc: str | int) -> Model:
    """Fill in the defaults that depend on the data, and refuse a model that does not suit it."""
    kind, loc = KINDS[model.kind], loc or ("model",)
    if data.task == "classification" and not kind.classifies:
        raise Refusal(
            "A nonlinear formula is fitted by least squares, so it cannot classify. Choose "
            "another kind of model, or the task regression.",
            *loc,
            "kind",
        )
    filled: dict[str, Any] = {}
    if "degree" in kind.settings and model.degree is None:
        filled["degree"] = 3 if len(data.inputs) == 1 else 1
    if "size" in kind.settings and model.size is None:
        filled["size"] = min(_DEFAULT_SIZE, largest_size(model, data.inputs))
    if model.kind == "network" and model.descent is None:
        filled["descent"] = Descent()
    if model.kind == "terms":
        # Learning the basis refuses a term that is undefined on any row, held out or not.
        BASES["terms"].learn(model, Sample(data.inputs, data.x[None], data.source_rows[None]))
    return model.model_copy(update=filled) if filled else model


def largest_size(model: Model, inputs: Inputs) -> int:
    return (model.kind in BASES and BASES[model.kind].largest_size(inputs)) or LIMITS.terms


def check_axis(model: Model, over: Axis) -> None:
    if over not in axes_of(model):
        raise Refusal(
            f"A sweep over {over} needs {_NEEDS[over]}. As it is, this model can be swept over "
            f"{listing(axes_of(model))}.",
            "sweep",
            "over",
        )


def checked_values(over: Axis, values: list[Any], data: Dataset, rows: int) -> list[Any]:
    """The values that a user gave. `rows` is the most that a training set can have."""
    found: list[Any] = []
    for k, value in enumerate(values):
        loc = ("sweep", "values", k)
        if isinstance(value, Model) != (over == "model"):
            wanted = 'model blocks, such as {"degree": 2}' if over == "model" else "numbers"
            raise Refusal(f"The values of a sweep over {over} must be {wanted}.", *loc)
        if isinstance(value, Model):
            found.append(resolve(value, data, *loc))
            continue
        whole, low, high = _BOUNDS[over]
        if not low <= value <= high or (whole and value != int(value)):
            raise Refusal(
                f"Each value of {over} must be a {'whole ' if whole else ''}number from {low:g} "
                f"to {high:,g}.",
                *loc,
            )
        if over == "n" and value > rows:
            raise Refusal(
                f"A training set has only {counted(rows, 'row')}, so the sweep cannot take "
                f"{value:,.0f} of them. Use smaller values or more data.",
                *loc,
            )
        found.append(int(value) if whole else float(value))
    return found


def label(value: Any) -> str:
    """A short name for a value."""
    if not isinstance(value, Model):
        return f"{value:,}" if isinstance(value, int) else f"{value:.3g}"
    name = KINDS[value.kind].label
    if value.kind == "polynomial":
        name = {0: "Mean", 1: "Linear"}.get(value.degree or 0, f"Degree {value.degree}")
    elif value.kind in ("terms", "formula"):
        name = ", ".join(value.terms) if value.kind == "terms" else value.formula
    else:
        name += f" ({value.size})"
    if value.lam:
        name += f", {value.penalty.replace('_', ' ')} λ = {value.lam:.3g}"
    return name + (", by descent" if value.descent and value.kind != "network" else "")
