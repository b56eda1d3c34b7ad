"""Gradient descent and the network, at equal epochs and batch size. In brackets: training error."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from sklearn.linear_model import SGDClassifier, SGDRegressor
from sklearn.metrics import log_loss, mean_squared_error
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.preprocessing import PolynomialFeatures

from benchmarks.race import Lap, Race
from benchmarks.timing import best_time
from benchmarks.workloads import drawn
from core.arrays import Floats
from core.data.dataset import Dataset
from core.settings.model import Model
from core.sweep.plan import Plan
from core.sweep.run import stack_of, sweep


def races(seed: int, wanted: Callable[[str], bool]) -> Iterator[Race]:
    for label, data, degree, epochs, target in (
        ("sine, n = 30", drawn(seed, n=30), 3, 500, 5),
        ("moons, n = 200", drawn(seed, function="moons", n=200), 3, 500, 5),
        ("20,000 × 20", drawn(seed, function="smooth", n=20_000, inputs=20), 1, 20, 2),
    ):
        rows, classes = len(data.y), data.task == "classification"
        same = {"max_iter": epochs, "random_state": 0, "learning_rate": "constant"}
        linear = {"penalty": None, "eta0": 0.002, "tol": None, **same}
        sgd = SGDClassifier("log_loss", **linear) if classes else SGDRegressor(**linear)
        for batch, rate, how in ((None, 0.1, "full batch"), (1, 0.002, "row by row")):
            if wanted(name := f"Descent, {how}, {epochs} epochs, {label}"):
                descent = {"epochs": epochs, "batch_size": batch, "learning_rate": rate}
                yield _race(name, data, {"degree": degree, "descent": descent}, sgd, target)
        batch = min(rows, 200)
        mlp = (MLPClassifier if classes else MLPRegressor)(
            hidden_layer_sizes=(16,), activation="tanh", solver="sgd", alpha=0, batch_size=batch,
            learning_rate_init=0.05, n_iter_no_change=epochs, nesterovs_momentum=False, **same,
        )  # fmt: skip
        descent = {"epochs": epochs, "batch_size": batch, "learning_rate": 0.05, "momentum": 0.9}
        if wanted(name := f"Network of 16, {epochs} epochs, {label}"):
            yield _race(
                name, data, {"kind": "network", "size": 16, "descent": descent}, mlp, target
            )


def _race(name: str, data: Dataset, model: dict[str, Any], peer: Any, target: float) -> Race:
    plan, rows = Plan.single(Model.model_validate(model)), np.arange(len(data.y))
    seconds, fits = best_time(lambda: sweep(plan, stack_of(data, rows)))
    terms = PolynomialFeatures(model.get("degree", 1), include_bias=False).fit_transform(data.x)

    def scale_and_fit() -> Floats:
        columns: Floats = (terms - terms.mean(axis=0)) / terms.std(axis=0)
        peer.fit(columns, data.y)
        return columns

    took, columns = best_time(scale_and_fit)
    if data.classes:
        error = log_loss(data.y, peer.predict_proba(columns))
    else:
        error = mean_squared_error(data.y, peer.predict(columns))
    ours = Lap("", seconds, f"{fits.train_error.item():.3f}")
    return Race(name, ours, target, [Lap(type(peer).__name__, took, f"{error:.3f}")])
