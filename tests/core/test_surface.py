import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from core.data.generators import generate
from core.experiments.surface import SurfaceRequest, surface
from core.experiments.train import TrainRequest, train
from core.messages import Refusal

TWO_INPUTS = {"function": "sparse_linear", "inputs": 2}
WAVE = {"kind": "formula", "formula": "t0*sin(t1*x)", "start": [1, 2]}


def run(**settings):
    request = SurfaceRequest(**settings)
    data = generate(request.data)
    return surface(request, data), data


def grid(result):
    return np.stack(np.meshgrid(result.x, result.y), axis=-1)


def standardised(data):
    return (data.x - data.x.mean(axis=0)) / data.x.std(axis=0)


def inside(result, point):
    return result.x[0] < point[0] < result.x[-1] and result.y[0] < point[1] < result.y[-1]


def test_a_formula_shows_its_start_its_solution_and_other_valleys():
    result, data = run(model=WAVE)
    t = grid(result)
    expected = np.mean((t[..., :1] * np.sin(t[..., 1:] * data.x[:, 0]) - data.y) ** 2, axis=-1)
    np.testing.assert_allclose(result.loss, expected)
    assert result.start == (1, 2)
    assert inside(result, result.start)
    assert inside(result, result.solution)
    assert result.solution_loss <= expected.min()
    cut = expected[:, np.searchsorted(result.x, result.solution[0])]
    assert ((cut[1:-1] < cut[:-2]) & (cut[1:-1] < cut[2:])).sum() >= 2


def test_other_parameters_stay_at_the_fit_and_undefined_points_are_null():
    result, _ = run(
        data={"function": "5 + 2*sqrt(x + 3)", "noise": 0},
        model={"kind": "formula", "formula": "t0 + t1*sqrt(x + t2)", "start": [1, 1, 2]},
        parameters=["t2", "t0"],
        ranges=[[-3, 3], [3, 5]],
        resolution=2,
    )
    assert result.solution == pytest.approx((3, 5))
    assert result.loss == [[None, pytest.approx(4)], [None, pytest.approx(0, abs=1e-12)]]


def test_least_squares_is_a_bowl_round_the_fit():
    result, data = run(data=TWO_INPUTS)
    z, y = standardised(data), data.y - data.y.mean()
    np.testing.assert_allclose(result.loss, np.mean((grid(result) @ z.T - y) ** 2, axis=-1))
    np.testing.assert_allclose([result.solution, result.optimum], [np.linalg.lstsq(z, y)[0]] * 2)
    assert (result.names, result.region) == (("x1", "x2"), None)


@pytest.mark.parametrize(
    "data", [TWO_INPUTS, {"function": "sparse_linear"}, {"function": "blobs", "n": 200}]
)
@pytest.mark.parametrize("penalty", ["ridge", "lasso", "elastic_net"])
def test_the_solution_is_the_lowest_point_of_the_penalty_region(data, penalty):
    model = {"penalty": penalty, "lambda": 0.2}
    result, _ = run(data=data, model=model)
    assert np.abs(np.subtract(result.region, result.solution)).sum(axis=1).min() < 1e-12
    assert all(inside(result, point) for point in [*result.region, result.optimum])
    for u, v in result.region[::10]:
        there, _ = run(data=data, model=model, ranges=[[u, u + 1], [v, v + 1]], resolution=2)
        assert there.loss[0][0] >= result.solution_loss - 1e-9


def test_the_logistic_optimum_and_a_band_for_the_free_intercept():
    result, data = run(
        data={"function": "threshold"}, model={"degree": 1, "penalty": "lasso", "lambda": 0.1}
    )
    peer = LogisticRegression(alpha=0, tol=1e-12).fit(standardised(data), data.y)
    assert result.names == ("intercept", "x")
    assert result.optimum == pytest.approx((peer.intercept_[0], peer.coef_[0, 0]), abs=1e-6)
    across, up = np.transpose(result.region)
    assert set(across) == {result.x[0], result.x[-1]}
    assert set(up) == {result.solution[1], -result.solution[1]}


@pytest.mark.parametrize(
    ("data", "model"),
    [
        ({"function": "blobs", "noise": 0}, {}),
        ({"function": "blobs", "noise": 0}, {"penalty": "ridge", "lambda": 0.1}),
        ({}, {"kind": "terms", "terms": ["x", "2*x"]}),
        ({}, {"kind": "terms", "terms": ["x", "1"]}),
    ],
)
def test_there_may_be_no_single_lowest_point(data, model):
    result, _ = run(data=data, model=model)
    assert result.optimum is None
    assert inside(result, result.solution)


@pytest.mark.parametrize("standardize", [True, False])
def test_descent_moves_in_the_same_coordinates(standardize):
    settings = {
        "data": {"function": "linear", "range": [0, 2]},
        "model": {"degree": 1, "center": False, "standardize": standardize, "descent": {}},
        "split": {"test": 0.2},
    }
    result, data = run(**settings)
    path = train(TrainRequest(**settings), data).trajectory
    assert result.solution == pytest.approx((path.intercepts[-1], path.coefficients[-1][0]))
    assert result.optimum == pytest.approx((path.exact_intercept, path.exact_coefficients[0]))


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"model": {"kind": "network"}}, "not a network"),
        ({"model": {"degree": 0}}, "only intercept"),
        ({"model": {"kind": "formula", "formula": "t0*x"}}, "only t0"),
        ({"model": WAVE, "parameters": ["t0", "t2"]}, "t0 and t1"),
        ({"parameters": ["x", "x"]}, "different"),
        ({"ranges": [[0, 1], [1, 1]]}, "lower number"),
        ({"data": {"function": "blobs", "n": 500_000}, "resolution": 201}, "resolution"),
    ],
)
def test_refusals(settings, words):
    with pytest.raises(Refusal, match=words):
        run(**settings)
