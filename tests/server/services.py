"""Other people's servers, started on loopback for one test."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from tests.manual import ROOT
from tests.server.running import answers, eventually, free_port

# Neither PostgreSQL nor nginx's workers run as root.
AS_USER = {"user": "nobody", "extra_groups": []} if os.name == "posix" and not os.geteuid() else {}


def program(name, *places):
    found = shutil.which(name, path=os.pathsep.join([*places, os.environ["PATH"]]))
    if not found and not os.environ.get("CI"):
        pytest.skip(f"{name} is not installed")
    assert found, f"{name} is not installed"
    return found


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder:
        if AS_USER:
            shutil.chown(folder, AS_USER["user"])
        yield Path(folder)


@contextmanager
def service(command, folder, stop):
    with subprocess.Popen(command, cwd=folder, **AS_USER) as process:
        try:
            yield
        finally:
            process.send_signal(stop)


@contextmanager
def nginx(prefix, changes):
    """A client of deploy/nginx.conf with some text changed, which serves Fitscope at `prefix`."""
    binary, address = program("nginx", "/usr/sbin"), f"127.0.0.1:{free_port()}"
    with scratch() as folder:
        text = (ROOT / "deploy" / "nginx.conf").read_text()
        local = {"/tmp/": f"{folder}/", "listen 8080": f"listen {address}"}
        for shipped, here in (local | changes).items():
            assert shipped in text
            text = text.replace(shipped, here)
        (folder / "nginx.conf").write_text(text)
        command = [binary, "-e", "stderr", "-c", folder / "nginx.conf", "-g", "daemon off;"]
        url = f"http://{address}{prefix}"
        with (
            service(command, folder, signal.SIGTERM),
            httpx.Client(base_url=url, trust_env=False, timeout=300) as http,
        ):
            eventually(lambda: answers(f"{url}healthz"))
            yield http


def upstream(first, second):
    """The changes that put two servers in the place of the containers."""
    return {
        "fitscope-1:8000": first.http.base_url.netloc.decode(),
        "fitscope-2:8000": second.http.base_url.netloc.decode(),
    }
