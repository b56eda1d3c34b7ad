"""The true functions that generators draw from. None of them depends on the seed."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np
from scipy.special import expit

from core.arrays import Floats
from core.data.dataset import Truth
from core.data.shapes import Shape
from core.limits import LIMITS
from core.messages import Refusal
from core.models.formula import Formula
from core.models.inputs import Input
from core.models.parsing import parse
from core.settings.data import Generated

SPARSE_WEIGHTS = (1.0, 0.75, 0.0, 0.0, -0.5)
DENSE_WEIGHT = 0.1


def curve(text: str, data: Generated, inputs: int) -> Truth:
    """A formula in one input. Outside the range it may be undefined, and is then NaN."""
    formula, coefficients = _read_curve(text, data.range)
    truth = _over_range(partial(_values, formula, data.range), data, inputs)
    if coefficients is None:
        return truth
    return replace(
        truth,
        weights=np.array(coefficients[1:]) if len(coefficients) == 2 else None,
        powers=tuple(power for power, coefficient in enumerate(coefficients) if coefficient),
    )


def _over_range(mean: Callable[[Floats], Floats], data: Generated, inputs: int) -> Truth:
    even = data.spacing == "even" and inputs == 1

    def draw_x(rng: np.random.Generator, sets: int, rows: int) -> Floats:
        if even:
            return np.linspace(*data.range, rows)[None, :, None].repeat(sets, axis=0)
        return rng.uniform(*data.range, (sets, rows, inputs))

    return Truth(mean, draw_x, data.noise, fixed_x=even, span=data.range if inputs == 1 else None)


@lru_cache(maxsize=256)
def _read_curve(text: str, span: tuple[float, float]) -> tuple[Formula, tuple[float, ...] | None]:
    """The formula, once seen to be defined across the range, and its polynomial coefficients."""
    formula = parse(text, (Input("x"),), "data", "function")
    # Zero is where most formulas break, and a grid may step over it.
    grid = np.append(np.clip(0.0, *span), np.linspace(*span, 1001))
    _values(formula, span, grid[:, None])
    coefficients = formula.polynomial()
    return formula, None if coefficients is None else tuple(coefficients.tolist())


def _values(formula: Formula, span: tuple[float, float], x: Floats) -> Floats:
    values = formula.values(x)
    for point in x[np.isnan(values)][:, 0]:
        if span[0] <= point <= span[1]:
            raise Refusal(
                f'The function "{formula.text}" is undefined or too large at x = {point:g}. '
                "Change the function, or choose a range on which it is defined.",
                "data",
                "function",
            )
    return values


def sparse_linear(data: Generated, inputs: int) -> Truth:
    """f = x1 + 0.75 x2 − 0.5 x5, as far as there are inputs. The others do not matter."""
    return _linear(data, np.array((SPARSE_WEIGHTS + (0.0,) * inputs)[:inputs]))


def dense_linear(data: Generated, inputs: int) -> Truth:
    """f = 0.1 (x1 + x2 + …)"""
    return _linear(data, np.full(inputs, DENSE_WEIGHT))


def _linear(data: Generated, weights: Floats) -> Truth:
    """f = w·x, on standard normal inputs where xi and xj have correlation ρ^|i − j|."""
    rho = data.correlation or 0.0

    def draw_x(rng: np.random.Generator, sets: int, rows: int) -> Floats:
        x = rng.standard_normal((sets, rows, len(weights)))
        if rho:
            x[..., 1:] *= np.sqrt(1 - rho**2)
            for j in range(1, len(weights)):
                x[..., j] += rho * x[..., j - 1]
        return x

    return Truth(lambda x: x @ weights, draw_x, data.noise, weights=weights)


def smooth(data: Generated, inputs: int) -> Truth:
    """f = log(1 + exp(2u)), where u = (x1 + … + xd)/√d, on inputs uniform over the range."""

    def mean(x: Floats) -> Floats:
        return np.asarray(np.logaddexp(0, 2 / np.sqrt(inputs) * x.sum(axis=-1)))

    return _over_range(mean, data, inputs)


def two_classes(shape: Shape, data: Generated, inputs: int) -> Truth:
    """Points of a shape, whose two classes are equally likely."""
    return Truth(
        partial(shape.probability, noise=data.noise),
        lambda rng, sets, rows: shape.points(rng, rng.integers(2, size=(sets, rows)), data.noise),
        None,
    )


def as_classes(truth: Truth, noise: float) -> Truth:
    """Classes from a function f: p = sigmoid(f/noise). With no noise, class 1 is where f > 0."""
    steepness = 1 / max(noise, 1 / LIMITS.magnitude)
    return replace(
        truth,
        mean=lambda x: expit(steepness * truth.mean(x)),
        noise=None,
        weights=steepness * truth.weights if truth.weights is not None and noise else None,
    )
