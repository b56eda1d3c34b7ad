"""Times adelie, in its own environment, on the problem in a folder."""

import sys
import time
from pathlib import Path
from typing import Any

import adelie  # type: ignore[import-not-found]
import numpy as np

folder = Path(sys.argv[1])
y, lambdas, folds = (np.fromfile(folder / name) for name in ("y", "lambdas", "folds"))
x = np.asfortranarray(np.fromfile(folder / "x").reshape(len(y), -1))
alpha, logistic = np.fromfile(folder / "settings")
family = adelie.glm.binomial if logistic else adelie.glm.gaussian


def path(rows: Any) -> Any:
    columns = x[rows] - x[rows].mean(axis=0)
    columns /= np.sqrt(np.einsum("ij,ij->j", columns, columns) / len(columns))
    return adelie.grpnet(
        np.asfortranarray(columns),
        family(y[rows]),
        alpha=alpha,
        lmda_path=lambdas,
        early_exit=False,
        progress_bar=False,
    )


best, spent = np.inf, 0.0
while spent < 1:
    start = time.perf_counter()
    # Its own cross-validation takes no λ grid. This loop leaves out the scoring, in its favour.
    for fold in np.unique(folds):
        path(folds != fold)
    fit = path(slice(None))
    took = time.perf_counter() - start
    best, spent = min(best, took), spent + took
np.append(best, np.column_stack([fit.intercepts, fit.betas.toarray()])).tofile(folder / "answer")
