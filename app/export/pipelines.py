"""Each of Fitscope's models as the steps of a scikit-learn pipeline."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from app.export.kinds import BASIS_CODE
from app.export.literals import numpy_code
from core.arrays import Ints
from core.data.dataset import Dataset
from core.models.parsing import parse
from core.models.sample import numeric_inputs
from core.settings.model import Model
from core.sweep.design import Design, width_of
from core.sweep.plan import Plan
from core.sweep.run import stack_of

# Up to this condition number of the columns, scikit-learn's iterative solvers reach 1e-6 quickly.
_WELL_CONDITIONED = 60
_ILL_CONDITIONED, _DEPENDENT = 1e8, 1e13
_PROBED_ROWS, _PROBED_TERMS = 2_000, 200
_VARIABLES = {"degree": "degree", "size": "size", "lambda": "lam", "l1_ratio": "l1_ratio"}
_NEWTON = 'solver="newton-cholesky", tol=1e-12, max_iter=1000'
_NEWTON_REASON = "Newton's method: the default solver, lbfgs, stops after a few digits."
_LEAST_SQUARES = "LinearRegression(tol=1e-13)"


@dataclass(frozen=True)
class Step:
    code: str
    reason: str


@dataclass(frozen=True, eq=False)
class Pipeline:
    """One function of the script. It builds the model at any value of its plan."""

    name: str
    plan: Plan
    data: Dataset
    rows: Ints
    smallest: int
    """The number of rows in the smallest training set."""
    notes: frozenset[str]
    """The codes of the notes on Fitscope's own answer."""

    @cached_property
    def models(self) -> list[Model]:
        return [self.plan.at(value) for value in self.plan.values]

    @cached_property
    def model(self) -> Model:
        """At the largest value."""
        return self.plan.extremes[0]

    @property
    def variable(self) -> str | None:
        return _VARIABLES.get(self.plan.over)

    @property
    def settings(self) -> dict[str, float]:
        """Those that the steps name, and that the sweep leaves alone."""
        model = self.model
        found = {
            "degree": model.degree if self.has_powers else None,
            "size": model.size,
            "lam": model.lam or None,
            "l1_ratio": model.l1_ratio if model.lam and model.penalty == "elastic_net" else None,
        }
        return {k: v for k, v in found.items() if v is not None and k != self.variable}

    @property
    def has_powers(self) -> bool:
        return (self.model.degree or 0) > 1 and bool(numeric_inputs(self.data.inputs))

    @property
    def has_degree_0(self) -> bool:
        return any(model.degree == 0 for model in self.models)

    @property
    def is_steadied(self) -> bool:
        """Whether the script centres and standardizes though the model does not.

        That changes no unique, unpenalised fit, and keeps the digits that plain powers lose.
        """
        model = self.model
        plain = not (model.center and model.standardize)
        return plain and not model.lam and "not_unique" not in self.notes

    @property
    def center(self) -> bool:
        return self.model.center or self.is_steadied

    @property
    def standardize(self) -> bool:
        return self.model.standardize or self.is_steadied

    @property
    def terms(self) -> list[str]:
        typed = self.model.terms if self.model.kind == "terms" else []
        return [numpy_code(parse(text, self.data.inputs)) for text in typed]

    @property
    def steps(self) -> list[Step]:
        if self.model.kind in BASIS_CODE:
            tolerance = "atol=1e-9"
        else:
            tolerance = "rtol=1e-10" if self.has_powers and self.center else ""
        scaler = self._scaler("" if self.standardize else "with_std=False", tolerance=tolerance)
        reason = "Give each column mean 0" + " and standard deviation 1" * self.standardize
        return [*self._features(), Step(scaler, f"{reason}."), self._solver()]

    @property
    def mean_only(self) -> str:
        if self.data.task == "regression":
            return "DummyRegressor()"
        if "rare_class" in self.notes:  # a training set may hold only one class
            return "make_pipeline(FunctionTransformer(np.zeros_like), ExactLogistic())"
        return "ClassShare()"

    def _scaler(self, *options: str, tolerance: str = "") -> str:
        if "constant_column" in self.notes or (np.ptp(self.data.x[self.rows], axis=0) == 0).any():
            return f"Scaler({', '.join(filter(None, (*options, tolerance)))})"
        return f"StandardScaler({', '.join(filter(None, options))})"

    def _features(self) -> list[Step]:
        model, numeric = self.model, len(numeric_inputs(self.data.inputs))
        mixed = numeric < len(self.data.inputs)
        if model.kind == "terms":
            return [Step("FunctionTransformer(typed_terms)", "One column for each typed term.")]
        if model.kind in BASIS_CODE and numeric:
            basis = BASIS_CODE[model.kind].format(seed=model.seed)
            if mixed:
                code = f"beside_indicators(make_pipeline({self._scaler()}, {basis}))"
                return [Step(code, "Standardize the numeric inputs, and make columns of them.")]
            return [Step(self._scaler(), "Standardize the inputs."), Step(basis, "")]
        if not self.has_powers:
            return []
        scaler = self._scaler(
            "" if self.center else "with_mean=False", "" if self.standardize else "with_std=False"
        )
        reason = "Take powers of x - mean(x)." if self.center else "Take powers of x, uncentred."
        powers = "powers(degree)" if mixed else "PolynomialFeatures(degree, include_bias=False)"
        return [Step(scaler, reason), Step(powers, "")]

    def _solver(self) -> Step:
        if self.data.task == "classification":
            return self._classifier()
        if not self.model.lam:
            reason = "Least squares. The default tol would discard columns that are only similar."
            return Step(_LEAST_SQUARES, reason)
        step = self._penalised_regressor()
        if all(model.lam for model in self.models):
            return step
        return Step(f"{step.code} if lam > 0 else {_LEAST_SQUARES}", step.reason)

    def _penalised_regressor(self) -> Step:
        if self.model.alpha == 0:
            reason = "Ridge sums the squared errors where J averages them, so its alpha is n * lam."
            solver = "svd" if self.standardize else "cholesky"
            return Step(f'Ridge(alpha=n * lam, solver="{solver}")', reason)
        if not (all(model.alpha for model in self.models) and self._is_well_conditioned):
            return Step(f"ExactElasticNet(lam, l1_ratio={self._mix})", "")
        name, mix = ("Lasso", "") if self._mix == "1" else ("ElasticNet", " l1_ratio=l1_ratio,")
        return Step(
            f"{name}(alpha=lam,{mix} tol=1e-13, max_iter=1_000_000)",
            "At its default tol and max_iter, coordinate descent stops short of the minimum.",
        )

    def _classifier(self) -> Step:
        model = self.model
        if not self.notes & {"separable", "rare_class", "constant_column"}:
            # With few rows for each term the classes nearly separate, and the Hessian is singular.
            ample = self.smallest >= 15 * width_of(model, self.data.inputs)
            if not model.lam and ample and self._is_well_conditioned:
                return Step(f"LogisticRegression(alpha=0, {_NEWTON})", _NEWTON_REASON)
            if model.alpha == 0 and self.standardize and min(m.lam for m in self.models) > 1e-10:
                return Step(f"LogisticRegression(alpha=n * lam, {_NEWTON})", _NEWTON_REASON)
        return Step(
            f"ExactLogistic(lam, l1_ratio={self._mix})" if model.lam else "ExactLogistic()", ""
        )

    @property
    def _mix(self) -> str:
        return {"ridge": "0", "lasso": "1"}.get(self.model.penalty, "l1_ratio")

    @property
    def loses_digits(self) -> bool:
        """Whether a fit is so ill-conditioned that plain floats may miss it by more than 1e-6."""
        weakest = min(model.lam for model in self.models)
        if (weakest > 1e-12 and self.standardize) or "not_unique" in self.notes:
            return False
        return self._condition is not None and self._condition > _ILL_CONDITIONED

    @property
    def lasso_may_tie(self) -> bool:
        """Whether some columns may be combinations of others, so that a lasso can use either."""
        if not any(model.lam and model.alpha == 1 for model in self.models):
            return False
        wide = width_of(self.model, self.data.inputs) >= self.smallest
        return wide or (self._condition or 0) > _DEPENDENT

    @property
    def _is_well_conditioned(self) -> bool:
        return (
            not self.notes & {"redundant_columns", "not_unique", "constant_column"}
            and 3 * width_of(self.model, self.data.inputs) <= self.smallest
            and (self._condition or np.inf) < _WELL_CONDITIONED
        )

    @cached_property
    def _condition(self) -> float | None:
        """The condition number of the script's columns, on a sample of rows; None if too wide."""
        if not 0 < width_of(self.model, self.data.inputs) <= _PROBED_TERMS:
            return None
        model = self.model.model_copy(
            update={"center": self.center, "standardize": self.standardize}
        )
        stack = stack_of(self.data, self.rows[:: len(self.rows) // _PROBED_ROWS + 1])
        columns = Design.learn(model, stack).columns(stack.x)[0]
        # Centred columns of n rows span at most n − 1 directions.
        spectrum = np.linalg.svdvals(columns[columns.any(axis=1)])[: columns.shape[1] - 1]
        return float(spectrum[0] / spectrum[-1]) if len(spectrum) else None
