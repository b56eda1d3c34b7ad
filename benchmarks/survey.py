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
from benchmarks.workloads import table, with_categories
from core.data.dataset import Dataset
from core.data.generators import generate
from core.experiments.catalog import EXPERIMENTS
from core.messages import Refusal
from core.progress import watched
from core.settings.data import Generated
from core.settings.model import KINDS, Model
from core.sweep.plan import axes_of

ROWS = {"small": (20, 500), "medium": (2_000, 10_000), "large": (50_000, 200_000)}
_CATEGORIES = 3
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


@dataclass(frozen=True)
class Rows:
    """How to draw a request's rows, and whether they stand for an uploaded table."""

    settings: Generated
    uploaded: bool
    levels: int = 0
    """If any, the last three inputs become categories with this many levels each."""

    def dataset(self) -> Dataset:
        data = generate(self.settings)
        if self.levels:
            return with_categories(data, _CATEGORIES, self.levels)
        return table(data.x, data.y, data.task) if self.uploaded else data

    def __str__(self) -> str:
        size = f"{self.settings.n:,} × {self.settings.inputs or 1}"
        levels = f", {_CATEGORIES} of them with {self.levels} levels" if self.levels else ""
        return f"{self.settings.task}, {'table' if self.uploaded else 'generated'} {size}{levels}"


def requests(size: str, rng: np.random.Generator) -> Iterator[tuple[str, str, Body, Rows]]:
    """A name, an endpoint, a request without its data, and its rows."""
    penalties = ("none", "ridge", "lasso", "elastic_net")
    for kind, penalty, task in product(KINDS, penalties, ("regression", "classification")):
        if kind == "formula" and (penalty, task) != ("none", "regression"):
            continue
        for variant in range(5 if kind == "polynomial" else 1):
            inputs = [int(rng.choice([1, 2, 8])), 1, 2, 100, 2 + _CATEGORIES][variant]
            inputs = 1 if kind in ("formula", "terms") else inputs
            model: Body = {"kind": kind}
            if kind == "polynomial":
                model["degree"] = [2, int(rng.choice([12, 30])), 6, 1, 1][variant]
                model |= {"descent": {}} if variant == 0 else {}
            if penalty != "none":
                model |= {"penalty": penalty, "lambda": float(f"{10 ** rng.uniform(-4, -1):.1g}")}
            rows = _rows(size, task, inputs, variant == 4, rng)
            settings = " ".join(f"{v}" if k != "descent" else k for k, v in model.items())
            for endpoint, more in _questions(model, task, size):
                axis = more.get("sweep", {}).get("over")
                over = " over ".join(filter(None, [more.get("folds"), axis]))
                name = f"/{endpoint} {over}: {settings}, {rows}"
                yield name, endpoint, {"model": model, **more}, rows


def _rows(size: str, task: str, inputs: int, categories: bool, rng: np.random.Generator) -> Rows:
    shape = "moons" if task == "classification" and inputs == 2 else "smooth"
    function, levels = "sine" if inputs == 1 else shape, categories * int(rng.integers(60, 100))
    # Fewer rows would not hold hundreds of levels.
    fewest, most = max(ROWS[size][0], 200 * categories), ROWS[size][1]
    n = int(np.exp(rng.uniform(np.log(fewest), np.log(most))))
    data: Body = {"function": function, "task": task, "seed": int(rng.integers(1000))}
    data |= {"n": min(n, 5_000_000 // (inputs + levels))}
    data |= {"inputs": inputs} if inputs > 1 else {}
    return Rows(Generated(**data), bool(rng.random() < 0.5) or categories, levels)


def _questions(model: Body, task: str, size: str) -> list[tuple[str, Body]]:
    trained = model["kind"] == "network" or "descent" in model
    asked: list[tuple[str, Body]] = [("fit", {"predict_at": [], "picture": True}), ("diagnose", {})]
    asked += [("regularization-path", {})] * ("penalty" in model)
    asked += [("train", {"picture": True})] * trained
    axes = axes_of(Model.model_validate(model))[:-1]
    for over in axes:
        asked += [(name, {"sweep": {"over": over}}) for name in ("cv", "biasvar")]
    has_shortcut = (model["kind"], task) == ("polynomial", "regression")
    if (size == "small" or has_shortcut) and not trained:
        asked.append(("cv", {"folds": "loo", "sweep": {"values": [model]}}))
    if size == "small" and not trained:
        usual = [over for over in axes if over in ("degree", "size", "lambda")]
        asked += [("cv", {"folds": "loo", "sweep": {"over": over}}) for over in usual]
    return asked


def measure(timing: Timing, endpoint: str, body: Body, data: Dataset) -> None:
    entry = EXPERIMENTS[endpoint]
    request = entry.request.model_validate(body)
    start = time.perf_counter()
    with watched(timing):
        entry.run(request, data)
    timing.core = time.perf_counter() - start


def upload(http: httpx.Client, data: Dataset) -> Body:
    columns: dict[str, Any] = {}
    for one, values in zip(data.inputs, data.x.T, strict=True):
        if one.marks:
            name, level, baseline = one.marks
            columns[name] = np.where(values, level, columns.get(name, baseline))
        else:
            columns[one.name] = np.char.mod("%.6g", values)
    lines = [[*columns, "y"], *zip(*columns.values(), np.char.mod("%.6g", data.y), strict=True)]
    text = "\n".join(map(",".join, lines))
    stored = http.post("/datasets", files={"file": text.encode()}).raise_for_status().json()
    named = {"target": "y", "features": [*columns], "task": data.task}
    return {"source": "table", "id": stored["id"], **named}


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
        for name, endpoint, body, rows in requests(
            options.size, np.random.default_rng(options.seed)
        ):
            if not re.search(options.only, name) or chance.random() > options.share:
                continue
            data, timing = rows.dataset(), Timing(name)
            try:
                measure(timing, endpoint, body, data)
            except Refusal as refusal:
                refused.append(f"{name}: {refusal.message[:50]}")
                continue
            if options.http:
                if rows.uploaded and rows not in uploads:
                    uploads[rows] = upload(http, data)
                body["data"] = uploads.get(rows) or rows.settings.model_dump(exclude_unset=True)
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
