"""Time and memory at one size and at ten times the rows.

python -m benchmarks.growth

Memory is the most that a request allocates beside its data.
"""

import tracemalloc
from typing import Any

from threadpoolctl import threadpool_limits

from benchmarks.timing import best_time, machine, milliseconds
from benchmarks.workloads import drawn
from core.experiments.catalog import EXPERIMENTS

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


def measure(endpoint: str, rows: int, settings: dict[str, Any], body: Any) -> tuple[float, float]:
    entry, data = EXPERIMENTS[endpoint], drawn(0, function="smooth", inputs=20, n=rows, **settings)
    request = entry.request.model_validate(body)
    seconds, _ = best_time(lambda: entry.run(request, data))
    tracemalloc.start()
    entry.run(request, data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 2**20


def main() -> None:
    print(
        machine(),
        "\n\n| Request | 50,000 rows | 500,000 rows | Time | Memory |\n|---|---|---|---|---|",
    )
    with threadpool_limits(1):
        for name, endpoint, settings, body in CASES:
            small, large = (measure(endpoint, rows, settings, body) for rows in (50_000, 500_000))
            sizes = " | ".join(
                f"{milliseconds(t)}, {memory:.0f} MB" for t, memory in (small, large)
            )
            ratios = " | ".join(f"{b / a:.1f}×" for a, b in zip(small, large, strict=True))
            print(f"| {name} | {sizes} | {ratios} |", flush=True)


if __name__ == "__main__":
    main()
