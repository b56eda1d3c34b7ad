"""POST /biasvar: the expected error at each value of a sweep, split into its three parts."""

from core.experiments.pictures import Curve, Pictured, Scene
from core.experiments.swept import Swept
from core.limits import LIMITS
from core.settings.evaluation import Sweep
from core.settings.fields import Number, Part, Points, seed_setting, setting


class BiasVarRequest(Pictured):
    sweep: Sweep = Sweep()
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
