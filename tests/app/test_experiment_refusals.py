"""Bad requests get a 422 that names the cause, and the documented ones run."""

import pytest

from core.experiments.catalog import EXPERIMENTS
from tests.oracle import inline

FIVE = inline([1, 2, 3, 4, 5], [2, 4, 5, 4, 5])
DIABETES = {"source": "table", "id": "diabetes"}
MAIN = ["/fit", "/cv", "/biasvar", "/regularization-path"]


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_the_empty_request_and_every_example_run_and_repeat(client, name):
    for body in [{}, *EXPERIMENTS[name].examples.values()]:
        assert client.ask(f"/{name}", **body) == client.ask(f"/{name}", **body)


@pytest.mark.parametrize("url", MAIN)
@pytest.mark.parametrize("bad", ["NaN", "Infinity", "-Infinity", "1e999"])
def test_numbers_that_are_not_finite(client, url, bad):
    body = f'{{"data": {{"source": "inline", "x": [1, {bad}, 3], "y": [1, 2, 3]}}}}'
    answer = client.post(url, content=body, headers={"content-type": "application/json"})
    assert answer.status_code == 422
    (problem,) = answer.json()["detail"]
    assert problem["loc"] == ["body", "data", "x", 1]
    assert "NaN or infinite" in problem["msg"]


@pytest.mark.parametrize("url", MAIN)
@pytest.mark.parametrize(
    ("body", "field", "words"),
    [
        ({"data": inline([1, 2, 3], [1, 2])}, "data", "3"),
        ({"data": inline([1], [1])}, "data", "row"),
        ({"data": DIABETES | {"features": ["height"]}}, "data", "height"),
        ({"model": {"degre": 2}}, "model", "model.degre is not a known field"),
        ({"model": {"degree": 31}}, "model", "at most 30"),
        ({"model": {"penalty": "none", "lambda": 1}}, "model", "needs a penalty"),
        ({"model": {"kind": "spline", "degree": 2}}, "model", "no meaning"),
        ({"data": DIABETES, "model": {"degree": 12}}, "model", "terms"),
        ({"split": {"test": 0.6, "validation": 0.5}}, "split", "no rows to train on"),
        ({"data": FIVE, "split": {"test": 0.8}}, "split", "Too few rows"),
    ],
)
def test_refusals_that_all_experiments_share(client, url, body, field, words):
    problem = client.refusal(url, **body)
    assert problem["loc"][1] == field
    assert words in problem["msg"]


@pytest.mark.parametrize(
    ("url", "body", "words"),
    [
        ("/cv", {"data": FIVE, "folds": 6}, "more folds (6) than rows"),
        ("/cv", {"folds": "kfold"}, '"loo", "holdout"'),
        ("/fit", {"data": {"x": [1], "y": [1]}}, '"source": "inline"'),
        ("/cv", {"folds": 1}, "at least 2 folds"),
        ("/cv", {"data": FIVE, "folds": [0, 1]}, "one number for each row"),
        ("/cv", {"data": FIVE, "folds": [7] * 5}, "same fold"),
        ("/cv", {"sweep": {"over": "lambda"}}, "needs a penalty"),
        ("/biasvar", {"sweep": {"over": "lambda", "values": [1]}}, "needs a penalty"),
        ("/cv", {"sweep": {"over": "size"}}, "needs a model with a size"),
        ("/cv", {"sweep": {"over": "epochs"}}, "needs gradient descent"),
        ("/cv", {"sweep": {"over": "degree", "values": [1.5]}}, "whole number"),
        ("/cv", {"sweep": {"over": "n", "values": [28]}}, "only 27 rows"),
        ("/biasvar", {"data": FIVE, "sweep": {"over": "n", "values": [6]}}, "only 5 rows"),
        ("/cv", {"sweep": {"over": "model", "values": [1]}}, "model blocks"),
        ("/fit", {"predict_at": [[1, 2]]}, "1 input"),
        ("/fit", {"data": {"function": "moons"}, "model": {"kind": "formula"}}, "cannot classify"),
        ("/fit", {"model": {"descent": {"patience": 5}}}, "validation rows"),
        ("/biasvar", {"data": FIVE, "predict_at": [1]}, "unknown for a table"),
        (
            "/biasvar",
            {
                "data": {"range": [0, 1]},
                "model": {"kind": "terms", "terms": ["sqrt(x)"]},
                "predict_at": [-1, 0.5],
            },
            "undefined",
        ),
        (
            "/cv",
            {
                "data": {"function": "sqrt(max(0, x - 0.03))", "range": [0, 1], "noise": 0},
                "model": {"kind": "formula", "formula": "t0*sqrt(x + t1)"},
                "sweep": {"over": "n", "values": [29]},
                "folds": "loo",
            },
            "undefined",
        ),
        ("/regularization-path", {"model": {"penalty": "none"}}, "follows a penalty"),
        ("/regularization-path", {"model": {"kind": "formula"}}, "no path"),
    ],
)
def test_refusals_of_one_experiment(client, url, body, words):
    assert words in client.refusal(url, **body)["msg"]
