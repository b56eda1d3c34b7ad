import numpy as np
import pytest
from scipy.stats import multivariate_normal

from core.data.generators import GENERATORS, generate, thumbnail
from core.messages import Refusal
from core.settings.data import Generated

SHAPES = [name for name, generator in GENERATORS.items() if generator.shape]


def sample(function, **settings):
    return generate(Generated(function=function, **settings))


@pytest.mark.parametrize("name", GENERATORS)
@pytest.mark.parametrize("noise", [0, 1e-320, 0.3, 1e100])
@pytest.mark.parametrize("task", [None, "regression", "classification"])
def test_every_generator_gives_complete_rows_and_a_truth(name, noise, task):
    data, other = (sample(name, noise=noise, task=task, seed=seed) for seed in (0, 1))
    assert data.x.shape == (30, GENERATORS[name].inputs) == (30, len(data.inputs))
    assert data.x.flags.c_contiguous
    assert np.isfinite(data.y).all()
    assert data.task == (task or GENERATORS[name].task)
    assert data.task == "regression" or set(data.y) <= {0, 1}
    np.testing.assert_array_equal(data.y, sample(name, noise=noise, task=task).y)
    x = data.truth.draw_x(np.random.default_rng(0), 3, 5)
    assert np.isfinite(data.truth.mean(x)).all()
    assert data.truth.mean(x).shape == (3, 5)
    np.testing.assert_array_equal(data.truth.mean(x), other.truth.mean(x))


@pytest.mark.parametrize("name", GENERATORS)
def test_every_generator_has_a_thumbnail(name):
    points = np.array(thumbnail(name))
    assert points.shape[1] == (3 if GENERATORS[name].task == "classification" else 2)
    assert (points.min(), points.max()) == (0, 1)


@pytest.mark.parametrize("name", GENERATORS)
def test_the_truth_is_the_mean_of_y_and_its_noise_is_what_is_left(name):
    data = sample(name, n=40_000)
    mean = data.truth.mean(data.x)
    for part in np.array_split(np.argsort(mean), 8):
        assert data.y[part].mean() == pytest.approx(mean[part].mean(), abs=0.025)
    fresh = data.truth.mean(data.truth.draw_x(np.random.default_rng(0), 1, 40_000))
    assert np.mean((data.y - mean) ** 2) == pytest.approx(data.truth.noise_variance(fresh), rel=0.1)


@pytest.mark.parametrize("name", SHAPES)
def test_a_shapes_probability_is_bayes_rule(name):
    data, shape = sample(name), GENERATORS[name].shape
    variance = shape.thickness**2 + 0.3**2
    zero, one = (
        sum(multivariate_normal(centre, variance).pdf(data.x) for centre in centres)
        for centres in shape.centres
    )
    np.testing.assert_allclose(data.truth.mean(data.x), one / (zero + one), rtol=1e-9)


@pytest.mark.parametrize("name", [*SHAPES, "threshold"])
def test_without_noise_the_classes_are_apart(name):
    data = sample(name, noise=0, n=500)
    np.testing.assert_array_equal(data.truth.mean(data.x) > 0.5, data.y)


def test_named_curves():
    x = np.linspace(-1, 1, 30)
    np.testing.assert_allclose(sample("sine", noise=0).y, np.sin(np.pi * x))
    np.testing.assert_allclose(sample("runge", noise=0).y, 1 / (1 + 25 * x**2))
    np.testing.assert_array_equal(sample("sine").y, sample("sin(pi*x)").y)
    assert sample("cubic").truth.powers == (1, 3)
    assert sample("sine").truth.powers is None
    assert sample("1 + 2*x").truth.weights == [2]


def test_more_noise_rescales_the_same_noise_at_the_same_x():
    none, some, more = (sample("sine", spacing="random", noise=noise) for noise in (0, 0.2, 0.6))
    np.testing.assert_array_equal(none.x, more.x)
    np.testing.assert_allclose(more.y - none.y, 3 * (some.y - none.y))
    np.testing.assert_array_equal(sample("moons", noise=0).y, sample("moons", noise=1).y)


@pytest.mark.parametrize(("asked", "rho"), [(None, 0.5), (0, 0), (0.9, 0.9)])
def test_correlation_fades_with_distance(asked, rho):
    data = sample("sparse_linear", n=50_000, correlation=asked)
    distance = np.abs(np.subtract.outer(range(8), range(8)))
    np.testing.assert_allclose(np.cov(data.x.T), rho**distance, atol=0.03)
    assert np.flatnonzero(data.truth.weights).tolist() == [0, 1, 4]


def test_a_formula_may_be_undefined_outside_its_range():
    assert np.isnan(sample("sqrt(x)", range=(0, 1)).truth.mean(np.array([[-1.0]])))


@pytest.mark.parametrize(
    ("function", "settings", "field", "words"),
    [
        ("sqrt(x)", {}, "function", "x = -1"),
        ("1/x", {"range": (-1, 2.1)}, "function", "x = 0"),
        ("sinus", {}, "function", "sine"),
        ("sine", {"inputs": 3}, "inputs", "sparse_linear"),
        ("smooth", {"correlation": 0.5}, "correlation", "sparse_linear"),
        ("moons", {"range": (0, 5)}, "range", "no meaning"),
        ("dense_linear", {"n": 500_000, "inputs": 2000}, "n", "limit"),
    ],
)
def test_refusals(function, settings, field, words):
    with pytest.raises(Refusal, match=words) as refusal:
        sample(function, **settings)
    assert refusal.value.loc == ("data", field)
