"""Models trained by gradient descent. A sweep over epochs is one run, with checkpoints."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats, Ints
from core.limits import LIMITS
from core.messages import Note, Refusal, counted
from core.progress import part
from core.settings.fields import Task
from core.settings.model import Descent, Model
from core.solvers.descent.layout import Layout
from core.solvers.descent.run import Runs, descend
from core.sweep.descent_fits import DescentFits
from core.sweep.descent_groups import trainings
from core.sweep.descent_notes import run_notes
from core.sweep.design import Design
from core.sweep.fits import Fits, Stack

VARIANT_AXES = ("lambda", "l1_ratio", "dropout")
"""The values of these axes descend together."""
_SETUP_SECONDS = 1e-4


def fit_descent(
    model: Model, stack: Stack, epochs: Sequence[int], variants: Sequence[Model] = ()
) -> Fits:
    """The model after each number of epochs. With patience, the best weights up to then.

    `variants` take the model's place, and differ from it only in λ, α or dropout.
    """
    descent, variants = model.descent or Descent(), variants or [model]
    marks = np.array(sorted(set(epochs)), dtype=np.int64)
    design, layout = learn_design(model, stack)
    sets, targets, _ = stack.y.shape
    check_held(sets * targets * len(epochs), layout)
    shape = sets, targets, len(variants), len(marks)
    parameters, errors = np.empty((*shape, layout.length)), np.empty(shape)
    notes: list[Note] = []
    validation, done = stack.validation if descent.patience else None, 0.0
    for training in trainings(variants, stack, validation, design, layout, marks):
        with part(done, done := done + training.y_sd.size * len(marks) / errors.size):
            runs = descend(training.problem, training.start, descent, marks, every_epoch=False)
        kept, kept_epochs = returned(runs, descent, marks)
        kept_errors = runs.train_error[np.arange(len(kept))[:, None], kept_epochs]
        parameters[training.where] = training.parameters(kept)
        errors[training.where] = training.errors(kept_errors)
        notes += run_notes(model, training.problem, runs, said=notes)
    places, swept = marks.searchsorted(epochs), (sets, targets, -1)
    asked = parameters.take(places, axis=3).reshape(*swept, layout.length)
    asked_errors = errors.take(places, axis=3).reshape(swept)
    return DescentFits(stack.task, design, layout, asked, asked_errors, notes)


def descent_seconds(model: Model, task: Task, rows: int, width: int, variants: int) -> float:
    """Roughly how long one set takes. `width` counts terms, or for a network, inputs."""
    descent, layout, rows = model.descent or Descent(), _layout(model, width), max(rows, 1)
    whitening = 2e-9 * rows * width * min(rows, width) if descent.whiten else 0.0
    if variants == 1:
        epoch = layout.epoch_seconds(descent, rows)
    else:
        epoch = variants * layout.shared_epoch_seconds(descent, rows, task)
    return _SETUP_SECONDS + 5e-9 * rows * width + whitening + (descent.epochs + 1) * epoch


def learn_design(model: Model, stack: Stack) -> tuple[Design, Layout]:
    """The columns that the model's first layer weighs, and the layout of its parameters."""
    columns: dict[str, object] = {"descent": model.descent or Descent()}
    if model.kind == "network":
        columns |= {"kind": "polynomial", "degree": 1, "center": False}
    design = Design.learn(model.model_copy(update=columns), stack)
    return design, _layout(model, design.basis.width)


def _layout(model: Model, width: int) -> Layout:
    size = (model.size or 0) if model.kind == "network" else 0
    return Layout(width, size, model.activation == "relu")


def check_held(fits: int, layout: Layout) -> None:
    """Refuse to keep more parameters than memory allows. A run holds a few copies of its own."""
    if (fits + 3) * layout.length > LIMITS.held_numbers // 4:
        raise Refusal(
            f"Keeping {counted(fits, 'fit')} of {counted(layout.length, 'weight')} needs too much "
            "memory. Use a smaller model, or fewer values.",
            "model",
        )


def returned(runs: Runs, descent: Descent, marks: Ints) -> tuple[Floats, Ints]:
    """The parameters that runs to each mark return, and the epochs that they come from."""
    if descent.patience:
        return runs.best, runs.best_epochs(marks)
    return runs.latest, np.minimum(marks, runs.stopped_epoch[:, None])
