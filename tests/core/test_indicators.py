"""Columns that are nearly all one value are read from their few other rows, to the same answer."""

import numpy as np
import pytest
from numba import njit
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression

from core.solvers.columns import add_columns, column_dots, column_products, new_columns
from core.solvers.panels import cholesky
from tests.oracle import (
    best_probabilities,
    codes,
    features,
    inline,
    kkt_violation,
    peer_to_round_off,
    run,
)

ODDITIES = [None, "sorted", "amounts", "repeated", "numbers first", "one level is mixed"]


def sample(seed, rows, levels=(30, 20, 3), oddity=None, numbers=2):
    """Categories as indicators, without their baselines, and some numbers."""
    rng = np.random.default_rng(seed)
    x, score = rng.normal(size=(rows, numbers)), rng.logistic(size=rows)
    score += x[:, 0]
    for count in levels:
        level = rng.integers(count, size=rows)
        level = np.sort(level) if oddity == "sorted" and count == levels[0] else level
        score += 0.5 * rng.normal(size=count)[level]
        marks = level[:, None] == np.unique(level)[1:]
        x = np.column_stack([x, marks] if oddity == "numbers first" else [marks, x])
    if oddity == "amounts":
        x[:, :-numbers] *= rng.lognormal(size=(rows, 1))
    if oddity == "repeated":
        x[:, 9], x[:, -1] = x[:, 4], x[:, 5] - 3 * x[:, 6]
    if oddity == "one level is mixed":
        score = np.where(x[:, 5], np.cumsum(x[:, 5]) % 2 - 0.5, x[:, -numbers])
    return x, (score > 0) * 1.0


@njit
def operations(full, which, vector, amounts):
    columns, size = new_columns(full), len(which)
    dots, added, products = np.empty(size), vector.copy(), np.empty((size, size))
    column_dots(columns, which, vector, dots)
    add_columns(added, -1.0, amounts, columns, which)
    column_products(columns, which, products)
    return (columns.sparse.spans[:, 0] >= 0).sum(), dots, added, products


@pytest.mark.parametrize("numbers", [2, 150])
@pytest.mark.parametrize("oddity", [None, "sorted", "amounts"])
def test_products_of_sparse_columns_are_numpys(oddity, numbers):
    x, _ = sample(0, 600, (60, 30, 3), oddity, numbers)
    full, rng = features(1).fit_transform(x).T.copy(), np.random.default_rng(1)
    full[7] = 0
    which = rng.permutation(len(full))[:-5]
    vector, amounts, chosen = rng.normal(size=600), rng.normal(size=len(which)), full[which]
    sparse, dots, added, products = operations(full, which, vector, amounts)
    assert 80 < sparse <= 89
    np.testing.assert_allclose(dots, chosen @ vector, atol=1e-11)
    np.testing.assert_allclose(added, vector - amounts @ chosen, atol=1e-11)
    np.testing.assert_allclose(np.tril(products), np.tril(chosen @ chosen.T), atol=1e-10)


def test_a_factor_in_panels_is_lapacks_and_stops_at_a_bad_pivot():
    factor = njit(lambda matrix, size: cholesky(matrix, size))
    for size in [*range(1, 27), 131]:
        a = np.random.default_rng(size).normal(size=(size + 2, 3 * size))
        found, expected = a @ a.T, a @ a.T
        lower = np.tril_indices(size)
        expected[lower] = np.linalg.cholesky(expected[:size, :size])[lower]
        assert factor(found, size) == size
        np.testing.assert_allclose(found, expected, atol=1e-12)
        spoilt = a @ a.T
        spoilt[size // 2, size // 2] = -1
        assert factor(spoilt, size) == size // 2


@pytest.mark.parametrize("alpha", [0, 0.3, 1])
@pytest.mark.parametrize("oddity", ODDITIES)
def test_a_logistic_path_is_optimal(oddity, alpha):
    x, y = sample(1, 300, oddity=oddity)
    model = {"penalty": "elastic_net", "l1_ratio": alpha}
    lambdas = np.geomspace(0.2, 1e-6, 25).tolist()
    data = inline(x, y, task="classification")
    path = run("regularization-path", data=data, model=model, lambdas=lambdas)
    assert "not_converged" not in codes(path)
    columns = features(1).fit_transform(x)
    for lam, beta in zip(path.lambdas, path.standardized_coefficients, strict=True):
        probabilities = best_probabilities(columns, y, beta)
        assert kkt_violation(columns, y, beta, lam, alpha, probabilities) <= 1e-6


@pytest.mark.parametrize("alpha", [0, 0.3, 1])
@pytest.mark.parametrize("rows", [130, 400, 3000])
@pytest.mark.parametrize("oddity", ODDITIES[:4])
def test_a_regression_path_is_optimal(oddity, rows, alpha):
    x, y = sample(2, rows, (90, 80, 60), oddity)
    model = {"penalty": "elastic_net", "l1_ratio": alpha}
    lambdas = np.geomspace(0.1, 1e-4, 2 if alpha == 0 else 6).tolist()
    path = run("regularization-path", data=inline(x, y), model=model, lambdas=lambdas)
    columns = features(1).fit_transform(x)
    for lam, beta in zip(lambdas, path.standardized_coefficients, strict=True):
        assert kkt_violation(columns, y, beta, lam, alpha) <= 1e-6


@pytest.mark.parametrize("rows", [150, 400, 2500])
@pytest.mark.parametrize("oddity", ODDITIES)
@peer_to_round_off
def test_a_fit_without_a_penalty_is_the_best_one_or_is_called_separable(oddity, rows):
    x, y = sample(3, rows, oddity=oddity)
    fit = run("fit", data=inline(x, y, task="classification"))
    columns = features(1).fit_transform(x)
    margins = np.column_stack([np.ones(rows), columns]) * (2 * y[:, None] - 1)
    gain = -linprog(-margins.sum(axis=0), -margins, np.zeros(rows), bounds=(-1, 1)).fun
    assert codes(fit) - {"redundant_columns", "not_unique"} == (
        {"separable"} if gain > 1e-6 else set()
    )
    # From 0, the peer's steps stay in the span of the rows, so it too finds the smallest weights.
    peer = LogisticRegression(alpha=0, solver="newton-cg", tol=1e-12, max_iter=1000)
    peer.fit(columns, y)
    np.testing.assert_allclose(fit.predictions, peer.predict_proba(columns)[:, 1], atol=0.01)
    if gain <= 1e-6:
        np.testing.assert_allclose(fit.standardized_coefficients, peer.coef_[0], atol=1e-7)


@pytest.mark.parametrize("unit", [1e-12, 1e-3, 1e4])
@pytest.mark.parametrize("rows", [150, 2500])
def test_a_fit_without_a_penalty_or_scaling_does_not_depend_on_the_units(rows, unit):
    x, y = sample(3, rows)
    usual = run("fit", data=inline(x, y, task="classification"))
    data = inline(x * unit, y, task="classification")
    fit = run("fit", data=data, model={"standardize": False})
    assert codes(fit) == codes(usual) == ({"separable"} if rows == 150 else set())
    np.testing.assert_allclose(fit.predictions, usual.predictions, atol=1e-7)


@pytest.mark.parametrize("chain", ["each with the last", "each with all earlier"])
def test_inputs_that_are_each_new_but_together_nearly_dependent(chain):
    rng = np.random.default_rng(0)
    z = rng.normal(size=(1000, 25 if chain == "each with the last" else 60))
    y = (z[:, 0] + z[:, -1] + rng.logistic(size=1000) > 0) * 1.0
    x = z - 0.5 * (z.cumsum(axis=1) - z)
    if chain == "each with the last":
        x = np.column_stack([z[:, 0], 0.4 * z[:, 1:] + z[:, :-1]])
    fit = run("fit", data=inline(x, y, task="classification"))
    peer = LogisticRegression(alpha=0, solver="newton-cholesky", tol=1e-12).fit(z, y)
    assert not codes(fit)
    np.testing.assert_allclose(fit.predictions, peer.predict_proba(z)[:, 1], atol=1e-5)


@pytest.mark.parametrize("task", ["regression", "classification"])
@pytest.mark.parametrize("penalty", ["none", "ridge", "lasso"])
@pytest.mark.parametrize("oddity", [None, "repeated"])
def test_leave_one_out_is_a_loop_of_single_fits(oddity, penalty, task):
    x, y = sample(4, 130, (50, 25), oddity)
    model = {"penalty": penalty, "lambda": 0.003} if penalty != "none" else {}
    found = run("cv", data=inline(x, y, task=task), sweep={"values": [model]}, folds="loo")
    for out in range(0, 130, 13):
        data = inline(np.delete(x, out, 0), np.delete(y, out), task=task)
        p = run("fit", data=data, model=model, predict_at=[x[out].tolist()]).predictions[0]
        (error,) = found.fold_errors[out]
        if task == "regression":
            assert error == pytest.approx((p - y[out]) ** 2, rel=1e-6, abs=1e-9)
        else:
            assert np.exp(-error) == pytest.approx(p if y[out] else 1 - p, abs=1e-6)


@pytest.mark.parametrize("center", [True, False])
@pytest.mark.parametrize("oddity", [*ODDITIES[:5], "far from 0"])
def test_a_long_table_of_mostly_zeros_matches_an_svd(oddity, center):
    x, y = sample(5, 6000, (40, 30, 2), oddity)
    shift = 1e9 * (oddity == "far from 0")
    x[:, -1] = x[:, -1] + shift - shift
    columns = features(1).fit_transform(x)
    beta = np.linalg.lstsq(columns, y - y.mean(), rcond=1e-10)[0]
    x[:, -1] += shift
    fit = run("fit", data=inline(x, y + shift), model={"center": center})
    np.testing.assert_allclose(fit.standardized_coefficients, beta, atol=1e-10)
