"""How every benchmark times a call, and says where it ran."""

import platform
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from core.recent import forget


def best_time[Answer](call: Callable[[], Answer], patience: float = 1.0) -> tuple[float, Answer]:
    """The shortest of as many runs as fit in `patience` seconds, and the answer."""
    best, spent, runs = float("inf"), 0.0, 0
    while spent < patience and runs < 300:
        forget()
        start = time.perf_counter()
        answer = call()
        took = time.perf_counter() - start
        best, spent, runs = min(best, took), spent + took, runs + 1
    return best, answer


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:,.0f} ms" if seconds >= 0.1 else f"{seconds * 1e3:.3g} ms"


def machine(*packages: str) -> str:
    info, processor = Path("/proc/cpuinfo"), platform.processor()
    if info.exists():
        lines = [line for line in info.read_text().splitlines() if line.startswith("model name")]
        processor = lines[0].split(":")[1].strip() if lines else processor
    versions = ", ".join(
        f"{name} {version(name)}" for name in ("numpy", "scipy", "numba", *packages)
    )
    return f"{processor}, one thread. Python {platform.python_version()}, {versions}."
