"""One descent, followed epoch by epoch."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats, Ints
from core.limits import LIMITS
from core.settings.model import Descent, Model
from core.solvers.descent.run import descend, gradient
from core.sweep.descent import check_held, learn_design, returned
from core.sweep.descent_fits import DescentFits, finite
from core.sweep.descent_groups import Training, trainings
from core.sweep.descent_notes import run_notes
from core.sweep.fits import Stack

MOST_EPOCHS = 148
_FEWEST_EPOCHS = 3
_MOST_NAMED_SLOPES = 50


@dataclass(frozen=True, eq=False)
class Trace:
    epochs: Ints
    """The recorded epochs. They include 0, the best and the last."""
    fits: DescentFits
    """The model at each recorded epoch."""
    validation_error: Floats | None
    """At each recorded epoch."""
    objective: Floats
    """The loss plus the penalty at every epoch, recorded or not, in y's units."""
    best_epoch: int
    returned_epoch: int
    diverged: bool
    first_gradient: list[tuple[str, float]]
    """The name and length of each part of the loss's gradient at the start."""

    def at(self, epoch: int) -> DescentFits:
        """The model at one of the recorded epochs."""
        k, fits = self.epochs == epoch, self.fits
        return replace(
            fits, parameters=fits.parameters[:, :, k], train_error=fits.train_error[:, :, k]
        )


def trace_descent(model: Model, stack: Stack) -> Trace:
    """Train on a stack of one set and one target."""
    descent = model.descent or Descent()
    design, layout = learn_design(model, stack)
    affordable = LIMITS.response_numbers // layout.length
    marks = thinned(descent.epochs, min(max(affordable, _FEWEST_EPOCHS), MOST_EPOCHS))
    check_held(len(marks), layout)
    training = next(trainings([model], stack, stack.validation, design, layout, marks))
    run = descend(training.problem, training.start, descent, marks)

    best, stopped = run.best_epochs(marks[-1:])[0], run.stopped_epoch[0]
    reached = np.append(np.minimum(marks, stopped), best)
    epochs, places = np.unique(reached, return_index=True)
    parameters = training.parameters(np.hstack([run.latest, run.best[:, -1:]])[:, places])
    errors = training.errors(run.train_error[:, epochs])
    notes = run_notes(model, training.problem, run)
    held = run.validation_error
    return Trace(
        epochs=epochs,
        fits=DescentFits(stack.task, design, layout, parameters[None], errors[None], notes),
        validation_error=None if held is None else training.errors(held[:, epochs])[0],
        objective=training.errors(run.objective[:, : stopped + 1])[0],
        best_epoch=int(best[0]),
        returned_epoch=int(returned(run, descent, marks)[1][0, -1]),
        diverged=bool(run.diverged[0]),
        first_gradient=_first_gradient(training, design.basis.names()),
    )


def thinned(last: int, most: int) -> Ints:
    """At most `most` epochs from 0 to `last`: each one at first, then in a constant ratio."""
    epochs = [0]
    while epochs[-1] < last:
        ratio = (last / max(epochs[-1], 1)) ** (1 / (most - len(epochs)))
        epochs.append(max(epochs[-1] + 1, round(epochs[-1] * ratio)))
    return np.array(epochs, dtype=np.int64)


def _first_gradient(training: Training, names: list[str]) -> list[tuple[str, float]]:
    layout, coordinates = training.problem.layout, training.coordinates
    slopes = finite(gradient(training.problem, training.start))
    last, hidden = slopes[: layout.bias], layout.hidden(slopes)
    parts: list[tuple[str, Floats]]
    if layout.size:
        parts = [("output weights", last), ("hidden biases", hidden[-1])]
        parts.append(("hidden weights", hidden[:-1]))
    elif len(last) > _MOST_NAMED_SLOPES:
        parts = [("coefficients", last)]
    elif coordinates.whitening:
        parts = [(f"component {k + 1}", slope) for k, slope in enumerate(last)]
    else:
        varying = [name for name, used in zip(names, coordinates.varying, strict=True) if used]
        parts = list(zip(varying, last, strict=True))
    parts.insert(0, ("intercept", slopes[layout.bias]))
    return [(name, float(np.linalg.norm(part))) for name, part in parts]
