"""The three parts against closed forms and independent simulations."""

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import sem
from sklearn.linear_model import LassoLars, LinearRegression, LogisticRegression, Ridge

from core.data.generators import generate
from core.experiments.common import standard_error
from core.settings.data import Generated
from tests.oracle import features, inline, run

AT = np.linspace(-0.9, 0.9, 19)


@pytest.mark.parametrize(("n", "noise"), [(30, 0.3), (31, 1.0), (200, 0.05)])
def test_variance_on_even_x_is_noise_times_parameters_over_rows(n, noise):
    degrees = np.arange(min(n, 31))
    parts = run(
        "biasvar",
        data={"n": n, "noise": noise},
        sweep={"values": degrees.tolist()},
        predict_at=np.linspace(-1, 1, n).tolist(),
    )
    np.testing.assert_allclose(parts.variance, noise**2 * (degrees + 1) / n, rtol=1e-9)
    assert parts.noise == pytest.approx([noise**2] * len(degrees))
    assert max(np.diff(parts.bias2)) < 1e-15
    assert set(parts.bias2_se) == {0}


def test_bias_does_not_rise_with_the_degree_on_random_x():
    parts = run("biasvar", data={"spacing": "random"}, sweep={"values": [1, 3, 15]})
    assert parts.bias2[0] > 10 * parts.bias2[1] > 1000 * parts.bias2[2]
    assert parts.variance[2] > 1000
    assert parts.median_error[2] < parts.total[2] / 10


def simulated(learner, degree, spacing, repeats):
    """Predictions at AT, and squared errors on fresh noisy y there, by scikit-learn."""
    rng, predictions = np.random.default_rng(99), []
    for k in range(repeats):
        if k == 0 or spacing == "random":
            x = np.linspace(-1, 1, 30) if spacing == "even" else rng.uniform(-1, 1, 30)
            powers = np.vander(np.append(x, AT) - x.mean(), degree + 1)[:, :-1]
            scaled = (powers - powers[:30].mean(axis=0)) / powers[:30].std(axis=0)
            columns, probes = scaled[:30], scaled[30:]
        y = np.sin(np.pi * x) + rng.normal(0, 0.3, 30)
        predictions.append(learner.fit(columns, y).predict(probes))
    fresh = np.sin(np.pi * AT) + rng.normal(0, 0.3, (repeats, len(AT)))
    return np.array(predictions), ((fresh - predictions) ** 2).mean(axis=1)


@pytest.mark.parametrize(
    ("model", "learner", "spacing"),
    [
        ({"degree": 9, "penalty": "lasso", "lambda": 0.02}, LassoLars(0.02), "even"),
        ({"degree": 3, "penalty": "lasso", "lambda": 0.05}, LassoLars(0.05), "random"),
        ({"degree": 9, "penalty": "ridge", "lambda": 0.01}, Ridge(0.3), "even"),
        ({"degree": 1}, LinearRegression(), "random"),
    ],
)
def test_the_parts_add_up_to_a_simulated_error(model, learner, spacing):
    predictions, errors = simulated(learner, model["degree"], spacing, 2500)
    parts = run(
        "biasvar",
        data={"spacing": spacing},
        sweep={"values": [model]},
        predict_at=AT.tolist(),
        resamples=3000,
    )
    assert parts.total[0] == pytest.approx(parts.bias2[0] + parts.variance[0] + 0.09)
    assert parts.total[0] == pytest.approx(errors.mean(), abs=4 * errors.std() / np.sqrt(2500))
    assert parts.variance[0] == pytest.approx(predictions.var(axis=0, ddof=1).mean(), rel=0.1)
    bias2 = np.mean((predictions.mean(axis=0) - np.sin(np.pi * AT)) ** 2)
    assert parts.bias2[0] == pytest.approx(bias2, rel=0.1)


def test_few_resamples_do_not_inflate_bias_and_the_error_bar_is_honest():
    asked = {"sweep": {"values": [{"degree": 9, "penalty": "lasso", "lambda": 0.01}]}}
    truth = run("biasvar", resamples=5000, **asked)
    few = [run("biasvar", resamples=8, seed=seed, **asked) for seed in range(150)]
    estimates = np.array([parts.bias2[0] for parts in few])
    assert abs(estimates.mean() - truth.bias2[0]) < truth.variance[0] / 8 / 3
    assert np.mean([parts.bias2_se[0] for parts in few]) == pytest.approx(estimates.std(), rel=0.3)


def test_the_brier_parts_add_up_to_a_simulated_score():
    rng, x = np.random.default_rng(5), np.linspace(-1, 1, 60)
    scaled = features(3).fit(x[:, None])
    columns, probes = scaled.transform(x[:, None]), scaled.transform(AT[:, None])
    p, p_at = expit(np.sin(np.pi * x) / 0.5), expit(np.sin(np.pi * AT) / 0.5)
    scores = []
    for _ in range(300):
        fit = LogisticRegression(alpha=0.6).fit(columns, rng.random(60) < p)
        fresh = rng.random((50, len(AT))) < p_at
        scores.append(np.mean((fit.predict_proba(probes)[:, 1] - fresh) ** 2))
    parts = run(
        "biasvar",
        data={"n": 60, "noise": 0.5, "task": "classification"},
        sweep={"values": [{"penalty": "ridge", "lambda": 0.01}]},
        predict_at=AT.tolist(),
        resamples=1000,
    )
    assert parts.noise[0] == pytest.approx(np.mean(p_at * (1 - p_at)))
    assert parts.total[0] == pytest.approx(np.mean(scores), abs=4 * np.std(scores) / np.sqrt(300))


@pytest.mark.parametrize("n", [300, 20_000])
def test_a_table_gives_bias_and_noise_as_one_term(n):
    rows = generate(Generated(function="linear", n=n, noise=0.5, spacing="random"))
    parts = run("biasvar", data=inline(rows.x, rows.y), sweep={"values": [1, 4]}, resamples=300)
    assert parts.bias2 is parts.noise is None
    assert parts.variance == pytest.approx([0.25 * 2 / n, 0.25 * 5 / n], rel=0.3)
    assert parts.bias2_plus_noise == pytest.approx([0.25, 0.25], rel=0.2)
    assert parts.total == pytest.approx(np.add(parts.variance, parts.bias2_plus_noise))


@pytest.mark.parametrize("spacing", ["even", "random"])
@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
def test_each_point_of_a_study_is_a_study_of_one_value(penalty, spacing):
    asked = {
        "data": {"spacing": spacing},
        "model": {"degree": 6, "penalty": penalty},
        "resamples": 40,
    }
    values = [0.1, 0, 0.001, 0.01]
    whole = run("biasvar", sweep={"over": "lambda", "values": values}, **asked)
    for k in (0, 2, 3):
        one = run("biasvar", sweep={"over": "lambda", "values": [values[k]]}, **asked)
        for field in ("bias2", "variance", "median_error"):
            assert getattr(whole, field)[k] == pytest.approx(getattr(one, field)[0], rel=1e-6)


def test_more_rows_cut_variance_but_not_bias():
    parts = run("biasvar", model={"degree": 1}, sweep={"over": "n", "values": [20, 2000]})
    assert parts.variance[1] == pytest.approx(parts.variance[0] / 100, rel=0.1)
    assert parts.bias2 == pytest.approx([0.5 - 3 / np.pi**2] * 2, rel=0.05)


@pytest.mark.parametrize("seed", range(4))
def test_double_descent(seed):
    parts = run(
        "biasvar",
        data={"function": "smooth", "n": 40, "noise": 0.15},
        model={"kind": "random_features", "seed": seed},
        seed=seed,
    )
    sizes, errors = np.array(parts.values), np.array(parts.median_error)
    assert 35 <= sizes[errors.argmax()] <= 43
    assert errors[-1] < errors[sizes < 39].min()
    assert parts.total[-1] < np.array(parts.total)[sizes < 39].min()


def test_the_picture_holds_the_fits_behind_the_numbers():
    parts = run("biasvar", sweep={"values": [5]}, picture=True, aim=0.5, resamples=2000)
    at_aim = run("biasvar", sweep={"values": [5]}, predict_at=[0.5])
    shots = parts.picture.shots
    assert shots.truth == pytest.approx(1)
    assert shots.sd[0] ** 2 == pytest.approx(at_aim.variance[0], rel=0.1)
    misses = np.array(parts.picture.average[0]) - parts.picture.truth
    assert np.mean(misses**2) == pytest.approx(parts.bias2[0], rel=0.2)


def test_round_off_does_not_choose_the_best_value():
    assert run("biasvar", data={"function": "cubic", "noise": 0}).best_index == 3


@pytest.mark.parametrize("unit", [1e-200, 1, 1e200])
def test_a_standard_error_holds_where_its_squares_would_not(unit):
    values = np.random.default_rng(0).normal(3, 1, (20, 4))
    np.testing.assert_allclose(standard_error(values * unit) / unit, sem(values), rtol=1e-12)
    assert standard_error(np.zeros((3, 1))) == 0


@pytest.mark.parametrize("lam", [1e-9, 1e-3, 5])
@pytest.mark.parametrize("rows", [8, 40])
def test_ridge_variance_over_the_degree_is_that_of_its_smoother_matrix(lam, rows):
    degrees, x = [9, 1, 4, 14], np.linspace(-1, 1, rows)[:, None]
    parts = run(
        "biasvar",
        data={"n": rows},
        model={"penalty": "ridge", "lambda": lam},
        sweep={"values": degrees},
        predict_at=AT.tolist(),
    )
    for degree, variance in zip(degrees, parts.variance, strict=True):
        columns = features(degree).fit(x)
        units = Ridge(rows * lam, solver="svd").fit(columns.transform(x), np.eye(rows))
        smoother = units.predict(columns.transform(AT[:, None]))
        assert variance == pytest.approx(0.09 * np.sum(smoother**2) / len(AT), rel=1e-7)
