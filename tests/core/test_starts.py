"""A fit that starts from a guess ends where it would have ended without one."""

import numpy as np
import pytest
from scipy.special import expit

from core.models.inputs import Input
from core.settings.model import Model
from core.solvers.path import solve_path
from core.sweep import starts
from core.sweep.fits import Neighbours, Stack
from core.sweep.plan import Plan
from core.sweep.run import sweep
from tests.oracle import inline, run

PENALTIES = [{}] + [{"penalty": name, "lambda": 3e-3} for name in ("ridge", "lasso", "elastic_net")]


def sample(seed, rows, oddity=None):
    rng = np.random.default_rng(seed)
    x = rng.standard_normal((rows, 4))
    y = (rng.random(rows) < expit(2 * x[:, 0] - x[:, 1])) * 1.0
    if oddity == "twins but for a row":
        x[:, 3] = x[:, 0]
        x[7, 3] += 3 * y[7] - 1.5
    elif oddity == "constant but for a row":
        x[:, 3] = np.arange(rows) == 7
    elif oddity == "separable but for a row":
        y = (x[:, 0] > 0) * 1.0
        x[7], y[7] = [0.5, 0, 0, 0], 0
    elif oddity == "a level of one class but for a row":
        x[:, 3], y[4:8] = np.isin(np.arange(rows), [4, 5, 6, 7]), [1, 1, 1, 0]
    return x, y


def stack_of(x, y, neighbours=None):
    inputs = tuple(Input(f"x{j + 1}") for j in range(x.shape[1]))
    return Stack(x[None], y[None, None], inputs, "classification", neighbours=neighbours)


@pytest.mark.parametrize("penalty", PENALTIES)
@pytest.mark.parametrize(
    "oddity",
    [
        None,
        "twins but for a row",
        "constant but for a row",
        "separable but for a row",
        "a level of one class but for a row",
    ],
)
@pytest.mark.parametrize("seed", range(8))
def test_a_neighbour_that_saw_the_held_out_row_leaves_no_trace(seed, oddity, penalty):
    (x, y), neighbours = sample(seed, 70, oddity), Neighbours(close=True)
    degrees = [1 + seed % 2] if penalty else [1, 2]
    plan = Plan(Model.model_validate(penalty), "degree", degrees)
    for out in range(12):
        rows = np.arange(70) != out
        guessed, alone = (sweep(plan, stack_of(x[rows], y[rows], n)) for n in (neighbours, None))
        assert guessed.notes() == alone.notes()
        np.testing.assert_allclose(guessed.predict(x[None]), alone.predict(x[None]), 1e-6, 1e-6)
    assert neighbours.answers


@pytest.mark.parametrize(("lam", "alpha"), [(0, 0), (0.01, 0), (0.01, 1), (0.01, 0.5)])
def test_any_guess_gives_the_same_answer_to_round_off(lam, alpha):
    x, y = sample(0, 200)
    problem = x.T[None], y[None, None], True, np.array([4]), np.array([lam], float), float(alpha)
    usual = solve_path(*problem)
    right = np.append(usual.beta, usual.intercepts)
    near = right + 0.2 * np.random.default_rng(0).standard_normal((5, 5))
    found = np.array([solve_path(*problem, guess[None, None]).beta for guess in near])
    assert np.ptp(found, axis=0).max() < 1e-9
    np.testing.assert_allclose(found[0], usual.beta, atol=1e-7)
    for useless in (-right, right * 1e9, right * np.nan):
        np.testing.assert_array_equal(solve_path(*problem, useless[None, None]).beta, usual.beta)


@pytest.mark.parametrize("penalty", PENALTIES)
@pytest.mark.parametrize("oddity", [None, "constant but for a row", "separable but for a row"])
def test_a_long_table_started_from_some_of_its_rows(oddity, penalty, monkeypatch):
    x, y = sample(0, 140_000, oddity)
    plan = Plan.single(Model.model_validate(penalty | {"degree": 1}))
    guessed = sweep(plan, stack_of(x, y))
    monkeypatch.setattr(starts, "_FEWEST_ROWS", len(y))
    alone = sweep(plan, stack_of(x, y))
    assert guessed.notes() == alone.notes()
    np.testing.assert_allclose(guessed.beta, alone.beta, rtol=1e-6, atol=1e-7)
    assert guessed.train_error == pytest.approx(guessed.error(x[None], y[None]), abs=1e-12)


@pytest.mark.parametrize("task", ["regression", "classification"])
@pytest.mark.parametrize(("alpha", "lam"), [(1, 0.004), (0.5, 0.004), (1, 1e-8)])
@pytest.mark.parametrize("rows", [90, 170])
@pytest.mark.parametrize("seed", range(3))
def test_leaving_one_out_of_many_indicators_gives_the_single_fits(seed, rows, alpha, lam, task):
    """Rare levels make columns that are equal, or become so without one row."""
    rng = np.random.default_rng(seed)
    x = np.hstack([np.eye(28)[rng.integers(28, size=rows)][:, 1:] for _ in range(3)])
    x[:, 40], x[:, 70] = x[:, 3], 1 - x[:, 9]
    x[:, 20], x[5, 20] = x[:, 50], 1 - x[5, 50]
    y = x @ rng.normal(size=81) + rng.normal(size=rows)
    y = y if task == "regression" else (y > np.median(y)) * 1.0
    model = {"penalty": "elastic_net", "l1_ratio": alpha, "lambda": lam}
    asked = {"data": inline(x, y, task=task), "sweep": {"values": [model]}}
    found = run("cv", **asked, folds="loo").fold_errors
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("core.sweep.sets.room_for_answers", lambda *_: None)
        np.testing.assert_allclose(found, run("cv", **asked, folds="loo").fold_errors, 1e-5, 1e-7)


@pytest.mark.parametrize("task", ["regression", "classification"])
@pytest.mark.parametrize("penalty", ["ridge", "lasso", "elastic_net"])
@pytest.mark.parametrize("rows", [60, 150])
def test_leaving_one_out_over_degrees_of_several_inputs_gives_the_single_fits(rows, penalty, task):
    x, y = sample(rows, rows)
    x[7] *= 4
    model, degrees = {"penalty": penalty, "lambda": 5e-4}, [5, 1, 4, 2]
    asked = {"model": model, "sweep": {"over": "degree", "values": degrees}, "folds": "loo"}
    found = np.array(run("cv", data=inline(x, y, task=task), **asked).fold_errors)
    for out in range(7, rows, 11):
        data = inline(np.delete(x, out, 0), np.delete(y, out), task=task)
        for degree, error in zip(degrees, found[out], strict=True):
            fit = run("fit", data=data, model=model | {"degree": degree}, predict_at=[list(x[out])])
            (p,) = fit.predictions
            if task == "regression":
                assert error == pytest.approx((p - y[out]) ** 2, rel=1e-6, abs=1e-9)
            else:
                assert np.exp(-error) == pytest.approx(p if y[out] else 1 - p, abs=1e-6)
