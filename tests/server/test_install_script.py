"""When scripts/install makes an environment. A stand-in for Python keeps that quick."""

import os
import shutil
import subprocess

import pytest

from tests.manual import ROOT

# Like a real pip, this one names its interpreter by an absolute path.
PYTHON = """#!/bin/sh
[ "$1" = -m ] || exit "$TOO_OLD"
rm -rf .venv && mkdir -p .venv/bin && ln -s /bin/true .venv/bin/python
echo "#!$PWD/.venv/bin/python" >.venv/bin/pip && chmod +x .venv/bin/pip
"""


@pytest.fixture
def clone(tmp_path):
    shutil.copytree(ROOT / "scripts", tmp_path / "clone" / "scripts")
    for name in (".python-version", "pyproject.toml", "constraints.txt", "package.json"):
        shutil.copy(ROOT / name, tmp_path / "clone")
    (tmp_path / "python").write_text(PYTHON)
    (tmp_path / "python").chmod(0o755)
    (tmp_path / "npm").symlink_to("/bin/true")
    return tmp_path / "clone"


def install(clone, *arguments, too_old=False):
    env = os.environ | {"PYTHON": str(clone.parent / "python"), "TOO_OLD": str(int(too_old))}
    env["PATH"] = f"{clone.parent}{os.pathsep}{os.defpath}"
    command = [clone / "scripts" / "install", *arguments]
    return subprocess.run(command, env=env, capture_output=True, text=True)


def installs(clone, *arguments):
    done = install(clone, *arguments)
    assert (done.returncode, done.stderr) == (0, "")
    return "Installing" in done.stdout


def test_it_installs_only_what_is_missing_or_has_changed(clone):
    assert [installs(clone, "dev"), installs(clone, "dev"), installs(clone)] == [True, False, False]
    (clone / "constraints.txt").write_text("")
    assert [installs(clone), installs(clone), installs(clone, "dev")] == [True, False, True]


def test_a_clone_that_was_moved_gets_an_environment_that_works(clone):
    assert installs(clone)
    moved = clone.rename(clone.with_name("moved"))
    assert [installs(moved), installs(moved)] == [True, False]
    subprocess.run([moved / ".venv" / "bin" / "pip"], check=True)


def test_an_environment_of_an_old_python_is_made_again(clone):
    assert installs(clone)
    (clone / ".venv" / "bin" / "python").unlink()
    (clone / ".venv" / "bin" / "python").symlink_to("/bin/false")
    (clone / ".venv" / "bin" / "pip").write_text("#!/bin/sh")
    (clone / ".python-version").write_text("3.99")
    assert installs(clone)
    subprocess.run([clone / ".venv" / "bin" / "python"], check=True)


def test_an_old_python_is_named_and_leaves_nothing_in_the_way_of_a_newer_one(clone):
    done = install(clone, too_old=True)
    assert (done.returncode, "Python 3.14 or newer" in done.stderr) == (1, True)
    assert not (clone / ".venv").exists()
