"""Every experiment by name. A new one is one file and one entry here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from core.experiments import biasvar, cv, diagnose, fit, norms, path, surface, train
from core.settings.fields import Block, Result


@dataclass(frozen=True)
class Entry:
    summary: str
    request: type[Block]
    result: type[Result]
    run: Callable[..., Result]
    """Takes the request and, if that has a `data` block, its rows."""
    examples: dict[str, dict[str, Any]]
    """Requests for the API's documentation. A test runs each."""


EXPERIMENTS = {
    "fit": Entry(
        "Fit one model",
        fit.FitRequest,
        fit.FitResult,
        fit.fit,
        {
            "A line through five points": {
                "data": {"source": "inline", "x": [1, 2, 3, 4, 5], "y": [2.1, 3.9, 6.2, 7.8, 10]},
                "model": {"degree": 1},
                "predict_at": [6],
            },
            "A lasso on the diabetes table, with test rows": {
                "data": {"source": "table", "id": "diabetes", "target": "y"},
                "model": {"penalty": "lasso", "lambda": 1},
                "split": {"test": 0.2},
                "predict_at": [],
            },
            "Two classes": {
                "data": {"function": "moons", "n": 200},
                "model": {"degree": 3, "penalty": "ridge", "lambda": 0.01},
                "predict_at": [[0, 0.5]],
            },
            "A nonlinear formula": {
                "data": {"function": "2*exp(-1.5*x)", "range": [0, 3], "noise": 0.05},
                "model": {"kind": "formula", "formula": "t0*exp(-t1*x)", "start": [1, 1]},
            },
        },
    ),
    "cv": Entry(
        "Cross-validate a sweep",
        cv.CvRequest,
        cv.CvResult,
        cv.cv,
        {
            "Choose a degree": {
                "data": {"function": "sine", "n": 30, "noise": 0.3},
                "sweep": {"over": "degree", "values": [1, 2, 3, 5, 8, 12]},
                "folds": 5,
            },
            "Choose λ, then score on test rows": {
                "data": {"source": "table", "id": "diabetes"},
                "model": {"penalty": "lasso"},
                "sweep": {"over": "lambda"},
                "split": {"test": 0.2},
            },
            "A line, a polynomial or a network": {
                "sweep": {
                    "over": "model",
                    "values": [{"degree": 1}, {"degree": 3}, {"kind": "network", "size": 16}],
                }
            },
        },
    ),
    "biasvar": Entry(
        "Split the error into bias², variance and noise",
        biasvar.BiasVarRequest,
        biasvar.BiasVarResult,
        biasvar.biasvar,
        {
            "Against the degree": {"sweep": {"over": "degree", "values": [0, 1, 3, 5, 9, 13]}},
            "Double descent": {
                "data": {"function": "smooth", "inputs": 8, "n": 40, "noise": 0.15},
                "model": {"kind": "random_features"},
                "sweep": {"over": "size", "values": [5, 15, 30, 39, 60, 400]},
                "resamples": 30,
            },
        },
    ),
    "regularization-path": Entry(
        "Follow the coefficients as λ falls",
        path.PathRequest,
        path.PathResult,
        path.regularization_path,
        {
            "The lasso on the diabetes table": {"data": {"source": "table", "id": "diabetes"}},
            "Ridge at chosen values": {
                "model": {"degree": 6, "penalty": "ridge"},
                "lambdas": [10, 1, 0.1, 0.01],
            },
        },
    ),
    "train": Entry(
        "Train by gradient descent, and follow the loss",
        train.TrainRequest,
        train.TrainResult,
        train.train,
        {
            "A cubic, from zero": {"model": {"degree": 3, "descent": {"init": "zeros"}}},
            "A network that stops early": {
                "data": {"function": "sine", "n": 40, "noise": 0.5},
                "model": {
                    "kind": "network",
                    "size": 32,
                    "descent": {"epochs": 10_000, "patience": 300},
                },
                "split": {"validation": 0.4},
            },
        },
    ),
    "diagnose": Entry(
        "Say whether a model underfits or overfits",
        diagnose.DiagnoseRequest,
        diagnose.DiagnoseResult,
        diagnose.diagnose,
        {"Degree 14 on 30 points": {"model": {"degree": 14}}},
    ),
    "surface": Entry(
        "Map the training loss over two parameters",
        surface.SurfaceRequest,
        surface.SurfaceResult,
        surface.surface,
        {
            "A formula with several valleys": {
                "model": {"kind": "formula", "formula": "t0*sin(t1*x)", "start": [1, 9]},
                "resolution": 21,
            },
            "Contours meet the lasso's diamond": {
                "data": {"function": "sparse_linear", "inputs": 2},
                "model": {"penalty": "lasso", "lambda": 0.7},
                "resolution": 21,
            },
        },
    ),
    "norms": Entry(
        "Find the point of least ℓp norm on a line",
        norms.NormsRequest,
        norms.NormsResult,
        norms.norms,
        {"The L1 ball touches at a corner": {"p": 1, "a": [1, 2], "b": 2}},
    ),
}
