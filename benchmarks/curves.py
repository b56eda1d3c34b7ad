"""Error and bias–variance curves over the degree, through core and through HTTP.

In brackets: the largest relative difference from Fitscope's errors. Resamples are drawn
differently by each tool, so for bias and variance it is taken at degree 3 and is Monte Carlo error.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import httpx
import numpy as np
from mlxtend.evaluate import bias_variance_decomp
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit, validation_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from benchmarks.race import Lap, Race
from benchmarks.timing import best_time
from benchmarks.workloads import drawn
from core.arrays import Floats, Ints
from core.data.dataset import Dataset
from core.data.generators import generate
from core.experiments.biasvar import BiasVarRequest, biasvar
from core.experiments.cv import CvRequest, cv
from core.settings.data import Generated

DEGREES = list(range(1, 16))
SWEEP = {"over": "degree", "values": DEGREES}


def races(seed: int, wanted: Callable[[str], bool], http: httpx.Client) -> Iterator[Race]:
    for rows, target in ((100, 500), (100_000, 100)):
        if wanted(name := f"10-fold CV over 15 degrees, n = {rows:,}"):
            yield from _cv_races(name, drawn(seed, n=rows), target, http)
    for source in ("generated", "table"):
        if wanted(name := f"Bias and variance, 200 resamples, 15 degrees, n = 50, {source}"):
            yield from _biasvar_races(name, seed, source, http)


def _pipeline(degree: int = 1) -> Any:
    terms = PolynomialFeatures(degree, include_bias=False)
    return make_pipeline(StandardScaler(), terms, StandardScaler(), LinearRegression(tol=1e-14))


def _numpy_fit(x: Floats, y: Floats, degree: int, at: Floats) -> Floats:
    beta = np.linalg.lstsq(np.vander(x, degree + 1), y)[0]
    return np.asarray(np.vander(at, degree + 1) @ beta)


def _inline(data: Dataset) -> dict[str, Any]:
    return {"source": "inline", "x": data.x[:, 0].tolist(), "y": data.y.tolist()}


def _over_http(http: httpx.Client, url: str, body: dict[str, Any]) -> Lap:
    return Lap("", best_time(lambda: http.post(url, json=body).raise_for_status().json())[0])


def _cv_races(name: str, data: Dataset, target: float, http: httpx.Client) -> Iterator[Race]:
    x, y = data.x[:, 0], data.y
    folds: Ints = np.random.default_rng(0).permutation(len(y)) % 10
    asked = {"sweep": SWEEP, "folds": folds.tolist()}
    seconds, result = best_time(partial(cv, CvRequest.model_validate(asked), data))

    def curve() -> Floats:
        scores = validation_curve(
            _pipeline(), data.x, y, param_name="polynomialfeatures__degree", param_range=DEGREES,
            cv=PredefinedSplit(folds), scoring="neg_mean_squared_error",
        )[1]  # fmt: skip
        return np.asarray(-scores.mean(axis=1))

    def loop() -> Floats:
        errors = np.zeros(len(DEGREES))
        for fold in range(10):
            out = folds == fold
            for k, degree in enumerate(DEGREES):
                errors[k] += np.mean((_numpy_fit(x[~out], y[~out], degree, x[out]) - y[out]) ** 2)
        return errors / 10

    def lap(peer: str, call: Callable[[], Floats]) -> Lap:
        took, errors = best_time(call)
        return Lap(peer, took, f"{np.abs(errors / result.cv_error - 1).max():.0e}")

    peer = lap("validation_curve", curve)
    yield Race(name, Lap("", seconds), target, [peer])
    yield Race(name, Lap("", seconds), 10, [lap("numpy loop", loop)])
    if len(y) <= 1000:
        ours = _over_http(http, "/cv", asked | {"data": _inline(data)})
        yield Race(f"{name}, over HTTP", ours, 100, [peer])


def _biasvar_races(name: str, seed: int, source: str, http: httpx.Client) -> Iterator[Race]:
    generated = Generated(n=50, seed=seed)
    data = generate(generated) if source == "generated" else drawn(seed, n=50)
    x, y, test = data.x[:, 0], data.y, drawn(seed + 1, n=50)
    asked: dict[str, Any] = {"sweep": SWEEP, "resamples": 200}
    if data.truth:
        asked["predict_at"] = x.tolist()
    seconds, result = best_time(partial(biasvar, BiasVarRequest.model_validate(asked), data))

    def decomposed() -> float:
        parts = [
            bias_variance_decomp(_pipeline(d), data.x, y, test.x, test.y, "mse", 200, seed)
            for d in DEGREES
        ]
        return float(parts[2][2])

    def loop() -> float:
        rng, variances = np.random.default_rng(seed), []
        for degree in DEGREES:
            fits = np.empty((200, 50))
            for k in range(200):
                rows = np.arange(50) if data.truth else rng.integers(50, size=50)
                fresh = np.sin(np.pi * x) + rng.normal(0, 0.3, 50) if data.truth else y[rows]
                fits[k] = _numpy_fit(x[rows], fresh, degree, x)
            variances.append(fits.var(axis=0).mean())
        return float(variances[2])

    def lap(peer: str, call: Callable[[], float]) -> Lap:
        took, variance = best_time(call)
        return Lap(peer, took, f"{abs(variance / result.variance[2] - 1):.0e}")

    peer = lap("mlxtend", decomposed)
    yield Race(name, Lap("", seconds), 1000, [peer])
    yield Race(name, Lap("", seconds), 30, [lap("numpy loop", loop)])
    block = generated.model_dump() if data.truth else _inline(data)
    yield Race(
        f"{name}, over HTTP", _over_http(http, "/biasvar", asked | {"data": block}), 100, [peer]
    )
