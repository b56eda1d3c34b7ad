"""Every shortcut equals the plain loop of single fits, and nothing leaks into a fit."""

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.metrics import log_loss
from sklearn.model_selection import PredefinedSplit, cross_validate
from sklearn.pipeline import make_pipeline

from core.data.generators import generate
from core.data.splits import TrainingSets, bootstrap, fold_rows, split_rows
from core.settings.data import Generated
from core.settings.evaluation import Split, Sweep
from core.settings.model import KINDS, Model
from core.sweep.grids import plan_sweep
from core.sweep.plan import Plan, axes_of
from core.sweep.sets import shared_blocks, sweep_sets
from tests.oracle import awkward_problem, codes, features, inline, run

LASSO, RIDGE = {"penalty": "lasso", "lambda": 0.02}, {"penalty": "ridge", "lambda": 0.02}
NET = {"penalty": "elastic_net", "lambda": 0.02}


def by_single_fits(x, y, folds, model, task):
    """The training and held-out error of each fold, from /fit alone."""
    errors = []
    for fold in np.unique(folds):
        out = folds == fold
        data = inline(x[~out], y[~out], task=task)
        fit = run("fit", data=data, model=model, predict_at=x[out].tolist())
        if task == "regression":
            errors.append((fit.metrics.train.mse, np.mean((y[out] - fit.predictions) ** 2)))
        else:
            held = log_loss(y[out], fit.predictions, labels=[0, 1])
            errors.append((fit.metrics.train.log_loss, held))
    return np.array(errors).T


def assert_sweep_equals_single_fits(x, y, folds, model, over, values, task="regression"):
    sweep = {"over": over, "values": values}
    cv = run("cv", data=inline(x, y, task=task), model=model, sweep=sweep, folds=folds.tolist())
    close = {"rtol": 1e-6 if task == "regression" else 1e-4, "atol": 1e-10}
    for k, value in enumerate(values):
        train, held = by_single_fits(x, y, folds, model | {over: value}, task)
        np.testing.assert_allclose(np.array(cv.fold_errors)[:, k], held, **close)
        np.testing.assert_allclose(cv.train_error[k], train.mean(), **close)


@pytest.mark.parametrize("seed", range(15))
def test_each_point_of_a_regression_sweep_is_a_single_fit(seed):
    x, y, degree = awkward_problem(seed)
    folds, degree = np.arange(len(y)) % 3, min(degree, 14)
    for penalty in ({}, RIDGE, LASSO, NET):
        assert_sweep_equals_single_fits(x, y, folds, penalty, "degree", [degree, 0, degree // 2])
    for penalty in (RIDGE, LASSO, NET):
        model = penalty | {"degree": degree}
        assert_sweep_equals_single_fits(x, y, folds, model, "lambda", [0.01, 0, 0.5, 1e-3, 0.1])
    assert_sweep_equals_single_fits(x, y, folds, NET | {"degree": degree}, "l1_ratio", [1, 0, 0.3])


@pytest.mark.parametrize("seed", range(6))
def test_each_point_of_a_logistic_sweep_is_a_single_fit(seed):
    x, y, degree = awkward_problem(seed, classes=True)
    folds, degree, task = np.arange(len(y)) % 3, min(degree, 4), "classification"
    for penalty in (RIDGE, LASSO):
        assert_sweep_equals_single_fits(x, y, folds, penalty, "degree", [degree, 0, 1], task)
        model = penalty | {"degree": degree}
        assert_sweep_equals_single_fits(x, y, folds, model, "lambda", [0.01, 0.5, 0.1], task)
    noisy = generate(Generated(function="moons", n=90, noise=0.7, seed=seed))
    assert_sweep_equals_single_fits(
        noisy.x, noisy.y, np.arange(90) % 3, {}, "degree", [2, 0, 1], task
    )


@pytest.mark.parametrize("kind", ["spline", "fourier", "gaussian", "random_features", "pca"])
@pytest.mark.parametrize("penalty", [{}, RIDGE, LASSO])
def test_each_point_of_a_sweep_over_size_is_a_single_fit(kind, penalty):
    data = generate(Generated(function="smooth", inputs=4, n=33))
    sizes = [3, 1, 4] if kind == "pca" else [3, 1, 90 if kind == "random_features" else 7]
    model = {"kind": kind} | penalty
    assert_sweep_equals_single_fits(data.x, data.y, np.arange(33) % 3, model, "size", sizes)


@pytest.mark.parametrize("seed", range(9))
def test_closed_form_leave_one_out_is_the_loop(seed):
    x, y, degree = awkward_problem(seed)
    x, y = x[:25], y[:25]
    for folds in (np.arange(len(y)), np.random.default_rng(seed).permutation(len(y))):
        assert_sweep_equals_single_fits(x, y, folds, {}, "degree", [0, 1, min(degree, 9)])


def test_as_many_folds_as_rows_is_leave_one_out():
    x, y = np.array([1, 2, 3, 4, 5, 6, 7, 20]), np.array([1, 3, 2, 5, 4, 7, 6, 18])
    others = ~np.eye(8, dtype=bool)
    right = [
        np.mean([(np.polyval(np.polyfit(x[k], y[k], d), x[~k]) - y[~k]) ** 2 for k in others])
        for d in (1, 2, 3)
    ]
    for folds in (None, 8, "loo"):
        cv = run("cv", data=inline(x, y), sweep={"values": [1, 2, 3]}, folds=folds)
        assert cv.cv_error == pytest.approx(right)


@pytest.mark.parametrize("center", [True, False])
@pytest.mark.parametrize("penalty", [{}, RIDGE, LASSO])
def test_merged_blocks_give_the_fits_of_the_rows_themselves(penalty, center):
    data = generate(Generated(function="smooth", inputs=3, n=10_000))
    data.x[:, 1] = np.exp(data.x[:, 1]) + 5
    data.x[:, 2] = data.x[:, 2] > 0
    plan = Plan(Model.model_validate(penalty | {"center": center}), "degree", [0, 1, 3])
    folds = fold_rows(data, Split(), 4, 0)[0].training_sets

    def predict(_, fits):
        return fits.predict(data.x[None, :50] + 0.1)

    for sets in (folds, bootstrap(np.arange(10_000), 10_000, 3, 0, np.arange(0))[0]):
        assert shared_blocks(plan, data, sets)
        plain = TrainingSets(sets.sizes, sets.rows)
        found = [
            np.concatenate([found for _, found in sweep_sets(plan, data, s, predict)])
            for s in (sets, plain)
        ]
        np.testing.assert_allclose(*found, atol=1e-7)


def test_a_long_table_read_in_pieces_matches_numpy():
    data = {"function": "smooth", "inputs": 6, "n": 40_000}
    rows = generate(Generated(**data))
    right = np.linalg.lstsq(features(2).fit_transform(rows.x), rows.y - rows.y.mean())[0]
    fit = run("fit", data=data, model={"degree": 2}, predict_at=[])
    np.testing.assert_allclose(fit.standardized_coefficients, right, atol=1e-11)


def test_cross_validation_matches_scikit_learn():
    data, folds = generate(Generated(n=32, seed=4)), np.arange(32) % 4
    lambdas = [1, 0.1, 0.01, 1e-3, 1e-4, 1e-6]
    cv = run(
        "cv",
        data=inline(data.x, data.y),
        model={"degree": 12, "penalty": "ridge"},
        sweep={"over": "lambda", "values": lambdas},
        folds=folds.tolist(),
    )
    errors = -np.array([
        cross_validate(
            make_pipeline(features(12), Ridge(24 * lam, solver="svd")), data.x, data.y,
            cv=PredefinedSplit(folds), scoring="neg_mean_squared_error",
        )["test_score"]
        for lam in lambdas
    ])  # fmt: skip
    mean, se = errors.mean(axis=1), errors.std(axis=1, ddof=1) / 2
    np.testing.assert_allclose([cv.cv_error, cv.cv_se], [mean, se], rtol=1e-8)
    assert cv.best == lambdas[mean.argmin()]
    assert cv.one_se == max(np.array(lambdas)[mean <= mean.min() + se[mean.argmin()]])


def test_holdout_and_the_test_error_are_those_of_single_fits():
    split = {"validation": 0.2, "test": 0.2, "seed": 5}
    cv = run("cv", data={"n": 50}, split=split, folds="holdout", sweep={"values": [1, 3, 12]})
    singles = [run("fit", data={"n": 50}, split=split, model={"degree": d}) for d in cv.values]
    assert cv.cv_error == pytest.approx([fit.metrics.validation.mse for fit in singles])
    refit = run("fit", data={"n": 50}, split=split | {"validation": 0}, model={"degree": cv.best})
    assert cv.test_error == pytest.approx(refit.metrics.test.mse)
    assert cv.refit.coefficients == pytest.approx(refit.coefficients)
    assert (singles[0].rows.train, singles[0].rows.validation, singles[0].rows.test) == (30, 10, 10)


def test_a_learning_curve_ends_at_the_plain_error():
    curve = run("cv", data={"n": 40}, sweep={"over": "n"})
    assert curve.values[-1] == 36
    plain = run("cv", data={"n": 40}, sweep={"values": [3]})
    assert curve.cv_error[-1] == pytest.approx(plain.cv_error[0])
    assert curve.cv_error[0] > curve.cv_error[-1] > curve.train_error[-1] > curve.train_error[0]


@pytest.mark.parametrize("seed", range(12))
def test_held_out_rows_change_no_coefficient(seed):
    x, y, degree = awkward_problem(seed)
    split = {"validation": 0.2, "test": 0.2, "seed": seed}
    parts = split_rows(generate(Generated(n=len(y))), Split(**split))

    def spoilt(rows):
        other_x, other_y = x.copy(), y.copy()
        other_x[rows], other_y[rows] = 7 * x[rows] + 3, -100
        return inline(other_x, other_y)

    both = spoilt(np.append(parts.validation, parts.test))
    for penalty in ({}, RIDGE, LASSO):
        asked = {"model": penalty | {"degree": degree}, "split": split}
        fit, other = (run("fit", data=data, **asked) for data in (inline(x, y), both))
        assert (fit.intercept, fit.coefficients) == (other.intercept, other.coefficients)
    asked = {"model": {"degree": degree, "penalty": "lasso"}, "split": split}
    path, other = (run("regularization-path", data=data, **asked) for data in (inline(x, y), both))
    assert (path.lambdas, path.coefficients) == (other.lambdas, other.coefficients)
    for name in ("cv", "biasvar", "diagnose"):
        results = (run(name, data=data, **asked) for data in (inline(x, y), spoilt(parts.test)))
        first, second = (result.model_dump(exclude={"test_error"}) for result in results)
        assert first == second


@pytest.mark.parametrize("seed", range(12))
def test_the_units_and_origin_of_x_change_no_prediction(seed):
    x, y, degree = awkward_problem(seed)
    rng = np.random.default_rng(seed)
    unit = 10.0 ** rng.integers(-12, 12, x.shape[1]) * rng.choice([-1.7, 3], x.shape[1])
    origin = unit * rng.uniform(-1000, 1000, x.shape[1])
    at = (x[1:] + x[:-1]) / 2
    for penalty in ({}, RIDGE, LASSO, NET):
        model = penalty | {"degree": degree if penalty else min(degree, 12)}
        plain = run("fit", data=inline(x, y), model=model, predict_at=at.tolist())
        moved = inline(x * unit + origin, y)
        other = run("fit", data=moved, model=model, predict_at=(at * unit + origin).tolist())
        np.testing.assert_allclose(other.predictions, plain.predictions, rtol=1e-6, atol=1e-6)


def test_folds_are_stratified_and_follow_their_seed():
    data = generate(Generated(function="moons", n=60))
    data.y[:] = np.arange(60) < 10
    folding, again, other = (fold_rows(data, Split(), 5, seed)[0] for seed in (0, 0, 1))
    assert np.bincount(folding.fold, data.y).tolist() == [2] * 5
    assert (folding.fold == again.fold).all()
    assert (folding.fold != other.fold).any()


@pytest.mark.parametrize("penalty", [{}, RIDGE, LASSO])
def test_a_rare_class_never_gives_nan(penalty):
    data = inline(np.arange(20), np.arange(20) == 7, task="classification")
    for name in ("fit", "cv", "biasvar"):
        assert "rare_class" in codes(run(name, data=data, model=penalty))


@pytest.mark.parametrize("task", ["regression", "classification"])
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_goes_through_every_experiment_and_axis(kind, task):
    if task == "classification" and not KINDS[kind].classifies:
        pytest.skip("it is refused, which has its own test")
    data, model = {"n": 40, "task": task}, {"kind": kind}
    if kind != "formula":
        model |= NET | ({"descent": {"epochs": 20}} if kind in ("network", "fourier") else {})
        assert run("regularization-path", data=data, model=model).nonzero[-1] > 0
    assert len(run("fit", data=data, model=model, picture=True).picture.curve) > 100
    assert run("diagnose", data=data, model=model).cv_error > 0
    for over in axes_of(Model.model_validate(model)):
        asked = {"data": data, "model": model, "sweep": {"over": over}, "picture": True}
        cv, parts = run("cv", folds=3, **asked), run("biasvar", resamples=4, **asked)
        assert len(cv.picture.curves) == len(cv.cv_error) == len(cv.values)
        assert len(parts.picture.fits) == len(parts.total) == len(parts.values)


@pytest.mark.parametrize("penalty", [{}, RIDGE, LASSO])
@pytest.mark.parametrize(("usual", "rare"), [(0, 1), (0.3, 5), (None, 1e6)])
def test_a_long_table_with_one_odd_row_is_still_the_loop(penalty, usual, rare):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(1200, 2))
    y = np.sin(x[:, 0]) + rng.normal(0, 0.5, 1200)
    x[:, 1] = x[:, 1] if usual is None else usual
    x[0, 1] = rare
    assert_sweep_equals_single_fits(x, y, np.arange(1200) % 4, penalty, "degree", [1, 2, 3])


def test_a_brief_answer_differs_only_in_what_it_leaves_out():
    asked = {"model": {"degree": 6, "penalty": "lasso"}, "split": {"test": 0.2}}
    left_out = {"fold_errors": [], "refit": None, "test_error": None, "true_error": None}
    whole = run("cv", **asked).model_dump()
    assert all(whole[name] for name in left_out)
    assert run("cv", **asked, brief=True).model_dump() == whole | left_out


@pytest.mark.parametrize("seed", range(6))
def test_each_point_of_a_logistic_sweep_over_the_mix_is_a_single_fit(seed):
    x, y, degree = awkward_problem(seed, classes=True)
    model, mixes = NET | {"degree": min(degree, 6)}, [0, 0.3, 1, 0.6]
    folds = np.arange(len(y)) % 3
    assert_sweep_equals_single_fits(x, y, folds, model, "l1_ratio", mixes, "classification")


def default_grid(model, over, fresh, **data):
    rows = generate(Generated(function="smooth", **data))
    every = np.arange(len(rows.y))
    return plan_sweep(Model(**model), Sweep(over=over), rows, every, len(every), fresh).values


@pytest.mark.parametrize("fresh", [False, True])
def test_only_a_slow_sweep_gets_a_coarser_grid(fresh):
    spline = {"kind": "spline", "penalty": "ridge", "lambda": 0.01, "size": 9}
    assert default_grid(spline, "size", fresh, n=30, inputs=1) == list(range(1, 21))
    coarse = default_grid(spline, "size", fresh, n=450, inputs=8, task="classification")
    assert coarse[:3] == [1, 2, 3]
    assert 9 in coarse[:-1]
    assert len(coarse) < 12


@pytest.mark.parametrize("rows", [20, 40, 100])
def test_a_default_sweep_of_random_features_shows_the_peak_and_the_second_descent(rows):
    sizes = default_grid({"kind": "random_features"}, "size", True, n=rows)
    assert rows - 1 in sizes
    assert sizes[-1] >= 2 * (rows - 1)


@pytest.mark.parametrize("penalty", [RIDGE, LASSO, NET | {"center": False}])
@pytest.mark.parametrize(
    "oddity", [None, "outlier", "odd y", "rare level", "twins", "constant", "years", "exact"]
)
def test_taking_a_row_out_of_one_summary_is_the_loop(penalty, oddity):
    rng = np.random.default_rng(1)
    x = rng.normal(size=(110, 2))
    y = 2 * x[:, 0] + (oddity != "exact") * (np.sin(3 * x[:, 1]) + rng.normal(0, 0.5, 110))
    odd = np.arange(110) == 7
    y += 1e7 * odd * (oddity == "odd y")
    x[:, 1] = {
        "outlier": x[:, 1] + 1e6 * odd,
        "rare level": odd,
        "twins": x[:, 0],
        "constant": 0.1,
        "years": 2000 + np.round(5 * x[:, 1]),
    }.get(oddity, x[:, 1])
    assert_sweep_equals_single_fits(x, y, rng.permutation(110), penalty, "degree", [0, 1, 4])


@pytest.mark.parametrize(("degree", "spacing"), [(1, "even"), (15, "random"), (30, "even")])
def test_leave_one_out_along_a_path_is_the_loop(degree, spacing):
    data, model = generate(Generated(n=100, spacing=spacing)), {"degree": degree}
    for penalty in (RIDGE, LASSO):
        lambdas = [0.1, 1e-3, 1e-5]
        plan = Plan(Model.model_validate(model | penalty), "lambda", lambdas)
        assert shared_blocks(plan, data, fold_rows(data, Split(), "loo", 0)[0].training_sets)
        folds = np.arange(100)
        assert_sweep_equals_single_fits(data.x, data.y, folds, model | penalty, "lambda", lambdas)
