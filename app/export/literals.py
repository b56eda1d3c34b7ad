"""Values as Python source. Whatever a user typed reaches a script only through this module."""

import ast
import textwrap
from typing import Any

import numpy as np

from core.arrays import Floats
from core.models.formula import Formula, Variable
from core.models.operations import CONSTANTS, FUNCTIONS, OPERATORS, Operation

_WIDTH = 96
_INDENT = " " * 4
_SIGNS = {operation: sign for sign, operation in OPERATORS.items()}
_SPELLED_OUT = {
    "sigmoid": "0.5 + 0.5 * np.tanh({} / 2)",
    "step": "np.heaviside({}, 1)",
    "relu": "np.maximum({}, 0)",
}
_NAMES = {operation: name for name, operation in FUNCTIONS.items()}
_CONSTANTS = {repr(value): f"np.{name}" for name, value in CONSTANTS.items()}
_NOT_FINITE = {"inf": "np.inf", "-inf": "-np.inf", "nan": "np.nan"}


def literal(value: Any) -> str:
    """Plain data as ASCII source. A long list is broken between its items, never within one."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if len(text := ascii(value)) <= _WIDTH - 24 or not isinstance(value, list):
        return text
    lines = [""]
    for item in map(ascii, value):
        if lines[-1] and len(lines[-1]) + len(item) > _WIDTH - 6:
            lines.append("")
        lines[-1] += f"{item}, "
    return "[\n" + "".join(f"{_INDENT}{line.rstrip()}\n" for line in lines) + "]"


def table(rows: Floats) -> str:
    """One line for each row, with every digit that a number needs to be read back exactly."""
    return "\n".join(" ".join(repr(v).removesuffix(".0") for v in row) for row in rows.tolist())


def comment(text: str, indent: int = 0) -> str:
    """For the project's own sentences only."""
    start = " " * indent + "# "
    return textwrap.fill(text, _WIDTH, initial_indent=start, subsequent_indent=start)


def numpy_code(formula: Formula) -> str:
    """A formula as an expression in the rows X, written from its parsed steps, not its text."""
    # Beside each part's code stands its value, if that does not depend on X.
    stack: list[tuple[ast.expr, float | None]] = []
    for step in formula.steps:
        value = None
        if isinstance(step, Operation):
            parts, values = zip(*[stack.pop() for _ in step.partials][::-1], strict=True)
            code = _applied(step, list(parts))
            if None not in values:
                with np.errstate(all="ignore"):
                    value = float(step.value(*values))
        elif isinstance(step, Variable):
            code = _expression(f"X[:, {step.index}]")
        else:
            assert isinstance(step, float)
            code, value = _expression(_CONSTANTS.get(repr(step), repr(step))), step
        # Python's own floats would raise an error at 1/0 and 10^400, where numpy's do not.
        special = _NOT_FINITE.get(repr(value))
        stack.append((_expression(special) if special else code, value))
    ((code, value),) = stack
    return ast.unparse(code) if value is None else f"np.full(len(X), {ast.unparse(code)})"


def _applied(operation: Operation, arguments: list[ast.expr]) -> ast.expr:
    if operation in _SIGNS:
        sign: Any = _SIGNS[operation]()
        if len(arguments) == 1:
            return ast.UnaryOp(sign, arguments[0])
        return ast.BinOp(arguments[0], sign, arguments[1])
    if spelling := _SPELLED_OUT.get(_NAMES[operation]):
        return _expression(spelling.format(f"({ast.unparse(arguments[0])})"))
    return ast.Call(_expression(f"np.{operation.value.__name__}"), arguments, [])


def _expression(code: str) -> ast.expr:
    return ast.parse(code, mode="eval").body
