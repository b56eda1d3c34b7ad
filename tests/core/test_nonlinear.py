import json

import numpy as np
import pytest
from scipy.optimize import least_squares

from core.messages import Refusal
from core.models.inputs import Input
from core.settings.model import Model
from core.sweep.fits import Stack
from core.sweep.formula import fit_formula
from tests.oracle import run

X = np.linspace(0, 3, 30)
NOISE = 0.1 * np.random.default_rng(0).standard_normal(30)
NIST = "Misra1a Chwirut2 DanWood Gauss1 Lanczos3 Kirby2 Hahn1 MGH09 MGH17 Thurber BoxBOD Rat42 Eckerle4"  # noqa: E501


def fit(formula, start, x, y, task="regression"):
    x = np.atleast_2d(x)
    y = np.reshape(y, (len(x), -1, x.shape[1]))
    stack = Stack(x[..., None], y, (Input("x"),), task, np.indices(x.shape)[1])
    return fit_formula(Model(kind="formula", formula=formula, start=start), stack)


def codes(fits):
    return [note.code for note in fits.notes()]


@pytest.mark.parametrize("name", NIST.split())
@pytest.mark.parametrize("start", ["start1", "start2"])
def test_nist_certified_values(reference, name, start):
    case = json.loads((reference / "fits/expected.json").read_text())["nist_nonlinear"][name]
    table = np.genfromtxt(reference / "fits" / case["file"], delimiter=",", names=True)
    fits = fit(case["formula"], case[start], table["x"], table["y"])
    np.testing.assert_allclose(fits.weights().coefficients[0], case["certified"], rtol=1e-8)
    assert fits.train_error.item() * len(table) == pytest.approx(case["rss"], rel=1e-8)
    assert codes(fits) == []


@pytest.mark.parametrize(("across", "up"), [(1, 1), (1e-9, 1e12), (1e15, 1e-30)])
def test_agrees_with_scipy_in_any_units(across, up):
    y = 1 + 2 * np.exp(-1.5 * X) + NOISE
    expected = least_squares(
        lambda t: t[0] + t[1] * np.exp(-t[2] * X) - y, [1, 1, 1], "cs", ftol=1e-15, gtol=1e-15
    ).x
    units = np.array([up, up, 1 / across])
    fits = fit("t0 + t1*exp(-t2*x)", units.tolist(), X * across, y * up)
    np.testing.assert_allclose(fits.weights().coefficients[0] / units, expected, rtol=1e-6)
    assert fits.weights().terms == ["t0", "t1", "t2"]
    assert codes(fits) == []


@pytest.mark.parametrize(
    ("formula", "start", "y", "expected"),
    [
        ("x^t0 + max(0, t1*x)", [1, 1], X**2 + 3 * X, [2, 3]),
        ("x^t0 + max(0, t1*x)", [1, 0], X**2 + 3 * X, [2, 3]),
        ("t0*exp(t1*x)", [0, 0], 2 * np.exp(-X), [2, -1]),
        ("t0*exp(t1*x)", [1, 10], 2 * np.exp(X), [2, 1]),
        ("sqrt(t0 + x)", [9], np.sqrt(0.01 + X), [0.01]),
        ("t0 + t1*x", [1e9, -1e9], 2 * X, [0, 2]),
        ("t0 + t1*x", [1, 1], 0 * X, [0, 0]),
        ("t0", [3], 0 * X + 3, [3]),
    ],
)
def test_exact_data_are_recovered(formula, start, y, expected):
    fits = fit(formula, start, X, y)
    np.testing.assert_allclose(fits.parameters.ravel(), expected, atol=1e-10)
    assert codes(fits) == []


def test_the_start_decides_the_valley():
    y, grid = np.sin(3 * X) + NOISE, np.linspace(0, 14, 1401)
    loss = np.mean((np.sin(grid[:, None] * X) - y) ** 2, axis=1)
    ends = set()
    for place in range(50, 1200, 50):
        fits = fit("sin(t0*x)", [grid[place]], X, y)
        downhill = 1 if loss[place + 1] < loss[place] else -1
        while loss[place + downhill] < loss[place]:
            place += downhill
        assert fits.parameters.item() == pytest.approx(grid[place], abs=0.01)
        ends.add(place)
    assert len(ends) > 3
    np.testing.assert_allclose(fits.error_at(grid[:, None]), loss)


def test_a_stack_equals_single_fits():
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, (3, 30))
    y = np.sin(np.pi * x)[:, None] + 0.3 * rng.standard_normal((3, 4, 30))
    fits = fit("t0 + t1*sin(t2*x)", None, x, y)
    predictions = fits.predict(X[None, :, None])
    for s, k in np.ndindex(3, 4):
        single = fit("t0 + t1*sin(t2*x)", None, x[s], y[s, k])
        np.testing.assert_allclose(predictions[s, k], single.predict(X[None, :, None])[0, 0])
        np.testing.assert_allclose(fits.train_error[s, k], single.train_error[0, 0])


@pytest.mark.parametrize(
    ("formula", "start", "x", "y", "code", "words"),
    [
        ("t0*(1 - exp(-t1*x))", [1, 1], X, X + X**2, "not_converged", "start"),
        ("t0*exp(-(x - t1)^2)", [1, 500], X, X, "not_converged", "plateau"),
        ("x^t0 + max(0, t1*x)", [1, 1], X - 1, X**2, "not_converged", "adjust t0"),
        ("sqrt(t0 + x)", [1], X, X - 9, "not_converged", "start"),
        ("t0*t1*x", [1, 1], X, 3 * X + NOISE, "not_unique", "t1"),
        ("t0 + t1*x + t2*x^2", None, X[:2], X[:2], "not_unique", "t2"),
    ],
)
def test_trouble_is_reported_beside_finite_numbers(formula, start, x, y, code, words):
    fits = fit(formula, start, x, y)
    assert codes(fits) == [code]
    assert words in fits.notes()[0].message
    assert fits.train_error.item() <= fits.error_at(fits.start[None])[0]


def test_undefined_points_are_nan():
    fits = fit("sqrt(t0*x)", [1], X, np.sqrt(4 * X))
    np.testing.assert_allclose(fits.predict(np.array([[[-1.0], [1]]])).ravel(), [np.nan, 2])
    np.testing.assert_allclose(fits.error_at(np.array([[-1.0], [4]])), [np.nan, 0])


@pytest.mark.parametrize(
    ("formula", "start", "field", "words"),
    [
        ("t0*log(x)", None, "start", "row 1, where x = 0"),
        ("t0 + t1*x", [1], "start", "2 parameters"),
        ("x^2", None, "formula", "nothing to fit"),
    ],
)
def test_refusals(formula, start, field, words):
    with pytest.raises(Refusal, match=words) as refusal:
        fit(formula, start, X, X)
    assert refusal.value.loc == ("model", field)


def test_a_formula_is_refused_for_classes():
    with pytest.raises(Refusal, match="cannot classify") as refusal:
        run("fit", data={"function": "moons"}, model={"kind": "formula"})
    assert refusal.value.loc == ("model", "kind")


def test_too_much_work_is_refused():
    x = np.linspace(0, 1, 500_000)
    with pytest.raises(Refusal, match="too long"):
        fit("+".join(f"t{j}*x^{j}" for j in range(30)), None, x, x)
