"""The diagnosis agrees with the true bias and variance, and its remedies help."""

import numpy as np
import pytest

from core.data.generators import generate
from core.settings.data import Generated
from tests.oracle import inline, run


@pytest.mark.parametrize("function", ["linear", "quadratic", "sine", "step", "runge"])
@pytest.mark.parametrize(("n", "noise"), [(20, 0.5), (30, 0.3), (300, 0.1)])
def test_each_degree_is_judged_by_its_true_parts(function, n, noise):
    data, degrees = {"function": function, "n": n, "noise": noise}, list(range(16))
    parts = run("biasvar", data=data, sweep={"values": degrees})
    best = parts.best_index
    for degree in degrees:
        found = run("diagnose", data=data, model={"degree": degree})
        assert (found.bias2, found.variance) == pytest.approx(
            (parts.bias2[degree], parts.variance[degree])
        )
        if found.verdict == "underfitting":
            assert parts.bias2[degree] > parts.bias2[best] or parts.bias2[degree] > noise**2
        elif found.verdict == "overfitting":
            assert parts.variance[degree] > parts.variance[best]
        else:
            assert parts.total[degree] < 1.5 * parts.total[best]


@pytest.mark.parametrize(
    ("data", "model", "verdict"),
    [
        ({}, {"degree": 1}, "underfitting"),
        ({}, {"degree": 3}, "about_right"),
        ({}, {"degree": 20}, "overfitting"),
        ({}, {"degree": 9, "penalty": "lasso", "lambda": 0.3}, "underfitting"),
        ({}, {"degree": 9, "penalty": "ridge", "lambda": 30}, "underfitting"),
        ({}, {"kind": "terms", "terms": ["x"]}, "underfitting"),
        ({}, {"kind": "formula", "formula": "t0*sin(t1*x)", "start": [1, 3]}, "about_right"),
        ({}, {"kind": "network", "descent": {"epochs": 5}}, "underfitting"),
        ({"function": "circles", "n": 150}, {"degree": 1}, "underfitting"),
        ({"function": "circles", "n": 60}, {"degree": 7}, "overfitting"),
    ],
)
def test_clear_cases(data, model, verdict):
    found = run("diagnose", data=data, model=model)
    assert found.verdict == verdict
    assert found.sentence.lower().startswith(verdict.replace("_", " "))
    assert bool(found.remedies) == (verdict != "about_right")


@pytest.mark.parametrize(
    "model", [{"degree": 1}, {"degree": 20}, {"penalty": "lasso", "lambda": 0.3}]
)
def test_the_first_remedy_lowers_the_true_error(model):
    better = model | run("diagnose", model=model).remedies[0].change["model"]
    before, after = run("biasvar", sweep={"values": [model, better]}).total
    assert after < 0.9 * before


@pytest.mark.parametrize(
    ("degree", "verdict"), [(1, "underfitting"), (5, "about_right"), (22, "overfitting")]
)
def test_a_table_is_judged_by_cross_validation(degree, verdict):
    samples = [
        generate(Generated(n=60, noise=0.2, seed=seed, spacing="random")) for seed in range(10)
    ]
    found = [run("diagnose", data=inline(s.x, s.y), model={"degree": degree}) for s in samples]
    assert np.mean([one.verdict == verdict for one in found]) >= 0.7
    assert found[0].bias2 is None
