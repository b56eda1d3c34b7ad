"""The nearby models that a diagnosis compares with, and the remedies that it offers."""

from contextlib import suppress
from typing import Any, Literal

from core.arrays import Ints
from core.data.dataset import Dataset
from core.limits import LIMITS
from core.messages import Refusal
from core.models.monomials import term_count
from core.settings.fields import Part
from core.settings.model import KINDS, Model
from core.sweep.cost import cost_of
from core.sweep.plan import Plan, axes_of, largest_size

Verdict = Literal["underfitting", "about_right", "overfitting"]

# A sweep of rivals may take this many times as long as the model itself, or this many seconds.
_SLOWER, _QUICK = 8, 0.004


class Remedy(Part):
    label: str
    change: dict[str, Any] | None
    """Settings to merge into the request, such as {"model": {"degree": 3}}; null for advice."""


def rival_plans(model: Model, data: Dataset, rows: Ints) -> list[Plan]:
    """Sweeps of simpler and richer models. The first value of the first is the model itself."""
    axes, own = axes_of(model), Plan.single(model)
    plans = []
    if model.degree is not None:
        d = model.degree
        nearby = {0, 1, 2, 3, 5, d // 2, d - 2, d - 1, d + 1, d + 2, d + 4} - {d}
        plans.append(Plan(model, "degree", sorted(v for v in nearby if 0 <= v <= LIMITS.degree)))
    if model.size is not None:
        s, top = model.size, min(largest_size(model, data.inputs), 1000)
        nearby = {s // 4, 2 * s} if model.descent else {s // 4, s // 2, s - 2, s + 2, 2 * s + 2}
        plans.append(Plan(model, "size", sorted({min(v, top) for v in nearby if v >= 1} - {s})))
    if model.lam > 0:
        factors = [10, 0.1] if model.descent else [100, 10, 3, 0.3, 0.1, 0.01, 0.001]
        plans.append(Plan(model, "lambda", [float(f"{model.lam * k:.2g}") for k in factors]))
    if "epochs" in axes and model.descent:
        e = model.descent.epochs
        epochs = {e // 10, e // 3, min(3 * e + 50, LIMITS.epochs)} - {e}
        plans.append(Plan(model, "epochs", sorted(epochs)))
    if model.kind != "polynomial":
        plans.append(Plan(Model(), "degree", [0, 1, 2, 3, 5]))
    most = max(_SLOWER * _seconds(own, data, len(rows)), _QUICK, len(rows) * 1e-6)
    found = [_affordable(plan, data, len(rows), most) for plan in plans]
    found = [plan for plan in found if plan.values]
    # Where the first sweep shares its columns, the model itself costs nothing more inside it.
    if found and found[0].model is model and found[0].shares_columns:
        first = found.pop(0)
        itself = model.lam if first.over == "lambda" else getattr(model, first.over)
        own = Plan(model, first.over, [itself, *first.values])
    return [own, *found]


def _affordable(plan: Plan, data: Dataset, rows: int, seconds: float) -> Plan:
    """Without unpenalised polynomials that have too many terms, and the slowest values."""
    values = list(plan.values)
    if plan.over == "degree" and not plan.model.lam:
        values = [d for d in values if term_count(data.inputs, d) <= rows / 2]
    while values:
        with suppress(Refusal):
            if _seconds(Plan(plan.model, plan.over, values), data, rows) <= seconds:
                break
        values.pop()
    return Plan(plan.model, plan.over, values)


def _seconds(plan: Plan, data: Dataset, rows: int) -> float:
    return cost_of(plan, data.inputs, data.task, rows).seconds()


def describe(plan: Plan, value: Any) -> str:
    if plan.over == "lambda":
        return f"λ = {value:g}"
    if plan.over == "epochs":
        return f"training for {value:,} epochs"
    if plan.over == "size":
        return f"a size of {value:,}"
    return f"degree {value}" if plan.model.degree is not None else f"a polynomial of degree {value}"


def remedies(
    verdict: Verdict, model: Model, data: Dataset, rival: tuple[Plan, Any] | None
) -> list[Remedy]:
    """The best rival first, then the other standard remedies that apply."""
    found, tried = [], None
    if rival:
        plan, value = rival
        setting = {"descent": {"epochs": value}} if plan.over == "epochs" else {plan.over: value}
        change = {"model": setting} if plan.model.kind == model.kind else None
        found.append(Remedy(label=f"Try {describe(plan, value)}", change=change))
        tried = plan.over
    axes = axes_of(model)
    penalty, terms = "penalty" in KINDS[model.kind].settings, tried not in ("degree", "size")
    advice: list[tuple[bool, str]] = []
    if verdict == "underfitting":
        advice = [
            (terms, "Use more terms or inputs"),
            (model.lam > 0 and tried != "lambda", "Lower λ"),
            ("epochs" in axes and tried != "epochs", "Train for longer"),
        ]
    elif verdict == "overfitting":
        advice = [
            (terms, "Use fewer terms or inputs"),
            (penalty and tried != "lambda", "Raise λ" if model.lam else "Add a penalty"),
            ("epochs" in axes and tried != "epochs", "Stop early, or use dropout"),
        ]
    found += [Remedy(label=label, change=None) for applies, label in advice if applies]
    if verdict == "overfitting":
        more = {"data": {"n": min(4 * len(data.y), LIMITS.rows)}} if data.truth else None
        found.append(Remedy(label="Get more rows", change=more))
    return found
