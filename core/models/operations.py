"""Everything that a formula can do. Each operation sits beside its derivative."""

import ast
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from core.arrays import Floats


@dataclass(frozen=True, eq=False)
class Operation:
    """A function, and its partial derivative in each argument, given its value f and arguments."""

    value: Callable[..., Floats]
    partials: tuple[Callable[..., Floats | float], ...]


def _define(value: Callable[..., Floats], *partials: Callable[..., Floats | float]) -> Operation:
    return Operation(value, partials)


OPERATORS: dict[type[ast.AST], Operation] = {
    ast.UAdd: _define(np.positive, lambda f, a: 1.0),
    ast.USub: _define(np.negative, lambda f, a: -1.0),
    ast.Add: _define(np.add, lambda f, a, b: 1.0, lambda f, a, b: 1.0),
    ast.Sub: _define(np.subtract, lambda f, a, b: 1.0, lambda f, a, b: -1.0),
    ast.Mult: _define(np.multiply, lambda f, a, b: b, lambda f, a, b: a),
    ast.Div: _define(np.divide, lambda f, a, b: 1 / b, lambda f, a, b: -f / b),
    ast.Pow: _define(
        np.power,
        lambda f, a, b: np.where(b == 0, 0.0, b * a ** (b - 1)),
        lambda f, a, b: np.where(f == 0, 0.0, f * np.log(a)),
    ),
}

FUNCTIONS: dict[str, Operation] = {
    "exp": _define(np.exp, lambda f, a: f),
    **dict.fromkeys(("log", "ln"), _define(np.log, lambda f, a: 1 / a)),
    "log2": _define(np.log2, lambda f, a: 1 / (a * np.log(2))),
    "log10": _define(np.log10, lambda f, a: 1 / (a * np.log(10))),
    "sqrt": _define(np.sqrt, lambda f, a: 0.5 / f),
    "sin": _define(np.sin, lambda f, a: np.cos(a)),
    "cos": _define(np.cos, lambda f, a: -np.sin(a)),
    "tan": _define(np.tan, lambda f, a: 1 + f * f),
    **dict.fromkeys(("asin", "arcsin"), _define(np.arcsin, lambda f, a: (1 - a * a) ** -0.5)),
    **dict.fromkeys(("acos", "arccos"), _define(np.arccos, lambda f, a: -((1 - a * a) ** -0.5))),
    **dict.fromkeys(("atan", "arctan"), _define(np.arctan, lambda f, a: 1 / (1 + a * a))),
    "sinh": _define(np.sinh, lambda f, a: np.cosh(a)),
    "cosh": _define(np.cosh, lambda f, a: np.sinh(a)),
    "tanh": _define(np.tanh, lambda f, a: np.cosh(a) ** -2.0),
    "sigmoid": _define(expit, lambda f, a: f * expit(-a)),
    "sign": _define(np.sign, lambda f, a: 0.0),
    "step": _define(lambda a: np.heaviside(a, 1.0), lambda f, a: 0.0),
    # At a corner the slope is not taken to be 0, or a fit that starts there could never leave.
    "abs": _define(np.abs, lambda f, a: np.where(a < 0, -1.0, 1.0)),
    "relu": _define(lambda a: np.maximum(a, 0.0), lambda f, a: np.heaviside(a, 0.5)),
    "max": _define(
        np.maximum,
        lambda f, a, b: np.heaviside(a - b, 0.5),
        lambda f, a, b: np.heaviside(b - a, 0.5),
    ),
    "min": _define(
        np.minimum,
        lambda f, a, b: np.heaviside(b - a, 0.5),
        lambda f, a, b: np.heaviside(a - b, 0.5),
    ),
}

CONSTANTS = {"pi": np.pi, "e": np.e}
