"""The claim language: comparisons between a step's answers, interpreted from a whitelist.

    wild.parts.variance[12] > 3 * wild.parts.variance[3]

A claim is compiled once, when its lesson is read, and then tried on one sample after another.
"""

import ast
import operator
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from app.lessons.references import Source, parse, reference
from app.lessons.schema import Mistake, Step
from core.messages import listing

Sample = Callable[[Source], Any]
"""The answers, as JSON, for one choice of the seeds that the student can change."""
Expression = Callable[[Sample, Sequence[Sample]], Any]
"""Takes the sample in question, and all the samples."""

SAMPLES, MUST_HOLD = 20, 18
_ROUND_OFF = 1e-9


def _falls(values: Any) -> bool:
    """Never rises by more than round-off, and ends lower."""
    steady = np.diff(values) <= _ROUND_OFF * np.abs(values).max()
    return bool(steady.all() and values[-1] < values[0])


def _valleys(loss: Any) -> int:
    """The places inside a grid that are lower than everything within three cells."""
    from scipy.ndimage import label, minimum_filter  # A server reads claims, but tries none.

    lowest = loss == minimum_filter(np.nan_to_num(loss, nan=np.inf), size=7)
    return int(label(lowest[1:-1, 1:-1], np.ones((3, 3)))[1])


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": np.abs,
    "all": np.all,
    "any": np.any,
    "len": len,
    "sum": np.sum,
    "mean": np.mean,
    "min": lambda *values: np.min(values),
    "max": lambda *values: np.max(values),
    "argmin": np.argmin,
    "argmax": np.argmax,
    "nonzero": np.count_nonzero,
    "norm": np.linalg.norm,
    "falls": _falls,
    "rises": lambda values: _falls(-values),
    "near": lambda value, aim, share: np.all(np.abs(value - aim) <= share * np.abs(aim)),
    "valleys": _valleys,
    "noted": lambda answer, code: any(note["code"] == code for note in answer["notes"]),
}
_ACROSS_SAMPLES: dict[str, Callable[[list[Any]], Any]] = {
    "average": lambda values: np.mean(values, axis=0),
    "varies": lambda values: any(not np.array_equal(value, values[0]) for value in values),
}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: np.float_power,
    ast.USub: operator.neg,
    ast.Not: operator.not_,
    ast.And: lambda *values: all(values),
    ast.Or: lambda *values: any(values),
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}


def compile_claim(text: str, step: Step) -> Expression:
    node = parse(text)
    if not isinstance(node, ast.Compare | ast.BoolOp | ast.Call | ast.UnaryOp):
        raise Mistake("A claim must be true or false. Compare this with something.")
    return _compile(node, step)


def failures(claim: Expression, samples: Sequence[Sample]) -> list[int]:
    """The samples on which a claim is false."""
    outcomes = [claim(sample, samples) for sample in samples]
    if not all(isinstance(outcome, bool | np.bool_) for outcome in outcomes):
        raise Mistake("A claim must be true or false. Put a comparison of lists in all() or any().")
    return [k for k, outcome in enumerate(outcomes) if not outcome]


def stands(failed: list[int]) -> bool:
    """A claim holds on the sample that the step opens with, and on nearly all others."""
    return 0 not in failed and len(failed) <= SAMPLES - MUST_HOLD


def _compile(node: ast.expr | None, step: Step) -> Expression:
    def applying(function: Callable[..., Any], *nodes: ast.expr | None) -> Expression:
        parts = [_compile(inner, step) for inner in nodes]
        return lambda *samples: function(*(part(*samples) for part in parts))

    match node:
        case None:
            return lambda *_: None
        case ast.Constant(value=int() | float() | str() | None as value):
            return lambda *_: value
        case ast.List(elts=items):
            return applying(lambda *values: np.array(values), *items)
        case ast.Slice(lower=lower, upper=upper, step=None):
            return applying(slice, lower, upper)
        case ast.UnaryOp(op=op, operand=operand) if type(op) in _OPERATORS:
            return applying(_OPERATORS[type(op)], operand)
        case ast.BinOp(op=op, left=left, right=right) if type(op) in _OPERATORS:
            return applying(_OPERATORS[type(op)], left, right)
        case ast.BoolOp(op=op, values=values):
            return applying(_OPERATORS[type(op)], *values)
        case ast.Compare(left=left, ops=ops, comparators=others) if all(
            type(op) in _OPERATORS for op in ops
        ):
            return applying(lambda *values: _chain(ops, values), left, *others)
        case ast.Call(func=ast.Name(id=name), args=[argument], keywords=[]) if (
            name in _ACROSS_SAMPLES
        ):
            inner = _compile(argument, step)
            return lambda _, every: _ACROSS_SAMPLES[name]([inner(one, every) for one in every])
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if name in FUNCTIONS:
            return applying(FUNCTIONS[name], *arguments)
        case ast.Name() | ast.Attribute() | ast.Subscript():
            return _lookup(node, step)
    names = [*FUNCTIONS, *_ACROSS_SAMPLES]
    raise Mistake(
        f'"{ast.unparse(node)}" cannot be part of a claim, which has arithmetic, comparisons and '
        f"the functions {listing(names, most=len(names))}."
    )


def _chain(operators: list[ast.cmpop], values: tuple[Any, ...]) -> Any:
    """a < b < c, element by element."""
    links = zip(operators, pairwise(values), strict=True)
    return np.logical_and.reduce([_OPERATORS[type(op)](*pair) for op, pair in links])


def _lookup(node: ast.expr, step: Step) -> Expression:
    found = reference(node, step)
    path = [part if isinstance(part, str) else _compile(part, step) for part in found.path]

    def value(sample: Sample, every: Sequence[Sample]) -> Any:
        inner = sample(found.source)
        for part in path:
            inner = _field(inner, part) if isinstance(part, str) else inner[part(sample, every)]
        return _numbers(inner)

    return value


def _field(value: Any, name: str) -> Any:
    """A field of a list of objects is the list of their fields."""
    return [item[name] for item in value] if isinstance(value, list) else value[name]


def _numbers(value: Any) -> Any:
    if not isinstance(value, list):
        return value
    return np.array(value, dtype=str if value and isinstance(value[0], str) else float)
