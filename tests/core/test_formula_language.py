import math
import random

import numpy as np
import pytest

from core.messages import Refusal
from core.models.inputs import Input
from core.models.operations import FUNCTIONS
from core.models.parsing import parse

X = (Input("x"),)


def value(text, x=2.0):
    return parse(text, X).values(np.array([[x]]))[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 + x^2*3", 13),
        ("-x^2", -4),
        ("2^3^2", 512),
        ("x**-1", 0.5),
        ("x^-1 + 1", 1.5),
        ("1/2", 0.5),
        (" 007 + .5e1\n", 12),
        ("ln(e) + log(e) + log10(100) + log2(8)", 7),
        ("sin(pi/x) + max(0, -x) + min(x1, 5)", 3),
        ("3 × x² − π", 12 - math.pi),
        ("sigmoid(0) + step(0) + relu(-1) + sign(-x)", 0.5),
        ("1/(1 + exp(1000))", 0),
        ("-" * 298 + "x", 2),
        ("(" * 149 + "x" + ")" * 149, 2),
        ("+".join("x" * 150), 300),
    ],
)
def test_arithmetic(text, expected):
    assert value(text) == pytest.approx(expected)


@pytest.mark.parametrize("text", ["9^9^9", "1/0", "sqrt(-x)", "(-8)^0.5", "log(x - 2)", "1e999"])
def test_what_is_undefined_or_huge_is_nan(text):
    assert np.isnan(value(text))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("2x", "2*x"),
        ("2(x + 1)", "2*("),
        ("(x + 1)(x - 1)", "(…)*(…)"),
        ("x(x + 1)", "x*("),
        ("sin x", "sin(x)"),
        ("sin", "sin(x)"),
        ("z + 1", "the input x"),
        ("sine(x)", "sin, cos"),
        ("y = x", "right-hand side"),
        ("1,5*x", "point"),
        ("(x + 1", "brackets"),
        ("x +", "missing"),
        (" ", "missing"),
        ("max(x)", "2 arguments"),
        ("max(x, 1, x)", "2 arguments"),
        ("exp(x, x)", "1 argument"),
        ("exp(*x)", "missing"),
        ("t0*x", "nonlinear"),
        ("x.real", '"."'),
        ("x[0]", "round brackets"),
        ("print(x)", "not a function"),
        ("x if x else 1", "missing"),
        ("x\0\ud800", "no meaning"),
        ("x+" * 200 + "x", "Shorten"),
    ],
)
def test_a_mistake_is_explained(text, words):
    with pytest.raises(Refusal) as refusal:
        parse(text, X, "model", "terms", 1)
    assert words in refusal.value.message
    assert refusal.value.loc == ("model", "terms", 1)
    refusal.value.message.encode()


def test_inputs_by_name_and_by_position():
    inputs = tuple(map(Input, ["yield", "Größe", "e", "flow rate", "max"]))
    formula = parse("yield + Größe*x2 + e + x4 + max(max, 0)", inputs)
    assert formula.values(np.array([[1.0, 2, 3, 4, 5]])) == [17]
    with pytest.raises(Refusal, match="yield, Größe, e, x4 and max"):
        parse("x", inputs)


def test_parameters_have_no_gaps():
    with pytest.raises(Refusal, match="t0 is missing"):
        parse("t1*x", X, parameters=True)


@pytest.mark.parametrize(
    "text",
    [f"{name}(t0*x - t1)" for name, f in FUNCTIONS.items() if len(f.partials) == 1]
    + ["max(t0*x, 2*t1)", "min(t0*x, 2*t1)", "(t0 + x)^t1", "+t0/(-t1 - x)", "t0*t0*t1"],
)
def test_slopes_match_finite_differences(text):
    formula = parse(text, X, parameters=True)
    x, t = np.array([[0.4], [0.6], [0.9]]), np.array([0.9, 0.21])
    _, slopes = formula.values_and_slopes(x, t)
    for slope, h in zip(slopes, 1e-6 * np.eye(2), strict=True):
        difference = (formula.values(x, t + h) - formula.values(x, t - h)) / 2e-6
        np.testing.assert_allclose(slope, difference, rtol=1e-7, atol=1e-9, equal_nan=False)


@pytest.mark.parametrize("text", ["x^t0", "sqrt(t0*x)", "(t0*x)^0.5", "exp(-t0/x)"])
def test_a_parameter_without_effect_at_zero_has_slope_zero(text):
    _, slopes = parse(text, X, parameters=True).values_and_slopes(np.zeros((1, 1)), np.ones(1))
    assert slopes == 0


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(x + 1)^2 - x/2", [1, 1.5, 1]),
        ("-sqrt(4)*x*x", [0, 0, -2]),
        ("x - x", [0]),
        ("sin(x)", None),
        ("1/x", None),
        ("x^0.5", None),
        ("x^1e18", None),
        ("2^x", None),
    ],
)
def test_polynomials_are_recognised(text, expected):
    found = parse(text, X).polynomial()
    assert expected == (None if found is None else found.tolist())


def test_any_text_gives_numbers_or_a_refusal():
    rng = random.Random(0)
    pieces = [*"xx019.e+-*/^(),'\\ ²", "t0", "t1", "**", "1e308", "if", "max(", "sqrt(", "log("]
    x, read = np.array([[-1.0], [0], [1e100]]), 0
    for _ in range(10_000):
        try:
            formula = parse("".join(rng.choices(pieces, k=rng.randint(1, 7))), X, parameters=True)
        except Refusal:
            continue
        read += 1
        values, _ = formula.values_and_slopes(x, np.full(formula.parameters, -0.5))
        assert values.shape == (3,)
        assert not np.isinf(values).any()
        formula.polynomial()
    assert read > 300
