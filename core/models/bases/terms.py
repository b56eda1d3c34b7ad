"""One column for each formula that the student types, and no others."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.messages import Refusal
from core.models.bases.family import Family
from core.models.basis import Basis
from core.models.formula import Formula
from core.models.parsing import parse
from core.models.sample import Sample
from core.settings.model import Model


@dataclass(frozen=True)
class _Terms:
    formulas: list[Formula]
    sets: int

    @property
    def width(self) -> int:
        return len(self.formulas)

    def columns(self, x: Floats) -> Floats:
        """NaN where a term is undefined."""
        columns = np.empty((self.sets, self.width, x.shape[1]))
        for j, formula in enumerate(self.formulas):
            columns[:, j] = formula.values(x)
        return columns

    def names(self) -> list[str]:
        return [formula.text.strip() for formula in self.formulas]


def _learn(model: Model, sample: Sample) -> Basis:
    inputs, x = sample.inputs, sample.x
    formulas = [parse(text, inputs, "model", "terms", j) for j, text in enumerate(model.terms)]
    for j, formula in enumerate(formulas):
        if place := formula.undefined_on(inputs, x, sample.source_rows):
            raise Refusal(
                f'The term "{formula.text}" is undefined or too large {place}. Change or remove '
                "the term, or use data on which it is defined.",
                "model",
                "terms",
                j,
            )
    return _Terms(formulas, len(x))


FAMILY = Family(_learn, lambda model, inputs: len(model.terms))
