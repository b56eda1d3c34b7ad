"""Each way of installing Fitscope, tried in a clean folder outside the checkout."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from benchmarks.server import Server
from tests.manual import ROOT, codes
from tests.server.running import do_the_main_job, free_port

pytestmark = pytest.mark.packaging
USER = 10001


@pytest.fixture(autouse=True)
def nothing_inherited(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("FITSCOPE_", "NUMBA_", "PYTHONPATH")):
            monkeypatch.delenv(name)


def test_a_fresh_clone_then_the_wheel_and_the_git_url(tmp_path):
    """One test, so that the libraries are installed once."""

    def call(command, folder=tmp_path):
        subprocess.run(command, shell=True, cwd=folder, env=activated, check=True)

    def serve(command, folder=tmp_path):
        popen = {"cwd": folder, "env": activated}
        with Server("-c", f"exec {command}", command="sh", popen=popen) as server:
            do_the_main_job(server.http)
            return server.log

    clone = tmp_path / "clone"
    activated = os.environ | {
        "PATH": f"{clone}/.venv/bin{os.pathsep}{os.defpath}",
        "PYTHON": sys.executable,
        "PIP_CONSTRAINT": str(ROOT / "constraints.txt"),
        "BROWSER": "true",
        "FITSCOPE_DATA_DIR": str(tmp_path / "data"),
        "FITSCOPE_PORT": "0",
        "FITSCOPE_WORKERS": "1",
    }
    call(f"git clone --quiet {ROOT.as_uri()} clone")
    (first_start,) = codes("first start")
    assert "Compiling" in serve(first_start, clone)
    for command in codes("install"):
        call(command, clone)

    # From here on there is no source, and a student's own files must not hide the packages.
    for package in ("app", "core", "static", "templates"):
        shutil.rmtree(clone / package)
    for name in ("app.py", "core.py"):
        (tmp_path / name).write_text("raise SystemExit('shadowed')")
    subprocess.run([sys.executable, "-m", "build", "--outdir", tmp_path / "dist", ROOT], check=True)
    call("pip install --force-reinstall --no-deps dist/*.whl")
    serve("fitscope")
    call(f"pip install --force-reinstall --no-deps git+{ROOT.as_uri()}")
    assert "Compiling" not in serve("fitscope")


class Replay:
    """The Dockerfile's instructions, with its folders moved into one of ours.

    No image is made: the tests' own Python stands in for the base image's.
    """

    def __init__(self, root):
        self.root = root
        path = f"{Path(sys.executable).resolve().parent}{os.pathsep}{os.defpath}"
        self.env = os.environ | {"PATH": path, "HOME": str(root / "home")}
        self.last = {}
        text = (ROOT / "Dockerfile").read_text().replace("\\\n", " ")
        text = re.sub(r"(?<![\w.])/(src|opt|data)\b", rf"{root}/\1", text)
        for name, rest in re.findall(r"^([A-Z]+) (.*)", text, re.MULTILINE):
            self.last[name] = rest
            if step := getattr(self, f"do_{name.lower()}", None):
                step(rest)

    def do_from(self, _):
        """A stage starts with nothing of the one before."""
        self.folder = self.root
        shutil.rmtree(self.root / "src", ignore_errors=True)

    def do_workdir(self, folder):
        self.folder = Path(folder)
        self.own(self.folder)

    def do_copy(self, rest):
        if rest.startswith("--from"):  # It is in place already, and becomes read-only.
            subprocess.run(["chown", "-Rh", "0:0", rest.split()[-1]], check=True)
            return
        assert rest == ". ."
        for name in re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE):
            subprocess.run(["cp", "-R", ROOT / name, self.folder], check=True)

    def do_run(self, script):
        subprocess.run(script, shell=True, check=True, **self.as_user())

    def do_env(self, rest):
        pairs = shlex.split(rest.replace("$PATH", self.env["PATH"]))
        self.env |= dict(pair.split("=", 1) for pair in pairs)

    def own(self, folder):
        folder.mkdir(exist_ok=True)
        os.chown(folder, USER, USER)

    def as_user(self):
        return {
            "user": USER,
            "group": USER,
            "extra_groups": [],
            "cwd": self.folder,
            "env": self.env,
        }


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="only root can change user")
def test_the_dockerfiles_steps_as_a_user_without_privileges():
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        os.chown(root, USER, USER)
        image = Replay(root)
        os.chown(root, 0, 0)
        root.chmod(0o755)
        assert image.last["USER"] == f"{USER}:{USER}"

        port = str(free_port())
        image.env |= {"FITSCOPE_PORT": port, "FITSCOPE_HOST": "127.0.0.1"}
        (command,) = json.loads(image.last["ENTRYPOINT"])
        health = json.loads(image.last["HEALTHCHECK"].partition("CMD")[2])
        with Server(command=command, popen=image.as_user()) as server:
            assert "Compiling" not in server.log
            assert subprocess.run(health, **image.as_user()).returncode == 0
            do_the_main_job(server.http)
            assert server.stop() == 0
        assert subprocess.run(health, **image.as_user()).returncode == 1
        # Had a worker found the image's kernels unusable, it would have written new ones.
        built, used = (
            {file.name: file.read_bytes() for file in (root / place).rglob("compiled/**/*.nb?")}
            for place in ("opt", "data")
        )
        assert built
        assert used == built
