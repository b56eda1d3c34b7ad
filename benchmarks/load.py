"""A class of students at the lab, against a server of the benchmark's own, on loopback.

Each student has a seed, moves a slider once a second and draws new data every ten seconds. Like
the page, they ask only for what the move changed. Unlike it, they remember no earlier answer.

    python -m benchmarks.load --students 200 --seconds 60 [--hog]
"""

import argparse
import asyncio
import gc
import json
import random
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import httpx
import numpy as np

from benchmarks.server import serving
from benchmarks.timing import machine

Ask = tuple[str, dict[str, Any]]
_HEADERS = {
    "Content-Type": "application/json",
    "Accept": "application/x-ndjson, application/json",
    "Accept-Encoding": "gzip",
}
_HEAVY = {
    "data": {"function": "moons", "n": 20_000},
    "model": {"degree": 8, "penalty": "lasso"},
    "sweep": {"over": "lambda"},
    "predict_at": [[0, 0], [1, 0]],
}
_MOVES_PER_SAMPLE = 10
_PATIENCE = 30


def lab_requests(seed: int, degree: int, lam: float | None) -> list[Ask]:
    """What the lab needs for one state. A browser test compares this with what the page sends."""
    data = {"source": "generated", "seed": seed, "function": "sine", "n": 25, "noise": 0.4}
    rows = {"data": data, "split": {"test": 0.2, "seed": 10}}
    any_degree = {"kind": "polynomial"} | ({"penalty": "lasso", "lambda": lam} if lam else {})
    model = any_degree | {"degree": degree}
    any_lambda = {"kind": "polynomial", "degree": degree, "penalty": "lasso"}
    return [
        ("fit", rows | {"model": model, "predict_at": [], "picture": True}),
        ("cv", rows | {"model": any_degree, "sweep": {"over": "degree"}, "seed": 0}),
        ("biasvar", rows | {"model": any_degree, "sweep": {"over": "degree"}, "seed": 0}),
        ("regularization-path", rows | {"model": any_lambda}),
        ("cv", rows | {"model": any_lambda, "sweep": {"over": "lambda"}, "seed": 0}),
        ("diagnose", rows | {"model": model, "seed": 0}),
    ]


@dataclass
class Record:
    answers: list[float] = field(default_factory=list)
    moves: list[float] = field(default_factory=list)
    """Seconds from when a move was due until its last answer, so falling behind shows here."""
    errors: Counter[str] = field(default_factory=Counter)
    memory: list[float] = field(default_factory=list)


async def post(http: httpx.AsyncHTTPTransport, address: str, ask: Ask) -> tuple[int, bytes]:
    """Through the bare transport, since the benchmark shares its cores with the server."""
    request = httpx.Request(
        "POST", f"{address}/{ask[0]}", headers=_HEADERS, content=json.dumps(ask[1])
    )
    response = await http.handle_async_request(request)
    body = await response.aread()
    if response.headers["content-type"] == "application/x-ndjson":
        last = body.splitlines()[-1]
        if not last.startswith(b'{"result"'):
            return json.loads(last)["error"]["status"], last
    return response.status_code, body


async def student(number: int, address: str, start: float, end: float, record: Record) -> None:
    """Half of the class moves the degree with no penalty. The rest has the lasso, and both."""

    async def timed(ask: Ask) -> None:
        sent = time.monotonic()
        try:
            status, _ = await asyncio.wait_for(post(http, address, ask), _PATIENCE)
        except (httpx.TransportError, TimeoutError) as error:
            record.errors[type(error).__name__] += 1
            return
        record.answers.append(time.monotonic() - sent)
        if status != 200:
            record.errors[str(status)] += 1

    chance = random.Random(number)
    seed, degree, lam = number, 8, 0.01 if number % 2 else None
    due, shown = start + chance.random(), list[Ask]()
    move = chance.randrange(_MOVES_PER_SAMPLE)
    async with httpx.AsyncHTTPTransport(verify=False) as http:
        while max(due, time.monotonic()) < end:
            await asyncio.sleep(due - time.monotonic())
            needed = lab_requests(seed, degree, lam)
            await asyncio.gather(*(timed(ask) for ask in needed if ask not in shown))
            record.moves.append(time.monotonic() - due)
            shown, due, move = needed, due + 1, move + 1
            if move % _MOVES_PER_SAMPLE == 0:
                seed = chance.randrange(2**32)
            elif lam and chance.random() < 0.5:
                lam = 10 ** chance.uniform(-4, 0)
            else:
                degree = chance.choice([d for d in range(1, 16) if d != degree])


async def hog(address: str, end: float) -> None:
    """Keeps sending the heaviest request: it lowers the resamples until one is not refused."""
    resamples, statuses = 5000, Counter[int]()
    with suppress(TimeoutError):
        async with asyncio.timeout(end - time.monotonic()), httpx.AsyncHTTPTransport() as http:
            for _ in range(1000):
                status, answer = await post(
                    http, address, ("biasvar", _HEAVY | {"resamples": resamples})
                )
                if b"This would take about" in answer:
                    resamples = int(resamples * 0.95)
                else:
                    statuses[status] += 1
                    await asyncio.sleep(0 if status == 200 else 1)
    print(f"The hog, at {resamples} resamples, got: {dict(statuses) or 'no answer yet'}")


def megabytes(pid: int) -> float:
    """The memory of a process and its descendants, with shared pages counted once. Linux only."""
    process, total = Path(f"/proc/{pid}"), 0.0
    with suppress(OSError, IndexError):
        total = int((process / "smaps_rollup").read_text().split("Pss:")[1].split()[0]) / 1024
        children = " ".join(task.read_text() for task in process.glob("task/*/children"))
        total += sum(megabytes(int(child)) for child in children.split())
    return total


async def lecture(address: str, pid: int, students: int, seconds: int, with_hog: bool) -> Record:
    record, start = Record(), time.monotonic() + 1
    end = start + seconds
    async with asyncio.TaskGroup() as tasks:
        for number in range(students):
            tasks.create_task(student(number, address, start, end, record))
        if with_hog:
            tasks.create_task(hog(address, end))
        for tenth in range(1, 11):
            await asyncio.sleep(start + seconds * tenth / 10 - time.monotonic())
            record.memory.append(await asyncio.to_thread(megabytes, pid))
    return record


def report(record: Record, seconds: int, client_seconds: float) -> None:
    for name, times in (("Each answer", record.answers), ("Each whole move", record.moves)):
        median, high, worst = 1000 * np.percentile(times, [50, 95, 100])
        print(
            f"{name}: median {median:.0f} ms, 95th percentile {high:.0f} ms, worst {worst:.0f} ms "
            f"({len(times) / seconds:.0f} a second)"
        )
    print(f"Errors: {dict(record.errors) or 'none'}")
    print("Server's memory in MB, at each tenth:", *(f"{size:.0f}" for size in record.memory))
    print(f"The benchmark itself used {client_seconds / seconds:.2f} of a core.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--workers", help="By default, the server's choice.")
    parser.add_argument(
        "--hog", action="store_true", help="Add a client with the heaviest request."
    )
    options = parser.parse_args()
    if not (1 <= options.students <= 2000 and 2 <= options.seconds <= 3600):
        parser.error("Choose 1 to 2,000 students, and 2 to 3,600 seconds.")
    print(machine("fastapi", "uvicorn", "httpx"))
    with serving(*(["--workers", options.workers] if options.workers else [])) as (address, server):
        time.sleep(8)  # The helper processes start after the server is ready, on the same cores.
        gc.freeze()
        before = time.process_time()
        run = lecture(address, server.pid, options.students, options.seconds, options.hog)
        report(asyncio.run(run), options.seconds, time.process_time() - before)


if __name__ == "__main__":
    main()
