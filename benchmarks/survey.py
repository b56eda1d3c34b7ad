"""Every endpoint, model kind, penalty, task and axis, at three sizes, on freshly drawn shapes.

python -m benchmarks.survey [--size small|medium|large] [--seed N] [--only TEXT] [--http]

It lists the slowest requests, and those whose time the work budget misjudges most.
"""

import argparse
import re
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import product
from typing import Any

import httpx
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.server import serving
from benchmarks.timing import machine, milliseconds
from benchmarks.workloads import table
from core.data.dataset import Dataset
from core.data.generators import generate
from core.experiments.catalog import EXPERIMENTS
from core.messages import Refusal
from core.progress import watched
from core.settings.data import Generated
from core.settings.model import KINDS, Model
from core.sweep.plan import axes_of

ROWS = {"small": (20, 500), "medium": (2_000, 10_000), "large": (50_000, 200_000)}
Body = dict[str, Any]


@dataclass
class Timing:
    name: str
    core: float = 0.0
    expected: float = 0.0
    http: float | None = None

    def expect(self, seconds: float) -> None:
        self.expected += seconds

    def reach(self, done: float | None) -> None:
        """Progress is of no interest here."""

    def __str__(self) -> str:
        http = f", over HTTP {milliseconds(self.http)}" if self.http else ""
        expected = milliseconds(self.expected)
        return f"{milliseconds(self.core):>10}{http} (expected {expected})  {self.name}"


def requests(size: str, rng: np.random.Generator) -> Iterator[tuple[str, str, Body, bool]]:
    """A name, an endpoint, a request, and whether its rows stand for an uploaded table."""
    penalties = ("none", "ridge", "lasso", "elastic_net")
    for kind, penalty, task in product(KINDS, penalties, ("regression", "classification")):
        if kind == "formula" and (penalty, task) != ("none", "regression"):
            continue
        for variant in range(4 if kind == "polynomial" else 1):
            inputs = (
                1
                if kind in ("formula", "terms")
                else [int(rng.choice([1, 2, 8])), 1, 2, 100][variant]
            )
            model: Body = {"kind": kind}
            if kind == "polynomial":
                model["degree"] = [2, int(rng.choice([12, 30])), 6, 1][variant]
                model |= {"descent": {}} if variant == 0 else {}
            if penalty != "none":
                model |= {"penalty": penalty, "lambda": float(f"{10 ** rng.uniform(-4, -1):.1g}")}
            shape = "moons" if task == "classification" and inputs == 2 else "smooth"
            data: Body = {"function": "sine" if inputs == 1 else shape, "task": task}
            data |= {"inputs": inputs} if data["function"] == "smooth" else {}
            rows = int(np.exp(rng.uniform(*np.log(ROWS[size]))))
            data |= {"n": min(rows, 5_000_000 // inputs), "seed": int(rng.integers(1000))}
            asked: list[tuple[str, Body]] = [
                ("fit", {"predict_at": [], "picture": True}),
                ("diagnose", {}),
            ]
            asked += [("regularization-path", {})] * (penalty != "none")
            asked += [("train", {"picture": True})] * (kind == "network" or "descent" in model)
            for over in axes_of(Model.model_validate(model))[:-1]:
                asked += [(name, {"sweep": {"over": over}}) for name in ("cv", "biasvar")]
            has_shortcut = (kind, task) == ("polynomial", "regression")
            if (size == "small" or has_shortcut) and kind != "network" and "descent" not in model:
                asked.append(("cv", {"folds": "loo", "sweep": {"values": [model]}}))
            uploaded = bool(rng.random() < 0.5)
            for endpoint, more in asked:
                over = more.get("folds") or more.get("sweep", {}).get("over", "")
                settings = " ".join(f"{v}" if k != "descent" else k for k, v in model.items())
                rows_are = f"{'table' if uploaded else 'generated'} {data['n']:,} × {inputs}"
                name = f"/{endpoint} {over}: {settings}, {task}, {rows_are}"
                yield name, endpoint, {"data": data, "model": model, **more}, uploaded


def measure(timing: Timing, endpoint: str, body: Body, data: Dataset) -> None:
    entry = EXPERIMENTS[endpoint]
    request = entry.request.model_validate(body)
    start = time.process_time()
    with watched(timing):
        entry.run(request, data)
    timing.core = time.process_time() - start


def upload(http: httpx.Client, data: Dataset) -> Body:
    lines = [",".join([*(one.name for one in data.inputs), "y"])]
    lines += [
        ",".join(f"{v:.6g}" for v in row) for row in np.column_stack([data.x, data.y]).tolist()
    ]
    stored = http.post("/datasets", files={"file": "\n".join(lines).encode()}).raise_for_status()
    names = [one.name for one in data.inputs]
    return {
        "source": "table",
        "id": stored.json()["id"],
        "target": "y",
        "features": names,
        "task": data.task,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", choices=ROWS, default="small")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", help="a pattern that requests' names must hold")
    parser.add_argument("--http", action="store_true", help="also time each request over HTTP")
    parser.add_argument("--most", type=int, default=10, help="the length of each list")
    parser.add_argument("--share", type=float, default=1, help="run only this share, at random")
    options = parser.parse_args()
    chance = np.random.default_rng(options.seed)
    timings, refused, uploads = [], [], {}
    with threadpool_limits(1), ExitStack() as stack:
        address = stack.enter_context(serving("--workers", "1"))[0] if options.http else ""
        http = stack.enter_context(httpx.Client(base_url=address, trust_env=False, timeout=120))
        for name, endpoint, body, uploaded in requests(
            options.size, np.random.default_rng(options.seed)
        ):
            if not re.search(options.only, name) or chance.random() > options.share:
                continue
            data, timing = generate(Generated(**body["data"])), Timing(name)
            data = table(data.x, data.y, data.task) if uploaded else data
            try:
                measure(timing, endpoint, body, data)
            except Refusal as refusal:
                refused.append(f"{name}: {refusal.message[:50]}")
                continue
            if options.http:
                if uploaded and (key := str(body["data"])) not in uploads:
                    uploads[key] = upload(http, data)
                body = body | {"data": uploads[str(body["data"])]} if uploaded else body
                start = time.perf_counter()
                http.post(f"/{endpoint}", json=body).raise_for_status()
                timing.http = time.perf_counter() - start
            timings.append(timing)
    report(timings, refused, options.most)


def report(timings: list[Timing], refused: list[str], most: int) -> None:
    times = [timing.http or timing.core for timing in timings]
    middle, high = map(milliseconds, np.percentile(times, [50, 95]))
    print(machine())
    print(f"{len(times)} requests: median {middle}, 95th percentile {high}.")
    print(f"{sum(t > 0.25 for t in times)} took over 250 ms, and {len(refused)} more were refused.")
    judged = sorted(timings, key=lambda t: (t.core + 0.03) / (t.expected + 0.03))
    lists: dict[str, list[Any]] = {
        "Slowest": sorted(timings, key=lambda t: -(t.http or t.core)),
        "Slowest against the work expected": judged[::-1],
        "Fastest against the work expected": judged,
        "Refused": refused,
    }
    for title, entries in lists.items():
        print(f"\n{title}", *entries[:most], sep="\n")


if __name__ == "__main__":
    main()
