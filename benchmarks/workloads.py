"""The problems on which Fitscope and its peers are timed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from core.arrays import Floats, Ints
from core.data.builtin import builtin_table
from core.data.dataset import Dataset
from core.data.generators import generate
from core.data.selection import select
from core.data.table import Column, Table, text_column
from core.models.inputs import Input
from core.settings.data import Generated
from core.settings.fields import Task
from core.settings.model import Model
from core.sweep.grids import lambda_grid
from core.sweep.run import stack_of


def table(x: Floats, y: Floats, task: Task = "regression") -> Dataset:
    """Rows with no known truth, as a peer would get them."""
    inputs = tuple(Input(f"x{j + 1}") for j in range(x.shape[1]))
    classes = ("0", "1") if task == "classification" else None
    return Dataset(x, y, inputs, "y", task, np.arange(len(y)), classes=classes)


def drawn(seed: int, **settings: object) -> Dataset:
    data = generate(Generated.model_validate({"seed": seed, **settings}))
    return table(data.x, data.y, data.task)


def with_categories(data: Dataset, count: int, levels: int) -> Dataset:
    """The last `count` inputs cut into equal bands, each of which is a level of a category."""
    columns = [Column("y", "number", data.y)]
    for j, values in enumerate(data.x.T):
        if j < len(data.inputs) - count:
            columns.append(Column(f"x{j + 1}", "number", values))
        else:
            bands = np.digitize(values, np.linspace(values.min(), values.max(), levels + 1)[1:-1])
            columns.append(text_column(f"x{j + 1}", [f"band {k}" for k in bands], ()))
    return select(Table(tuple(columns)), "y", None, data.task, None)


@dataclass(frozen=True, eq=False)
class PathWorkload:
    name: str
    data: Dataset
    degree: int
    alpha: float
    path_target: float
    cv_target: float

    @property
    def logistic(self) -> bool:
        return self.data.task == "classification"

    @cached_property
    def model(self) -> Model:
        return Model(degree=self.degree, penalty="elastic_net", l1_ratio=self.alpha)

    @cached_property
    def lambdas(self) -> Floats:
        """100 values from λmax, over the range that glmnet takes by default."""
        top = lambda_grid(self.model, stack_of(self.data, np.arange(len(self.data.y))), 2)[0]
        rows, width = self.columns.shape
        return float(top) * np.geomspace(1, 1e-4 if rows > width else 1e-2, 100)

    @cached_property
    def folds(self) -> Ints:
        return np.random.default_rng(0).permutation(len(self.data.y)) % 10

    @cached_property
    def columns(self) -> Floats:
        """The unscaled terms. Peers get them ready made; Fitscope builds its own, on the clock."""
        centred = self.data.x - self.data.x.mean(axis=0)
        return np.asarray(
            PolynomialFeatures(self.degree, include_bias=False).fit_transform(centred)
        )

    def violation(self, intercepts: Floats, beta: Floats) -> float:
        """The worst breach of the KKT conditions along a path of standardized β, over λ."""
        columns, lam = StandardScaler().fit_transform(self.columns), self.lambdas[: len(beta), None]
        scores = beta @ columns.T + intercepts[:, None]
        misses = self.data.y - (expit(scores) if self.logistic else scores)
        pull = misses @ columns / len(columns) - lam * (1 - self.alpha) * beta
        l1 = lam * self.alpha
        breach = np.where(beta != 0, np.abs(pull - l1 * np.sign(beta)), np.abs(pull) - l1)
        return float((breach / lam).max())


def path_workloads(seed: int) -> list[PathWorkload]:
    diabetes, cancer = (
        select(builtin_table(name), None, None, None, None)
        for name in ("diabetes", "breast_cancer")
    )
    tall = drawn(seed, function="sparse_linear", n=20_000, inputs=100, noise=1)
    wide = drawn(seed, function="sparse_linear", n=200, inputs=2_000, noise=1)
    return [
        PathWorkload("Lasso, degree 15, n = 50", drawn(seed, n=50), 15, 1, 5, 10),
        PathWorkload("Lasso, diabetes", diabetes, 1, 1, 5, 10),
        PathWorkload("Lasso, diabetes with products", diabetes, 2, 1, 5, 10),
        PathWorkload("Lasso, 20,000 × 100", tall, 1, 1, 2, 2),
        PathWorkload("Elastic net, 20,000 × 100", tall, 1, 0.5, 2, 2),
        PathWorkload("Lasso, 200 × 2,000", wide, 1, 1, 2, 2),
        PathWorkload("Elastic net, 200 × 2,000", wide, 1, 0.5, 2, 2),
        PathWorkload(
            "Logistic lasso, moons, degree 6", drawn(seed, function="moons", n=200), 6, 1, 2, 2
        ),
        PathWorkload("Logistic lasso, breast cancer", cancer, 1, 1, 2, 2),
    ]
