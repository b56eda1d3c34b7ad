"""One model fitted to the training rows of one split, within the work budget."""

from core.data.dataset import Dataset
from core.data.splits import Parts
from core.messages import Refusal
from core.progress import claim
from core.settings.model import Model
from core.sweep.cost import cost_of
from core.sweep.fits import Fits
from core.sweep.plan import Plan
from core.sweep.run import stack_of, sweep


def fit_once(model: Model, data: Dataset, parts: Parts, predicted: int = 0) -> Fits:
    """`predicted` is the number of rows that the caller will go on to predict."""
    check_patience(model, parts)
    plan = Plan.single(model)
    seconds = cost_of(plan, data.inputs, data.task, len(parts.train)).seconds(1, predicted)
    claim(seconds, "Use a simpler model, fewer epochs, or fewer rows or inputs.", "model")
    return sweep(plan, stack_of(data, parts.train, parts.validation))


def check_patience(model: Model, parts: Parts) -> None:
    if model.descent and model.descent.patience and not len(parts.validation):
        raise Refusal(
            "Early stopping watches the validation rows, and there are none. Hold some out with "
            "split.validation, or leave out patience.",
            "split",
            "validation",
        )
