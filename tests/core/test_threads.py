"""Several threads give the answer of one, to the last bit, and stop when it is not wanted."""

import threading

import numpy as np
import pytest

from core.messages import Refusal
from core.progress import checkpoint, watched
from core.threads import results, threads
from tests.oracle import inline, run

RIDGE, LASSO = ({"penalty": name, "lambda": 0.003} for name in ("ridge", "lasso"))
MOONS = {"function": "moons", "n": 300}
NETWORK = {"kind": "network", "descent": {"epochs": 1000, "dropout": 0.2}}
WIDE = {"function": "smooth", "inputs": 40, "n": 200}
_x = np.random.default_rng(0).normal(size=(120_000, 6))


@pytest.fixture
def helpers(monkeypatch):
    """The names of the threads that have been started."""
    names, start = [], threading.Thread.start
    monkeypatch.setattr(threading.Thread, "start", lambda t: (names.append(t.name), start(t)))
    return names


@pytest.mark.parametrize(
    ("endpoint", "body"),
    [
        ("cv", {"data": MOONS, "model": {"degree": 5}, "folds": "loo", "sweep": {"values": [5]}}),
        ("cv", {"data": MOONS, "model": {"degree": 6, **LASSO}, "sweep": {"over": "lambda"}}),
        ("cv", {"data": MOONS, "model": NETWORK, "sweep": {"over": "epochs"}}),
        ("cv", {"data": inline(_x, _x[:, 0] * _x[:, 1]), "sweep": {"values": [1, 2]}}),
        ("biasvar", {"data": WIDE, "model": RIDGE, "sweep": {"over": "n"}}),
        ("biasvar", {"data": MOONS, "model": LASSO, "picture": True}),
        (
            "biasvar",
            {"data": inline(_x[:300], _x[:300, 0] > _x[300:600, 0], task="classification")},
        ),
        ("diagnose", {"data": MOONS, "model": {"descent": {}}}),
    ],
)
def test_the_answer_does_not_depend_on_the_cores(endpoint, body, helpers):
    alone = run(endpoint, **body)
    assert not helpers
    with threads(3):
        assert run(endpoint, **body) == alone
    assert helpers


def test_results_come_in_order_and_the_first_job_can_go_alone():
    third_is_done, seen = threading.Event(), []
    works = [lambda: seen.append("first"), third_is_done.wait, third_is_done.set, lambda: seen[0]]
    with threads(2):
        found = list(results([(0.25, work) for work in works], together=True, alone=1))
    assert found == [None, True, None, "first"]


def test_a_refusal_in_one_job_ends_the_others():
    def refuse():
        raise Refusal("No.", "model")

    def endless():
        while True:
            checkpoint()

    with threads(2), pytest.raises(Refusal, match="No"):
        list(results([(0.5, refuse), (0.5, endless)], together=True))


def test_only_the_request_itself_reports_progress_and_can_be_stopped():
    class Listener:
        def __init__(self):
            self.heard = []

        def reach(self, done):
            self.heard.append((threading.current_thread(), done))
            if done == 0.5:
                raise KeyboardInterrupt

    def endless():
        while True:
            checkpoint(0.1)

    with threads(2), watched(listener := Listener()), pytest.raises(KeyboardInterrupt):
        list(results([(0.5, int), (0.5, endless)], together=True))
    assert set(listener.heard) == {(threading.current_thread(), done) for done in (0, 0.5)}
