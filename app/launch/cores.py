"""Using the cores that there are, and no more."""

import math
import os
from contextlib import suppress
from pathlib import Path

_MOST = 4
_THREAD_SETTINGS = (
    "OPENBLAS_NUM_THREADS",
    "OMP_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


def usable_cores(cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    """The cores that this process may use, within a container's quota, and at most four."""
    cores = os.process_cpu_count() or 1
    with suppress(OSError, ValueError):  # no such file, or a quota of "max"
        quota, period = map(int, (cgroup / "cpu.max").read_text().split())
        cores = min(cores, math.ceil(quota / period))
    return min(cores, _MOST)


def use_one_blas_thread() -> None:
    """For processes started from now on. Requests and folds run side by side instead."""
    os.environ.update(dict.fromkeys(_THREAD_SETTINGS, "1"))
