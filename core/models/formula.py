"""The formula language of generators, typed terms and nonlinear models: what a formula computes.

`core.models.parsing.parse` turns text into a `Formula`. It can do nothing but arithmetic on floats.
"""

import ast
from dataclasses import dataclass

import numpy as np
from numpy.polynomial import polynomial

from core.arrays import Floats, Ints
from core.limits import LIMITS
from core.messages import listing
from core.models.inputs import Inputs
from core.models.operations import OPERATORS, Operation


@dataclass(frozen=True)
class Variable:
    """The input in one column of x."""

    index: int


@dataclass(frozen=True)
class Parameter:
    """One of t0, t1, …"""

    index: int


Step = float | Variable | Parameter | Operation
# The derivative in each parameter on which a value depends.
Slopes = dict[int, Floats]


@dataclass(frozen=True, eq=False)
class Formula:
    """A formula as steps in postfix order: 2*x + 1 is (2, x, ×, 1, +).

    Its methods take x (..., inputs) and t (..., parameters), whose leading axes broadcast.
    """

    text: str
    steps: tuple[Step, ...]
    parameters: int

    def values(self, x: Floats, t: Floats | None = None) -> Floats:
        """f(x; t), as a new array. NaN where it is undefined or beyond LIMITS.magnitude."""
        return self._run(x, np.empty(0) if t is None else t, differentiate=False)[0]

    def values_and_slopes(self, x: Floats, t: Floats) -> tuple[Floats, Floats]:
        """f(x; t), and ∂f/∂t (parameters, ...), which is not finite where there is no slope."""
        values, slopes = self._run(x, t, differentiate=True)
        stacked = np.empty((self.parameters, *values.shape))
        for index, slope in slopes.items():
            stacked[index] = slope
        return values, stacked

    def undefined_on(
        self, inputs: Inputs, x: Floats, source_rows: Ints | None, t: Floats | None = None
    ) -> str | None:
        """Words for the first row of x (sets, rows, inputs) that has no value, if there is one."""
        undefined = np.isnan(self.values(x, t))
        if not undefined.any():
            return None
        first, row = 0, ""
        if source_rows is not None:
            rows = np.broadcast_to(source_rows, undefined.shape)[undefined]
            first, row = int(rows.argmin()), f"on row {rows.min() + 1}"
        point = x[undefined][first]
        used = sorted({step.index for step in self.steps if isinstance(step, Variable)})
        values = listing([f"{inputs[j].name} = {point[j]:g}" for j in used])
        return ", ".join(filter(None, [row, values and f"where {values}"])) or "everywhere"

    def polynomial(self) -> Floats | None:
        """The coefficients of 1, x, x², …, if this is written as a polynomial in one input."""
        stack: list[Floats] = []
        with np.errstate(all="ignore"):
            for step in self.steps:
                result: Floats | None
                if isinstance(step, Operation):
                    arguments = [stack.pop() for _ in step.partials][::-1]
                    result = _on_polynomials(step, arguments)
                elif isinstance(step, float):
                    result = np.array([step])
                else:
                    result = np.array([0.0, 1.0]) if step == Variable(0) else None
                if result is None or not np.all(np.abs(result) <= LIMITS.magnitude):
                    return None
                stack.append(result)
        return stack[0]

    def _run(self, x: Floats, t: Floats, differentiate: bool) -> tuple[Floats, Slopes]:
        """Forward-mode differentiation: each value on the stack carries its slopes along."""
        stack: list[tuple[Floats, Slopes]] = []
        with np.errstate(all="ignore"):
            for step in self.steps:
                if isinstance(step, Operation):
                    stack.append(_apply(step, [stack.pop() for _ in step.partials][::-1]))
                elif isinstance(step, Variable):
                    stack.append((x[..., step.index], {}))
                elif isinstance(step, Parameter):
                    slopes = {step.index: np.array(1.0)} if differentiate else {}
                    stack.append((t[..., step.index], slopes))
                else:
                    stack.append((np.array(step), {}))
        value, slopes = stack[0]
        values = np.full(np.broadcast_shapes(x.shape[:-1], t.shape[:-1]), np.nan)
        np.copyto(values, value, where=np.abs(value) <= LIMITS.magnitude)
        return values, slopes


def _apply(operation: Operation, operands: list[tuple[Floats, Slopes]]) -> tuple[Floats, Slopes]:
    """The chain rule: ∂f/∂t = Σ over the arguments a of ∂f/∂a · ∂a/∂t."""
    arguments = [value for value, _ in operands]
    value = operation.value(*arguments)
    slopes: Slopes = {}
    for partial, (_, inner_slopes) in zip(operation.partials, operands, strict=True):
        if not inner_slopes:
            continue
        outer = partial(value, *arguments)
        for index, inner in inner_slopes.items():
            link = outer * inner
            if np.isnan(link).any():
                # 0 · ∞ is 0 here: at x = 0, sqrt(t0*x) does not change with t0.
                link = np.where((outer == 0) | (inner == 0), 0.0, link)
            slopes[index] = slopes[index] + link if index in slopes else link
    return value, slopes


def _on_polynomials(operation: Operation, arguments: list[Floats]) -> Floats | None:
    """An operation on polynomials, or None if it does not give a polynomial of modest degree."""
    a, b = arguments[0], arguments[-1]
    if len(a) == len(b) == 1 or operation in (OPERATORS[ast.UAdd], OPERATORS[ast.USub]):
        return operation.value(*arguments)
    if operation is OPERATORS[ast.Add]:
        return np.asarray(polynomial.polyadd(a, b), float)
    if operation is OPERATORS[ast.Sub]:
        return np.asarray(polynomial.polysub(a, b), float)
    if operation is OPERATORS[ast.Mult]:
        return np.asarray(polynomial.polymul(a, b), float)
    if operation is OPERATORS[ast.Div] and len(b) == 1:
        return a / b
    whole = len(b) == 1 and b[0].is_integer()
    if operation is OPERATORS[ast.Pow] and whole and 0 <= b[0] * (len(a) - 1) <= LIMITS.degree:
        return np.asarray(polynomial.polypow(a, int(b[0]), LIMITS.degree), float)
    return None
