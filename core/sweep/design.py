"""From inputs to the scaled columns that a linear model weighs, and from weights back to units."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from core.arrays import Floats, Reals
from core.messages import Note, Refusal, listing
from core.models.bases import BASES
from core.models.basis import Basis
from core.models.inputs import Inputs
from core.models.monomials import term_count, terms_of
from core.models.polynomial import Polynomial
from core.models.scaling import ROUND_OFF, Scaling, moments, reciprocal, spread
from core.settings.model import Model
from core.sweep.fits import Stack, Weights

# Centring x = 2000.1, 2000.3 leaves round-off of this order in (x − mean)², which is constant.
_CENTRED_ROUND_OFF = 1e-10
_LARGEST_COLUMN = 1e140


def width_of(model: Model, inputs: Inputs) -> int:
    """The number of columns that a linear model weighs."""
    if model.kind == "polynomial":
        return term_count(inputs, model.degree or 0)
    return BASES[model.kind].width(model, inputs)


def learn_basis(model: Model, stack: Stack, newton: bool = False) -> Basis:
    if model.kind == "polynomial":
        terms = terms_of(stack.inputs, model.degree or 0)
        return Polynomial.learn(terms, stack.x, model.center, newton)
    return BASES[model.kind].learn(model, stack.sample)


@dataclass(frozen=True, eq=False)
class Design:
    basis: Basis
    scaling: Scaling

    @classmethod
    def learn(cls, model: Model, stack: Stack) -> Design:
        """The columns as the penalty sees them."""
        basis = learn_basis(model, stack)
        return cls.of(model, basis, *moments(basis.columns(stack.x)))

    @classmethod
    def of(cls, model: Model, basis: Basis, mean: Floats, sd: Floats) -> Design:
        """The same, from the mean and standard deviation of the columns on the training rows."""
        centred = model.kind == "polynomial" and model.center
        varying = spread(mean, sd, _CENTRED_ROUND_OFF if centred else ROUND_OFF)
        if model.standardize:
            factor = reciprocal(varying)
        else:
            factor = (varying > 0).astype(np.float64)
            if isinstance(basis, Polynomial):
                factor = np.ldexp(factor, -basis.exponents()[:, 1:])
        if not np.vdot(sd, factor) < _LARGEST_COLUMN:
            raise Refusal(
                "The terms of this model are too large to compute with. Lower the degree, "
                "rescale the inputs, or turn on both center and standardize.",
                "model",
            )
        # Centring changes no exact fit, since the intercept is free. It does change descent.
        if model.descent and not model.standardize:
            mean = np.zeros(mean.shape)
        return cls(basis, Scaling(mean, factor))

    def columns(self, x: Floats) -> Floats:
        """From x (sets or 1, rows, inputs) to scaled columns (sets, terms, rows)."""
        return self.scaling.apply(self.basis.columns(x))

    def unscaled(self, intercepts: Reals, beta: Reals) -> Reals:
        """The first set's weights on the basis itself: (1, values, intercept + terms)."""
        weights = np.empty((1, len(beta), beta.shape[1] + 1), beta.dtype)
        slopes = np.multiply(beta, self.scaling.factor[0], out=weights[0, :, 1:])
        weights[0, :, 0] = intercepts - slopes @ self.scaling.mean[0]
        return weights

    def weights(self, intercepts: Reals, beta: Reals) -> Weights:
        """The first set's intercepts (values,) and beta (values, terms), in the data's units."""
        unscaled, polynomial = self.unscaled(intercepts, beta), None
        if isinstance(self.basis, Polynomial):
            polynomial = (self.basis.first(), unscaled)
            plain = polynomial[0].in_powers(unscaled)[0]
        else:
            plain = np.asarray(unscaled[0], np.float64)
        standardize = partial(np.asarray, beta, np.float64)
        return Weights(self.basis.names(), plain[:, 0], plain[:, 1:], standardize, polynomial)

    def notes(self) -> list[Note]:
        if np.count_nonzero(self.scaling.factor) == self.scaling.factor.size:
            return []
        constant = (self.scaling.factor == 0).any(axis=0)
        names = [name for name, flat in zip(self.basis.names(), constant, strict=True) if flat]
        one = len(names) == 1
        everywhere = self.scaling.factor[:, constant].max() == 0
        where = "the training rows" if everywhere else "some training sets"
        message = (
            f"{listing(names)} {'does' if one else 'do'} not vary in {where}, so "
            f"{'its coefficient is' if one else 'their coefficients are'} 0 there."
        )
        return [Note(code="constant_column", message=message)]
