"""A fit written as an equation, with just enough digits to reproduce its curve."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.data.dataset import Dataset
from core.models.bases import BASES
from core.models.parsing import parse
from core.models.polynomial import Polynomial
from core.models.sample import Sample
from core.recent import remembered
from core.settings.fields import Part
from core.settings.model import Model
from core.sweep.fits import Weights

_PIXEL = 2e-3
_FEWEST_DIGITS = 3
_MOST_TERMS = 32


class Summand(Part):
    coefficient: str
    """Rounded, such as "-2.91" or "1.2e-05"."""
    term: str
    """Such as "x^3", "x1*x2" or "(x - 2010)^2". Empty for the intercept."""


class Equation(Part):
    """ŷ, or for classes the log odds of class 1."""

    text: str
    """The right-hand side in the formula language."""
    summands: list[Summand]
    """The same as a sum; empty for a nonlinear formula."""


@dataclass(frozen=True, eq=False)
class _Sum:
    """One way to write a linear model. The first term is the intercept's."""

    terms: list[str]
    coefficients: Floats
    columns: Floats


def equation_of(
    model: Model, data: Dataset, weights: Weights, x: Floats, scores: Floats
) -> Equation | None:
    """An equation that gives `scores` at the points x, to about a pixel on a chart."""
    if not (defined := np.isfinite(scores)).all():
        x, scores = x[defined], scores[defined]
    height = 4.0 if data.classes else float(np.ptp(data.y)) or float(abs(data.y[0])) or 1.0
    slack = _PIXEL * (height + np.abs(scores - (0 if data.classes else data.y.mean())))

    def digits_for(exact: Floats, curve: Callable[[Floats], Floats]) -> int | None:
        values = exact.tolist()
        for digits in range(_FEWEST_DIGITS, 17):
            rounded = np.array([float(f"{value:.{digits}g}") for value in values])
            if np.count_nonzero(np.abs(curve(rounded) - scores) <= slack) == len(scores):
                return digits
        return None

    if model.kind == "formula":
        formula = parse(model.formula, data.inputs, parameters=True)
        fitted = weights.coefficients[0]
        digits = digits_for(fitted, lambda t: formula.values(x, t))
        return _filled(model.formula, fitted, digits) if digits else None
    best: tuple[int, _Sum] | None = None
    for form in _sums(model, data, weights, x):
        digits = digits_for(form.coefficients, form.columns.T.__matmul__)
        if digits and (best is None or digits < best[0] - 2):
            best = digits, form
        if best and best[0] <= _FEWEST_DIGITS + 2:
            break
    return _added(*best, slack) if best else None


def _sums(model: Model, data: Dataset, weights: Weights, x: Floats) -> Iterator[_Sum]:
    """The plain form, then for a polynomial the form about a round number near the mean."""
    if np.count_nonzero(weights.standardized) > _MOST_TERMS or len(weights.terms) > 500:
        return
    ones = np.ones((1, len(x)))
    coefficients = np.concatenate([weights.intercepts, weights.coefficients[0]])
    if model.kind == "terms":
        typed = BASES["terms"].learn(model, Sample(data.inputs, data.x[None, :1]))
        names = [f"({term})" if re.search(r"[+-]", term) else term for term in weights.terms]
        yield _Sum(["", *names], coefficients, np.vstack([ones, typed.columns(x[None])[0]]))
    if weights.polynomial is None:
        return
    basis, plain = weights.polynomial

    def powers_about(centre: Floats) -> Floats:
        powers = Polynomial(basis.terms, centre[None], np.ones(basis.scale.shape), 0 * basis.nodes)
        return np.concatenate([ones, powers.columns(x[None])[0]])

    yield _Sum(["", *weights.terms], coefficients, powers_about(np.zeros(len(data.inputs))))
    if (centre := _round_centre(data)).any():
        names = [
            f"({one.name} {'-' if at > 0 else '+'} {abs(at):.15g})" if at else one.name
            for one, at in zip(data.inputs, centre, strict=True)
        ]
        coefficients = basis.in_powers(plain, centre[None])[0, 0]
        yield _Sum(["", *basis.terms.names(names)], coefficients, powers_about(centre))


@remembered(lambda data: data.recurs)
def _round_centre(data: Dataset) -> Floats:
    low, high = data.x.min(axis=0), data.x.max(axis=0)
    places = 1 - np.floor(np.log10(np.where(high > low, high - low, 1.0))).astype(int)
    means = zip(data.inputs, data.x.mean(axis=0).tolist(), places.tolist(), strict=True)
    return np.array([0 if one.type == "indicator" else round(m, p) for one, m, p in means], float)


def _added(digits: int, form: _Sum, slack: Floats) -> Equation:
    # What is left of a coefficient that should be 0 is round-off, and is not written.
    matters = (np.abs(form.coefficients[:, None] * form.columns) > 1e-6 * slack).any(axis=1)
    summands = [
        Summand(coefficient=_written(coefficient, digits), term=term)
        for coefficient, term, kept in zip(
            form.coefficients.tolist(), form.terms, np.ravel(matters), strict=True
        )
        if kept
    ] or [Summand(coefficient="0", term="")]
    text = ""
    for one in summands:
        product = one.coefficient.lstrip("-") + (one.term and f"*{one.term}")
        negative = one.coefficient.startswith("-")
        text += (" - " if negative else " + ") + product if text else "-" * negative + product
    return Equation(text=text, summands=summands)


def _filled(formula: str, fitted: Floats, digits: int) -> Equation:
    def number(match: re.Match[str]) -> str:
        if int(match[1]) >= len(fitted):
            return match[0]
        text = _written(fitted[int(match[1])], digits)
        return f"({text})" if text.startswith("-") else text

    return Equation(text=re.sub(r"\bt(\d+)\b", number, formula), summands=[])


def _written(value: float, digits: int) -> str:
    rounded = float(f"{value:.{digits}g}")
    return f"{rounded:.0f}" if 10**digits <= abs(rounded) < 1e7 else f"{rounded:.{digits}g}"
