"""What a process and its descendants use. Where there is no /proc, they seem to use nothing."""

import time
from contextlib import suppress
from pathlib import Path

_LOOK_EVERY = 0.2


def megabytes(pid: int) -> float:
    """Their memory, with shared pages counted once."""
    sizes = (text.partition("Pss:")[2].split()[:1] for text in _read_all(pid, "smaps_rollup"))
    return sum(int(size[0]) for size in sizes if size) / 1024


def wait_until_idle(pid: int, patience: float = 300) -> None:
    """Until none of them wants the processor, and together they hardly had it since last time."""
    deadline, before = time.monotonic() + patience, None
    while time.monotonic() < deadline:
        # After the name in brackets come the state and, ten fields on, the user and system ticks.
        stats = [text.rpartition(")")[2].split() for text in _read_all(pid, "stat")]
        ticks = sum(int(fields[11]) + int(fields[12]) for fields in stats)
        waking = any(fields[0] in "RD" for fields in stats)
        if not waking and before is not None and abs(ticks - before) <= 1:
            return
        before = ticks
        time.sleep(_LOOK_EVERY)
    raise TimeoutError(f"Process {pid} stays busy.")


def _read_all(pid: int, name: str) -> list[str]:
    """One file of /proc for each of them that has not just ended."""
    process, texts = Path(f"/proc/{pid}"), []
    with suppress(OSError):
        texts.append((process / name).read_text())
        children = " ".join(task.read_text() for task in process.glob("task/*/children"))
        texts += [text for child in children.split() for text in _read_all(int(child), name)]
    return texts
