"""A class of students at the lab, against a server of the benchmark's own, on loopback.

Each student has a seed, moves a slider once a second and draws new data every ten seconds. Like
the page, they ask only for what the move changed. Unlike it, they remember no earlier answer unless
told to.

    python -m benchmarks.load --students 200 --seconds 60 [--hog] [--remember] [--lasso 0.5]
"""

import argparse
import gc
import json
import random
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from threading import Thread
from typing import Any

import httpx
import numpy as np

from benchmarks.processes import megabytes, processor_seconds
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
# The class opens the lab within this many seconds.
_ARRIVING = 10
_KEPT_ANSWERS = 80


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
        (
            "cv",
            rows | {"model": any_lambda, "sweep": {"over": "lambda"}, "seed": 0, "brief": True},
        ),
        ("diagnose", rows | {"model": model, "seed": 0}),
    ]


@dataclass
class Lecture:
    address: str
    start: float
    end: float
    batched: bool
    remember: bool
    lasso: float
    moves: list[float] = field(default_factory=list)
    """Seconds from when a move was due until its last answer, so falling behind shows here."""
    errors: list[str] = field(default_factory=list)
    hog: list[str] = field(default_factory=list)
    memory: list[float] = field(default_factory=list)


@cache
def _url(address: str, name: str) -> httpx.URL:
    return httpx.URL(f"{address}/{name}")


def post(http: httpx.HTTPTransport, address: str, ask: Ask) -> tuple[int, bytes]:
    """Through the bare transport, since the benchmark shares its cores with the server."""
    request = httpx.Request(
        "POST",
        _url(address, ask[0]),
        headers=_HEADERS,
        content=json.dumps(ask[1]),
        extensions={"timeout": {"read": _PATIENCE}},
    )
    response = http.handle_request(request)
    body = response.read()
    if response.headers["content-type"] == "application/x-ndjson":
        last = body.splitlines()[-1]
        if not last.startswith(b'{"result"'):
            return json.loads(last)["error"]["status"], last
        body = last.removeprefix(b'{"result":').removesuffix(b"}")
    return response.status_code, body


def fetch(http: httpx.HTTPTransport, address: str, asks: list[Ask], batched: bool) -> list[int]:
    """As the page does: all in one batch, then alone whatever that left out. Gives the statuses."""
    if batched:
        batch = {"requests": [{"experiment": name, "request": body} for name, body in asks]}
        status, answer = post(http, address, ("batch", batch))
        # Every result begins with its notes, which spares parsing them all.
        if status != 200 or answer.count(b'{"notes":') == len(asks):
            return [status]
        results = json.loads(answer)["results"]
        asks = [ask for ask, result in zip(asks, results, strict=True) if result is None]
    return [post(http, address, ask)[0] for ask in asks]


def failures(http: httpx.HTTPTransport, lecture: Lecture, asks: list[Ask]) -> list[str]:
    try:
        statuses = fetch(http, lecture.address, asks, lecture.batched and len(asks) > 1)
    except httpx.TransportError as error:
        return [type(error).__name__]
    return [str(status) for status in statuses if status != 200]


def student(number: int, lecture: Lecture) -> None:
    """A share of the class has the lasso, and moves λ or the degree. The rest moves the degree."""
    chance = random.Random(number)
    seed, degree, lam = (
        number,
        8,
        0.01 if (number + 1) * lecture.lasso % 1 < lecture.lasso else None,
    )
    due, shown = lecture.start + _ARRIVING * chance.random(), list[Ask]()
    move = chance.randrange(_MOVES_PER_SAMPLE)
    with httpx.HTTPTransport(verify=False) as http:
        while max(due, time.monotonic()) < lecture.end:
            time.sleep(max(due - time.monotonic(), 0))
            needed = lab_requests(seed, degree, lam)
            changed = [ask for ask in needed if ask not in shown]
            if changed:  # A move that needs no request would flatter the times.
                lecture.errors += failures(http, lecture, changed)
                lecture.moves.append(time.monotonic() - due)
            shown = (shown + changed)[-_KEPT_ANSWERS:] if lecture.remember else needed
            due, move = due + 1, move + 1
            if move % _MOVES_PER_SAMPLE == 0:
                seed = chance.randrange(2**32)
            elif lam and chance.random() < 0.5:
                lam = 10 ** chance.uniform(-4, 0)
            else:
                degree = chance.choice([d for d in range(1, 16) if d != degree])


def hog(lecture: Lecture) -> None:
    """Keeps sending the heaviest request: it lowers the resamples until one is not refused."""
    resamples = 5000
    with httpx.HTTPTransport(verify=False) as http, suppress(httpx.TransportError):
        while time.monotonic() < lecture.end:
            ask = ("biasvar", _HEAVY | {"resamples": resamples})
            lecture.hog.append(f"sent {resamples} resamples")
            status, answer = post(http, lecture.address, ask)
            if b"This would take about" in answer:
                resamples = int(resamples * 0.95)
                lecture.hog.pop()
            else:
                lecture.hog.append(f"got {status}")
                time.sleep(0 if status == 200 else 1)


def hold(lecture: Lecture, pid: int, students: int, with_hog: bool) -> None:
    """A thread for each student: httpx without asyncio takes a third of the processor time."""
    class_ = [Thread(target=student, args=(number, lecture)) for number in range(students)]
    for thread in class_:
        thread.start()
    if with_hog:
        Thread(target=hog, args=(lecture,), daemon=True).start()
    for moment in np.linspace(lecture.start, lecture.end, 11)[1:]:
        time.sleep(max(moment - time.monotonic(), 0))
        lecture.memory.append(megabytes(pid))
    for thread in class_:
        thread.join()


def report(lecture: Lecture, server_seconds: float, client_seconds: float) -> None:
    seconds = lecture.end - lecture.start
    median, high, worst = 1000 * np.percentile(lecture.moves, [50, 95, 100])
    print(
        f"All answers to a move: median {median:.0f} ms, 95th percentile {high:.0f} ms, worst "
        f"{worst:.0f} ms ({len(lecture.moves):,} moves)"
    )
    print(f"Errors: {dict(Counter(lecture.errors)) or 'none'}")
    if lecture.hog:
        print(f"The hog: {dict(Counter(lecture.hog))}")
    print("Server's memory in MB, at each tenth:", *(f"{size:.0f}" for size in lecture.memory))
    print(
        f"Cores in use: {server_seconds / seconds:.2f} by the server, and "
        f"{client_seconds / seconds:.2f} by the benchmark."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--workers", help="By default, the server's choice.")
    parser.add_argument(
        "--hog", action="store_true", help="Add a client with the heaviest request."
    )
    parser.add_argument("--apart", action="store_true", help="Send each request alone, in turn.")
    parser.add_argument("--remember", action="store_true", help="Keep answers, as the page does.")
    parser.add_argument("--lasso", type=float, default=0.5, help="The share that uses the lasso.")
    options = parser.parse_args()
    if not (1 <= options.students <= 2000 and _ARRIVING < options.seconds <= 3600):
        parser.error("Choose 1 to 2,000 students, and 11 to 3,600 seconds.")
    print(machine("fastapi", "uvicorn", "httpx"))
    with serving(*(["--workers", options.workers] if options.workers else [])) as (address, server):
        gc.freeze()
        before, start = time.process_time(), time.monotonic() + 1
        lecture = Lecture(
            address,
            start,
            start + options.seconds,
            not options.apart,
            options.remember,
            options.lasso,
        )
        started = processor_seconds(server.pid)
        hold(lecture, server.pid, options.students, options.hog)
        report(lecture, processor_seconds(server.pid) - started, time.process_time() - before)


if __name__ == "__main__":
    main()
