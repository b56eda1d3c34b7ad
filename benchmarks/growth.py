"""Time and memory at one size and at ten times the rows.

python -m benchmarks.growth

Ten small runs and one large run take turns, so that a change in the machine's speed meets both.
Memory is the most that a request allocates beside its data.
"""

import tracemalloc
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.timing import best_time, machine, milliseconds
from benchmarks.workloads import drawn
from core.experiments.catalog import EXPERIMENTS

SIZES, _ROUNDS = (50_000, 500_000), 5
LASSO = {"penalty": "lasso"}
CASES: list[tuple[str, str, dict[str, Any], dict[str, Any]]] = [
    ("Fit, 20 inputs", "fit", {}, {"predict_at": []}),
    ("10-fold CV of the lasso over 100 λ, 20 inputs", "cv", {}, {"model": LASSO}),
    ("10-fold CV over degrees 1 and 2, 20 inputs", "cv", {}, {"sweep": {"values": [1, 2]}}),
    ("Leave-one-out, 20 inputs", "cv", {}, {"sweep": {"values": [1]}, "folds": "loo"}),
    ("Bias and variance, 20 inputs", "biasvar", {}, {"sweep": {"values": [1]}, "resamples": 100}),
    ("Lasso path, 20 inputs", "regularization-path", {}, {}),
    (
        "10-fold logistic CV, 20 inputs",
        "cv",
        {"task": "classification"},
        {"sweep": {"values": [1]}},
    ),
]


def measure(endpoint: str, settings: dict[str, Any], body: Any) -> list[tuple[float, float]]:
    """Seconds and megabytes at each size."""
    entry = EXPERIMENTS[endpoint]
    request = entry.request.model_validate(body)
    runs = [
        partial(entry.run, request, drawn(0, function="smooth", inputs=20, n=rows, **settings))
        for rows in SIZES
    ]
    rounds = [
        [mean_time(run, SIZES[-1] // rows) for run, rows in zip(runs, SIZES, strict=True)]
        for _ in range(_ROUNDS)
    ]
    return list(zip(np.median(rounds, axis=0), map(peak_megabytes, runs), strict=True))


def mean_time(run: Callable[[], object], times: int) -> float:
    return sum(best_time(run, patience=1e-9)[0] for _ in range(times)) / times


def peak_megabytes(run: Callable[[], object]) -> float:
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def main() -> None:
    print(
        machine(),
        "\n\n| Request | 50,000 rows | 500,000 rows | Time | Memory |\n|---|---|---|---|---|",
    )
    with threadpool_limits(1):
        for name, endpoint, settings, body in CASES:
            small, large = measure(endpoint, settings, body)
            sizes = " | ".join(
                f"{milliseconds(t)}, {memory:.0f} MB" for t, memory in (small, large)
            )
            ratios = " | ".join(f"{b / a:.1f}×" for a, b in zip(small, large, strict=True))
            print(f"| {name} | {sizes} | {ratios} |", flush=True)


if __name__ == "__main__":
    main()
