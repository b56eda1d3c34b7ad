"""Least squares uses every direction that the columns have, and none that round-off has made."""

import numpy as np
import pytest

from core.messages import Refusal
from core.models.inputs import Input
from core.settings.model import Model
from core.sweep.fits import Stack
from core.sweep.plan import Plan
from core.sweep.run import sweep
from tests.oracle import codes, inline, powers_of_years, run


def tied(seed, rows=150):
    """An input with a dozen values or fewer."""
    rng = np.random.default_rng(seed)
    x = [rng.integers(1, 6, rows), rng.integers(1970, 1983, rows), rng.poisson(3, rows)][seed % 3]
    return x * 1.0, np.sin(x) + rng.normal(size=rows)


def group_means(x, y):
    return np.array([y[x == value].mean() for value in x])


@pytest.mark.parametrize("kind", ["gaussian", "spline", "fourier"])
@pytest.mark.parametrize("seed", range(6))
def test_many_terms_on_few_values_fit_each_values_mean(seed, kind):
    x, y = tied(seed)
    for size in range(16, 41):
        fit = run("fit", data=inline(x, y), model={"kind": kind, "size": size})
        np.testing.assert_allclose(fit.predictions, group_means(x, y), atol=1e-5, err_msg=f"{size}")


@pytest.mark.parametrize("kind", ["gaussian", "spline"])
@pytest.mark.parametrize("seed", [0, 1, 3, 4])
def test_so_does_a_logistic_fit(seed, kind):
    x, y = tied(seed, 400)
    y = (y > 0) * 1.0
    for size in range(16, 41, 2):
        model = {"kind": kind, "size": size}
        fit = run("fit", data=inline(x, y, task="classification"), model=model)
        np.testing.assert_allclose(fit.predictions, group_means(x, y), atol=1e-5, err_msg=f"{size}")
        assert "separable" not in codes(fit)


def test_the_cars_years_leave_no_false_bumps_in_the_curves():
    data = {"source": "table", "id": "auto_mpg", "target": "mpg", "features": ["year"]}
    asked = {"model": {"kind": "gaussian"}, "sweep": {"over": "size", "values": [14, 20, 30, 39]}}
    assert np.ptp(run("cv", data=data, **asked).cv_error) < 1e-5
    assert np.ptp(run("biasvar", data=data, **asked).total) < 1e-5


@pytest.mark.parametrize("seed", range(8))
def test_waves_on_long_tails_match_a_truncated_svd_in_a_sweep_too(seed):
    rng = np.random.default_rng(seed)
    x, y, sizes = rng.standard_t(3, size=(50, 1)), rng.normal(size=50), [40, 5, 22, 34, 28]
    stack = Stack(x[None], y[None, None], (Input("x"),), "regression")
    fits = sweep(Plan(Model(kind="fourier"), "size", sizes), stack)
    for size, found in zip(sizes, fits.predict(x[None])[0, 0], strict=True):
        single = sweep(Plan.single(Model(kind="fourier", size=size)), stack)
        columns = single.data.design.columns(x[None])[0].T / np.sqrt(50)
        u, lengths, _ = np.linalg.svd(columns, full_matrices=False)
        u = u[:, lengths > 1e-10]
        np.testing.assert_allclose(found, y.mean() + u @ (u.T @ (y - y.mean())), atol=1e-4)
        np.testing.assert_allclose(found, single.predict(x[None])[0, 0, 0], atol=1e-4)


@pytest.mark.parametrize("seed", range(10))
def test_the_units_of_repeated_inputs_do_not_change_the_fitted_values(seed):
    rng = np.random.default_rng(seed)
    income = np.round(rng.lognormal(10.5, 0.7, 120))
    x, y = np.c_[income, 1.8 * income + 32, rng.normal(size=120)], rng.normal(size=120)
    usual, raw = (
        run("fit", data=inline(x, y), model={"degree": 4, "standardize": standardize})
        for standardize in (True, False)
    )
    np.testing.assert_allclose(raw.predictions, usual.predictions, atol=1e-4)


def test_a_ridge_on_raw_powers_of_years_is_right_or_says_that_it_is_not():
    data = {"source": "table", "id": "penguins", "target": "bill_length_mm"}
    data["features"] = ["body_mass_g", "year"]
    model = {"penalty": "ridge", "lambda": 0.01, "center": False, "standardize": False}
    fits = [run("fit", data=data, model=model | {"degree": degree}) for degree in range(1, 10)]
    sound = [fit for fit in fits if "not_converged" not in codes(fit)]
    objectives = [
        fit.metrics.train.mse + 0.01 * np.sum(np.square(fit.standardized_coefficients))
        for fit in sound
    ]
    assert 2 <= len(sound) < len(fits)
    assert objectives == sorted(objectives, reverse=True)


def test_an_svd_that_does_not_converge_is_done_another_way(monkeypatch):
    def fail(*_):
        raise np.linalg.LinAlgError

    monkeypatch.setattr(np.linalg, "svd", fail)
    x, y = tied(1)
    fit = run("fit", data=inline(x, y), model={"kind": "gaussian", "size": 39})
    np.testing.assert_allclose(fit.predictions, group_means(x, y), atol=1e-5)


@pytest.mark.parametrize("seed", range(30))
def test_leaving_one_out_of_more_powers_than_values_matches_refits(seed):
    rng = np.random.default_rng(seed)
    x = np.c_[rng.integers(1, 6, 180), rng.integers(1970, 1983, 180)] * 1.0
    data = inline(x, np.sin(x[:, 0]) + rng.normal(size=180))
    model = {"kind": "terms", "terms": [f"x{j}^{k}" for j in (1, 2) for k in range(1, 8)]}
    closed, refitted = (
        run("cv", data=data, sweep={"values": models}, folds="loo").cv_error[0]
        for models in ([model], [model, {"degree": 0}])
    )
    assert closed == pytest.approx(refitted, rel=1e-3)


def test_a_logistic_fit_on_typed_powers_of_years_beats_a_constant_or_says_why_not():
    warned = 0
    for seed in range(60):
        fit = run("fit", **powers_of_years(seed))
        warned += "not_converged" in codes(fit)
        assert "not_converged" in codes(fit) or fit.metrics.train.log_loss < np.log(2), seed
    assert warned


def test_sizes_that_must_be_fitted_apart_count_against_the_limit_together():
    rng = np.random.default_rng(0)
    y, sizes = rng.normal(size=1500), {"over": "size", "values": list(range(5, 201, 2))}
    asked = {"model": {"kind": "fourier"}, "sweep": sizes}
    with pytest.raises(Refusal, match="repeat others"):
        run("cv", data=inline(rng.lognormal(0, 1.2, (1500, 4)), y), **asked)
