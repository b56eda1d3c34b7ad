"""Compiling the solvers once, before any worker needs them."""

import hashlib
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from llvmlite import binding

import core
from app.config import Config
from app.launch import CannotStart

# Two releases, or two kinds of processor, may take turns with one data folder.
_BUILDS_KEPT = 3


def prepare_kernels(config: Config) -> None:
    """Point NUMBA_CACHE_DIR at compiled kernels, and compile them if there are none."""
    build = _build_name()
    if not os.environ.get("NUMBA_CACHE_DIR"):
        os.environ["NUMBA_CACHE_DIR"] = str(_own_folder(config, build))
    folder = Path(os.environ["NUMBA_CACHE_DIR"])
    finished = folder / f"finished-{build}"
    if not finished.exists():
        try:
            folder.mkdir(parents=True, exist_ok=True)
            _compile()
            finished.touch()
        except OSError as error:
            raise CannotStart(
                f"Compiled solvers cannot be kept in {folder} ({error.strerror}). Set "
                "NUMBA_CACHE_DIR to a folder that you can write to."
            ) from None


def _build_name() -> str:
    """A hash of all that machine code depends on. numba itself checks each kernel again."""
    root = Path(core.__file__).parent
    sources = (path.read_bytes() for path in sorted(root.rglob("*.py")))
    kernels = b"".join(text for text in sources if b"@kernel" in text or b"numba" in text)
    processor = binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()
    tools = str(root), sys.version_info[:2], version("numba"), processor
    return hashlib.sha256(kernels + repr(tools).encode()).hexdigest()[:16]


def _own_folder(config: Config, build: str) -> Path:
    folder = config.data_dir.resolve() / "compiled" / build
    if config.precompiled_dir and not folder.exists():
        with suppress(FileNotFoundError):  # They were compiled for another processor.
            shutil.copytree(config.precompiled_dir / build, folder, dirs_exist_ok=True)
    folder.mkdir(parents=True, exist_ok=True)
    os.utime(folder)
    by_last_use = sorted(folder.parent.iterdir(), key=lambda other: other.stat().st_mtime)
    for stale in by_last_use[:-_BUILDS_KEPT]:
        shutil.rmtree(stale, ignore_errors=True)
    return folder


def _compile() -> None:
    print(
        "Compiling the solvers for this processor. It can take a minute, and later starts skip it.",
        flush=True,
    )
    # In a process of its own, so that the compiler's memory is given back.
    command = [sys.executable, "-P", "-c", "import core.experiments.catalog"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise CannotStart(f"The solvers did not compile.\n{done.stderr}")
