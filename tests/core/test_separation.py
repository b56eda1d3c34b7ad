"""A logistic fit without a penalty is the best one, or is called separable."""

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.special import expit, log_expit

from core.data.generators import generate
from core.settings.data import Generated
from core.settings.model import Model
from core.sweep.design import Design
from core.sweep.run import stack_of
from tests.oracle import (
    codes,
    inline,
    run,
)


@pytest.mark.parametrize("size", [3, 4, 12, 16, 20])
@pytest.mark.parametrize("seed", range(4))
def test_a_spline_is_called_separable_when_a_linear_program_can_separate_some_rows(size, seed):
    data = generate(Generated(function="moons", n=340, seed=seed))
    model = Model(kind="spline", size=size)
    design = Design.learn(model, stack_of(data, np.arange(340)))
    columns = np.vstack([np.ones(340), design.columns(data.x[None])[0]])
    margins = (columns * (2 * data.y - 1)).T
    gain = -linprog(-margins.sum(axis=0), -margins, np.zeros(340), bounds=(-1, 1)).fun
    fit = run("fit", data=inline(data.x, data.y, task="classification"), model=model)
    assert codes(fit) == ({"separable"} if gain > 1e-3 else set())
    if gain <= 1e-3:
        assert np.abs(columns @ (data.y - fit.predictions) / 340).max() < 1e-9


def test_a_search_that_round_off_has_stalled_is_not_called_unfinished():
    for seed in range(150):
        data = generate(Generated(function="moons", n=340, seed=seed))
        rows = inline(data.x, data.y, task="classification")
        for size in (16, 20):
            fit = run("fit", data=rows, model={"kind": "spline", "size": size})
            assert codes(fit) == {"separable"}


def test_a_far_row_is_not_taken_for_separation():
    x = [2, 6, 13, 15, 16, 17, 18, 20, 22, 24, 25, 27, 30, 31, 32, 33, 34, 35, 37, 300]
    y = [0, 1, 1, 1, 0, 0, 1, 0, 1, 1, 1, 1, 0, 1, 0, 1, 0, 1, 1, 1]
    fit = run("fit", data=inline(x, y, task="classification"), model={"degree": 5})
    # From Newton's method in 80-digit arithmetic.
    assert (fit.metrics.train.log_loss, codes(fit)) == (pytest.approx(0.394011, abs=1e-6), set())


@pytest.mark.parametrize("seed", range(6))
def test_far_more_spline_terms_than_rows_still_separate_them(seed):
    x, y = np.random.default_rng(seed).normal(size=(20, 3)), np.arange(20) % 2
    fit = run("fit", data=inline(x, y, task="classification"), model={"kind": "spline", "size": 30})
    assert 20 * fit.metrics.train.log_loss < 0.01
    assert {"separable", "not_unique"} <= codes(fit)


def best_polynomial_chances(x, y, degree):
    """Newton's method on a basis made orthonormal under each step's weights (Arnoldi's method)."""
    scores, side = np.zeros(len(y)), 2 * y - 1
    for _ in range(400):
        misses = expit(-side * scores)
        weights = misses * expit(side * scores)
        basis = np.full((1, len(y)), weights.sum() ** -0.5)
        for _ in range(degree):
            new = basis[-1] * x
            for _ in range(2):
                new -= basis @ (weights * new) @ basis
            basis = np.vstack([basis, new / np.sqrt(weights @ new**2)])
        slope = basis @ (side * misses)
        if slope @ slope < 1e-22:
            break
        step, loss = slope @ basis, -log_expit(side * scores).mean()
        while -log_expit(side * (scores + step)).mean() > loss + 1e-15:
            step /= 2
        scores += step
    return expit(scores)


def test_a_high_degree_on_long_tails_is_the_best_fit_or_says_that_it_is_not():
    """A tail of one class is fitted with certainty, and its last row can hide a far better fit."""
    exact = 0
    for seed in range(120):
        rng = np.random.default_rng(seed)
        x, degree = rng.standard_t(5, size=150), 11 + seed % 10
        y = (2 * np.sin(2 * x) + rng.logistic(size=150) > 0) * 1.0
        fit = run("fit", data=inline(x, y, task="classification"), model={"degree": degree})
        if "separable" not in codes(fit):
            best = best_polynomial_chances(x, y, degree)
            np.testing.assert_allclose(fit.predictions, best, atol=1e-4, err_msg=f"{seed}")
            exact += 1
    assert exact > 60
