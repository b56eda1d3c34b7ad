"""A Fitscope server for one benchmark or test, on a free port of loopback."""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import httpx

from benchmarks.processes import wait_until_idle

COMMAND = Path(sys.executable).with_name("fitscope")
_COMPILED = Path(__file__).parent.parent / ".cache" / "numba"
_PATIENCE = 600


def environment(**settings: object) -> dict[str, str]:
    """Ours, with these as the only FITSCOPE_ settings, so that no real store is ever touched."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("FITSCOPE_")}
    chosen = {f"FITSCOPE_{name.upper()}": str(value) for name, value in settings.items()}
    return {"NUMBA_CACHE_DIR": str(_COMPILED)} | inherited | chosen


class Server:
    """The `fitscope` command, started at once. Entering it waits until it says that it is ready."""

    url: str
    """Ends in a slash."""

    def __init__(
        self,
        *arguments: str,
        command: str | Path = COMMAND,
        popen: dict[str, Any] | None = None,
        **settings: object,
    ) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        self._output = Path(self._scratch.name, "output")
        defaults = {"port": 0, "data_dir": Path(self._scratch.name, "data")}
        options: dict[str, Any] = {"env": environment(**defaults | settings)} | (popen or {})
        with self._output.open("wb") as output:
            self.process: subprocess.Popen[bytes] = subprocess.Popen(
                [command, *arguments], stdout=output, stderr=output, **options
            )
        self.http = httpx.Client(trust_env=False, timeout=_PATIENCE)

    @property
    def log(self) -> str:
        return self._output.read_text()

    def wait(self) -> Self:
        deadline = time.monotonic() + _PATIENCE
        while not (ready := re.search(r"ready at (\S+) ", self.log)):
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"The server did not start.\n{self.log}")
            time.sleep(0.02)
        self.url = self.http.base_url = ready[1]
        return self

    def stop(self) -> int:
        """The exit status after SIGTERM."""
        self.process.terminate()
        return self.process.wait(_PATIENCE)

    def close(self) -> None:
        self.http.close()
        self.stop()
        self._scratch.cleanup()

    def __enter__(self) -> Self:
        try:
            return self.wait()
        except BaseException:
            self.close()
            raise

    def __exit__(self, *_: object) -> None:
        self.close()


@contextmanager
def serving(*options: str) -> Iterator[tuple[str, subprocess.Popen[bytes]]]:
    """The address and the process, once its helper processes have finished starting too."""
    with Server(*options) as server:
        wait_until_idle(server.process.pid)
        said = len(server.log)
        try:
            yield server.url.rstrip("/"), server.process
        finally:
            print(server.log[said:], end="", file=sys.stderr)
