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
_CONSTANTS: dict[object, str] = {value: f"np.{name}" for name, value in CONSTANTS.items()}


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
    stack: list[ast.expr] = []
    for step in formula.steps:
        if isinstance(step, Operation):
            stack.append(_applied(step, [stack.pop() for _ in step.partials][::-1]))
        elif isinstance(step, Variable):
            stack.append(_expression(f"X[:, {step.index}]"))
        else:
            stack.append(_expression(_CONSTANTS.get(step, repr(step))))
    code = ast.unparse(stack[0])
    varies = any(isinstance(step, Variable) for step in formula.steps)
    return code if varies else f"np.full(len(X), {code})"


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
