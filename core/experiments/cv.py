"""POST /cv: the error on held-out rows at each value of a sweep, and the value to choose."""

from core.experiments.pictures import Curve, Pictured, Scene
from core.experiments.swept import Swept, SweptValue
from core.settings.evaluation import Folds, Split, Sweep, folds_setting
from core.settings.fields import Part, seed_setting


class CvRequest(Pictured):
    sweep: Sweep = Sweep()
    split: Split = Split()
    folds: Folds = folds_setting()
    seed: int = seed_setting("Another seed shuffles the rows into other folds.")


class Refit(Part):
    """The best value, fitted again to all but the test rows."""

    rows: int
    terms: list[str]
    intercept: float | None
    coefficients: list[float | None]


class CvPicture(Scene):
    folds: list[int | None]
    """The fold that holds each point out: null for a test row, −1 for one never held out."""
    curves: list[list[Curve]]
    """By value, then fold (the first 20): that fold's fit on the grid."""
    refit: Curve | None


class CvResult(Swept):
    train_error: list[float]
    """The mean over folds of the error on their own training rows."""
    cv_error: list[float]
    """Pooled over all held-out rows."""
    cv_se: list[float]
    """The standard deviation of the fold errors over √folds; for a holdout, of the rows'."""
    fold_errors: list[list[float]]
    """By fold, then value."""
    best: SweptValue
    one_se: SweptValue
    """The simplest value whose error is within one standard error of the best."""
    best_index: int
    one_se_index: int
    refit: Refit
    test_error: float | None
    """Of the refit; null without test rows."""
    true_error: float | None
    """The refit's expected error on new rows, where the truth is known."""
    picture: CvPicture | None
