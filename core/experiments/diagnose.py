"""POST /diagnose: whether a model underfits or overfits, and what to try."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from core.data.dataset import Dataset
from core.data.splits import fold_rows
from core.experiments.common import data_notes, experiment, standard_error
from core.experiments.cv import FoldErrors, cross_validate, cv_seconds
from core.experiments.rivals import Remedy, Verdict, describe, remedies, rival_plans
from core.experiments.study import Study
from core.progress import claim
from core.settings.evaluation import Experiment, Folds, Split, folds_setting
from core.settings.fields import Result, seed_setting
from core.sweep.plan import Plan, resolve

# A rival must lower the expected error by this share to count.
_CLEAR_GAIN = 0.1


class DiagnoseRequest(Experiment):
    split: Split = Split()
    folds: Folds = folds_setting()
    seed: int = seed_setting("Another seed shuffles the rows into other folds.")


class DiagnoseResult(Result):
    verdict: Verdict
    sentence: str
    """The verdict in words, with the numbers behind it."""
    train_error: float
    cv_error: float
    cv_se: float
    bias2: float | None
    variance: float | None
    noise: float | None
    """The three are null where the truth is unknown."""
    remedies: list[Remedy]


@dataclass(frozen=True, eq=False)
class _Rival:
    """A nearby model that does better."""

    plan: Plan
    value: Any
    error: float
    richer: bool


@experiment
def diagnose(request: DiagnoseRequest, data: Dataset) -> DiagnoseResult:
    """A model fits badly when a nearby one does clearly better. Which one says how."""
    model = resolve(request.model, data)
    folding, _ = fold_rows(data, request.split, request.folds, request.seed)
    plans = rival_plans(model, data, folding.rows)
    scored = [Plan.single(model)] if data.truth else plans
    seconds = sum(cv_seconds(plan, data, folding) for plan in scored)
    claim(seconds, "Use fewer folds, a simpler model, or fewer rows.", "model")
    errors = [cross_validate(plan, data, folding) for plan in scored]
    train, held = errors[0].train[:, 0].mean(), errors[0].pooled[0]
    # Errors far below the spread of y are all as good as each other.
    slack = (1e-2 if data.classes else 1e-3) * data.y[folding.rows].var() + 1e-300
    bias2 = variance = noise = None
    if data.truth:
        study = Study.of(data, folding.rows, request.seed, None, 8)
        noise = study.noise or 0.0
        verdict, rival, bias2, variance = _by_truth(study, plans, noise, slack)
        facts = "bias² is {}, variance {} and noise {}".format(*_figures(bias2, variance, noise))
        if not study.is_exact(plans[0]):
            facts = f"roughly, {facts}"
        measure = "expected error"
        own = bias2 + variance + noise
    else:
        verdict, rival = _by_folds(plans, errors, slack)
        facts = "CV error is {} and training error {}".format(*_figures(held, train))
        measure, own = "CV error", held
    if rival:
        gain = f"{min(1 - rival.error / own, 0.99):.0%}" + (
            " or more" if rival.error < own / 100 else ""
        )
        ending = f"{describe(rival.plan, rival.value)} cuts the {measure} by {gain}"
    else:
        ending = "no nearby model does clearly better"
        ending = ending if verdict == "about_right" else "a small change of model is not enough"
    return DiagnoseResult(
        verdict=verdict,
        sentence=f"{verdict.replace('_', ' ').capitalize()}: {facts}; {ending}.",
        train_error=train,
        cv_error=held,
        cv_se=errors[0].se[0],
        bias2=bias2,
        variance=variance,
        noise=noise,
        remedies=remedies(verdict, model, data, (rival.plan, rival.value) if rival else None),
        notes=data_notes(data, folding.rows),
    )


def _by_truth(
    study: Study, plans: list[Plan], noise: float, slack: float
) -> tuple[Verdict, _Rival | None, float, float]:
    # Every model meets the same training sets, so a few are enough to compare them.
    sampled = [plan for plan in plans if not study.is_exact(plan)]
    count = min((study.affordable(plan, seconds=0.05) for plan in sampled), default=2)
    found = [
        study.decompose(plan, min(count, 50) if plan in sampled else 2).parts for plan in plans
    ]
    bias2, variance = float(found[0].bias2[0]), float(found[0].variance[0])
    rivals = [
        _Rival(plan, value, b + v + noise, richer=bias2 - b > variance - v)
        for plan, parts in zip(plans, found, strict=True)
        for value, b, v in zip(
            plan.values, parts.bias2.tolist(), parts.variance.tolist(), strict=True
        )
        if b + v + noise + slack < (1 - _CLEAR_GAIN) * (bias2 + variance + noise + slack)
    ]
    verdict, rival = _judge(rivals)
    if rival is None and max(bias2, variance) > max(noise + 10 * slack, 2 * min(bias2, variance)):
        verdict = "underfitting" if bias2 > variance else "overfitting"
    return verdict, rival, bias2, variance


def _by_folds(
    plans: list[Plan], errors: list[FoldErrors], slack: float
) -> tuple[Verdict, _Rival | None]:
    own, rivals = errors[0], []
    error, train = own.pooled[0], own.train[:, 0].mean()
    for plan, other in zip(plans, errors, strict=True):
        # The folds are the same, so the gain is surer than either error.
        several = len(own.train) > 1
        doubt = standard_error(own.held_out[:, :1] - other.held_out) if several else own.se[0]
        needed = np.maximum(_CLEAR_GAIN / 2 * error + slack, np.minimum(doubt, error / 3))
        richer = (other.train.mean(axis=0) < train).tolist()
        rivals += [
            _Rival(plan, plan.values[k], other.pooled[k], richer[k])
            for k in np.flatnonzero(error - other.pooled > needed).tolist()
        ]
    verdict, rival = _judge(rivals)
    if rival is None and error > 3 * train + 10 * slack:
        verdict = "overfitting"
    return verdict, rival


def _judge(rivals: list[_Rival]) -> tuple[Verdict, _Rival | None]:
    if not rivals:
        return "about_right", None
    lowest = min(rival.error for rival in rivals)
    # Of rivals that are about as good, the first listed is the smallest change in kind.
    best = next(rival for rival in rivals if rival.error <= 1.01 * lowest)
    return "underfitting" if best.richer else "overfitting", best


def _figures(*values: float) -> list[str]:
    """What is nothing beside the largest is called that."""
    least = max(1e-4 * sorted(values)[1], 1e-25)
    return [_figure(v) if v >= least else "about 0" for v in values]


def _figure(value: float) -> str:
    if 1e-4 <= value < 1e6:
        return f"{float(f'{value:.{2 if value < 1 else 3}g}'):,g}"
    digits, power = f"{value:.1e}".split("e")
    return f"{digits}×10{str(int(power)).translate(str.maketrans('-0123456789', '⁻⁰¹²³⁴⁵⁶⁷⁸⁹'))}"
