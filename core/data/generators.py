"""Rows drawn from a known truth, so that a fit can be compared with the right answer."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from core.data import shapes, truths
from core.data.dataset import Dataset, Truth
from core.limits import LIMITS
from core.messages import Refusal, counted, listing
from core.models.inputs import Input
from core.models.operations import CONSTANTS
from core.recent import SMALL, remembered
from core.settings.data import Generated
from core.settings.fields import Task

# x and the noise have a random stream each, so a change of noise rescales the same draws.
_X_STREAM, _NOISE_STREAM = 7001, 7002
_DEFAULT_RANGE = Generated().range


@dataclass(frozen=True, eq=False)
class Generator:
    label: str
    description: str
    truth: Callable[[Generated, int], Truth]
    """From the settings and the number of inputs."""
    task: Task = "regression"
    settings: tuple[str, ...] = ("spacing", "range")
    """Which of spacing, range, inputs and correlation apply."""
    inputs: int = 1
    """The number of inputs, unless the request sets it."""
    correlation: float | None = None
    """The correlation, unless the request sets it."""
    n: int = 30
    noise: float = 0.3
    degree: int = 3
    """With `n` and `noise`: where the lab starts. A request's defaults do not depend on them."""
    shape: shapes.Shape | None = None


def _curve(label: str, text: str, description: str, degree: int, noise: float = 0.3) -> Generator:
    return Generator(label, description, partial(truths.curve, text), noise=noise, degree=degree)


def _shape(label: str, shape: shapes.Shape, description: str, degree: int, n: int) -> Generator:
    return Generator(
        label, description, partial(truths.two_classes, shape), "classification",
        settings=(), inputs=2, n=n, degree=degree, shape=shape,
    )  # fmt: skip


GENERATORS: dict[str, Generator] = {
    "linear": _curve("Line", "0.5 + x", "A straight line, 0.5 + x.", 1),
    "quadratic": _curve("Parabola", "2*x^2 - 1", "A parabola, 2x² − 1.", 2),
    "cubic": _curve("Cubic", "4*x^3 - 3*x", "A curve with two bends, 4x³ − 3x.", 3),
    "sine": _curve("Sine", "sin(pi*x)", "A wave, sin(πx).", 3),
    "step": _curve("Step", "2*step(x) - 1", "A jump from −1 to 1 at x = 0.", 5),
    "runge": _curve(
        "Runge", "1/(1 + 25*x^2)", "A peak, 1/(1 + 25x²), on which high degrees swing wildly.",
        8, noise=0.05,
    ),
    "sparse_linear": Generator(
        "Sparse", "Correlated inputs of which three matter: x1 + 0.75·x2 − 0.5·x5.",
        truths.sparse_linear, settings=("inputs", "correlation"), inputs=8, correlation=0.5,
        n=50, noise=0.7, degree=1,
    ),
    "dense_linear": Generator(
        "Dense", "Many inputs, each with the small weight 0.1.",
        truths.dense_linear, settings=("inputs", "correlation"), inputs=20, correlation=0,
        n=100, degree=1,
    ),
    "smooth": Generator(
        "Smooth", "A gentle bend across several inputs, for seeing double descent.",
        truths.smooth, settings=("inputs", "range"), inputs=8, n=40, noise=0.15, degree=1,
    ),
    "threshold": Generator(
        "Threshold", "Class 1 grows likelier along a logistic curve, sigmoid(x/noise).",
        partial(truths.curve, "x"), "classification", n=60, degree=1,
    ),
    "blobs": _shape("Blobs", shapes.BLOBS, "Two round clouds, best parted by a line.", 1, 100),
    "moons": _shape("Moons", shapes.MOONS, "Two half circles that interlock.", 3, 200),
    "circles": _shape("Circles", shapes.CIRCLES, "One ring inside another.", 2, 200),
    "xor": _shape("XOR", shapes.XOR, "Four clouds; opposite corners share a class.", 2, 200),
    "spiral": _shape("Spiral", shapes.SPIRAL, "Two arms that wind round each other.", 5, 300),
}  # fmt: skip


@remembered(lambda data: data.n * _inputs(data) <= SMALL)
def generate(data: Generated) -> Dataset:
    """One sample, with the truth behind it.

    A function f gives classes through p = sigmoid(f/noise). A classification generator gives a
    regression problem by treating its classes as the numbers 0 and 1.
    """
    generator = _generator(data.function)
    _check_settings(data, generator)
    inputs, task = _inputs(data), data.task or generator.task
    truth = _truth(data.model_copy(update={"seed": 0}))

    rng = np.random.default_rng([data.seed, _X_STREAM])
    if generator.shape:
        # The class comes first and the point second, so more noise moves a point but keeps its
        # class. The classes take turns, so that even a tiny sample has both.
        classes = np.arange(data.n) % 2
        x, y = generator.shape.points(rng, classes, data.noise), classes.astype(np.float64)
    else:
        x = truth.draw_x(rng, 1, data.n)[0]
        y = truth.draw_y(np.random.default_rng([data.seed, _NOISE_STREAM]), truth.mean(x))

    names = ["x"] if inputs == 1 else [f"x{j + 1}" for j in range(inputs)]
    return Dataset(
        x,
        y,
        tuple(map(Input, names)),
        "y",
        task,
        np.arange(data.n),
        classes=("0", "1") if task == "classification" else None,
        truth=truth,
    )


def thumbnail(name: str) -> list[list[float]]:
    """A few points in the unit square: [across, up], or [across, up, class] for classes.

    They show y against x, the two inputs of a shape, or y against the first of many inputs.
    """
    generator = GENERATORS[name]
    noise = 0.1 if generator.task == "classification" else generator.noise / 4
    sample = generate(Generated(function=name, n=120 if generator.shape else 36, noise=noise))
    points = sample.x if generator.shape else np.column_stack([sample.x[:, 0], sample.y])
    points = (points - points.min(axis=0)) / np.ptp(points, axis=0)
    if sample.classes:
        points = np.column_stack([points, sample.y])
    listed: list[list[float]] = points.round(3).tolist()
    return listed


def _inputs(data: Generated) -> int:
    return data.inputs or _generator(data.function).inputs


@lru_cache(maxsize=64)
def _truth(data: Generated) -> Truth:
    """The samples of a class differ only in their seeds, and share one truth."""
    generator = _generator(data.function)
    if data.correlation is None and generator.correlation:
        data = data.model_copy(update={"correlation": generator.correlation})
    truth = generator.truth(data, _inputs(data))
    if truth.noise is not None and "classification" in (data.task, generator.task):
        return truths.as_classes(truth, data.noise)
    return truth


def _generator(function: str) -> Generator:
    """The generator of that name, or one for a typed formula."""
    name = function.strip()
    if name in GENERATORS:
        return GENERATORS[name]
    if name.isidentifier() and name not in ("x", "x1", "π", *CONSTANTS):
        raise Refusal(
            f'There is no generator called "{name}". Type a formula in x, such as sin(pi*x), or '
            f"choose one of {listing(list(GENERATORS), most=len(GENERATORS))}.",
            "data",
            "function",
        )
    return _curve("Formula", function, "A typed formula.", 3)


def _check_settings(data: Generated, generator: Generator) -> None:
    changed = {
        "inputs": data.inputs not in (None, generator.inputs),
        "correlation": data.correlation is not None,
        "range": data.range != _DEFAULT_RANGE,
    }
    for setting in changed:
        if changed[setting] and setting not in generator.settings:
            takers = [name for name, other in GENERATORS.items() if setting in other.settings]
            raise Refusal(
                f'"{setting}" has no meaning for this function. Leave it out, or choose one of '
                f"{listing(takers, most=len(takers))}.",
                "data",
                setting,
            )
    inputs = _inputs(data)
    if data.n * inputs > LIMITS.cells:
        raise Refusal(
            f"{counted(data.n, 'row')} of {counted(inputs, 'input')} are more than the limit of "
            f"{LIMITS.cells:,} numbers. Ask for fewer points or fewer inputs.",
            "data",
            "n",
        )
