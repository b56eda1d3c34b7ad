"""The points and curves that a chart of a fit is drawn from."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from core.arrays import Floats, Ints
from core.data.dataset import Dataset
from core.limits import LIMITS
from core.messages import Refusal
from core.recent import remembered
from core.settings.evaluation import Experiment, picture_setting
from core.settings.fields import Number, Part, setting

Curve = list[float | None]
"""A value at each point of a grid; null where the model is undefined."""


class Pictured(Experiment):
    """An experiment that can be drawn."""

    picture: bool = picture_setting()
    frame: Annotated[list[tuple[Number, Number]], Field(max_length=2)] | None = setting(
        None, "Frame", "The range of each input that curves cover. By default the data's."
    )


class Axis(Part):
    name: str
    type: Literal["number", "date", "indicator"]
    """A date is a number of days since 1970-01-01."""


class Scene(Part):
    """The data, and where curves are evaluated."""

    inputs: list[Axis]
    target: str
    classes: tuple[str, str] | None
    """The names of class 0 and class 1; null for regression."""
    total_rows: int
    """When this is more than the points given, they are a random sample."""
    rows: list[int]
    """Where each point stands in the source, from 0."""
    x: list[list[float]]
    """One list for each input. Empty when there are more than two inputs."""
    y: list[float]
    grid: list[list[float]]
    """One axis for each input; empty where no curve can be drawn. With two inputs, a curve's
    value at (grid[0][i], grid[1][j]) is at position j·len(grid[0]) + i."""
    truth: Curve | None
    """The true mean or probability on the grid, where it is known."""


@dataclass(frozen=True, eq=False)
class Canvas:
    scene: Scene
    shown: Ints
    """The rows of the dataset that are drawn."""
    grid: Floats | None
    """(1, points, inputs), ready for `Fits.predict`."""


@remembered(lambda data, frame=None, fine=True: data.recurs and frame is None)
def canvas(
    data: Dataset, frame: list[tuple[float, float]] | None = None, fine: bool = True
) -> Canvas:
    """Choose the points and the grid. A picture of many curves takes a coarse grid."""
    rows, inputs = data.x.shape
    shown = np.arange(rows)
    if rows > LIMITS.drawn_points:
        shown = np.sort(np.random.default_rng(0).choice(rows, LIMITS.drawn_points, replace=False))
    axes = _axes(data, frame, fine)
    grid = np.stack([a.ravel() for a in np.meshgrid(*axes)], axis=-1)[None] if axes else None
    truth = data.truth or data.drawn_truth
    scene = Scene(
        inputs=[Axis(name=column.name, type=column.type) for column in data.inputs],
        target=data.target,
        classes=data.classes,
        total_rows=rows,
        rows=data.source_rows[shown].tolist(),
        x=data.x[shown].T.tolist() if inputs <= 2 else [],
        y=data.y[shown].tolist(),
        grid=[axis.tolist() for axis in axes],
        truth=curves(truth.mean(grid[0])) if truth and grid is not None else None,
    )
    return Canvas(scene, shown, grid)


def curves(values: Floats) -> Any:
    """Nested lists, with None for NaN."""
    defined = np.isfinite(values)
    if np.count_nonzero(defined) == values.size:
        return values.tolist()
    return np.where(defined, values, np.array(None)).tolist()


def _axes(data: Dataset, frame: list[tuple[float, float]] | None, fine: bool) -> list[Floats]:
    inputs = len(data.inputs)
    if inputs > 2 or any(column.type == "indicator" for column in data.inputs):
        return []
    if frame is None:
        frame = [_extent(data, j) for j in range(inputs)]
    elif len(frame) != inputs or any(low >= high for low, high in frame):
        raise Refusal("The frame needs a rising [low, high] pair for each input.", "frame")
    if inputs == 2:
        return [np.linspace(low, high, 61 if fine else 31) for low, high in frame]
    axis = np.linspace(*frame[0], 301 if fine else 121)
    # A wild fit moves far between grid points, and would seem to miss points that it hits.
    return [np.union1d(axis, data.x[:, 0]) if fine and len(data.y) <= 100 else axis]


def _extent(data: Dataset, j: int) -> tuple[float, float]:
    if data.truth and data.truth.span:
        return data.truth.span
    low, high = float(data.x[:, j].min()), float(data.x[:, j].max())
    if low == high:
        margin = max(abs(low), 1.0) / 2
    else:
        margin = 0.06 * (high - low) if len(data.inputs) == 2 else 0.0
    return low - margin, high + margin
