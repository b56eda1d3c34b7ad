"""The checks and notes that every experiment on data shares."""

from collections.abc import Callable
from functools import wraps

import numpy as np
from pydantic import ValidationError

from core.arrays import Floats, Ints
from core.compiled import kernel
from core.data.dataset import Dataset
from core.limits import LIMITS
from core.messages import Note, Refusal, counted
from core.models.scaling import ROUND_OFF, mean_of
from core.progress import claim
from core.sweep.fits import Weights

_FEW_OF_A_CLASS = 5


def experiment[**Arguments, Answer](
    run: Callable[Arguments, Answer],
) -> Callable[Arguments, Answer]:
    """Let a wild fit overflow quietly on the way, but never into the answer."""

    @wraps(run)
    def guarded(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
        try:
            with np.errstate(all="ignore"):
                return run(*args, **kwargs)
        except (ValidationError, np.linalg.LinAlgError) as error:
            if isinstance(error, ValidationError) and error.errors()[0]["type"] != "finite_number":
                raise
            raise Refusal(
                "The numbers in this fit grow too large or too small to compute with. Rescale "
                "the data, or use a simpler model.",
                "model",
                code="overflow",
            ) from error

    return guarded


def data_notes(data: Dataset, rows: Ints | None = None, few: int = _FEW_OF_A_CLASS) -> list[Note]:
    """The notes from reading the data, and on the target in the rows that are learnt from."""
    notes, y = (
        list(data.notes),
        data.y if rows is None or len(rows) == len(data.y) else data.y[rows],
    )
    if data.classes:
        ones = int(y.sum())
        if (rarest := min(ones, len(y) - ones)) < few:
            message = (
                f'The class "{data.classes[ones == rarest]}" has only {counted(rarest, "row")} to '
                "learn from, so these results are unreliable."
            )
            notes.append(Note(code="rare_class", message=message))
    elif is_constant(y):
        message = f"{data.target} has the same value in every row, so there is nothing to explain."
        notes.append(Note(code="constant_target", message=message))
    return notes


def is_constant(y: Floats) -> bool:
    low, high = y.min(), y.max()
    return bool(high - low <= 2 * ROUND_OFF * max(abs(low), abs(high)))


@kernel("f8[::1](f8[:, :])")
def standard_error(values: Floats) -> Floats:
    """Of each column's mean. Deviations are scaled first, since their squares could overflow."""
    count, errors = len(values), np.empty(values.shape[1])
    for j in range(len(errors)):
        mean, largest, total = mean_of(values[:, j]), 1e-300, 0.0
        for i in range(count):
            largest = max(largest, abs(values[i, j] - mean))
        for i in range(count):
            total += ((values[i, j] - mean) / largest) ** 2
        errors[j] = largest * np.sqrt(total / (count * (count - 1)))
    return errors


def check_defined(values: Floats) -> None:
    if np.count_nonzero(np.isnan(values)):
        raise Refusal(
            "A fit is undefined, or overflows, at a point that it is scored on but was not trained "
            "on. Use a formula or terms that are defined over the whole range of the inputs.",
            "model",
        )


def check_response(numbers: int, remedy: str, *loc: str) -> None:
    if numbers > LIMITS.response_numbers:
        raise Refusal(
            f"The answer would hold {numbers:,} numbers, and the limit is "
            f"{LIMITS.response_numbers:,}. {remedy}",
            *loc,
            code="too_much_work",
        )
    claim(numbers * 2e-7, remedy, *loc)


def range_notes(weights: Weights) -> list[Note]:
    if not any(np.count_nonzero(np.isnan(a)) for a in (weights.coefficients, weights.intercepts)):
        return []
    message = (
        "In the data's own units some coefficients are too large or too small to write down, and "
        "are left empty. The fit is not affected. Rescale x to see them."
    )
    return [Note(code="coefficient_out_of_range", message=message)]
