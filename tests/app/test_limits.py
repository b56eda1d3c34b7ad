"""Each limit lets through what is at it, and refuses what is just past it."""

import math
from dataclasses import fields

import pytest

from core.experiments.common import check_response
from core.limits import LIMITS
from core.messages import Refusal
from core.progress import Overdrawn, allowance, claim

LIGHT = {"model": {"degree": 0}, "predict_at": []}
RIDGE = {"penalty": "ridge", "lambda": 1}


def wide(n, inputs):
    return {"function": "sparse_linear", "n": n, "inputs": inputs}


# For each limit, the request that asks for that much.
REQUESTS = {
    "rows": ("/fit", lambda n: LIGHT | {"data": {"n": n}}),
    "columns": ("/fit", lambda n: LIGHT | {"data": wide(5, n)}),
    "cells": ("/fit", lambda n: LIGHT | {"data": wide(math.ceil(n / 100), 100)}),
    "degree": ("/fit", lambda n: {"model": {"degree": n}}),
    "terms": ("/fit", lambda n: {"model": {"kind": "random_features", "size": n, **RIDGE}}),
    "formula_length": ("/fit", lambda n: {"data": {"function": "x+" + "1.".ljust(n - 2, "0")}}),
    "sweep_values": (
        "/cv",
        lambda n: {"model": RIDGE, "sweep": {"over": "lambda", "values": list(range(1, n + 1))}},
    ),
    "resamples": (
        "/biasvar",
        lambda n: {"resamples": n, "sweep": {"over": "degree", "values": [1]}},
    ),
    "epochs": ("/fit", lambda n: {"model": {"descent": {"epochs": n}}}),
    "batch_requests": ("/batch", lambda n: {"requests": [{}] * n}),
    "magnitude": (
        "/fit",
        lambda v: LIGHT | {"data": {"source": "inline", "x": [0, 1, v], "y": [1, 2, 3]}},
    ),
}
TESTED_BY_NAME = {
    "file_bytes",
    "script_numbers",
    "drawn_points",
    "response_numbers",
    "held_numbers",
    "seconds",
    "batch_seconds",
}


def test_no_limit_is_without_a_test():
    assert {limit.name for limit in fields(LIMITS)} == REQUESTS.keys() | TESTED_BY_NAME


@pytest.mark.parametrize("name", REQUESTS)
def test_at_and_just_past(client, name):
    url, request = REQUESTS[name]
    limit = getattr(LIMITS, name)
    client.ask(url, **request(limit))
    past = limit + 1 if isinstance(limit, int) else math.nextafter(limit, math.inf)
    assert f"{limit:.10g}" in client.refusal(url, **request(past))["msg"].replace(",", "")


def test_file_bytes(client):
    def upload(size):
        return client.post("/datasets", files={"file": ("blank.csv", bytes(size))})

    assert upload(LIMITS.file_bytes).status_code == 422  # It is read, and holds no table.
    assert upload(LIMITS.file_bytes + 1).status_code == 413


def test_drawn_points(client):
    for n in (LIMITS.drawn_points, LIMITS.drawn_points + 1):
        answer = client.ask("/fit", data={"n": n}, picture=True)
        assert (len(answer["picture"]["y"]), answer["rows"]["used"]) == (LIMITS.drawn_points, n)


def test_response_numbers(client):
    check_response(LIMITS.response_numbers, "")
    with pytest.raises(Refusal):
        check_response(LIMITS.response_numbers + 1, "")
    sweep = {"over": "lambda", "values": list(range(1, 401))}
    rows = LIMITS.response_numbers // 400 + 1
    problem = client.refusal("/cv", data={"n": rows}, model=RIDGE, sweep=sweep, folds="loo")
    assert f"the limit is {LIMITS.response_numbers:,}" in problem["msg"]


def test_held_numbers(client):
    model = {"kind": "random_features", "size": 100, "descent": {"epochs": 1}}
    rows = LIMITS.held_numbers // 100 + 1
    assert "memory" in client.refusal("/fit", data={"n": rows}, model=model)["msg"]


def test_batch_seconds():
    with allowance(LIMITS.batch_seconds):
        claim(LIMITS.batch_seconds, "")
        with pytest.raises(Overdrawn):
            claim(1e-9, "")


def test_seconds(client):
    claim(LIMITS.seconds, "")
    with pytest.raises(Refusal):
        claim(math.nextafter(LIMITS.seconds, math.inf), "")
    network = {"kind": "network", "size": 500, "descent": {"epochs": LIMITS.epochs}}
    problem = client.refusal("/fit", data={"n": 1000}, model=network)
    assert problem["type"] == "too_much_work"
    assert "fewer epochs" in problem["msg"]
