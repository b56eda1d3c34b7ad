"""With many terms the solvers take shortcuts, and must still end at the exact answer."""

import mpmath
import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import PolynomialFeatures

from tests.oracle import (
    best_probabilities,
    codes,
    features,
    inline,
    kkt_violation,
    peer_to_round_off,
    run,
)


def sample(seed, rows, inputs, share_of_ones=None):
    """Correlated numbers, or after the first three, indicators."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, inputs)) + rng.normal(size=(rows, 1))
    if share_of_ones:
        x[:, 3:] = rng.random((rows, inputs - 3)) < share_of_ones
        x = x[:, x.any(axis=0)]
    return x, (x[:, 0] - x[:, 1] + x[:, -1] + rng.logistic(size=rows) > 0) * 1.0


@pytest.mark.parametrize("alpha", [0, 0.3, 1])
@pytest.mark.parametrize("shape", [(300, 60), (90, 70), (50, 120), (250, 150, 0.02)])
def test_a_logistic_path_is_optimal_at_every_lambda(shape, alpha):
    x, y = sample(1, *shape)
    model = {"penalty": "elastic_net", "l1_ratio": alpha}
    path = run("regularization-path", data=inline(x, y, task="classification"), model=model)
    assert "not_converged" not in codes(path)
    assert max(path.nonzero) > 24
    columns = features(1).fit_transform(x)
    for lam, beta in zip(path.lambdas, path.standardized_coefficients, strict=True):
        probabilities = best_probabilities(columns, y, beta)
        assert kkt_violation(columns, y, beta, lam, alpha, probabilities) <= 1e-6


@pytest.mark.parametrize("shape", [(400, 40), (140, 40), (90, 40), (300, 35, 0.04)])
@pytest.mark.parametrize("seed", range(8))
@peer_to_round_off
def test_a_fit_without_a_penalty_is_the_best_one_or_is_called_separable(shape, seed):
    x, y = sample(seed, *shape)
    fit = run("fit", data=inline(x, y, task="classification"))
    margins = np.column_stack([np.ones(len(y)), x]) * (2 * y[:, None] - 1)
    gain = -linprog(-margins.sum(axis=0), -margins, np.zeros(len(y)), bounds=(-1, 1)).fun
    assert codes(fit) == ({"separable"} if gain > 1e-6 else set())
    peer = LogisticRegression(alpha=0, solver="newton-cg", tol=1e-12, max_iter=1000).fit(x, y)
    np.testing.assert_allclose(fit.predictions, peer.predict_proba(x)[:, 1], atol=0.01)
    if gain <= 1e-6:
        np.testing.assert_allclose(fit.coefficients, peer.coef_[0], rtol=1e-6, atol=1e-7)


@pytest.mark.parametrize(
    "lambdas", [[0.01], [3e-5], [1e-9], [10, 0.1, 0.001], [1, 0.1, 1e-5], [1, 1e-5, 1e-10]]
)
@pytest.mark.parametrize("shape", [(400, 90), (130, 100), (100, 110), (40, 200), (200, 150, 0.02)])
def test_ridge_matches_an_svd_with_repeated_and_constant_columns(shape, lambdas):
    x, y = sample(2, *shape)
    x[:, 5], x[:, 6] = x[:, 4], 1
    model = {"penalty": "ridge"}
    path = run("regularization-path", data=inline(x, y), model=model, lambdas=lambdas)
    for lam, beta in zip(lambdas, path.standardized_coefficients, strict=True):
        peer = Ridge(len(y) * lam, solver="svd").fit(features(1).fit_transform(x), y)
        np.testing.assert_allclose(beta, peer.coef_, atol=1e-9 + 1e-15 / lam)


@pytest.mark.parametrize("shape", [(130, 100), (100, 110), (40, 200), (200, 150, 0.01)])
def test_least_squares_matches_the_pseudoinverse(shape):
    x, y = sample(3, *shape)
    x[:, 5], x[:, 6], x[1], y[1] = x[:, 4], 1, x[0], 1 - y[0]
    shortest = np.linalg.pinv(features(1).fit_transform(x), 1e-10) @ (y - y.mean())
    fit = run("fit", data=inline(x, y))
    np.testing.assert_allclose(fit.standardized_coefficients, shortest, atol=1e-10)


@pytest.mark.parametrize(
    "oddity", [None, "far from 0", "outlier", "sorted", "constant", "repeated", "tiny", "no noise"]
)
@pytest.mark.parametrize("center", [True, False])
@pytest.mark.parametrize("shape", [(7001, 6), (3000, 14), (2500, 15), (700, 131)])
def test_a_long_table_read_by_its_rows_matches_an_svd(shape, center, oddity):
    x, _ = sample(4, *shape)
    y = x[:, 0] - x[:, 1] + np.random.default_rng(5).normal(size=len(x)) * (oddity != "no noise")
    changed = {"far from 0": x[:, 2] + 1e9, "sorted": np.sort(x[:, 2]), "tiny": x[:, 2] * 1e-200}
    x[:, 2] = (changed | {"constant": 0.1, "repeated": x[:, 3]}).get(oddity, x[:, 2])
    x[0, 4] += 1e8 * (oddity == "outlier")
    columns = x - x[1]
    columns /= np.abs(columns).max(axis=0).clip(min=1e-300)
    columns = features(1).fit_transform(columns)
    beta = np.linalg.lstsq(columns, y - y.mean(), rcond=1e-10)[0]
    fit = run("fit", data=inline(x, y), model={"center": center})
    np.testing.assert_allclose(fit.standardized_coefficients, beta, atol=1e-10)
    np.testing.assert_allclose(fit.predictions, y.mean() + columns @ beta, atol=1e-7)


@pytest.mark.parametrize(
    ("units", "degree", "lam"),
    [([1, 10, 15, 30_000], 4, 1.0), ([1, 10, 1000], 6, 0.1), ([1, 1, 1], 6, 1e30)],
)
def test_wide_ridge_keeps_small_unstandardized_terms_beside_huge_ones(units, degree, lam):
    z, y = sample(0, 24, len(units))
    x = z * units
    model = {"degree": degree, "penalty": "ridge", "lambda": lam, "standardize": False}
    fit = run("fit", data=inline(x, y), model=model)
    columns = PolynomialFeatures(degree, include_bias=False).fit_transform(x - x.mean(axis=0))
    with mpmath.workdps(100):
        a = mpmath.matrix(columns)
        a -= mpmath.ones(24) * a / 24
        each = mpmath.lu_solve(a * a.T + 24 * lam * mpmath.eye(24), mpmath.matrix(y - y.mean()))
        beta, scores = (np.array(list(v), float) for v in (a.T * each, a * a.T * each))
    np.testing.assert_allclose(fit.standardized_coefficients, beta, atol=1e-8 * np.abs(beta).max())
    np.testing.assert_allclose(fit.predictions, scores + y.mean(), atol=1e-7)


@pytest.mark.parametrize("task", ["regression", "classification"])
def test_a_constant_column_of_a_wide_table_has_no_weight_at_all(task):
    x, y = sample(0, 30, 100)
    x[:, 2] = 7
    data, model = inline(x, y, task=task), {"penalty": "ridge"}
    assert run("regularization-path", data=data, model=model, lambdas=[0.1]).nonzero == [99]
    assert run("fit", data=data).standardized_coefficients[2] == 0
