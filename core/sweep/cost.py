"""How long a sweep will take, estimated from its sizes before anything is allocated.

The constants are seconds on one ordinary core. `benchmarks/survey.py` compares them with the truth.
"""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from core.limits import LIMITS
from core.messages import Refusal
from core.models.inputs import Inputs
from core.settings.fields import Task
from core.settings.model import Model
from core.solvers.newton import MANY_TERMS
from core.solvers.sparse import FEWEST_ROWS, RARITY, are_enough
from core.sweep.descent import VARIANT_AXES, descent_seconds
from core.sweep.formula import formula_seconds
from core.sweep.plan import Plan, is_exact, parameter_count


@dataclass(frozen=True)
class Cost:
    """Seconds for one training set, over all the values of a sweep."""

    reading: float = 0.0
    """Building and summarising its columns: once, however many targets it has."""
    solving: float = 0.0
    """For each target."""
    predicting: float = 0.0
    """For each row predicted."""
    numbers: int = 0
    """About how many numbers its fits hold, for each target."""

    def __add__(self, other: Cost) -> Cost:
        return Cost(
            self.reading + other.reading,
            self.solving + other.solving,
            self.predicting + other.predicting,
            self.numbers + other.numbers,
        )

    def seconds(self, sets: int = 1, predicted: int = 0) -> float:
        return sets * (self.reading + self.solving + predicted * self.predicting)


def cost_of(plan: Plan, inputs: Inputs, task: Task, rows: int) -> Cost:
    """Refuses a model with more terms, or larger arrays, than the limits allow."""
    if (key := (inputs, task, rows)) not in plan.memo:
        plan.memo[key] = _of_plan(plan, inputs, task, rows)
    cost: Cost = plan.memo[key]
    return cost


def tracing_seconds(model: Model, inputs: Inputs, task: Task, n: int) -> float:
    """For finding where each term enters or leaves a path. There is about one event a term."""
    p = parameter_count(model, inputs)
    r, k = min(n, p + 1), min(p, n / max(model.alpha, 0.1) ** 0.5)
    if task == "classification":
        k = min(k, n / 2) if model.alpha == 1 else k
        full = 1 - _rare_terms(model, inputs, n) / max(p, 1)
        return k * (3e-5 + n * (p * full * 3e-9 + (k * full) ** 2 * 6e-11) + k**3 * 2e-11)
    beyond_cache = 3 if p * r > 1e6 else 1
    reading = r * (p * 4e-10 + k * 1e-9) * beyond_cache
    return 1.2 * k * (2e-6 + reading + (model.alpha < 1) * k**3 * 8e-12)


def _of_plan(plan: Plan, inputs: Inputs, task: Task, rows: int) -> Cost:
    if plan.over == "epochs" or plan.shares_columns:
        widths = plan.widths(inputs) if plan.over in ("degree", "size") else []
        return _cost(plan.extremes[0], inputs, task, rows, len(plan.values), widths)
    if plan.model.descent and plan.over in VARIANT_AXES and plan.model.kind != "network":
        return _cost(plan.extremes[0], inputs, task, rows, len(plan.values), [], together=True)
    each = (
        _cost(plan.at(value), inputs, task, value if plan.over == "n" else rows, 1, [])
        for value in plan.values
    )
    return sum(each, Cost())


def _cost(
    model: Model,
    inputs: Inputs,
    task: Task,
    n: int,
    values: int,
    widths: list[int],
    together: bool = False,
) -> Cost:
    p = parameter_count(model, inputs)
    streamed = is_exact(model) and task == "regression"
    _check_size(model, p, min(n, 16 * p) if streamed else n, len(inputs))
    column = 2e-9 if model.kind == "polynomial" else 1e-8 + 1e-10 * len(inputs)
    predicting = p * column + values * (p * 1e-10 + (3e-9 if task == "regression" else 2e-8))
    if model.kind == "formula":
        return Cost(0, formula_seconds(model, inputs, n), 5e-8, n * (p + 1))
    if model.descent:
        width = len(inputs) if model.kind == "network" else p
        seconds = descent_seconds(model, task, n, width, values if together else 1)
        return Cost(n * width * column, seconds, predicting + p * 1e-9 * values, n + values * p)
    supple = (model.degree or 0) > 5 or (model.size is not None and model.kind != "pca")
    solver = _Solver(task, model.lam > 0, model.alpha, supple, _rare_terms(model, inputs, n))
    reading, solving = _exact(solver, n, p, values, tuple(widths))
    reading += n * p * column + n * len(inputs) * 3e-9
    return Cost(reading, solving, predicting, values * (p + min(n, p + 1)) + n * (not streamed))


class _Solver(NamedTuple):
    """All that an exact fit's time depends on, beside its sizes."""

    task: Task
    penalised: bool
    alpha: float
    supple: bool
    """Whether the columns can bend sharply in one place."""
    rare: int
    """How many of them are indicators of rare levels."""


def _rare_terms(model: Model, inputs: Inputs, n: int) -> int:
    """How many terms add next to nothing to a logistic fit's pass over the rows."""
    # Without a penalty, other bases are made orthonormal, which fills their columns in.
    kept = model.kind == "polynomial" or (model.lam > 0 and model.kind != "terms")
    if n < FEWEST_ROWS or not kept:
        return 0
    rare, terms = _rare_levels(inputs), parameter_count(model, inputs)
    return rare if rare < terms and are_enough(rare, terms) else 0


@lru_cache(maxsize=256)
def _rare_levels(inputs: Inputs) -> int:
    """Only so many levels of a category can be common."""
    levels = Counter(one.marks[0] for one in inputs if one.marks)
    return sum(max(count - RARITY, 0) for count in levels.values())


@lru_cache(maxsize=1024)
def _exact(
    solver: _Solver, n: int, p: int, values: int, widths: tuple[int, ...]
) -> tuple[float, float]:
    """Reading the columns, once they are built, and solving."""
    r = min(n, p + 1)
    reading = 2e-6 + n * p * 2e-9
    # Many columns that do not bend sharply are nearly always factored from their inner products.
    quicker = 0.5 if p > 100 and not solver.supple else 1
    reading += quicker * n * p * p * (1e-10 if n * p * p > 1e6 else 3e-10) if n > p else 0
    # Each width starts from the answer at the one before.
    growth = pairwise([0, *sorted(widths)])
    solving = sum(_solving(solver, n, w, r, 1, w - before) for before, w in growth)
    solving = solving or _solving(solver, n, p, r, values, p)
    if solver.task == "regression" and solver.penalised and solver.alpha == 0:
        by_svd = values > 2 and not widths
        reading += _factoring(p, r) * (4 if by_svd else quicker)
    elif not solver.penalised:
        reading += _factoring(p, r) * (1 if p >= n or solver.task != "regression" else 0.04)
    return reading, solving + n * 2e-9


def _factoring(p: int, r: int) -> float:
    """A QR of p columns of r numbers. Larger ones go in blocks, which is quicker."""
    return p * r * r * (1e-10 + 1.5e-10 * min(60 / max(r, 1), 1) ** 2)


def _solving(solver: _Solver, n: int, p: int, r: int, values: int, new: int) -> float:
    """`new` of the p terms were not in the problem before."""
    task, penalised, alpha, supple, rare = solver
    sparse = penalised and alpha > 0
    k = min(p, n / max(alpha, 0.1) ** 0.5 if sparse else n)
    if task == "classification":
        near_separable = 20 * p > n
        steps: float = (4 if 3 * new < p or not sparse else 10) + 2 * values
        steps = steps if penalised else 18 if near_separable else 8
        # Supple columns separate one group of rows after another, and each takes many steps.
        steps = max(steps, min(2 * p, 72)) if supple and not penalised and p > 10 else steps
        active = k if not sparse else min(k, n / 2) if alpha == 1 else min(p, 2.5 * k)
        full = 1 - rare / p if rare < p else 1
        reading = p * full * (2.5e-9 if n * p > 1e6 else 1e-9)
        renewed = 2e-6 + n * (5e-9 + reading + (active * full) ** 2 * 3e-11) + active**3 * 2e-11
        if active <= MANY_TERMS or (supple and not penalised):
            return steps * (renewed + min(active, 40) ** 3 * 8e-11)
        # With many terms, most steps reuse an old factor.
        reusing = 1e-6 + n * (5e-9 + reading / 3) + active**2 * 3e-10
        return (min(steps / 3, 2 + values**0.6) + 0.5) * renewed + (12 + 7 * values) * reusing
    if not sparse:
        # A resample repeats a third of its rows, so its terms outnumber the others sooner.
        is_wide = p > (max(n, 64) if penalised else 0.6 * n) and values == 1
        return values * (2e-8 + p * r * 3e-10) + is_wide * (1e-5 + 0.7 * _factoring(p, r))
    steps = 2 * values + 3 * min(k, new, 30) + min(k, new) / 4
    return (
        steps * (3e-7 + (min(p, 2 * k) + p / 8) * r * (3e-10 if 2 * p > n > 30 else 1.5e-10))
        + (alpha < 1) * (values + 5) * k**3 * 7e-12
    )


def _check_size(model: Model, terms: int, rows: int, inputs: int) -> None:
    smaller = "degree" if model.kind == "polynomial" else "size"
    if terms > LIMITS.terms * (20 if model.kind == "network" else 1):
        raise Refusal(
            f"With {inputs:,} inputs, {smaller} {model.degree or model.size} gives {terms:,} "
            f"terms, and the limit is {LIMITS.terms:,}. Lower the {smaller} or use fewer inputs.",
            "model",
            smaller,
            code="too_much_work",
        )
    if model.kind != "network" and terms * rows > LIMITS.held_numbers:
        raise Refusal(
            f"{terms:,} terms on this many rows need more memory than one request may use. Lower "
            f"the {smaller}, or use fewer inputs or rows.",
            "model",
            smaller,
            code="too_much_work",
        )
