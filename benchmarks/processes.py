"""What a process and its descendants use. Where there is no /proc, they seem to use nothing."""

import time
from contextlib import suppress
from pathlib import Path

_LOOK_EVERY = 0.2
_TICKS_A_SECOND = 100


def megabytes(pid: int) -> float:
    """Their memory, with shared pages counted once."""
    sizes = (text.partition("Pss:")[2].split()[:1] for text in _read_all(pid, "smaps_rollup"))
    return sum(int(size[0]) for size in sizes if size) / 1024


def processor_seconds(pid: int) -> float:
    return sum(int(fields[11]) + int(fields[12]) for fields in _stats(pid)) / _TICKS_A_SECOND


def wait_until_idle(pid: int, patience: float = 300) -> None:
    """Until none of them wants the processor, and together they hardly had it since last time."""
    deadline, before = time.monotonic() + patience, None
    while time.monotonic() < deadline:
        used, waking = processor_seconds(pid), any(fields[0] in "RD" for fields in _stats(pid))
        if not waking and before is not None and abs(used - before) < 1.5 / _TICKS_A_SECOND:
            return
        before = used
        time.sleep(_LOOK_EVERY)
    raise TimeoutError(f"Process {pid} stays busy.")


def _stats(pid: int) -> list[list[str]]:
    """After the name in brackets come the state and, ten fields on, the user and system ticks."""
    return [text.rpartition(")")[2].split() for text in _read_all(pid, "stat")]


def _read_all(pid: int, name: str) -> list[str]:
    """One file of /proc for each of them that has not just ended."""
    process, texts = Path(f"/proc/{pid}"), []
    with suppress(OSError):
        texts.append((process / name).read_text())
        children = " ".join(task.read_text() for task in process.glob("task/*/children"))
        texts += [text for child in children.split() for text in _read_all(int(child), name)]
    return texts
