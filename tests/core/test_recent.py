"""What is remembered between requests changes no answer, and holds no user's rows."""

import random

from core.recent import _memories, forget
from tests.oracle import inline, run


def requests(count):
    """Requests that share much, and differ in each thing that a memory's key could miss."""
    chance = random.Random(0)
    for _ in range(count):
        data = {
            "function": chance.choice(["sine", "cubic", "threshold"]),
            "seed": chance.randrange(2),
            "noise": chance.choice([0.2, 0.4]),
            "spacing": chance.choice(["even", "even", "random"]),
        }
        model = chance.choice(
            [
                {"degree": 3},
                {"degree": 6, "center": False},
                {"degree": 6},
                {"kind": "spline", "size": 6},
                {"kind": "random_features", "size": 6, "seed": chance.randrange(2)},
            ]
        )
        penalty = chance.choice(["none", "ridge", "lasso"])
        if penalty != "none":
            model |= {"penalty": penalty, "lambda": chance.choice([0.1, 0.003])}
        model["standardize"] = chance.random() < 0.7
        name, more = chance.choice(
            [
                ("fit", {"picture": True}),
                ("cv", {"folds": chance.choice([4, "loo"]), "picture": True}),
                ("biasvar", {"resamples": 20, "picture": chance.random() < 0.5}),
                ("diagnose", {"seed": chance.randrange(2)}),
                ("fit", {"model": model | {"descent": {"epochs": 20}}}),
            ]
        )
        yield (
            name,
            {"data": data, "model": model, "split": {"test": chance.choice([0, 0.2])}} | more,
        )


def test_an_answer_does_not_depend_on_what_came_before():
    def afresh(name, body):
        forget()
        return run(name, **body)

    asked = list(requests(120))
    in_a_row = [run(name, **body) for name, body in asked]
    assert sum(memory.cache_info().hits for memory in _memories) > len(asked)
    assert in_a_row == [afresh(name, body) for name, body in asked]


def test_users_rows_are_not_remembered():
    forget()
    for name in ("fit", "cv", "biasvar", "diagnose", "regularization-path"):
        run(name, data=inline(range(12), [k * k % 7 for k in range(12)]))
    assert not any(memory.cache_info().currsize for memory in _memories)
