"""Models trained by gradient descent. A sweep over epochs is one run, with checkpoints."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.limits import LIMITS
from core.messages import Note, Refusal, counted, first_of_each
from core.models.objective import LARGEST_SCORE, bounded, strengths
from core.models.scaling import moments, spread
from core.settings.fields import Task
from core.settings.model import Descent, Model
from core.solvers.descent.coordinates import Coordinates
from core.solvers.descent.layout import Layout
from core.solvers.descent.run import Problem, Run, descend
from core.sweep.design import Design
from core.sweep.fits import PIECE, Fits, Stack, Weights

_SETUP_SECONDS = 1e-4
# A stable learning rate is worked out for a message only where that is quick.
_QUICK_COLUMNS = 200

SEPARABLE = Note(
    code="separable",
    message="The classes are separable, so the weights keep growing for as long as training goes "
    "on. A penalty or early stopping holds them.",
)
_DEAD_START = Note(
    code="dead_start",
    message="A network that starts at zero has no gradient in any weight, so it learns only a "
    "constant. Start from Xavier.",
)


@dataclass(eq=False)
class DescentFits(Fits):
    task: Task
    design: Design
    """The columns of a linear model, or the scaled inputs of a network."""
    layout: Layout
    parameters: Floats
    """(sets, targets, values, parameters), on the design's columns and in y's units."""
    train_error: Floats
    remarks: list[Note]

    def predict(self, x: Floats) -> Floats:
        sets, targets, values, length = self.parameters.shape
        parameters = self.parameters.reshape(sets, targets * values, length)
        with np.errstate(over="ignore", invalid="ignore"):
            scores = self.layout.scores(parameters, self.design.columns(x))
        if self.layout.size:  # A network is defined everywhere, so NaN can only be an overflow.
            scores = finite(scores)
        return bounded(scores).reshape(sets, targets, values, -1)

    def pieces(self, rows: int) -> list[slice]:
        # Many wide networks can afford only a few rows at once.
        step = max(16, PIECE // self.breadth())
        return [slice(start, start + step) for start in range(0, rows, step)]

    def breadth(self) -> int:
        sets = len(self.parameters)
        return self.train_error.size * (1 + self.layout.size) + sets * self.layout.inputs

    def weights(self) -> Weights:
        parameters, bias = self.parameters[0, 0], self.layout.bias
        if not self.layout.size:
            return self.design.weights(parameters[:, bias], parameters[:, :bias])
        if parameters.size > LIMITS.response_numbers // 2:
            raise Refusal(
                f"The network has too many weights to list ({parameters.size:,}). Use fewer "
                "hidden units or inputs.",
                "model",
                "size",
            )
        return self._network_weights(parameters)

    def _network_weights(self, parameters: Floats) -> Weights:
        """ŷ = intercept + Σ [unit k → output] · activation([unit k bias] + Σ [x → unit k] · x)

        In the data's units, so that this formula gives the predictions. The penalty sees no bias.
        """
        values, size, inputs = len(parameters), self.layout.size, self.layout.inputs
        layer = self.layout.hidden(parameters).swapaxes(1, 2).reshape(values * size, inputs + 1)
        # Each hidden unit is a linear model of the inputs.
        units = self.design.weights(layer[:, -1], layer[:, :-1])
        names = [f"unit {k + 1} → output" for k in range(size)]
        for k in range(size):
            names += [*(f"{name} → unit {k + 1}" for name in units.terms), f"unit {k + 1} bias"]

        def listed(weights: Floats, biases: Floats) -> Floats:
            hidden = np.column_stack([weights, biases]).reshape(values, -1)
            return np.hstack([parameters[:, :size], hidden])

        return Weights(
            names,
            parameters[:, size],
            listed(units.coefficients, units.intercepts),
            listed(units.standardized, np.zeros(values * size)),
        )

    def notes(self) -> list[Note]:
        return first_of_each([*self.remarks, *self.design.notes()])


@dataclass(frozen=True, eq=False)
class Training:
    """One set and target, as descent sees it, with the way back to the model's own units."""

    problem: Problem
    coordinates: Coordinates
    start: Floats
    y_mean: float
    y_sd: float

    def parameters(self, inner: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            return finite(self.coordinates.restored(inner, self.y_mean, self.y_sd))

    def errors(self, inner: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return np.minimum(inner * self.y_sd**2, LARGEST_SCORE**2)


def finite(values: Floats) -> Floats:
    """Bound values in place. An overflow that left NaN counts as huge."""
    values[np.isnan(values)] = LARGEST_SCORE
    return bounded(values)


def fit_descent(model: Model, stack: Stack, epochs: Sequence[int]) -> Fits:
    """The model after each number of epochs. With patience, the best weights up to then."""
    descent = model.descent or Descent()
    marks, places = np.unique(np.array(epochs, dtype=np.int64), return_inverse=True)
    design, layout = learn_design(model, stack)
    shape = (*stack.y.shape[:2], len(places))
    check_held(int(np.prod(shape)), layout)
    parameters, errors = np.empty((*shape, layout.length)), np.empty(shape)
    notes: list[Note] = []
    validation = stack.validation if descent.patience else None
    for where, training in trainings(model, stack, validation, design, layout):
        run = descend(training.problem, training.start, descent, marks)
        kept, kept_epochs = returned(run, descent, marks)
        parameters[where] = training.parameters(kept)[places]
        errors[where] = training.errors(run.train_error[kept_epochs])[places]
        notes += run_notes(model, training, run, said=notes)
    return DescentFits(stack.task, design, layout, parameters, errors, notes)


def descent_seconds(model: Model, rows: int, width: int) -> float:
    """Roughly how long one fit takes. `width` counts terms, or for a network, inputs."""
    descent = model.descent or Descent()
    whitening = 2e-9 * rows * width * min(rows, width) if descent.whiten else 0.0
    epoch = _layout(model, width).epoch_seconds(descent, max(rows, 1))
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


def trainings(
    model: Model, stack: Stack, validation: Stack | None, design: Design, layout: Layout
) -> Iterator[tuple[tuple[int, int], Training]]:
    """What descent sees of each (set, target), learnt from its training rows alone."""
    descent = model.descent or Descent()
    l1, l2 = strengths(model.lam, model.alpha)
    if descent.whiten and l1:
        raise Refusal(
            "Whitening mixes the columns, so a step can no longer set one coefficient to zero, "
            "as the lasso and the elastic net must. Turn off whiten, or use ridge.",
            *("model", "descent", "whiten"),
        )
    assert validation or not descent.patience
    sets, targets, _ = stack.y.shape
    y_mean, y_sd = np.zeros((sets, targets)), np.ones((sets, targets))
    if descent.normalize_target and stack.task == "regression":
        y_mean, y_sd = moments(stack.y.copy())
        y_sd[spread(y_mean, y_sd) == 0] = 1
    columns = design.columns(stack.x)
    if validation:
        held_columns = design.columns(validation.x)
        held_y = np.broadcast_to(validation.y, (sets, targets, validation.y.shape[-1]))

    starts: dict[Layout, Floats] = {}
    for s in range(sets):
        coordinates = Coordinates.plain(layout, design.scaling.factor[s] != 0)
        if descent.whiten:
            coordinates = coordinates.whitened(columns[s], penalised=l2 > 0)
        inner, x = coordinates.inner, coordinates.rows(columns[s])
        if inner not in starts:
            starts[inner] = inner.start(descent)
        for t in range(targets):
            mean, sd = float(y_mean[s, t]), float(y_sd[s, t])
            train, held = (x, (stack.y[s, t] - mean) / sd), None
            if validation:
                held = coordinates.rows(held_columns[s]), (held_y[s, t] - mean) / sd
            problem = Problem(inner, stack.task, train, held, *coordinates.strengths(l1, l2, sd))
            yield (s, t), Training(problem, coordinates, starts[inner], mean, sd)


def returned(run: Run, descent: Descent, marks: Ints) -> tuple[Floats, Ints]:
    """The parameters that a run to each mark returns, and the epochs that they come from."""
    if descent.patience:
        return run.best, run.best_epochs(marks)
    return run.latest, np.minimum(marks, run.stopped_epoch)


def run_notes(model: Model, training: Training, run: Run, said: Sequence[Note] = ()) -> list[Note]:
    """What the reader should know about a run, unless it has been said about another."""
    descent, problem = model.descent or Descent(), training.problem
    codes, notes = {note.code for note in said}, []
    if run.diverged and "diverged" not in codes:
        notes.append(Note(code="diverged", message=_diverged(model, problem, run)))
    if problem.layout.size and descent.init == "zeros" and "dead_start" not in codes:
        notes.append(_DEAD_START)
    free = not (problem.layout.size or model.lam or descent.dropout or descent.patience)
    if problem.task == "classification" and free and "separable" not in codes:
        (x, y), last = problem.train, run.latest[-1]
        with np.errstate(over="ignore", invalid="ignore"):
            separated = np.all((x @ last[:-1] + last[-1]) * (y - 0.5) > 0)
        if separated and y.min() < y.max():
            notes.append(SEPARABLE)
    return notes


def _diverged(model: Model, problem: Problem, run: Run) -> str:
    descent, x = model.descent or Descent(), problem.train[0]
    remedy = "Lower the learning rate"
    if problem.is_plain_quadratic(descent) and x.shape[1] <= _QUICK_COLUMNS:
        # Steps are stable below 2 over the greatest curvature. 1.9 leaves room for rounding.
        curvature = np.linalg.norm(np.column_stack([x, np.ones(len(x))]), 2) ** 2 / len(x)
        remedy += f" to {1.9 / curvature:.2g} or less"
    if not (model.standardize or descent.whiten):
        remedy += ", or turn on standardize"
    return (
        f"Descent diverged: its steps overshoot, so the loss grows. It ended at epoch "
        f"{run.stopped_epoch:,}. {remedy}."
    )
