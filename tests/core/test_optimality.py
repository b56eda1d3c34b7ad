"""Every exact answer meets the optimality conditions, and agrees with scikit-learn."""

import mpmath
import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, lars_path

from core.data.generators import generate
from core.settings.data import Generated
from core.settings.model import Model
from core.solvers.least_squares import least_norm
from core.sweep.plan import Plan
from core.sweep.run import stack_of, sweep
from tests.oracle import (
    awkward_problem,
    best_probabilities,
    codes,
    features,
    inline,
    kkt_violation,
    run,
)

PENALTIES = [("lasso", 1), ("elastic_net", 0.5), ("elastic_net", 0.95), ("ridge", 0)]


def model_of(penalty, alpha, degree, **more):
    return {"degree": degree, "penalty": penalty, "l1_ratio": alpha, **more}


@pytest.mark.parametrize("seed", range(45))
def test_default_regression_paths(seed):
    x, y, degree = awkward_problem(seed)
    columns = features(degree).fit_transform(x)
    for penalty, alpha in PENALTIES:
        path = run("regularization-path", data=inline(x, y), model=model_of(penalty, alpha, degree))
        assert len(path.lambdas) == 100
        assert "not_converged" not in codes(path)
        for lam, beta in zip(path.lambdas, path.standardized_coefficients, strict=True):
            assert kkt_violation(columns, y, beta, lam, alpha) <= 1e-6
        if alpha:
            assert path.nonzero[0] == 0 < path.nonzero[1]
        else:
            assert path.l2_norm[0] < 0.05 * path.l2_norm[-1]
            assert path.l2_norm == sorted(path.l2_norm)


@pytest.mark.parametrize("seed", range(18))
def test_default_logistic_paths(seed):
    x, y, degree = awkward_problem(seed, classes=True)
    columns, data = features(degree).fit_transform(x), inline(x, y, task="classification")
    for penalty, alpha in PENALTIES:
        path = run("regularization-path", data=data, model=model_of(penalty, alpha, degree))
        assert "not_converged" not in codes(path)
        for lam, beta in list(zip(path.lambdas, path.standardized_coefficients, strict=True))[::3]:
            probabilities = best_probabilities(columns, y, beta)
            assert kkt_violation(columns, y, beta, lam, alpha, probabilities) <= 1e-6


@pytest.mark.parametrize(("degree", "share"), [(20, 1e-6), (25, 1e-8), (30, 1e-7)])
def test_the_lasso_holds_where_a_gram_matrix_fails(degree, share):
    x = np.linspace(-1, 1, 50)[:, None]
    y = np.sin(np.pi * x[:, 0]) + np.random.default_rng(1).normal(0, 0.3, 50)
    columns = features(degree).fit_transform(x)
    lam = share * np.abs(columns.T @ y / 50).max()
    fit = run("fit", data=inline(x, y), model={"degree": degree, "penalty": "lasso", "lambda": lam})
    beta = np.array(fit.standardized_coefficients)
    # The gradient of weights this large cannot even be evaluated more exactly than this.
    round_off = 20 * np.finfo(float).eps * np.abs(beta).sum() / lam
    assert kkt_violation(columns, y, beta, lam, 1) <= 1e-6 + round_off < 0.5
    assert codes(fit) == set()


@pytest.mark.parametrize("seed", range(6))
def test_lasso_events_are_the_knots_of_lars(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(40, 12)) + 2 * rng.normal(size=(40, 1))
    y = x[:, 0] - x[:, 1] + rng.normal(size=40)
    knots = lars_path(features(1).fit_transform(x), y - y.mean(), method="lasso")[0]
    path = run("regularization-path", data=inline(x, y), lambdas=[1, 0])
    np.testing.assert_allclose([event.lam for event in path.events], knots[:-1], rtol=1e-7)


@pytest.mark.parametrize("task", ["regression", "classification"])
@pytest.mark.parametrize("alpha", [1, 0.5])
@pytest.mark.parametrize("seed", range(3))
def test_a_term_changes_state_exactly_at_its_event(task, alpha, seed):
    data = {"function": "moons", "n": 80, "task": task, "seed": seed}
    model = model_of("elastic_net", alpha, 4)
    path = run("regularization-path", data=data, model=model)
    assert len(path.events) >= 10
    near_by = 1e-6 if task == "regression" else 1e-4
    for event in path.events:
        around = [event.lam * (1 + near_by), event.lam * (1 - near_by)]
        near = run("regularization-path", data=data, model=model, lambdas=around)
        before, after = np.array(near.standardized_coefficients)[:, path.terms.index(event.term)]
        assert (before == 0, after == 0) == (event.event == "enter", event.event == "leave")
    balance = sum(1 if event.event == "enter" else -1 for event in path.events)
    assert balance == path.nonzero[-1]


@pytest.mark.parametrize(("penalty", "alpha"), [*PENALTIES, ("none", 0)])
def test_logistic_fits_match_scikit_learn(penalty, alpha):
    rng = np.random.default_rng(3)
    x = rng.normal(size=(150, 2))
    y = (x[:, 0] + x[:, 1] ** 2 + rng.logistic(size=150) > 1).astype(float)
    lam = 0.0 if penalty == "none" else 0.02
    peer = LogisticRegression(
        alpha=150 * lam,
        l1_ratio=alpha,
        solver="saga" if alpha else "newton-cholesky",
        tol=1e-12,
        max_iter=100_000,
        random_state=0,
    )
    columns = features(2).fit_transform(x)
    peer.fit(columns, y)
    model = model_of(penalty, alpha, 2, **{"lambda": lam})
    fit = run("fit", data=inline(x, y, task="classification"), model=model)
    np.testing.assert_allclose(fit.standardized_coefficients, peer.coef_[0], atol=1e-6)
    np.testing.assert_allclose(fit.predictions, peer.predict_proba(columns)[:, 1], atol=1e-6)
    assert fit.metrics.train.accuracy == peer.score(columns, y)
    assert codes(fit) == set()


def exact_fit(x, y, degree, at):
    """The least-squares polynomial of least standardized norm, in 150-digit arithmetic."""
    with mpmath.workdps(150):
        x, y, at = ([mpmath.mpf(v) for v in values] for values in (x, y, at))
        n, centre, level = len(x), sum(x) / len(x), sum(y) / len(y)
        powers = [[(v - centre) ** k for v in x + at] for k in range(1, degree + 1)]
        centred = [[v - sum(row[:n]) / n for v in row] for row in powers]
        scaled = mpmath.matrix([[v / mpmath.norm(row[:n]) for v in row] for row in centred])
        train = scaled[:, :n]
        gram = train * train.T + mpmath.eye(degree) * mpmath.mpf(10) ** -100
        beta = mpmath.lu_solve(gram, train * mpmath.matrix(y))
        predictions = [float(level + v) for v in scaled[:, n:].T * beta]
        return predictions, [float(v / mpmath.sqrt(n)) for v in beta]


@pytest.mark.parametrize(
    ("rows", "degree", "skewed"),
    [(40, 30, False), (200, 25, True), (8, 12, False), (16, 24, False)],
)
def test_high_degrees_match_exact_arithmetic(rows, degree, skewed):
    rng = np.random.default_rng(rows)
    x = np.sort(rng.lognormal(4, 0.5, rows)) if skewed else np.linspace(0, 3, rows)
    y, at = rng.normal(size=rows), (x[1:] + x[:-1]) / 2
    predictions, beta = exact_fit(x, y, degree, at)
    fit = run("fit", data=inline(x, y), model={"degree": degree}, predict_at=at.tolist())
    np.testing.assert_allclose(fit.predictions, predictions, rtol=1e-6, atol=1e-7)
    np.testing.assert_allclose(fit.standardized_coefficients, beta, atol=1e-6 * np.abs(beta).max())
    assert codes(fit) == ({"not_unique"} if degree >= rows else set())


@pytest.mark.parametrize("seed", range(2, 40, 3))
def test_least_squares_has_least_norm(seed):
    x, y, _ = awkward_problem(seed)
    columns = features(1).fit_transform(x)
    smallest = np.linalg.lstsq(columns, y - y.mean(), rcond=1e-11)[0]
    fit = run("fit", data=inline(x, y))
    np.testing.assert_allclose(fit.standardized_coefficients, smallest, atol=1e-9)


def test_a_lasso_says_so_only_when_it_has_many_solutions():
    x = np.random.default_rng(0).normal(size=(30, 2))
    data, model = x[:, [0, 1, 0]], {"penalty": "lasso", "lambda": 0.5}
    shared = run("fit", data=inline(data, 3 * x[:, 0]), model=model)
    assert codes(shared) == {"redundant_columns", "not_unique"}
    assert shared.standardized_coefficients[2] == 0 < shared.standardized_coefficients[0]
    assert codes(run("fit", data=inline(data, 3 * x[:, 1]), model=model)) == {"redundant_columns"}


@pytest.mark.parametrize(("penalty", "alpha"), PENALTIES[:2])
@pytest.mark.parametrize("classes", [False, True])
def test_screening_many_columns_misses_no_term(penalty, alpha, classes):
    rng = np.random.default_rng(2)
    x = rng.normal(size=(60, 700)) + rng.normal(size=(60, 1))
    y = x[:, :5].sum(axis=1) + rng.normal(size=60)
    y, task = (1.0 * (y > 0), "classification") if classes else (y, "regression")
    path = run(
        "regularization-path", data=inline(x, y, task=task), model=model_of(penalty, alpha, 1)
    )
    columns = features(1).fit_transform(x)
    for lam, beta in zip(path.lambdas, path.standardized_coefficients, strict=True):
        probabilities = best_probabilities(columns, y, beta) if classes else None
        assert kkt_violation(columns, y, beta, lam, alpha, probabilities) <= 1e-6


def test_unstandardized_ridge_keeps_columns_of_very_different_size():
    x = np.linspace(0, 100, 40)
    y = np.sin(x / 15)
    columns = np.vander(x - 50, 11, increasing=True)[:, 1:]
    columns -= columns.mean(axis=0)
    size = np.linalg.norm(columns, axis=0)
    model = {"degree": 10, "penalty": "ridge", "standardize": False}
    path = run("regularization-path", data=inline(x, y), model=model, lambdas=[1e4, 10, 0.1])
    for lam, beta in zip(path.lambdas, path.standardized_coefficients, strict=True):
        stacked = np.vstack([columns, np.sqrt(40 * lam) * np.eye(10)]) / size
        right = np.linalg.lstsq(stacked, np.append(y, np.zeros(10)))[0]
        np.testing.assert_allclose(beta * size, right, atol=1e-8)


@pytest.mark.parametrize("task", ["regression", "classification"])
def test_extreme_settings_end_and_converge(task):
    data = {"n": 20, "task": task}
    ridge = run("regularization-path", data=data, model={"penalty": "ridge"})
    tiny = run("regularization-path", data=data, model=model_of("elastic_net", 1e-310, 3))
    assert (tiny.coefficients, tiny.events) == (ridge.coefficients, [])
    flat = inline([0] * 6, [0, 1, 0, 1, 1, 1], task=task)
    fit = run("fit", data=flat, model={"penalty": "elastic_net", "lambda": 1})
    assert "not_converged" not in codes(fit)
    assert fit.predictions == pytest.approx([2 / 3] * 6)


def test_a_path_too_large_to_trace_has_its_events_on_the_grid(monkeypatch):
    traced = run("regularization-path", data={"source": "table"})
    monkeypatch.setattr("core.experiments.path.tracing_seconds", lambda *_: 31)
    placed = run("regularization-path", data={"source": "table"})
    assert codes(placed) - codes(traced) == {"events_on_grid"}
    assert placed.coefficients == traced.coefficients
    first_below = {
        (
            event.term,
            event.event,
            max(lam for lam in traced.lambdas if lam < event.lam * (1 - 1e-9)),
        )
        for event in traced.events
    }
    assert {(event.term, event.event, event.lam) for event in placed.events} == first_below


@pytest.mark.parametrize("task", ["regression", "classification"])
@pytest.mark.parametrize("alpha", [1, 0.5, 0.12])
@pytest.mark.parametrize("seed", range(2))
def test_screening_a_wide_path_misses_no_term(task, alpha, seed):
    """Uneven steps, since what was skipped at one λ matters most after a long fall."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(20, 600)) + seed * 3 * rng.normal(size=(20, 1))
    y = x[:, 0] + rng.normal(size=20)
    y = (y > np.median(y)) * 1.0 if task == "classification" else y
    lambdas = [50, 40, *np.exp(-np.cumsum(rng.exponential(0.4, 40) ** 2)).tolist()]
    model = model_of("elastic_net", alpha, 1)
    path = run("regularization-path", data=inline(x, y, task=task), model=model, lambdas=lambdas)
    columns = features(1).fit_transform(x)
    assert "not_converged" not in codes(path)
    for lam, beta in zip(path.lambdas, path.standardized_coefficients, strict=True):
        p = best_probabilities(columns, y, beta) if task == "classification" else None
        assert kkt_violation(columns, y, beta, lam, alpha, p) <= 1e-6


def test_an_elastic_net_may_use_far_more_terms_than_there_are_rows():
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(8, 1)) + 1e-3 * rng.normal(size=(8, 300)), rng.normal(size=8)
    model = {"degree": 1, "penalty": "elastic_net", "lambda": 0.05}
    fit = run("fit", data=inline(x, y + 3 * x[:, 0]), model=model)
    beta = fit.standardized_coefficients
    assert np.count_nonzero(beta) > 10 * len(y)
    assert kkt_violation(features(1).fit_transform(x), y + 3 * x[:, 0], beta, 0.05, 0.5) <= 1e-6


@pytest.mark.parametrize("condition", [1e3, 1e8, 1e11])
def test_the_shortest_exact_fit_passes_through_rows_that_are_nearly_alike(condition):
    rng = np.random.default_rng(0)
    u, v = (np.linalg.qr(rng.normal(size=(size, 20)))[0] for size in (20, 1200))
    sizes, y = np.geomspace(1, 1 / condition, 20), rng.normal(size=20)
    columns, round_off = v * sizes @ u.T, 10 * np.finfo(float).eps * condition
    beta = least_norm(columns[None], y[None, None], 0.0)[0, 0]
    np.testing.assert_allclose(beta @ columns, y, atol=round_off)
    shortest = v @ (y @ u / sizes)
    assert np.linalg.norm(beta - shortest) < round_off * np.linalg.norm(shortest)


@pytest.mark.parametrize(
    ("kind", "inputs", "rows", "lam"),
    [
        ("fourier", 8, 81, 8e-6),
        ("fourier", 15, 70, 4e-6),
        ("fourier", 15, 118, 2e-4),
        ("random_features", 4, 65, 3e-6),
    ],
)
@pytest.mark.parametrize("seed", range(3))
def test_a_lasso_that_fills_its_rows_stays_exact_as_terms_are_added(seed, kind, inputs, rows, lam):
    """Each new term must then be traded for an old one, hundreds of times on one factor."""
    data = generate(Generated(function="smooth", inputs=inputs, n=rows, seed=seed))
    model = Model.model_validate({"kind": kind, "penalty": "lasso", "lambda": lam})
    sizes = list(range(1, 21)) if kind == "fourier" else [30, 60, 90, 130, 200, 320, 640]
    stack = stack_of(data, np.array([np.delete(np.arange(rows), k) for k in range(8)]))
    fits = sweep(Plan(model, "size", sizes), stack)
    assert "not_converged" not in {note.code for note in fits.notes()}
    for columns, y, betas in zip(
        fits.data.design.columns(stack.x), stack.y[:, 0], fits.beta[:, 0], strict=True
    ):
        for width, beta in zip(fits.problems.widths, betas, strict=True):
            assert kkt_violation(columns[:width].T, y, beta[:width], lam, 1) <= 1e-6
