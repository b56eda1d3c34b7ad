"""POST /biasvar: the expected error at each value of a sweep, split into its three parts."""

import numpy as np

from core.arrays import Floats
from core.data.dataset import Dataset
from core.data.points import points_at
from core.data.splits import split_rows
from core.experiments.common import check_response, data_notes, experiment
from core.experiments.decomposition import Decomposition
from core.experiments.pictures import Canvas, Curve, Pictured, Scene, canvas, curves
from core.experiments.study import Drawing, Study
from core.experiments.swept import Swept, simplest_near_best, sweep_notes, swept
from core.limits import LIMITS
from core.messages import Note, Refusal, first_of_each
from core.models.objective import LARGEST_SCORE
from core.settings.evaluation import Split, Sweep
from core.settings.fields import Number, Part, Points, seed_setting, setting
from core.sweep.grids import plan_sweep

_DRAWN = 20


class BiasVarRequest(Pictured):
    sweep: Sweep = Sweep()
    split: Split = Split()
    resamples: int | None = setting(
        None,
        "Resamples",
        "How many training sets to draw. By default 200, or fewer for a slow model.",
        ge=2,
        le=LIMITS.resamples,
        slider=(10, 1000, "log"),
    )
    predict_at: Points | None = setting(
        None,
        "Predict at",
        "Where errors are averaged, shaped like x. By default over the whole range of x.",
    )
    aim: Number | list[Number] | None = setting(
        None, "At x", "The point at which the picture lists every fit's prediction."
    )
    seed: int = seed_setting("Another seed draws other training sets.")


class Shots(Part):
    """Every fit's prediction at one point."""

    x: list[float]
    truth: float | None
    predictions: list[list[float]]
    """By value, then training set."""
    mean: list[float]
    sd: list[float]
    """One for each value."""


class BiasVarPicture(Scene):
    fits: list[list[Curve]]
    """By value, then training set (the first 20): the fit on the grid."""
    average: list[Curve]
    """By value: the average of all fits on the grid."""
    shots: Shots
    fresh_error: Curve | None
    """By value: the fits' mean squared error on newly drawn noisy y, which `total` predicts.
    Null where the truth is unknown."""


class BiasVarResult(Swept):
    bias2: list[float] | None
    """Null, like `noise`, where the truth is unknown."""
    variance: list[float]
    noise: list[float] | None
    bias2_plus_noise: list[float]
    total: list[float]
    median_error: list[float]
    """The error of the middle training set. Unlike `total`, one wild fit does not move it."""
    bias2_se: list[float] | None
    """The Monte Carlo error of `bias2`: 0 where it is exact, null where the truth is unknown."""
    variance_se: list[float]
    resamples: int
    best_index: int
    """The value with the lowest total."""
    picture: BiasVarPicture | None


@experiment
def biasvar(request: BiasVarRequest, data: Dataset) -> BiasVarResult:
    pool = split_rows(data, request.split).seen
    plan = plan_sweep(request.model, request.sweep, data, pool, len(pool), fresh=True)
    view = canvas(data, request.frame, fine=False) if request.picture else None
    drawn = np.empty((0, len(data.inputs))) if view is None else _drawn_points(request, data, view)
    study = Study.of(data, pool, request.seed, request.predict_at, len(plan.values))
    count = request.resamples or study.affordable(plan)
    if view:
        numbers = len(plan.values) * ((_DRAWN + 1) * len(drawn) + count)
        check_response(numbers, "Ask for a picture of fewer values.", "picture")
    parts, notes, drawing = study.decompose(plan, count, drawn)
    total = parts.bias2 + parts.variance + (study.noise or 0)
    known = study.noise is not None
    return BiasVarResult(
        **swept(plan, request.sweep, data),
        bias2=parts.bias2.tolist() if known else None,
        variance=parts.variance.tolist(),
        noise=None if study.noise is None else [study.noise] * len(total),
        bias2_plus_noise=(parts.bias2 + (study.noise or 0)).tolist(),
        total=total.tolist(),
        median_error=parts.median_error.tolist(),
        bias2_se=parts.bias2_se.tolist() if known else None,
        variance_se=parts.variance_se.tolist(),
        resamples=count,
        best_index=simplest_near_best(plan, data, pool, total),
        picture=_picture(view, data, drawn[0], drawing) if view and drawing else None,
        notes=first_of_each(
            data_notes(data, pool) + notes + sweep_notes(plan, data, pool) + _noisy(parts, total)
        ),
    )


def _drawn_points(request: BiasVarRequest, data: Dataset, view: Canvas) -> Floats:
    """The aim, then the grid."""
    if request.aim is not None:
        aim = points_at([request.aim], data, "aim")
    elif len(data.inputs) == 1 and view.grid is not None:
        aim = view.grid[:, view.grid.shape[1] * 3 // 4]
    else:
        aim = data.x[:1]
    return aim if view.grid is None else np.concatenate([aim, view.grid[0]])


def _picture(view: Canvas, data: Dataset, aim: Floats, found: Drawing) -> BiasVarPicture:
    fits = found.fits.swapaxes(0, 1)
    shots = fits[..., 0]
    if not np.abs(shots).max() < LARGEST_SCORE:
        raise Refusal("The model is undefined or too large at this x. Aim elsewhere.", "aim")
    return BiasVarPicture(
        **vars(view.scene),
        fits=curves(fits[:, :_DRAWN, 1:]),
        average=curves(found.average[:, 1:]),
        fresh_error=None if found.fresh_error is None else curves(found.fresh_error),
        shots=Shots(
            x=aim.tolist(),
            truth=curves(data.truth.mean(aim[None]))[0] if data.truth else None,
            predictions=shots.tolist(),
            mean=shots.mean(axis=1).tolist(),
            sd=shots.std(axis=1, ddof=1).tolist(),
        ),
    )


def _noisy(parts: Decomposition, total: Floats) -> list[Note]:
    if not ((parts.variance_se > 0.5 * parts.variance) & (parts.variance > 0.5 * total)).any():
        return []
    message = (
        "Where the variance is largest, a few wild fits decide the averages, so bias² and "
        "variance are rough there. The median error is steadier."
    )
    return [Note(code="heavy_tail", message=message)]
