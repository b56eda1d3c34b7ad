"""Exported scripts are run, and must give the API's numbers."""

import json
import subprocess
import sys

import numpy as np
import pytest

from core.data.generators import GENERATORS
from core.models.operations import FUNCTIONS
from tests.exported import agree, exported, inline, run
from tests.oracle import powers_of_years

PENALTIES = [
    {},
    {"penalty": "ridge", "lambda": 0.02},
    {"penalty": "lasso", "lambda": 0.01},
    {"penalty": "elastic_net", "lambda": 0.01, "l1_ratio": 0.3},
]
LASSO = PENALTIES[2]
SINE = {"n": 40, "range": [0, 3], "spacing": "random"}
MOONS = {"function": "moons", "n": 80, "noise": 0.7}
THRESHOLD = {"function": "threshold", "n": 60, "noise": 0.6}
DIABETES = {"source": "table", "id": "diabetes"}
PENGUINS = {
    "source": "table",
    "id": "penguins",
    "target": "body_mass_g",
    "features": ["bill_length_mm", "species", "flipper_length_mm", "sex"],
}
HELD_OUT = {"validation": 0.2, "test": 0.2, "seed": 3}


@pytest.mark.parametrize("experiment", ["fit", "cv"])
def test_the_default_request(client, experiment):
    agree(client, experiment)


@pytest.mark.parametrize("penalty", PENALTIES)
@pytest.mark.parametrize("data", [SINE, MOONS, THRESHOLD, PENGUINS])
def test_fit_under_every_scaling(client, data, penalty):
    for degree, center, standardize in [
        (0, True, True),
        (1, True, True),
        (1, True, False),
        (2, True, True),
        (2, True, False),
        (2, False, True),
        (2, False, False),
    ]:
        model = {"degree": degree, "center": center, "standardize": standardize, **penalty}
        agree(client, "fit", data=data, model=model, split=HELD_OUT)


@pytest.mark.parametrize("kind", ["spline", "fourier", "gaussian", "random_features", "pca"])
@pytest.mark.parametrize("penalty", PENALTIES[:3])
def test_fit_on_other_bases(client, kind, penalty):
    model = {"kind": kind, **penalty}
    agree(client, "fit", data=PENGUINS, model=model | {"size": 2}, split=HELD_OUT)
    if kind == "pca":
        agree(client, "fit", data=DIABETES, model=model)
    else:
        agree(client, "fit", data=SINE, model=model | {"size": 6}, predict_at=[-1, 1.5, 4])
        agree(client, "fit", data=MOONS, model=model | {"size": 4}, predict_at=[])
        agree(client, "fit", data={"function": "smooth", "n": 80}, model=model | {"size": 3})


def test_every_function_of_the_formula_language(client):
    terms = [
        f"{name}(x, 0.5)" if name in ("max", "min") else f"{name}(x - 0.1)" for name in FUNCTIONS
    ]
    terms += ["-x^2", "(-x)^2", "2^-x", "x - (1 - x)/(2*x)", "sigmoid(1 - x)^2", "pi*e", "x^x^2"]
    model = {"kind": "terms", "terms": terms, "penalty": "ridge", "lambda": 0.1}
    agree(client, "fit", data={"range": [0.2, 0.9]}, model=model)


@pytest.mark.parametrize("term", ["x + 1/(1/0)", "x*atan(-10^400)", "x/1e999", "x*((-8)^0.5)^0"])
def test_a_constant_that_is_not_finite_inside_a_term(client, term):
    agree(client, "fit", model={"kind": "terms", "terms": ["x^2", term]})


YEARS, CELSIUS = np.arange(2000, 2021), np.array([10.1, 12.3, 15.2, 18.7, 21.4, 25.9])
EVEN = np.linspace(0, 1, 21)
ONE_TO_SIX = np.arange(1, 7)
LINE = {"degree": 1}


@pytest.mark.parametrize(
    ("data", "model"),
    [
        (inline(YEARS, np.cos(YEARS / 4)), {"degree": 5}),
        (inline(YEARS, np.cos(YEARS / 4)), {"degree": 5, "center": False, "standardize": False}),
        (inline(np.c_[[0.1] * 6, ONE_TO_SIX], 1 + 2 * ONE_TO_SIX), LINE),
        (inline(np.c_[[0.1] * 6, ONE_TO_SIX * 1e-20], 1 + 2 * ONE_TO_SIX), LINE),
        (inline(np.c_[[0.1] * 6, ONE_TO_SIX], CELSIUS), {"degree": 2, "center": False, **LASSO}),
        (inline(np.c_[CELSIUS, 1.8 * CELSIUS + 32, CELSIUS + 273.15], [3, 4, 4, 6, 7, 9]), LINE),
        (inline([2, 2, 2], [1, 2, 6]), {"degree": 3}),
        (inline([1, 2, 3], [5, 5, 5]), LASSO),
        (inline([1, 2, 3, 4, 5], [3, None, 7, 9, 11]), LINE),
        (inline([1, 2, 4, 7], [3, 1, 4, 1]), {"degree": 6}),
        (inline([[-1, -1], [-1, 1], [1, -1], [1, 1]], [2, 10, 10, 18]), LASSO),
        (inline(ONE_TO_SIX, list("aaabbb")), {"degree": 1, **PENALTIES[1]}),
        (
            inline(EVEN, np.sin(2 * np.pi * EVEN)),
            {"degree": 9, "center": False, "penalty": "lasso", "lambda": 1e-4},
        ),
        ({"n": 50}, {"degree": 15, "penalty": "lasso", "lambda": 1e-6}),
        ({"n": 50}, {"degree": 18}),
        (inline(np.c_[CELSIUS, 32 - 1.8 * CELSIUS, ONE_TO_SIX], [3, 4, 4, 6, 7, 9]), LASSO),
        ({"function": "sparse_linear", "inputs": 60, "n": 20}, LASSO),
        ({"source": "table", "id": "breast_cancer"}, {"penalty": "lasso", "lambda": 1e-3}),
    ],
)
def test_fit_on_awkward_data(client, data, model):
    agree(client, "fit", data=data, model=model)


@pytest.mark.parametrize("folds", [4, "loo", "holdout", [k % 3 * 5 for k in range(24)]])
@pytest.mark.parametrize("data", [SINE, THRESHOLD])
def test_cv_with_every_kind_of_folds(client, data, folds):
    sweep = {"over": "degree", "values": [3, 0, 1]}
    request = {"model": PENALTIES[1], "sweep": sweep, "split": {"test": 0.25}, "seed": 5}
    agree(client, "cv", data=data | {"n": 24}, folds=folds, **request)


MODELS = [
    {"degree": 0},
    {"degree": 2},
    {"degree": 4, **LASSO},
    {"kind": "spline", "size": 5, **PENALTIES[1]},
    {"kind": "terms", "terms": ["x", "exp(x)"]},
]
SWEEPS = [
    ({}, {"over": "degree", "values": [0, 1, 2]}),
    (LASSO, {"over": "degree", "values": [1, 2, 9]}),
    ({"kind": "fourier", **PENALTIES[1]}, {"over": "size", "values": [1, 4]}),
    ({"degree": 2, "penalty": "ridge"}, {"over": "lambda", "values": [0, 0.1, 10]}),
    ({"degree": 2, "penalty": "lasso"}, {"over": "lambda", "values": [0, 0.01, 10, 20]}),
    (PENALTIES[3], {"over": "l1_ratio", "values": [0, 0.5, 1]}),
    (PENALTIES[1], {"over": "n", "values": [15, 20]}),
    ({}, {"over": "model", "values": MODELS}),
]


@pytest.mark.parametrize(("model", "sweep"), SWEEPS)
@pytest.mark.parametrize("data", [SINE, THRESHOLD])
def test_cv_over_every_axis(client, data, model, sweep):
    agree(client, "cv", data=data, model=model, sweep=sweep, folds=3, split={"test": 0.2})


def test_cv_over_a_default_grid_of_lambda(client):
    agree(client, "cv", model={"degree": 12, "penalty": "lasso"}, folds=2)


def test_cv_on_a_table_with_categories(client):
    agree(client, "cv", data=PENGUINS, sweep={"values": [0, 1, 3]}, folds=3)


@pytest.mark.parametrize(("model", "sweep"), SWEEPS)
@pytest.mark.parametrize("data", [{}, SINE, inline(np.arange(40) / 20, np.sin(np.arange(40)))])
def test_biasvar_over_every_axis(client, data, model, sweep):
    agree(client, "biasvar", data=data, model=model, sweep=sweep, resamples=4, seed=2)


@pytest.mark.parametrize("task", ["regression", "classification"])
@pytest.mark.parametrize("function", [*GENERATORS, "x^2 - abs(x)"])
def test_biasvar_on_every_generator(client, function, task):
    data = {"function": function, "task": task}
    agree(client, "biasvar", data=data, model=PENALTIES[1], sweep={"values": [1]}, resamples=3)


def test_biasvar_at_given_points_and_without_test_rows(client):
    request = {"sweep": {"values": [1, 3]}, "split": HELD_OUT, "resamples": 5}
    agree(client, "biasvar", predict_at=[0.3, 1.2], **request)
    classes = PENGUINS | {"target": "sex", "features": ["body_mass_g", "species"]}
    agree(client, "biasvar", data=classes, model=PENALTIES[1], **request)


def test_biasvar_on_many_rows_agrees_within_monte_carlo_error(client):
    request = {"data": {"n": 1200}, "sweep": {"values": [3]}, "resamples": 150}
    found, expected = run(exported(client, "biasvar", request)), client.ask("/biasvar", **request)
    # Each fit's squared deviation is χ² with 4 degrees of freedom, so the mean's error is 6%.
    assert found["variance"] == pytest.approx(expected["variance"], rel=0.2)
    assert found["bias2"] == pytest.approx(expected["bias2"], rel=0.05)


@pytest.mark.parametrize(
    "request_",
    [
        {"data": DIABETES},
        {"model": {"degree": 9}, "lambdas": [1e-4, 0.1, 0.01], "split": HELD_OUT},
        {"model": {"degree": 4, "penalty": "ridge"}, "lambdas": [0, 1, 0.01]},
        {"model": {"degree": 4}, "lambdas": [0, 1, 0.01]},
        {"data": SINE, "model": {"penalty": "elastic_net"}, "lambdas": [0.1, 0.001]},
        {"data": MOONS, "model": {"degree": 2}, "lambdas": [1, 0.1, 0.001]},
        {"data": MOONS, "model": {"degree": 3, "penalty": "ridge"}, "lambdas": [1, 0.001]},
        {"model": {"degree": 0}, "lambdas": [1]},
    ],
)
def test_paths_and_their_events(client, request_):
    agree(client, "regularization-path", **request_)


def test_a_logistic_script_ends_where_round_off_hides_the_way_down(client):
    scripts = [exported(client, "fit", powers_of_years(seed)) for seed in range(25)]
    # In a process of its own, so that an endless loop fails the test and does not hang it.
    done = subprocess.run(
        [sys.executable], input="\n".join(scripts).encode(), capture_output=True, timeout=60
    )
    losses = [
        json.loads(line)["metrics"]["train"]["log_loss"]
        for line in done.stdout.splitlines()
        if line.startswith(b"{")
    ]
    assert len(losses) == 25
    assert max(losses) < np.log(2)
