"""Which powers and products a polynomial has, in what order, and their names."""

import math
from collections import Counter
from functools import cached_property, lru_cache
from itertools import combinations_with_replacement
from operator import attrgetter, countOf

import numpy as np

from core.arrays import Ints
from core.models.inputs import Inputs


@lru_cache(maxsize=256)
def term_count(inputs: Inputs, degree: int) -> int:
    """The number of terms, without the intercept. Indicators appear once, unmultiplied."""
    curved = len(inputs) - countOf(map(attrgetter("type"), inputs), "indicator")
    return math.comb(curved + degree, degree) - 1 + (len(inputs) - curved if degree else 0)


class Terms:
    """The terms in order of degree. Each is an earlier term, its parent, times one factor."""

    def __init__(self, inputs: Inputs, degree: int) -> None:
        self.inputs, self.degree = inputs, degree
        self.curved = [j for j, c in enumerate(inputs) if c.type != "indicator" and degree > 1]
        self.products: list[tuple[int, ...]] = [(j,) for j in range(len(inputs)) if degree]
        for power in range(2, degree + 1):
            self.products += combinations_with_replacement(self.curved, power)
        self._place = {product: k for k, product in enumerate(self.products)} | {(): -1}
        rows = [(self._place[p[:-1]], p[-1], p.count(p[-1]) - 1) for p in self.products]
        self.recipe: Ints = np.array(rows, dtype=np.int64).reshape(-1, 3)
        """For each term: its parent (−1 for none), the factor's input, and the factor's node."""

    @cached_property
    def ladders(self) -> dict[int, Ints]:
        """For each curved input, rows of terms that differ only in its power, 0 to degree.

        Terms count from 1 here: 0 is the intercept, and −1 pads a row that ends early.
        """
        found = {}
        for j in self.curved:
            feet = [p for p in [(), *self.products] if j not in p and len(p) < self.degree]
            rungs = [
                [tuple(sorted(foot + (j,) * power)) for power in range(self.degree + 1)]
                for foot in feet
                if not foot or foot[0] in self.curved
            ]
            found[j] = np.array([[self._place.get(p, -2) + 1 for p in row] for row in rungs])
        return found

    def names(self, inputs: list[str]) -> list[str]:
        return [
            "*".join(inputs[j] + (f"^{k}" if k > 1 else "") for j, k in Counter(product).items())
            for product in self.products
        ]

    @cached_property
    def plain_names(self) -> list[str]:
        return self.names([column.name for column in self.inputs])

    @cached_property
    def factors(self) -> Ints:
        """(intercept + terms, degree): the inputs that each term multiplies, padded with −1."""
        rows = [p + (-1,) * (self.degree - len(p)) for p in [(), *self.products]]
        return np.array(rows, dtype=np.int64).reshape(len(rows), self.degree)


terms_of = lru_cache(maxsize=64)(Terms)
