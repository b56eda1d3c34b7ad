"""Descent as the sweep uses it, against scikit-learn's exact solvers."""

import itertools

import numpy as np
import pytest
from sklearn.linear_model import ElasticNet, LinearRegression, LogisticRegression, Ridge

from core.data.generators import GENERATORS, generate
from core.messages import Refusal
from core.models.inputs import Input
from core.settings.data import Generated
from core.settings.model import Model
from core.sweep.descent import fit_descent
from core.sweep.fits import Stack
from core.sweep.plan import Plan
from core.sweep.run import sweep

ROWS = 80
PENALTIES = {"none": 0, "ridge": 0, "lasso": 1, "elastic_net": 0.5}


def stack_of(x, y, task="regression", validation=None):
    inputs = tuple(Input(f"x{j + 1}") for j in range(x.shape[1]))
    return Stack(x[None], y[None, None], inputs, task, validation=validation)


def sample(task="regression", seed=0, rows=ROWS):
    rng = np.random.default_rng(seed)
    x = rng.standard_normal((rows, 4)) * [1, 2, 0.5, 1] + [0.5, 0, -1, 0]
    x[:, 1] += x[:, 0]
    y = x @ [1.5, -0.5, 1, 0] + rng.standard_normal(rows)
    return x, (4 * y + 7 if task == "regression" else (y > 0) * 1.0)


def linear(descent, **settings):
    return Model.model_validate({"degree": 1, "descent": descent, **settings})


def network(size=6, descent=None, **settings):
    block = {"kind": "network", "size": size, "descent": descent or {}, **settings}
    return Model.model_validate(block)


def exact(task, penalty, lam):
    if task == "classification":
        ratio = PENALTIES[penalty]
        solver = "saga" if ratio else "newton-cholesky"
        return LogisticRegression(
            alpha=ROWS * lam, l1_ratio=ratio, solver=solver, tol=1e-12, max_iter=10**5
        )
    if PENALTIES[penalty]:
        return ElasticNet(lam, l1_ratio=PENALTIES[penalty], tol=1e-14, max_iter=10**5)
    return Ridge(ROWS * lam) if lam else LinearRegression()


def codes(fits):
    return {note.code for note in fits.notes()}


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("penalty", PENALTIES)
@pytest.mark.parametrize("task", ["regression", "classification"])
def test_descent_converges_to_the_exact_answer(task, penalty, standardize):
    x, y = sample(task)
    lam = 0 if penalty == "none" else 0.8 if task == "regression" else 0.05
    scale = x.std(axis=0) if standardize else 1
    peer = exact(task, penalty, lam).fit(x / scale, y)
    whitenings = [False] if PENALTIES[penalty] else [False, True]
    for whiten, normalize, momentum in itertools.product(whitenings, [False, True], [0, 0.8]):
        descent = {"whiten": whiten, "normalize_target": normalize, "momentum": momentum}
        model = linear(descent, penalty=penalty, standardize=standardize, **{"lambda": lam})
        fits = fit_descent(model, stack_of(x, y, task), [40_000])
        weights, expected = fits.weights(), peer.coef_.ravel()
        np.testing.assert_allclose(weights.standardized[0], expected, atol=1e-6)
        np.testing.assert_allclose(weights.coefficients[0], expected / scale, atol=1e-6)
        np.testing.assert_allclose(weights.intercepts, peer.intercept_, atol=1e-6)
        assert ((weights.standardized[0] == 0) == (expected == 0)).all()
        assert not fits.notes()


@pytest.mark.parametrize("whiten", [False, True])
def test_a_network_minimises_the_same_objective_however_y_and_x_are_scaled(whiten):
    x, y = sample()
    descent = {"whiten": whiten, "learning_rate": 0.02}
    model = network(3, descent, penalty="ridge", **{"lambda": 0.3})
    fits = fit_descent(model, stack_of(x, y), [60_000])
    at, columns = fits.parameters[0, 0], fits.design.columns(x[None])

    def objective(parameters):
        scores = fits.layout.scores(parameters[None], columns)[0]
        penalty = 0.15 * parameters**2 @ fits.layout.weight_mask()
        return 0.5 * np.mean((scores - y) ** 2, axis=1) + penalty

    steps = 1e-5 * np.eye(at.size)
    np.testing.assert_allclose((objective(at + steps) - objective(at - steps)) / 2e-5, 0, atol=1e-5)


@pytest.mark.parametrize("rate", [0.2, 0.5])
def test_dropout_is_ridge_in_expectation(rate):
    x, y = sample()
    model = linear({"dropout": rate, "learning_rate": 0.01})
    found = fit_descent(model, stack_of(x, y), range(3000, 60_000, 200)).weights().standardized
    ridge = Ridge(ROWS * rate / (1 - rate)).fit(x / x.std(axis=0), y)
    np.testing.assert_allclose(found.mean(axis=0), ridge.coef_, atol=0.015)


@pytest.mark.parametrize("patience", [None, 15])
@pytest.mark.parametrize("noise", [{}, {"batch_size": 8, "dropout": 0.2}])
def test_a_sweep_over_epochs_equals_separate_runs(noise, patience):
    stack = stack_of(*sample(rows=30), validation=stack_of(*sample(seed=1)))
    model, epochs = network(6, {**noise, "patience": patience}), [400, 0, 7, 40, 7]
    swept = fit_descent(model, stack, epochs)
    for k, each in enumerate(epochs):
        alone = fit_descent(model, stack, [each])
        np.testing.assert_array_equal(swept.parameters[:, :, k], alone.parameters[:, :, 0])
    np.testing.assert_allclose(swept.train_error, swept.error(stack.x, stack.y[:, 0]), rtol=1e-10)


@pytest.mark.parametrize("model", [network(), linear({"whiten": True, "batch_size": 9})])
def test_a_stack_equals_its_single_fits(model):
    x = np.stack([sample(seed=s)[0] for s in range(3)])
    x[1, :, 2] = 5
    y = np.random.default_rng(0).standard_normal((3, 2, ROWS)) + x[:, None, :, 0]
    inputs, at = stack_of(x[0], y[0, 0]).inputs, sample(seed=9)[0][None]
    together = fit_descent(model, Stack(x, y, inputs, "regression"), [5, 30]).predict(at)
    for s, t in np.ndindex(3, 2):
        alone = fit_descent(model, stack_of(x[s], y[s, t]), [5, 30]).predict(at)
        np.testing.assert_allclose(together[s, t], alone[0, 0], atol=1e-10)


def test_early_stopping_returns_the_weights_of_least_validation_error():
    held = stack_of(*sample(seed=1))
    stack = stack_of(*sample(rows=20), validation=held)
    every = fit_descent(network(12), stack, range(400))
    errors = every.error(held.x, held.y[:, 0])[0, 0]
    stopped = fit_descent(network(12, {"patience": 100}), stack, [399])
    assert 0 < errors.argmin() < 100
    np.testing.assert_array_equal(
        stopped.parameters[0, 0, 0], every.parameters[0, 0, errors.argmin()]
    )


@pytest.mark.parametrize("activation", ["tanh", "relu"])
def test_a_networks_listed_weights_give_its_predictions(activation):
    x, y = sample()
    fits = fit_descent(network(3, {"whiten": True}, activation=activation), stack_of(x, y), [50])
    weights = fits.weights()
    w = dict(zip(weights.terms, weights.coefficients[0], strict=True))
    total = np.full(ROWS, weights.intercepts[0])
    for unit in ("unit 1", "unit 2", "unit 3"):
        z = w[f"{unit} bias"] + x @ [w[f"x{j} → {unit}"] for j in (1, 2, 3, 4)]
        total += w[f"{unit} → output"] * (np.tanh(z) if activation == "tanh" else z.clip(min=0))
    np.testing.assert_allclose(fits.predict(x[None])[0, 0, 0], total, atol=1e-10)


@pytest.mark.parametrize("activation", ["tanh", "relu"])
@pytest.mark.parametrize("name", GENERATORS)
def test_a_network_at_the_defaults_learns_at_every_size(name, activation):
    data = generate(Generated(function=name, n=60))
    for size in (1, 8, 40, 400):
        model = network(size, activation=activation)
        fits = fit_descent(model, stack_of(data.x, data.y, data.task), [0, 500])
        assert not fits.notes()
        assert fits.train_error[0, 0, 1] < fits.train_error[0, 0, 0]


@pytest.mark.parametrize("size", [8, 32])
@pytest.mark.parametrize(("name", "rows", "error"), [("sine", 30, 0.1), ("moons", 200, 0.2)])
def test_a_network_at_the_defaults_bends_to_the_data(name, rows, error, size):
    data = generate(Generated(function=name, n=rows))
    fits = fit_descent(network(size), stack_of(data.x, data.y, data.task), [500])
    assert fits.train_error.item() < error


@pytest.mark.parametrize("whiten", [False, True])
def test_constant_and_repeated_columns(whiten):
    x = np.column_stack([np.full(6, 0.1), np.arange(1.0, 7), np.arange(1.0, 7) * 1e-20])
    fits = fit_descent(linear({"whiten": whiten}), stack_of(x, 1 + 2 * x[:, 1]), [500])
    weights = fits.weights()
    assert weights.coefficients[0, 0] == weights.standardized[0, 0] == 0
    assert weights.coefficients[0] @ [0, 1, 1e-20] == pytest.approx(2)
    assert codes(fits) == {"constant_column"}


@pytest.mark.parametrize("x_scale", [1e-99, 1, 1e99])
@pytest.mark.parametrize("y_scale", [0, 1e-160, 1, 1e98])
def test_extreme_settings_give_finite_answers(x_scale, y_scale):
    x, y = sample(rows=12)
    stack = stack_of(x * x_scale, y * y_scale, validation=stack_of(x * 1e99, y))
    options = itertools.product([0, 3], [0.1, 1e12], [0, 1e100], *[[False, True]] * 4)
    for size, rate, lam, standardize, whiten, normalize, noisy in options:
        descent = {"learning_rate": rate, "whiten": whiten, "normalize_target": normalize}
        descent |= {"batch_size": 1, "patience": 5, "init": "ramp"} if noisy else {}
        settings = {"penalty": "ridge", "lambda": lam, "standardize": standardize}
        model = linear(descent, **settings)
        model = network(size, descent, activation="relu", **settings) if size else model
        fits = fit_descent(model, stack, [0, 30])
        assert np.isfinite(fits.train_error).all()
        assert np.isfinite(fits.predict(stack.x)).all()
        assert np.isfinite(fits.weights().standardized).all()


def test_the_note_on_divergence_names_a_rate_that_works():
    stack = stack_of(*sample())
    (note,) = fit_descent(linear({"learning_rate": 5}), stack, [500]).notes()
    assert note.code == "diverged"
    rate = float(note.message.split(" to ")[-1].split()[0])
    assert not fit_descent(linear({"learning_rate": rate}), stack, [500]).notes()
    assert fit_descent(linear({"learning_rate": 1.2 * rate}), stack, [500]).notes()


def test_notes_on_a_dead_start_and_on_separable_classes():
    x, y = np.arange(6.0)[:, None], np.repeat([0.0, 1], 3)
    dead = fit_descent(network(4, {"init": "zeros"}), stack_of(x, y), [100])
    assert codes(dead) == {"dead_start"}
    np.testing.assert_allclose(dead.predict(x[None]), 0.5)
    assert codes(fit_descent(linear({}), stack_of(x, y, "classification"), [500])) == {"separable"}


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (linear({"whiten": True}, penalty="lasso", **{"lambda": 0.1}), "Turn off whiten"),
        (network(5000), "too much memory"),
    ],
)
def test_refusals_name_the_remedy(model, words):
    with pytest.raises(Refusal, match=words):
        fit_descent(model, stack_of(*sample()), range(500))


@pytest.mark.parametrize(
    "descent",
    [{}, {"batch_size": 7}, {"patience": 3}, {"whiten": True}, {"learning_rate": 0.9}],
)
@pytest.mark.parametrize("kind", [{"degree": 1}, {"kind": "network", "size": 3}])
@pytest.mark.parametrize("task", ["regression", "classification"])
def test_values_that_descend_together_equal_their_single_fits(task, kind, descent):
    x, y = (np.stack(part) for part in zip(*(sample(task, s) for s in range(4)), strict=True))
    x[2, :, 2] = 5
    y, inputs = np.stack([y, y[:, ::-1]], axis=1), stack_of(x[0], y[0]).inputs
    penalty = "ridge" if "whiten" in descent else "elastic_net"
    block = {"penalty": penalty, "lambda": 0.02, "descent": {"epochs": 60, **descent}, **kind}
    axes = {"lambda": [0.1, 0, 1e-3, 9], "dropout": [0.5, 0, 0.1, 0.95], "l1_ratio": [1, 0, 0.4]}
    for over, values in list(axes.items())[: 2 if "whiten" in descent else 3]:
        plan = Plan(Model.model_validate(block), over, values)
        together, seen = sweep(plan, Stack(x, y, inputs, task)), set()
        for s, t, v in np.ndindex(4, 2, len(values)):
            alone = sweep(Plan.single(plan.at(values[v])), stack_of(x[s], y[s, t], task))
            found, right = together.parameters[s, t, v], alone.parameters[0, 0, 0]
            np.testing.assert_allclose(found, right, rtol=1e-9, atol=1e-11)
            assert together.train_error[s, t, v] == pytest.approx(alone.train_error.item(), 1e-9)
            seen |= codes(alone)
        assert codes(together) == seen
