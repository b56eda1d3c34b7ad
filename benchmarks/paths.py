"""Regularization paths and their cross-validation. In brackets: the worst KKT violation over λ."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from sklearn import linear_model

from benchmarks.outside import commands, run_outside
from benchmarks.race import Lap, Race
from benchmarks.timing import best_time
from benchmarks.workloads import PathWorkload, path_workloads
from core.arrays import Floats
from core.experiments.cv import CvRequest, cv
from core.settings.evaluation import Sweep
from core.sweep.fits import Weights
from core.sweep.plan import Plan
from core.sweep.run import stack_of, sweep


def races(seed: int, wanted: Callable[[str], bool]) -> Iterator[Race]:
    outside = commands()
    for folds in (False, True):
        for work in path_workloads(seed):
            name = f"{'10-fold CV' if folds else 'Path'}: {work.name}"
            if not wanted(name):
                continue
            race = Race(name, _ours(work, folds), work.cv_target if folds else work.path_target)
            for peer, command in outside.items():
                found = run_outside(command, work, folds) if command else None
                if found:
                    race.peers.append(Lap(peer, found[0], _kkt(work, found[1])))
                else:
                    race.peers.append(Lap(peer, None, "failed" if command else "absent"))
            for peer, call in _scikit_learn(work, folds).items():
                seconds, path = best_time(call)
                race.peers.append(Lap(peer, seconds, "" if path is None else _kkt(work, path)))
            yield race


def _kkt(work: PathWorkload, path: Floats) -> str:
    short = f", {len(path)} of the λ" if len(path) < len(work.lambdas) else ""
    return f"{work.violation(path[:, 0], path[:, 1:]):.0e}{short}"


def _ours(work: PathWorkload, folds: bool) -> Lap:
    data, lambdas = work.data, work.lambdas.tolist()
    if folds:
        over = Sweep(over="lambda", values=lambdas)
        request = CvRequest(model=work.model, sweep=over, folds=work.folds.tolist())
        return Lap("", best_time(lambda: cv(request, data))[0])

    def path() -> Weights:
        stack = stack_of(data, np.arange(len(data.y)))
        return sweep(Plan(work.model, "lambda", lambdas), stack).weights()

    seconds, weights = best_time(path)
    fits = sweep(Plan(work.model, "lambda", lambdas), stack_of(data, np.arange(len(data.y))))
    # Scaled columns have mean 0, so the intercept on them is the mean score.
    intercepts = fits.scores(data.x[None])[0, 0].mean(axis=1)
    return Lap("", seconds, _kkt(work, np.column_stack([intercepts, weights.standardized])))


def _scikit_learn(work: PathWorkload, folds: bool) -> dict[str, Callable[[], Floats | None]]:
    y, lambdas, n = work.data.y, work.lambdas, len(work.data.y)
    splits = [(np.flatnonzero(work.folds != k), np.flatnonzero(work.folds == k)) for k in range(10)]

    def scaled() -> Floats:
        columns: Floats = work.columns - work.columns.mean(axis=0)
        columns /= np.sqrt(np.einsum("ij,ij->j", columns, columns) / n)
        return columns

    def with_mean(beta: Floats) -> Floats:
        return np.column_stack([np.full(len(beta), y.mean()), beta])

    def descent() -> Floats:
        return with_mean(
            linear_model.enet_path(scaled(), y - y.mean(), l1_ratio=work.alpha, alphas=lambdas)[1].T
        )

    def lars() -> Floats:
        knots, _, beta = linear_model.lars_path(
            scaled(),
            y - y.mean(),
            Gram="auto",
            method="lasso",
            alpha_min=lambdas[-1],
            max_iter=2000,
        )
        place = np.interp(-lambdas, -knots, np.arange(len(knots)))
        below = np.minimum(place.astype(int), len(knots) - 2)
        return with_mean((beta[:, below] + (place - below) * np.diff(beta)[:, below]).T)

    def liblinear() -> Floats:
        columns = scaled()
        each = (
            linear_model.LogisticRegression(alpha=n * lam, l1_ratio=1, solver="liblinear").fit(
                columns, y
            )
            for lam in lambdas
        )
        return np.array([np.append(fit.intercept_, fit.coef_) for fit in each])

    def choose(chooser: linear_model.ElasticNetCV) -> None:
        # Scaled once for all folds: a leak, in the peer's favour.
        chooser.fit(scaled(), y)

    if work.logistic and folds:
        chooser = linear_model.LogisticRegressionCV(
            alphas=n * lambdas,
            l1_ratios=[1],
            solver="liblinear",
            cv=splits,
            scoring="neg_log_loss",
        )
        return {"LogisticRegressionCV": partial(choose, chooser)}
    if work.logistic:
        return {"scikit-learn liblinear": liblinear}
    peers: dict[str, Callable[[], Floats | None]] = {"enet_path": descent, "lars_path": lars}
    if folds:
        net = linear_model.ElasticNetCV(l1_ratio=work.alpha, alphas=lambdas, cv=splits)
        peers = {
            "ElasticNetCV": partial(choose, net),
            "LassoLarsCV": partial(choose, linear_model.LassoLarsCV(cv=splits)),
        }
    return dict(list(peers.items())[: 2 if work.alpha == 1 else 1])
