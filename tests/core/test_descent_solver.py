"""The compiled loop, against formulas written out in numpy."""

from dataclasses import replace
from types import SimpleNamespace

import numba
import numpy as np
import pytest
from scipy.special import expit
from sklearn.neural_network import MLPRegressor

from core.models.objective import row_errors
from core.settings.model import Descent
from core.solvers import sigmoid
from core.solvers.descent import run
from core.solvers.descent.layout import Layout
from core.solvers.descent.problem import Problem
from core.solvers.descent.run import descend, gradient

LAYOUTS = [Layout(3), Layout(3, 5), Layout(3, 5, relu=True), Layout(20, 11), Layout(0)]
TASKS = ["regression", "classification"]


def problem_for(layout, task="regression", rows=37, l1=0.0, l2=0.0):
    rng = np.random.default_rng(1)
    x = rng.standard_normal((rows, layout.inputs))
    y = np.sin(x.sum(axis=1)) + 0.3 * rng.standard_normal(rows)
    y = y if task == "regression" else (y > 0) * 1.0
    mask = layout.weight_mask()[None]
    return Problem(layout, task, (x[None], y[None]), None, l1 * mask, l2 * mask, np.zeros(1))


def rows_of(problem):
    return problem.train[0][0], problem.train[1][0]


def mean_error(problem, parameters):
    x, y = rows_of(problem)
    scores = problem.layout.scores(parameters[None, None], x.T[None])
    return row_errors(problem.task, scores, y).mean()


def run_for(problem, marks, every_epoch=True, **settings):
    """What the problem's one run leaves."""
    descent = Descent(**settings)
    problem = replace(problem, dropout=np.full(1, float(descent.dropout)))
    runs = descend(problem, problem.layout.start(descent), descent, np.array(marks), every_epoch)
    found = SimpleNamespace(**{k: v[0] for k, v in vars(runs).items() if v is not None})
    found.train_error = found.train_error[: found.stopped_epoch + 1]
    return found


def test_tanh_is_accurate_at_every_size():
    x = np.concatenate([np.linspace(0, 25, 20_001), np.geomspace(1e-300, 1e300, 601)])
    x = np.concatenate([x, -x])
    found = list(map(numba.njit(lambda value: sigmoid.tanh(value)), x))
    np.testing.assert_allclose(found, np.tanh(x), rtol=1e-15, atol=0)


@pytest.mark.parametrize("rows", [37, 700])
@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_gradient_matches_finite_differences(layout, task, rows):
    problem = problem_for(layout, task, rows)
    at = np.random.default_rng(2).standard_normal(layout.length) / 2
    steps = 1e-6 * np.eye(layout.length)
    rises = [mean_error(problem, at + step) - mean_error(problem, at - step) for step in steps]
    half = 0.5 if task == "regression" else 1
    np.testing.assert_allclose(gradient(problem, at), half * np.array(rises) / 2e-6, atol=1e-8)


@pytest.mark.parametrize("settings", [{}, {"batch_size": 7}, {"dropout": 0.3}])
@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_recorded_error_is_that_of_the_weights_without_penalty_or_dropout(layout, task, settings):
    problem = problem_for(layout, task, rows=300, l1=0.01, l2=0.01)
    found = run_for(problem, [0, 1, 9], **settings)
    expected = [mean_error(problem, parameters) for parameters in found.latest]
    np.testing.assert_allclose(found.train_error[[0, 1, 9]], expected, rtol=1e-12)


@pytest.mark.parametrize("task", TASKS)
def test_linear_steps_are_the_textbook_ones(task):
    problem = problem_for(Layout(3), task)
    x, y = np.column_stack([rows_of(problem)[0], np.ones(37)]), rows_of(problem)[1]
    w = np.array([0.0, 1, 2, 0])
    for _ in range(5):
        w -= 0.1 * x.T @ ((x @ w if task == "regression" else expit(x @ w)) - y) / 37
    np.testing.assert_allclose(run_for(problem, [5], init="ramp").latest[0], w, rtol=1e-13)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("activation", ["tanh", "relu"])
def test_network_follows_scikit_learn_from_the_same_start(activation):
    layout = Layout(3, 6, activation == "relu")
    problem = problem_for(layout)
    start, end = run_for(problem, [0, 40], learning_rate=0.05).latest
    peer = MLPRegressor(
        hidden_layer_sizes=(6,), activation=activation, solver="sgd", alpha=0, batch_size=37,
        learning_rate_init=0.05, nesterovs_momentum=False, max_iter=1, warm_start=True,
    ).fit(*rows_of(problem))  # fmt: skip
    peer.coefs_ = [layout.hidden(start)[:-1].copy(), start[:6, None].copy()]
    peer.intercepts_ = [layout.hidden(start)[-1].copy(), np.zeros(1)]
    peer.set_params(max_iter=40, n_iter_no_change=100).fit(*rows_of(problem))
    np.testing.assert_allclose(layout.hidden(end)[:-1], peer.coefs_[0], atol=1e-10)
    np.testing.assert_allclose(end[:6], peer.coefs_[1][:, 0], atol=1e-10)


@pytest.mark.parametrize("batch", [1, 5, 299, 300])
@pytest.mark.parametrize("layout", [Layout(3), Layout(3, 5)])
def test_an_epoch_of_batches_counts_each_row_once(layout, batch):
    problem = problem_for(layout, rows=301)
    start, end = run_for(problem, [0, 1], learning_rate=1e-9, batch_size=batch).latest
    expected = 1e-9 * 301 / batch * gradient(problem, start)
    np.testing.assert_allclose(start - end, expected, rtol=1e-4, atol=1e-14)


def test_dropout_in_a_network_is_unbiased_but_for_its_variance():
    """E(ŷ − y)² gains q/(1 − q) Σ v² h², so the mean step follows that sum's gradient."""
    layout, rate = Layout(2, 4), 0.25
    problem = problem_for(layout, rows=200_000)
    start, end = run_for(problem, [0, 1], dropout=rate, learning_rate=1).latest
    x = np.column_stack([rows_of(problem)[0], np.ones(200_000)])
    v, h, odds = start[:4], np.tanh(x @ layout.hidden(start)), rate / (1 - rate)
    expected = gradient(problem, start)
    expected[:4] += odds * v * np.mean(h**2, axis=0)
    layout.hidden(expected)[:] += odds * v**2 * (x.T @ (h * (1 - h**2))) / len(x)
    np.testing.assert_allclose(start - end, expected, atol=0.006)


def test_xavier_has_variance_one_over_inputs_and_ramp_counts():
    layout = Layout(50, 2000)
    start = layout.start(Descent())
    assert start[:2000].var() == pytest.approx(1 / 2000, rel=0.1)
    assert layout.hidden(start).var() == pytest.approx(1 / 50, rel=0.02)
    assert Layout(4).start(Descent(init="ramp")).tolist() == [0, 1, 2, 3, 0]


def test_pausing_for_checkpoints_changes_nothing(monkeypatch):
    problem = problem_for(Layout(3, 5))
    settings = {"batch_size": 8, "dropout": 0.2, "momentum": 0.5}
    whole = run_for(problem, [3, 20], **settings)
    monkeypatch.setattr(run, "_SECONDS_BETWEEN_CHECKPOINTS", 0)
    heard = []
    monkeypatch.setattr(run, "checkpoint", heard.append)
    paused = run_for(problem, [3, 20], **settings)
    assert len(heard) == 21
    np.testing.assert_array_equal(paused.latest, whole.latest)
    np.testing.assert_array_equal(paused.best, whole.best)


@pytest.mark.parametrize("settings", [{"batch_size": 4}, {"dropout": 0.5}])
def test_the_seed_decides_batches_and_dropout(settings):
    problem = problem_for(Layout(3))
    a, again, b = (run_for(problem, [5], init="zeros", seed=s, **settings) for s in (1, 1, 2))
    np.testing.assert_array_equal(a.latest, again.latest)
    assert np.abs(a.latest - b.latest).max() > 1e-4


@pytest.mark.parametrize(
    ("over", "epochs", "diverged"),
    [(0.99, 3, False), (0.99, 5000, False), (1.01, 300, True), (2, 3, True), (1e9, 500, True)],
)
def test_least_squares_diverges_beyond_two_over_the_curvature(over, epochs, diverged):
    problem = problem_for(Layout(3))
    x = np.column_stack([rows_of(problem)[0], np.ones(37)])
    limit = 2 / np.linalg.eigvalsh(x.T @ x / 37)[-1]
    found = run_for(problem, [epochs], learning_rate=over * limit)
    assert found.diverged == diverged
    assert np.isfinite(found.latest).all()
    assert found.train_error[-1] == pytest.approx(mean_error(problem, found.latest[0]))


def test_both_chances_keep_their_digits():
    scores = np.linspace(-40, 40, 8001)
    found = np.array(list(map(numba.njit(lambda score: sigmoid.chances(score)), scores)))
    right = np.column_stack([expit(-scores), expit(scores)])
    np.testing.assert_allclose(found, right, rtol=0, atol=2e-15)
    np.testing.assert_allclose(found, right, rtol=1e-8)


def split_mix(seed):
    """The stream of batches and dropout, written out in Python's own integers."""
    place = seed * (2**40 + 1)
    while True:
        z = place * 0x9E3779B97F4A7C15 % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        yield (z >> 33) / 2**31
        place += 1


@pytest.mark.parametrize("dropout", [0, 0.4])
@pytest.mark.parametrize("batch", [1, 5, 37])
@pytest.mark.parametrize("inputs", [1, 7, 8, 20])
@pytest.mark.parametrize("task", TASKS)
def test_noisy_steps_are_the_plain_loop_on_a_fixed_stream(task, inputs, batch, dropout):
    problem = problem_for(Layout(inputs), task, l1=0.02, l2=0.1)
    (x, y), order, draws = rows_of(problem), list(range(37)), split_mix(3)
    w = previous = np.zeros(inputs + 1)
    for _ in range(4):
        for i in range(37 if batch < 37 else 0):
            j = int(next(draws) * (i + 1))
            order[i], order[j] = order[j], order[i]
        for rows in np.split(order, range(batch, 37, batch)):
            seen = x[rows]
            if dropout:
                kept = np.fromiter(draws, float, seen.size).reshape(seen.shape) >= dropout
                seen = seen * kept / (1 - dropout)
            seen = np.column_stack([seen, np.ones(len(rows))])
            residuals = (seen @ w if task == "regression" else expit(seen @ w)) - y[rows]
            w, previous = w - 0.01 * residuals @ seen / batch + 0.5 * (w - previous), w
            rate = 0.01 * len(rows) / batch
            w = np.sign(w) * np.maximum(np.abs(w) - rate * problem.l1[0], 0)
            w /= 1 + rate * problem.l2[0]
    settings = {"batch_size": batch, "dropout": dropout, "momentum": 0.5, "learning_rate": 0.01}
    found = run_for(problem, [4], init="zeros", seed=3, **settings)
    np.testing.assert_allclose(found.latest[0], w, atol=1e-14)


@pytest.mark.parametrize("repeated", [False, True])
@pytest.mark.parametrize("inputs", [2, 15, 16, 17, 31, 32, 47, 99])
def test_a_few_rows_with_the_same_products_stand_in_for_least_squares(inputs, repeated):
    problem = problem_for(Layout(inputs), rows=1400)
    if repeated:
        problem.train[0][..., 1] = problem.train[0][..., 0]
    assert problem.laid_out(Descent(), 200)[3].size < problem.train[0].size / 10
    x, y = np.column_stack([rows_of(problem)[0], np.ones(1400)]), rows_of(problem)[1]
    w, errors = np.zeros(inputs + 1), []
    for _ in range(200):
        errors.append(np.mean((x @ w - y) ** 2))
        w -= 0.02 * x.T @ (x @ w - y) / 1400
    found = run_for(problem, [200], init="zeros", learning_rate=0.02)
    np.testing.assert_allclose(found.latest[0], w, atol=1e-14)
    np.testing.assert_allclose(found.train_error[:-1], errors, rtol=1e-13)


@pytest.mark.parametrize("rate", [0.05, 1.2, 3, 1e4, 1e12])
@pytest.mark.parametrize("noise", [{"batch_size": 1}, {"dropout": 0.3}, {}])
@pytest.mark.parametrize("task", TASKS)
def test_measuring_only_at_the_marks_changes_no_run(task, noise, rate):
    problem = problem_for(Layout(3), task, l2=1e-9)
    every, some = (
        run_for(problem, [7, 60], watched, learning_rate=rate, **noise) for watched in (True, False)
    )
    assert (every.stopped_epoch, every.diverged) == (some.stopped_epoch, some.diverged)
    assert every.train_error[-1] == some.train_error[-1]
    np.testing.assert_array_equal(every.latest, some.latest)
