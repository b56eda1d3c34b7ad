"""Small inputs that well-known tools get wrong."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from core.models.inputs import Input
from core.models.parsing import parse
from tests.oracle import codes, inline

LINE = {"degree": 1}


def line_of(fit):
    return [fit["intercept"], *fit["coefficients"]]


def test_x_far_from_zero(client):
    x = np.arange(2000, 2021)
    u = (x - 2010) / 10
    data = inline(x, u**5 - u**3 + u**2)
    fit = client.ask("/fit", data=data, model={"degree": 5}, predict_at=[2015])
    assert fit["metrics"]["train"]["r2"] == approx(1, abs=1e-13)
    assert fit["predictions"] == approx([0.15625], abs=1e-13)
    assert client.ask("/cv", data=data)["best"] == 5
    uncentred = client.ask(
        "/fit", data=data, model={"degree": 5, "center": False}, predict_at=[2015]
    )
    assert uncentred["predictions"] == approx([0.15625], abs=1e-12)


def test_coefficients_are_in_the_units_of_the_data(client):
    x = np.arange(10, 15)
    assert line_of(client.ask("/fit", data=inline(x, 1 + 2 * x), model=LINE)) == approx(
        [1, 2], abs=1e-13
    )


@pytest.mark.parametrize(
    ("first", "degree"), [(10, 1), (2000, 5), (-1e6, 3), (0.001, 12), (-10, 19)]
)
def test_the_equation_shown_reproduces_the_curve_shown(client, first, degree):
    x = first + np.arange(21)
    y = np.sin(np.arange(21) / 3) + np.random.default_rng(0).normal(0, 0.1, 21)
    fit = client.ask("/fit", data=inline(x, y), model={"degree": degree}, picture=True)
    grid, curve = np.array(fit["picture"]["grid"]).T, np.array(fit["picture"]["curve"])
    written = sum(
        float(part["coefficient"]) * parse(part["term"] or "1", (Input("x"),)).values(grid)
        for part in fit["equation"]["summands"]
    )
    np.testing.assert_allclose(written, curve, atol=0.005, rtol=0.003)


@pytest.mark.parametrize("unit", [1, 1e-20])
def test_a_constant_column_with_round_off(client, unit):
    x = np.arange(1, 7)
    constant = [0.1, 0.1, 0.3 - 0.2, 0.1, 0.1, 0.1] if unit == 1 else [0.1] * 6
    data = inline(np.column_stack([constant, x * unit]), 1 + 2 * x)
    fit = client.ask("/fit", data=data, model=LINE)
    assert line_of(fit) == approx([1, 0, 2 / unit])
    assert codes(fit) == {"constant_column"}
    for name in ("/cv", "/biasvar", "/regularization-path"):
        assert "constant_column" in codes(client.ask(name, data=data))


def test_the_same_column_in_other_units(client):
    c = np.array([10.1, 12.3, 15.2, 18.7, 21.4, 25.9])
    x = np.column_stack([c, 1.8 * c + 32, c + 273.15])
    fit = client.ask("/fit", data=inline(x, [3, 4, 4, 6, 7, 9], names=["C", "F", "K"]), model=LINE)
    assert fit["metrics"]["train"]["r2"] == approx(0.970029213, abs=1e-9)
    assert codes(fit) == {"redundant_columns", "not_unique"}
    assert fit["notes"][0]["message"].startswith("C, F and K ")
    assert fit["standardized_coefficients"] == approx([fit["standardized_coefficients"][0]] * 3)


@pytest.mark.parametrize(
    ("x", "y", "ridge"),
    [
        ([1, 2, 3, 4, 5, 6], [0, 0, 0, 1, 1, 1], [-4.820913, 1.377404]),
        ([0, 0, 0, 0, 1, 1, 1], [0, 1, 0, 1, 1, 1, 1], [0.597787, 0.829428]),
    ],
)
def test_separable_classes(client, x, y, ridge):
    data = inline(x, y, task="classification")
    free = client.ask("/fit", data=data, model=LINE)
    assert "separable" in codes(free)
    assert np.isfinite(line_of(free)).all()
    held = client.ask(
        "/fit", data=data, model=LINE | {"penalty": "ridge", "lambda": 0.1, "standardize": False}
    )
    assert line_of(held) == approx(ridge, abs=1e-6)
    assert "separable" not in codes(held)


def test_sorted_rows(client):
    x = np.arange(1, 13)

    def error(**folds):
        return client.ask("/cv", data=inline(x, x**2), sweep={"values": [1]}, **folds)["cv_error"][
            0
        ]

    assert error(folds=(x % 3).tolist()) == approx(151.5)
    assert error(folds="loo") == approx(185.271505)
    assert error(folds=((x - 1) // 4).tolist()) == approx(889, abs=1)
    assert error(folds=3) < 500


def test_scaling_does_not_leak_across_folds(client):
    cv = client.ask(
        "/cv",
        data=inline([1, 2, 3, 4, 5, 20], [1, 3, 2, 5, 4, 18]),
        model=LINE | {"penalty": "lasso"},
        sweep={"over": "lambda", "values": [0.5]},
        folds=[0, 1, 2, 0, 1, 2],
    )
    assert cv["cv_error"] == approx([7.782882])


@pytest.mark.parametrize(
    ("penalty", "beta"), [("ridge", [1.5, 2]), ("lasso", [2, 3]), ("elastic_net", [5 / 3, 7 / 3])]
)
def test_what_lambda_means(client, penalty, beta):
    data = inline([[-1, -1], [-1, 1], [1, -1], [1, 1]], [3, 11, 9, 17])
    fit = client.ask("/fit", data=data, model={"penalty": penalty, "lambda": 1})
    assert line_of(fit) == approx([10, *beta], abs=1e-12)
    path = client.ask("/regularization-path", data=data, model={"penalty": penalty}, lambdas=[0, 1])
    np.testing.assert_allclose(path["coefficients"], [beta, [3, 4]], atol=1e-12)


def test_a_lasso_that_others_stop_early(client):
    x = np.linspace(0, 1, 21)
    model = {"degree": 9, "center": False, "penalty": "lasso", "lambda": 1e-4}
    fit = client.ask("/fit", data=inline(x, np.sin(2 * np.pi * x)), model=model)
    kept = {t: b for t, b in zip(fit["terms"], fit["standardized_coefficients"], strict=True) if b}
    right = {"x": 2.682103, "x^2": -6.046564, "x^5": 4.232103, "x^9": -1.159807}
    assert kept == approx(right, abs=1e-6)


def test_blanks_and_constant_x(client):
    blank = client.ask("/fit", data=inline([1, 2, 3, 4, 5], [3, None, 7, 9, 11]), model=LINE)
    assert (line_of(blank), codes(blank)) == (approx([1, 2]), {"rows_dropped"})
    flat = client.ask("/fit", data=inline([2, 2, 2], [1, 2, 6]), model=LINE)
    assert (line_of(flat), codes(flat)) == (approx([3, 0]), {"constant_column"})


def test_a_constant_target(client):
    data = inline(range(12), [0.1] * 12)
    for name in ("/fit", "/cv", "/biasvar", "/regularization-path"):
        assert "constant_target" in codes(client.ask(name, data=data))
    assert client.ask("/fit", data=data)["metrics"]["train"] == {"mse": approx(0), "r2": None}
    assert client.ask("/cv", data=data)["best"] == 0


@pytest.mark.parametrize("url", ["/fit", "/train", "/cv", "/biasvar"])
def test_descent_names_the_same_traps(client, url):
    c, model = np.array([10.1, 12.3, 15.2, 18.7, 21.4, 25.9]), LINE | {"descent": {}}
    units = inline(np.column_stack([c, 1.8 * c + 32]), [3, 4, 4, 6, 7, 9])
    assert "redundant_columns" in codes(client.ask(url, data=units, model=model))
    partly = inline([0, 0, 0, 0, 1, 1, 1], [0, 1, 0, 1, 1, 1, 1], task="classification")
    assert "separable" in codes(client.ask(url, data=partly, model=model))


def test_a_level_in_one_row_is_never_the_baseline(client):
    rows = "".join(f"{'a' if k == 0 else 'bc'[k % 2]},{k * k % 7}\n" for k in range(24))
    table = client.post("/datasets", files={"file": f"group,y\n{rows}".encode()}).json()
    fit = client.ask("/fit", data={"source": "table", "id": table["id"], "target": "y"})
    assert fit["terms"] == ["group[a]", "group[c]"]


def test_typed_powers_of_a_far_off_x(client):
    x = np.arange(2000, 2021)
    u = (x - 2010) / 10
    model = {"kind": "terms", "terms": [f"x^{k}" for k in range(1, 6)]}
    fit = client.ask("/fit", data=inline(x, u**5 - u**3 + u**2), model=model, predict_at=[2015])
    assert (fit["predictions"], codes(fit)) == (approx([0.15625], abs=1e-3), set())
    twice = {"kind": "terms", "terms": ["x", "1.8*x + 32"]}
    assert "redundant_columns" in codes(client.ask("/fit", data=inline(x / 7, u), model=twice))


def test_predicting_at_a_level_and_a_date(client):
    rows = "".join(f"{'abc'[k % 3]},2024-03-{k:02},{10 * (k % 3) + 2 * k}\n" for k in range(1, 13))
    table = client.post("/datasets", files={"file": f"g,day,y\n{rows}".encode()}).json()
    data = {"source": "table", "id": table["id"], "target": "y", "features": ["g", "day"]}
    at = [["a", "2024-03-20"], ["C", "2024-03-01T12:00"], [1, 0, 19783]]
    assert client.ask("/fit", data=data, predict_at=at)["predictions"] == approx([40, 23, 12])
    assert "a, b and c" in client.refusal("/fit", data=data, predict_at=[["d", 1]])["msg"]
    assert "a date like" in client.refusal("/fit", data=data, predict_at=[["a", "May"]])["msg"]


def test_a_last_level_called_average_is_kept_and_a_lone_max_is_flagged(client):
    def upload(rows):
        return client.post("/datasets", files={"file": f"name,x,y\n{rows}".encode()}).json()

    good = "Good,1,5\nGood,2,7\nGood,3,6\n"
    assert upload(good + "Average,4,9\nAverage,5,3\nAverage,6,2\n")["rows"] == 6
    data = {"source": "table", "id": upload(good + "Max,3,7\n")["id"], "features": ["x"]}
    assert "lines_left_out" in codes(client.ask("/fit", data=data))
