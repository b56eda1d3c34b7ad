"""The figures and controls that a lesson can name. A test compares them with the pages' own."""

FIGURES: dict[str, dict[str, str]] = {
    "fit": {"fit": "fit"},
    "residuals": {"fit": "fit"},
    "confusion": {"fit": "fit"},
    "weights": {"fit": "fit"},
    "scores": {"fit": "fit"},
    "contest": {"fits": "fit"},
    "folds": {"cv": "cv"},
    "rows": {"cv": "cv"},
    "error": {"cv": "cv"},
    "refit": {"cv": "cv"},
    "parts": {"biasvar": "biasvar"},
    "bundle": {"many": "biasvar"},
    "target": {"many": "biasvar"},
    "sum": {"many": "biasvar"},
    "remedy": {"after": "biasvar", "before": "biasvar"},
    "diagnosis": {"diagnose": "diagnose"},
    "path": {"path": "regularization-path", "cv": "cv"},
    "length": {"path": "regularization-path"},
    "penalties": dict.fromkeys(("ridge", "elastic_net", "lasso"), "regularization-path"),
    "training": {"train": "train"},
    "trajectory": {"train": "train"},
    "gradient": {"train": "train"},
    "starts": dict.fromkeys(("ramp", "xavier"), "train"),
    "surface": {"surface": "surface", "train": "train"},
    "route": {"surface": "surface", "train": "train"},
    "touch": {"surface": "surface"},
    "ball": {"norms": "norms"},
}
"""For each figure, the experiment behind each of its answers. The first is its main answer."""

BUTTONS = {"new-sample": "data.seed", "reshuffle": "cv.seed"}
"""The controls that move a seed on. Every other control is named by its setting's path."""
