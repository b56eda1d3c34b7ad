"""Which kinds of model have a script, and why the others have none."""

from core.messages import Refusal
from core.settings.evaluation import Experiment
from core.settings.model import KINDS, Model

# Each is defined in templates/bases.py.jinja.
BASIS_CODE = {
    "spline": "Splines(size)",
    "fourier": "Waves(size)",
    "gaussian": "Bumps(size)",
    "random_features": "Ramps(size, seed={seed})",
    "pca": 'SignedPCA(size, svd_solver="full")',
}
_WRITTEN = {"polynomial", "terms", *BASIS_CODE}
_REASONS = {
    "formula": "scikit-learn has no model that fits the parameters of a nonlinear formula, so "
    "there is no script for it. Use typed terms or another kind of model, or fit the formula with "
    "SciPy's least_squares.",
    "network": "scikit-learn has no model like this network: its MLP starts and steps differently, "
    "and would give other numbers. Choose another kind of model to get a script.",
}


def require_exportable(request: Experiment) -> None:
    sweep = getattr(request, "sweep", None)
    values = (sweep and sweep.values) or []
    listed = {k: value for k, value in enumerate(values) if isinstance(value, Model)}
    if not listed:
        _require(request.model, "model")
    for k, model in listed.items():
        _require(model, "sweep", "values", k)


def _require(model: Model, *loc: str | int) -> None:
    if model.kind not in _WRITTEN:
        message = _REASONS.get(model.kind) or (
            f"scikit-learn has no model like “{KINDS[model.kind].label}”. Choose another kind of "
            "model to get a script."
        )
        raise Refusal(message, *loc, "kind", code="no_such_model")
    if model.descent:
        raise Refusal(
            "scikit-learn has no model that runs gradient descent as Fitscope does, so a script "
            "would give other numbers. Leave out descent to export the exact fit.",
            *loc,
            "descent",
            code="no_such_model",
        )
