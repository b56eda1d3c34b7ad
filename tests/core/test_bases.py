import numpy as np
import pytest
from scipy.interpolate import BSpline
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from core.data.generators import generate
from core.messages import Refusal
from core.models.bases import BASES
from core.models.inputs import Input
from core.models.sample import Sample
from core.settings.data import Generated
from core.settings.model import KINDS, Model

SIZED = [kind for kind in BASES if "size" in KINDS[kind].settings]
MIXED = (Input("a"), Input("yes", "indicator"), Input("b"), Input("c", "date"))


def learn(kind, x, size, inputs=None, **settings):
    inputs = inputs or tuple(Input(f"x{j + 1}") for j in range(x.shape[-1]))
    return BASES[kind].learn(Model(kind=kind, size=size, **settings), Sample(inputs, x))


def mixed(sets, rows, seed=0):
    x = np.random.default_rng(seed).standard_normal((sets, rows, 4))
    x[..., 1] = x[..., 1] > 0
    x[..., 2] = x[..., 2].round()
    return x


def even(rows):
    return np.linspace(-1, 1, rows)[None, :, None]


def test_every_linear_kind_has_a_basis():
    assert set(BASES) == set(KINDS) - {"polynomial", "formula", "network"}


@pytest.mark.parametrize("kind", BASES)
def test_each_set_is_learnt_from_its_own_rows(kind):
    model = Model(kind=kind, **({"size": 3} if kind in SIZED else {"terms": ["a*b", "2"]}))
    x, new = mixed(3, 20), mixed(1, 7, seed=1)
    before = x.copy()
    basis = BASES[kind].learn(model, Sample(MIXED, x))
    columns = basis.columns(new)
    assert columns.shape == (3, basis.width, 7)
    assert columns.flags.c_contiguous
    assert len(set(basis.names())) == basis.width == BASES[kind].width(model, MIXED)
    for s in range(3):
        alone = BASES[kind].learn(model, Sample(MIXED, x[s : s + 1]))
        np.testing.assert_allclose(alone.columns(new)[0], columns[s], atol=1e-12)
        np.testing.assert_allclose(alone.columns(x[[s]])[0], basis.columns(x)[s], atol=1e-12)
    np.testing.assert_array_equal(x, before)


@pytest.mark.parametrize("kind", SIZED)
def test_units_and_origin_change_nothing_and_indicators_pass_through(kind):
    x, new, size = mixed(2, 25), mixed(2, 9, seed=1), 3 if kind == "pca" else 7
    unit, origin = np.array([1e-20, 1, 1.8, 1e30]), np.array([0, 0, 2000, -3e30])
    basis = learn(kind, x, size, MIXED)
    moved = learn(kind, x * unit + origin, size, MIXED).columns(new * unit + origin)
    np.testing.assert_allclose(moved, basis.columns(new), atol=1e-9)
    np.testing.assert_array_equal(moved[:, 0], new[..., 1])
    assert basis.names()[0] == "yes"


@pytest.mark.parametrize("kind", [kind for kind in SIZED if BASES[kind].nested])
def test_nested_sizes(kind):
    x = mixed(2, 20)
    small, large = learn(kind, x, 2, MIXED), learn(kind, x, 3, MIXED)
    np.testing.assert_allclose(large.columns(x)[:, : small.width], small.columns(x), atol=1e-14)
    assert large.names()[: small.width] == small.names()


@pytest.mark.parametrize("kind", SIZED)
@pytest.mark.parametrize(
    "values",
    [[1], [2, 2, 2], [0.3, 0.1 + 0.2], [0, 1], [0] * 20 + [1, 5], [0, 1e-14, 1, 1e9], range(9)],
)
def test_awkward_inputs_give_columns_that_are_zero_or_really_vary(kind, values):
    x = np.array(values, float)[None, :, None]
    for size in [1] if kind == "pca" else [1, 2, 3, 4, 9, 19, 40]:
        basis = learn(kind, x, size)
        far = basis.columns(np.array([[[-1e100], [0.4], [1e100]]]))
        assert np.isfinite(far).all()
        assert not far[np.ptp(basis.columns(x), axis=-1) < 1e-9].any()


@pytest.mark.parametrize("kind", [kind for kind in SIZED if kind != "pca"])
def test_indicators_alone(kind):
    x = np.array([[[0.0], [1], [1]]])
    basis = learn(kind, x, 4, (Input("yes", "indicator"),))
    assert (basis.names(), basis.columns(x).tolist()) == (["yes"], [[[0, 1, 1]]])


@pytest.mark.parametrize("kind", ["spline", "fourier", "gaussian"])
def test_a_curve_with_unequal_ends_is_fitted_with_well_conditioned_columns(kind):
    x = even(200)
    design = np.column_stack([np.ones(200), learn(kind, x, 30).columns(x)[0].T])
    y = np.exp(x.ravel())
    assert np.abs(design @ np.linalg.lstsq(design, y)[0] - y).max() < 0.02
    assert np.linalg.cond(design) < 1e5


@pytest.mark.parametrize("size", [1, 2, 3, 4, 9])
def test_splines_match_scipy_inside_and_beyond_the_data(size):
    x = np.random.default_rng(0).exponential(size=50)
    degree, low, high = min(size, 3), x.min(), x.max()
    knots = np.quantile(x, np.linspace(0, 1, size - degree + 2))
    splines = BSpline(np.pad(knots, degree, "edge"), np.eye(size + 1)[:, 1:], degree)
    new = np.linspace(low - 1, high + 1, 99)
    near = new.clip(low, high) if size > 3 else new
    expected = splines(near) + (new - near)[:, None] * splines(near, nu=1)
    found = learn("spline", x[None, :, None], size).columns(new[None, :, None])
    np.testing.assert_allclose(found[0].T, expected, atol=1e-11)


def test_fourier_columns():
    theta = 2 * np.pi * even(11).ravel() / 2.5
    expected = [np.sin(theta), np.cos(theta), np.sin(2 * theta)]
    np.testing.assert_allclose(
        learn("fourier", even(11), 3).columns(even(11))[0], expected, atol=1e-14
    )


def test_bumps_on_even_x_are_evenly_spread_and_overlap():
    centres = np.array([[-1], [-0.5], [0], [0.5], [1]])
    expected = np.exp(-0.5 * ((even(11).ravel() - centres) / 0.75) ** 2)
    np.testing.assert_allclose(learn("gaussian", even(11), 5).columns(even(11))[0], expected)


def test_components_match_scikit_learn_and_round_off_is_not_one():
    rng = np.random.default_rng(0)
    x = rng.standard_normal((40, 3)) @ rng.standard_normal((3, 4))
    found = learn("pca", x[None], 4).columns(x[None])[0]
    expected = PCA(3).fit_transform(StandardScaler().fit_transform(x)).T
    np.testing.assert_allclose(np.abs(found[:3]), np.abs(expected), atol=1e-10)
    assert not found[3].any()
    assert BASES["pca"].largest_size(MIXED) == 3
    with pytest.raises(Refusal, match="at most 4"):
        learn("pca", x[None], 5)


def test_an_undefined_term_names_itself_and_the_row():
    model, inputs = Model(kind="terms", terms=["x", "sqrt(x)"]), (Input("x"),)
    x = np.array([[[4.0], [-1], [-2]]])
    with pytest.raises(Refusal, match=r'"sqrt\(x\)".* row 6, where x = -2') as refusal:
        BASES["terms"].learn(model, Sample(inputs, x, np.array([[0, 9, 5]])))
    assert refusal.value.loc == ("model", "terms", 1)
    columns = BASES["terms"].learn(model, Sample(inputs, np.abs(x))).columns(x)
    np.testing.assert_array_equal(columns[0], [[4, -1, -2], [2, np.nan, np.nan]])


@pytest.mark.parametrize("seed", range(5))
def test_random_features_on_smooth_data_descend_twice(seed):
    truth = generate(Generated(function="smooth", noise=0.15)).truth
    rng = np.random.default_rng(seed)
    x, new = truth.draw_x(rng, 15, 40), truth.draw_x(rng, 1, 200)
    y = truth.draw_y(rng, truth.mean(x))
    basis = learn("random_features", x, 400, seed=seed)
    sizes, errors = [1, 5, 10, 15, 20, 30, 39, 60, 100, 400], []
    for train, test, target in zip(basis.columns(x), basis.columns(new), y, strict=True):
        scaler = StandardScaler().fit(train.T)
        a, b = scaler.transform(train.T), scaler.transform(test.T)
        fits = [b[:, :k] @ np.linalg.lstsq(a[:, :k], target, 1e-10)[0] for k in sizes]
        errors.append(np.mean((fits + target.mean() - truth.mean(new)) ** 2, axis=1))
    median = np.median(errors, axis=0)
    assert sizes[median.argmax()] == 39
    assert median[-1] < median[:6].min() < median[0]
