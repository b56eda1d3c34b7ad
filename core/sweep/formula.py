"""A typed formula with parameters t0, t1, …, fitted to every set and target of a stack."""

import numpy as np

from core.arrays import Floats
from core.limits import LIMITS
from core.messages import Note, Refusal, counted, first_of_each, listing
from core.models.formula import Formula
from core.models.inputs import Inputs
from core.models.parsing import parse
from core.progress import checkpoint
from core.settings.model import Model
from core.solvers.nonlinear import MOST_STEPS, Outcome, levenberg_marquardt
from core.sweep.fits import PIECE, Fits, Stack, Weights

# Most runs end within this many steps.
_USUAL_STEPS = 40

_ENDINGS = {
    Outcome.NOT_UNIQUE: (
        "The data cannot tell {names} apart from the other parameters, so other values fit "
        "equally well. Remove a parameter from the formula."
    ),
    Outcome.PLATEAU: (
        "{fit} stopped on a plateau, where a small change in {names} has no effect. Try another "
        "start."
    ),
    Outcome.NO_SLOPE: (
        "{fit} could not adjust {names}: the formula has no slope there, as when a negative "
        "number is raised to a power that varies. Try another start, or data with x above 0."
    ),
    Outcome.STUCK: (
        "{fit} stopped where no small step lowers the error, though the slope is not zero: at a "
        "corner of the formula, at the edge of where it is defined, or in an endless valley. Try "
        "another start."
    ),
    Outcome.OUT_OF_STEPS: (
        "{fit} had not settled after {steps:,} steps, and the parameters may be running off to "
        "infinity. Try another start, or a simpler formula."
    ),
}


class FormulaFits(Fits):
    """A sweep of one value."""

    task = "regression"

    def __init__(self, formula: Formula, start: Floats, stack: Stack, most_steps: int) -> None:
        self.formula, self.start, self._most_steps = formula, start, most_steps
        self._x, self._y = stack.x[0], stack.y[0, 0]
        sets, targets, rows = stack.y.shape
        y, set_of_run = stack.y.reshape(-1, rows), np.arange(sets).repeat(targets)
        at_once = max(1, PIECE // (rows * (formula.parameters + len(stack.inputs))))
        found = [
            levenberg_marquardt(formula, stack.x[set_of_run[runs]], y[runs], start, most_steps)
            for runs in (slice(first, first + at_once) for first in range(0, len(y), at_once))
        ]
        self.parameters = np.concatenate([f.parameters for f in found]).reshape(sets, targets, -1)
        self.train_error = np.concatenate([f.squares for f in found]).reshape(sets, -1, 1) / rows
        self._outcomes = np.concatenate([f.outcomes for f in found])
        self._culprits = np.concatenate([f.culprits for f in found])

    def predict(self, x: Floats) -> Floats:
        """NaN where the fitted formula is undefined."""
        return self.formula.values(x[:, None, None], self.parameters[:, :, None, None])

    def weights(self) -> Weights:
        t = self.parameters[0, :1]
        return Weights([f"t{j}" for j in range(t.size)], np.zeros(1), t, lambda: t)

    def notes(self) -> list[Note]:
        notes = []
        for outcome, message in _ENDINGS.items():
            if (runs := self._outcomes == outcome).any():
                names = [f"t{j}" for j in np.flatnonzero(self._culprits[runs].any(axis=0))]
                fit = "The fit" if len(runs) == 1 else "At least one fit"
                code = "not_unique" if outcome is Outcome.NOT_UNIQUE else "not_converged"
                words = message.format(fit=fit, names=listing(names), steps=self._most_steps)
                notes.append(Note(code=code, message=words))
        return first_of_each(notes)

    def error_at(self, parameters: Floats) -> Floats:
        """The first set's mean squared error at each of (k, parameters); NaN where undefined."""
        errors = np.empty(len(parameters))
        at_once = max(1, PIECE // len(self._y))
        for first in range(0, len(errors), at_once):
            checkpoint()
            some = slice(first, first + at_once)
            residuals = self.formula.values(self._x, parameters[some, None]) - self._y
            errors[some] = np.vecdot(residuals, residuals) / len(self._y)
        return errors

    def error_seconds(self, points: int) -> float:
        """About how long `error_at` takes."""
        return 3e-9 * points * len(self._y) * len(self.formula.steps)


def fit_formula(model: Model, stack: Stack) -> FormulaFits:
    """Descend from the model's start. The valley that is found need not be the deepest."""
    formula = _read(model, stack.inputs)
    start = _start(model, formula, stack)
    sets, targets, rows = stack.y.shape
    affordable = int(LIMITS.seconds / (sets * targets * _step_seconds(formula, rows)))
    # The slopes are held about four times over while the chain rule works through the formula.
    if affordable < _USUAL_STEPS or 4 * rows * formula.parameters > LIMITS.held_numbers:
        raise Refusal(
            f"Fitting this formula to {counted(rows, 'row')} would take too long. Use fewer rows, "
            "fewer parameters, or fewer folds or resamples.",
            "model",
            "formula",
        )
    return FormulaFits(formula, start, stack, min(affordable, MOST_STEPS))


def formula_seconds(model: Model, inputs: Inputs, rows: int) -> float:
    """About how long one fit takes, when many are done together."""
    return _USUAL_STEPS * _step_seconds(_read(model, inputs), rows)


def _step_seconds(formula: Formula, rows: int) -> float:
    p = formula.parameters
    return 1e-9 * ((rows + 10) * (len(formula.steps) * (4 + p / 4) + p * p / 2) + p**3)


def _read(model: Model, inputs: Inputs) -> Formula:
    formula = parse(model.formula, inputs, "model", "formula", parameters=True)
    if not formula.parameters:
        raise Refusal(
            f'"{formula.text}" has nothing to fit. Write t0, t1, … for the unknown numbers, as '
            "in t0*exp(t1*x).",
            "model",
            "formula",
        )
    return formula


def _start(model: Model, formula: Formula, stack: Stack) -> Floats:
    start = np.ones(formula.parameters) if model.start is None else np.array(model.start, float)
    if len(start) != formula.parameters:
        raise Refusal(
            f"The formula has {counted(formula.parameters, 'parameter')}, but the start has "
            f"{counted(len(start), 'number')}. Give one number for each of t0, t1, …",
            "model",
            "start",
        )
    if place := formula.undefined_on(stack.inputs, stack.x, stack.source_rows, start):
        raise Refusal(
            f"At the start ({', '.join(f'{t:g}' for t in start)}) the formula is undefined or too "
            f"large {place}. Choose another start, or change the formula.",
            "model",
            "start",
        )
    return start
