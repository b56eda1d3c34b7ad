"""Peers that run in another process: glmnet under R, and adelie in an environment of its own.

Each reads raw floats from the files x, y, lambdas, folds (empty for a plain path) and settings
(α, whether logistic). It writes `answer`: its best time, then each λ's intercept and
standardized coefficients. It times itself, so starting it and moving the data are not counted.
"""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.workloads import PathWorkload
from core.arrays import Floats

_HERE = Path(__file__).parent


def commands() -> dict[str, list[str] | None]:
    """How to start each peer; None for one that is absent."""
    r, python = shutil.which("Rscript"), os.environ.get("ADELIE_PYTHON")
    found = r and subprocess.run([r, "-e", "library(glmnet)"], capture_output=True).returncode == 0
    return {
        "glmnet": [r, str(_HERE / "glmnet.R")] if r and found else None,
        "adelie": [python, str(_HERE / "adelie_path.py")] if python else None,
    }


def run_outside(command: list[str], work: PathWorkload, folds: bool) -> tuple[float, Floats] | None:
    """The time, and the path as (λ, intercept + terms). None if the peer fails."""
    files = {
        "x": work.columns,
        "y": work.data.y,
        "lambdas": work.lambdas,
        "folds": work.folds[: None if folds else 0],
        "settings": [work.alpha, work.logistic],
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, values in files.items():
            np.asarray(values, dtype=np.float64).tofile(Path(folder, name))
        one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
        if subprocess.run([*command, folder], env=one_thread, capture_output=True).returncode:
            return None
        answer = np.fromfile(Path(folder, "answer"))
    return float(answer[0]), answer[1:].reshape(-1, work.columns.shape[1] + 1)
