"""The largest requests that the limits allow, and the server's memory while it answers them.

Each process of the server is capped at 2 GB, and the peak is that of all of them together. Linux
only.

    python -m benchmarks.largest
"""

import io
import json
import resource
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from typing import Any

import httpx
import numpy as np

from app.config import MB, Config
from benchmarks.processes import megabytes
from benchmarks.server import serving
from core.limits import LIMITS

_CAP = 2048 * MB
_WIDTH = LIMITS.cells // LIMITS.rows
_TALL = {"function": "sparse_linear", "n": LIMITS.rows, "inputs": _WIDTH}
_WIDE = {"function": "sparse_linear", "n": LIMITS.cells // LIMITS.columns, "inputs": LIMITS.columns}
_LASSO = {"model": {"penalty": "lasso"}, "sweep": {"over": "lambda"}}
_HELD = {"data": {"function": "moons", "n": LIMITS.rows}, "model": {"degree": 11}, "predict_at": []}


def _table() -> bytes:
    text = io.BytesIO()
    digits = np.random.default_rng(0).integers(100, 1000, (LIMITS.rows, _WIDTH))
    header = ",".join(f"x{j}" for j in range(_WIDTH))
    np.savetxt(text, digits, fmt="%d", delimiter=",", header=header, comments="")
    return text.getvalue()


def _inline(cell: str) -> str:
    """As many rows as a request may have, as wide as the limits on its size allow."""
    room = Config().body_mb * MB // LIMITS.rows - len("[],0,")
    row = f"[{','.join([cell] * min(_WIDTH, room // (len(cell) + 1)))}]"
    x, y = ",".join([row] * LIMITS.rows), ",".join(["0", "1"] * (LIMITS.rows // 2))
    return f'{{"data":{{"source":"inline","task":"regression","x":[{x}],"y":[{y}]}}}}'


def _measure(name: str, pid: int, call: Callable[[], httpx.Response]) -> httpx.Response:
    start, peak = time.monotonic(), 0.0
    with ThreadPoolExecutor(1) as thread:
        sent = thread.submit(call)
        while not wait([sent], 0.05).done:
            peak = max(peak, megabytes(pid))
    response, seconds = sent.result(), time.monotonic() - start
    refusal = "" if response.is_success else response.json()["detail"][0]["msg"]
    print(f"{name}: {response.status_code} in {seconds:.1f} s, peak {peak:,.0f} MB. {refusal}")
    return response


def main() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (_CAP, _CAP))
    with (
        serving("--workers", "2") as (address, server),
        httpx.Client(base_url=address, timeout=300, trust_env=False) as http,
    ):
        upload = partial(http.post, "/datasets", files={"file": ("largest.csv", _table())})
        table = {"source": "table", "id": _measure("Upload", server.pid, upload).json()["id"]}
        cases: dict[str, tuple[str, Any]] = {
            "Cross-validating it": ("/cv", {"data": table, **_LASSO}),
            "Its bias and variance": ("/biasvar", {"data": table, "resamples": 20, **_LASSO}),
            "The most rows": ("/cv", {"data": _TALL, **_LASSO}),
            "The most columns": ("/regularization-path", {"data": _WIDE}),
            "The largest logistic fit": ("/fit", _HELD),
            "The largest inline request": ("/fit", _inline("1")),
            "The same, with every cell wrong": ("/fit", _inline('""')),
        }
        for name, (url, body) in cases.items():
            text = body if isinstance(body, str) else json.dumps(body)
            headers = {"Content-Type": "application/json"}
            _measure(name, server.pid, partial(http.post, url, content=text, headers=headers))


if __name__ == "__main__":
    main()
