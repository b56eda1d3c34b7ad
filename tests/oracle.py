"""Ways to call the experiments, and independent computations to compare them with."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from core.data.builtin import builtin_table
from core.data.load import load
from core.experiments.catalog import EXPERIMENTS

# The peer's line search may complain once only round-off is left. Its answer is compared anyway.
peer_to_round_off = pytest.mark.filterwarnings("ignore:(?i)(the |rounding errors .*)?line search")


def run(name, **body):
    """An experiment's result, straight from core."""
    request = EXPERIMENTS[name].request.model_validate(body)
    return EXPERIMENTS[name].run(request, load(request.data, builtin_table))


def inline(x, y, **more):
    return {"source": "inline", "x": np.asarray(x).tolist(), "y": np.asarray(y).tolist(), **more}


def codes(result):
    notes = result["notes"] if isinstance(result, dict) else result.model_dump()["notes"]
    return {note["code"] for note in notes}


def features(degree):
    """The columns that the penalty sees, as scikit-learn builds them."""
    return make_pipeline(
        StandardScaler(), PolynomialFeatures(degree, include_bias=False), StandardScaler()
    )


def kkt_violation(columns, y, beta, lam, alpha, probabilities=None):
    """The worst breach of the optimality conditions, as a multiple of λ."""
    beta = np.asarray(beta)
    fitted = y.mean() + columns @ beta if probabilities is None else probabilities
    pull = columns.T @ (y - fitted) / len(y) - lam * (1 - alpha) * beta
    l1 = lam * alpha
    breach = np.where(beta != 0, np.abs(pull - l1 * np.sign(beta)), np.abs(pull) - l1)
    return max(breach.max(), 0 if probabilities is None else abs(np.mean(y - fitted))) / lam


def best_probabilities(columns, y, beta):
    """The probabilities under these weights and the intercept that is best for them."""
    scores, low, high = columns @ np.asarray(beta), -1e6, 1e6
    for _ in range(80):
        middle = (low + high) / 2
        low, high = (middle, high) if expit(scores + middle).mean() < y.mean() else (low, middle)
    return expit(scores + low)


def awkward_problem(seed, classes=False):
    """x, y and a degree, of a random shape: tall or wide, correlated, with repeats and ties."""
    rng = np.random.default_rng(seed)
    inputs, degree = [(1, rng.integers(1, 31)), (2, rng.integers(1, 8)), (rng.integers(3, 90), 1)][
        seed % 3
    ]
    rows = int(rng.integers(12 if classes else 5, 90))
    x = rng.normal(size=(rows, inputs)) if seed % 2 else rng.uniform(-1, 1, (rows, inputs))
    x += rng.choice([0, 3]) * x[:, :1]
    if inputs > 2 and rng.random() < 0.6:
        x[:, 2] = x[:, 0]
        x[:, -1] = 1.8 * x[:, 1] + 32
    if rng.random() < 0.2:
        x = np.round(x * 2) / 2
    signal = np.sin(2 * x[:, 0]) + x[:, -1] - x[:, -1].mean()
    y = signal + rng.choice([0.05, 1]) * rng.normal(size=rows)
    return x, (y > np.median(y)).astype(float) if classes else y, int(degree)


def powers_of_years(seed):
    """A logistic request whose typed terms need weights too large for a float."""
    rng = np.random.default_rng(seed)
    x = np.c_[rng.integers(1970, 1983, 60), rng.lognormal(0, 1.2, 60)]
    y = (np.sin(x[:, 0]) + rng.normal(size=60) > 0) * 1.0
    model = {"kind": "terms", "terms": [f"x{j}^{k}" for j in (1, 2) for k in range(1, 11)]}
    return {"data": inline(x, y, task="classification"), "model": model}
