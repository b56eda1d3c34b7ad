"""What a student waits for, over HTTP: the start, each model's requests, and a long upload.

python -m benchmarks.interactive
"""

import io
import time
from typing import Any

import httpx
import numpy as np

from benchmarks.processes import wait_until_idle
from benchmarks.server import Server
from benchmarks.timing import machine, milliseconds
from core.settings.model import KINDS

ENDPOINTS = ("fit", "cv", "biasvar", "regularization-path", "diagnose")
HEADER = f"| Median of 5 | {' | '.join(f'/{name}' for name in ENDPOINTS)} |\n|---{'|---' * 5}|"
RIDGE = {"penalty": "ridge", "lambda": 0.001}
Body = dict[str, Any]


def row(http: httpx.Client, name: str, data: Body, model: Body) -> str:
    """Each request draws other rows or folds, so that none of them is remembered."""
    cells = []
    for endpoint in ENDPOINTS:
        times = []
        for seed in range(5):
            seeded = {} if "id" in data else {"seed": seed}
            body: Body = {"data": data | seeded, "model": model}
            body |= {"picture": True, "predict_at": []} if endpoint == "fit" else {}
            body |= {"seed": seed} if endpoint in ("cv", "biasvar", "diagnose") else {}
            start = time.perf_counter()
            answer = http.post(f"/{endpoint}", json=body)
            times.append(time.perf_counter() - start)
        cells.append(milliseconds(float(np.median(times))) if answer.is_success else "refused")
    return f"| {name} | {' | '.join(cells)} |"


def upload(http: httpx.Client, rows: int) -> Body:
    x, text = np.random.default_rng(rows).normal(size=(rows, 10)), io.BytesIO()
    x[:, -1] += np.sin(x[:, 0]) + x[:, 1]
    np.savetxt(text, x, fmt="%.6g", delimiter=",", header=",".join("abcdefghiy"), comments="")
    start = time.perf_counter()
    answer = http.post("/datasets", files={"file": text.getvalue()}).raise_for_status()
    print(f"Upload of {rows:,} × 10: {milliseconds(time.perf_counter() - start)}")
    return {"source": "table", "id": answer.json()["id"], "target": "y"}


def main() -> None:
    print(machine("fastapi", "uvicorn"))
    with Server():
        pass  # So that the start which is timed compiles nothing.
    start = time.perf_counter()
    with Server() as server:
        print(f"Start: {time.perf_counter() - start:.1f} s")
        wait_until_idle(server.process.pid)
        http = server.http
        table = [upload(http, rows) for rows in (20_000, 200_000)][-1]
        print(f"\n{HEADER}")
        for name, kind in KINDS.items():
            data = {"function": "smooth"} if name == "pca" else {}
            print(row(http, f"{kind.label}, n = 30", data, {"kind": name}), flush=True)
        moons = {"function": "moons", "n": 200}
        cases: list[tuple[str, Body, Body]] = [
            ("Polynomial by descent, n = 30", {}, {"descent": {}}),
            ("Logistic ridge, moons, n = 200", moons, {"degree": 3, **RIDGE}),
            ("Neural network, moons, n = 200", moons, {"kind": "network"}),
            ("Lasso, 200,000 × 9", table, {"penalty": "lasso", "lambda": 0.01}),
            ("Degree 7, 200,000 × 1", table | {"features": ["a"]}, {"degree": 7}),
        ]
        for case in cases:
            print(row(http, *case), flush=True)


if __name__ == "__main__":
    main()
