"""The history that /train returns, and the lessons that are drawn from it."""

from dataclasses import replace

import numpy as np
import pytest

from core.data.generators import generate
from core.data.splits import split_rows
from core.experiments.fit import FitRequest, fit
from core.experiments.train import TrainRequest, train
from core.messages import Refusal
from core.sweep.descent_trace import thinned

SPLIT = {"validation": 0.3, "test": 0.2}
NOISY = {"n": 40, "noise": 0.5}


def trained(**body):
    request = TrainRequest.model_validate(body)
    return train(request, generate(request.data))


def fitted(**body):
    request = FitRequest.model_validate(body)
    return fit(request, generate(request.data))


def network(size=32, **descent):
    return {"kind": "network", "size": size, "descent": descent}


def codes(result):
    return [note.code for note in result.notes]


def test_the_empty_request_descends_to_the_cubic():
    result = trained()
    data = generate(TrainRequest().data)
    cubic = np.polynomial.Polynomial.fit(data.x[:, 0], data.y, 3)
    assert result.exact_loss == pytest.approx(np.mean((cubic(data.x[:, 0]) - data.y) ** 2))
    assert result.train_loss[-1] == pytest.approx(result.exact_loss, rel=0.01)
    assert result.epochs[:20] == list(range(20))
    assert result.epochs[-1] == result.stopped_epoch == result.returned_epoch == 500
    assert (result.validation_loss, result.picture, result.notes) == (None, None, [])


@pytest.mark.parametrize("most", [3, 148])
def test_thinning_keeps_both_ends_and_its_length(most):
    for last in [*range(400), 20_000, 100_000]:
        epochs = thinned(last, most)
        assert (epochs[0], epochs[-1], len(epochs)) == (0, last, min(most, last + 1))
        assert (np.diff(epochs) > 0).all()


def test_epochs_to_exact_is_the_first_within_one_percent():
    result = trained()
    before, at = (
        trained(model={"descent": {"epochs": result.epochs_to_exact - k}}) for k in (1, 0)
    )
    assert at.train_loss[-1] <= 1.01 * result.exact_loss < before.train_loss[-1]
    assert (codes(before), codes(at)) == (["not_converged"], [])
    assert before.epochs_to_exact is None


@pytest.mark.parametrize(
    ("data", "model"),
    [
        (NOISY, network(epochs=3000, patience=50)),
        (NOISY, {"kind": "spline", "descent": {"batch_size": 4, "learning_rate": 0.02}}),
        (NOISY, {"degree": 2, "descent": {"learning_rate": 3}}),
        ({"function": "moons"}, {"penalty": "lasso", "lambda": 0.05, "descent": {}}),
    ],
)
def test_the_returned_weights_are_those_of_fit(data, model):
    result = trained(data=data, model=model, split=SPLIT)
    same = fitted(data=data, model=model, split=SPLIT)
    assert result.terms == same.terms
    np.testing.assert_allclose(result.coefficients, same.coefficients, rtol=1e-12)
    assert result.intercept == pytest.approx(same.intercept)
    k, error = result.epochs.index(result.returned_epoch), "mse" if data is NOISY else "log_loss"
    assert result.train_loss[k] == pytest.approx(getattr(same.metrics.train, error))
    assert result.validation_loss[k] == pytest.approx(getattr(same.metrics.validation, error))


def test_early_stopping_stops_where_the_validation_loss_turns():
    free = trained(data=NOISY, model=network(epochs=10_000), split={"validation": 0.4})
    least = free.validation_loss[free.epochs.index(free.best_epoch)]
    assert least == min(free.validation_loss)
    assert min(free.validation_loss[0], free.validation_loss[-1]) > 1.5 * least
    model = network(epochs=10_000, patience=300)
    stopped = trained(data=NOISY, model=model, split={"validation": 0.4})
    assert stopped.returned_epoch == stopped.best_epoch == free.best_epoch
    assert stopped.stopped_epoch == stopped.epochs[-1] == free.best_epoch + 300
    assert len(free.epochs) <= 150
    assert not stopped.notes


@pytest.mark.parametrize("function", ["sine", "moons"])
@pytest.mark.parametrize(
    "model", [network(patience=20), {"descent": {"patience": 9, "whiten": True}}]
)
def test_test_rows_influence_nothing(model, function):
    body = {"data": {"function": function, "n": 60}, "model": model, "split": SPLIT}
    request = TrainRequest.model_validate({**body, "picture": True})
    data = generate(request.data)
    test = split_rows(data, request.split).test
    x, y = data.x.copy(), data.y.copy()
    x[test], y[test] = 1e6, 1 - y[test]
    result = train(request, data)
    assert train(request, replace(data, x=x, y=y)) == result
    assert not set(test) & set(result.picture.rows)
    assert result.picture.parts.count("validation") == 18


def test_frames_and_trajectory_show_the_fit_of_each_epoch():
    result = trained(picture=True, model={"degree": 1})
    x, grid = np.array(result.picture.x[0]), np.array(result.picture.grid[0])
    slopes, intercepts = np.array(result.trajectory.coefficients), result.trajectory.intercepts
    lines = np.array(intercepts)[:, None] + slopes * (grid - x.mean()) / x.std()
    np.testing.assert_allclose(result.picture.frames, lines, atol=1e-3)
    assert result.first_output_sd == pytest.approx(abs(slopes[0, 0]))


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
def test_the_trajectory_ends_at_the_exact_answer(penalty, standardize):
    model = {"degree": 2, "penalty": penalty, "lambda": 0.1, "standardize": standardize}
    result = trained(data={"range": [0, 2]}, model={**model, "descent": {"epochs": 5000}})
    path = result.trajectory
    assert path.intercepts[-1] == pytest.approx(path.exact_intercept)
    assert path.coefficients[-1] == pytest.approx(path.exact_coefficients)


@pytest.mark.parametrize("rate", [3.6, 30, 1e12])
@pytest.mark.parametrize("model", [{}, {"kind": "network", "activation": "relu"}])
def test_divergence_gives_the_history_so_far(model, rate):
    result = trained(model={**model, "descent": {"learning_rate": rate}}, picture=True)
    assert codes(result) == ["diverged"]
    assert len(result.epochs) == len(result.train_loss) == len(result.picture.frames)
    assert result.stopped_epoch < 500
    assert result.train_loss[-1] > 100 * result.train_loss[0]


def test_no_epochs_returns_the_start():
    model = {"center": False, "standardize": False}
    descent = {"epochs": 0, "init": "ramp", "normalize_target": False}
    result = trained(model={**model, "descent": descent})
    assert result.epochs == [0]
    assert [result.intercept, *result.coefficients] == pytest.approx([0, 0, 1, 2])


def test_separable_classes_have_no_exact_loss():
    result = trained(data={"function": "blobs", "noise": 0.01})
    assert (result.exact_loss, codes(result)) == (None, ["separable"])


@pytest.mark.parametrize(
    ("model", "field"), [({"kind": "formula"}, "kind"), (network(patience=5), "validation")]
)
def test_refusals_name_the_field(model, field):
    with pytest.raises(Refusal) as refusal:
        trained(model=model, split={"test": 0.2})
    assert refusal.value.loc[-1] == field


def test_too_much_work_is_refused():
    with pytest.raises(Refusal, match="fewer epochs"):
        trained(data={"n": 10_000}, model=network(1000, epochs=100_000))


def test_dropout_narrows_the_gap():
    data, gaps = {"function": "smooth", "n": 100}, []
    for rate in (0, 0.2):
        result = trained(
            data=data, model=network(epochs=2000, dropout=rate), split={"validation": 0.4}
        )
        gaps.append(result.validation_loss[-1] - result.train_loss[-1])
    assert 0 < gaps[1] < 0.7 * gaps[0]


def test_descent_crawls_on_a_tiny_input_until_it_is_standardised():
    data = {"function": "1 + x", "range": [-0.0017, 0.0017], "n": 50, "noise": 1e-4}
    model = {"degree": 1, "descent": {"init": "zeros", "normalize_target": False}}
    raw, cured = (trained(data=data, model={**model, "standardize": s}) for s in (False, True))
    assert [slope.size for slope in raw.first_gradient] == pytest.approx([1, 1e-6], rel=0.02)
    assert raw.coefficients[0] < 1e-3
    assert codes(raw) == ["not_converged"]
    assert [cured.intercept, *cured.coefficients] == pytest.approx([1, 1], rel=0.02)


def test_whitening_speeds_descent_on_correlated_inputs():
    data = {"function": "sparse_linear", "correlation": 0.95, "n": 100}
    slow, quick = (trained(data=data, model={"descent": {"whiten": w}}) for w in (False, True))
    assert 5 * quick.epochs_to_exact < slow.epochs_to_exact


def test_a_ramp_starts_wilder_and_arrives_later_than_xavier():
    data = {"function": "dense_linear", "inputs": 100, "n": 1000}
    ramp, xavier = (trained(data=data, model={"descent": {"init": i}}) for i in ("ramp", "xavier"))
    assert ramp.first_output_sd > 100 * xavier.first_output_sd
    assert ramp.epochs_to_exact > 2 * xavier.epochs_to_exact


@pytest.mark.parametrize("task", ["regression", "classification"])
@pytest.mark.parametrize("penalty", [{}, {"penalty": "elastic_net", "lambda": 0.01}])
def test_a_fit_says_that_it_stopped_short_exactly_when_training_does(task, penalty):
    data, model = {"n": 80, "task": task}, {"degree": 2, **penalty}
    enough = trained(data=data, model=model | {"descent": {"epochs": 9000}}).epochs_to_exact
    for epochs, expected in ((enough - 1, ["not_converged"]), (enough, [])):
        asked = {"data": data, "model": model | {"descent": {"epochs": epochs}}}
        result = fitted(**asked)
        assert codes(result) == expected
        assert result.notes == trained(**asked).notes


def test_a_fit_that_diverges_or_stops_early_is_not_also_called_unfinished():
    wild, patient = {"learning_rate": 9}, {"epochs": 3, "patience": 1}
    assert codes(fitted(model={"descent": wild})) == ["diverged"]
    assert not fitted(model={"descent": patient}, split={"validation": 0.3}).notes
