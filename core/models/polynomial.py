"""Polynomials of one or several inputs.

A term is a product of factors (u − node), where u is an input moved and scaled to about ±1.
With every node at 0 the terms are the powers and products that the penalty sees.

Powers of high degree are so alike that a float cannot tell them apart. Without a penalty only
the span of the terms matters, so the nodes are then put on training points that lie far from each
other (Newton's basis in Leja order). That gives the same fit, accurately, at any degree.
"""

import inspect
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Ints, Reals
from core.compiled import kernel
from core.models.monomials import Terms
from core.models.scaling import ROUND_OFF

_LEJA_CANDIDATES = 2048


@dataclass(frozen=True, eq=False)
class Polynomial:
    """u = (x − origin) · scale. A scale is a power of two, so exact, or 0 for a constant input."""

    terms: Terms
    origin: Floats
    """(sets, inputs)"""
    scale: Floats
    """(sets, inputs)"""
    nodes: Floats
    """(sets, inputs, degree)"""

    @classmethod
    def learn(cls, terms: Terms, x: Floats, center: bool, newton: bool = False) -> Polynomial:
        x = np.ascontiguousarray(x)
        return cls(terms, *_learn(x, terms.degree, center, newton))

    @property
    def width(self) -> int:
        return len(self.terms.products)

    def names(self) -> list[str]:
        return self.terms.plain_names

    def columns(self, x: Floats) -> Floats:
        x = np.ascontiguousarray(x)
        return _columns(x, self.origin, self.scale, self.nodes, self.terms.recipe)

    def first(self) -> Polynomial:
        """As learnt from the first set."""
        return Polynomial(self.terms, self.origin[:1], self.scale[:1], self.nodes[:1])

    def about(self, centre: Floats | float) -> Polynomial:
        """The powers of x − centre, for one centre or one per set and input."""
        nodes = (centre - self.origin) * self.scale
        nodes = nodes[..., None].repeat(self.terms.degree, axis=-1)
        return Polynomial(self.terms, self.origin, self.scale, nodes)

    def rewrite(self, coefficients: Reals, other: Polynomial) -> Reals:
        """The same polynomials in `other`'s terms. Both are (sets, any, intercept + terms)."""
        sets, inputs, degree = self.nodes.shape
        result = np.empty((sets, coefficients.shape[1], self.width + 2), coefficients.dtype)
        result[..., :-1], result[..., -1] = coefficients, 0
        if degree == 0:
            return result[..., :-1]
        ours, theirs = (one.nodes.astype(result.dtype, copy=False) for one in (self, other))
        if len(self.terms.curved) < inputs:
            shifts = theirs[..., :1] - ours[..., :1]
            shifts[:, self.terms.curved] = 0
            result[..., :1] += result[..., 1 : inputs + 1] @ shifts
        if not self.terms.curved:
            return result[..., :-1]
        change = np.zeros((sets, inputs, degree + 1, degree + 1), result.dtype)
        # Compiled code has no extra precision, so for that the same loops run as plain Python.
        fill = _fill_change if result.dtype == np.float64 else inspect.unwrap(_fill_change)
        fill(ours, theirs, change)
        if inputs == 1:
            return result[..., :-1] @ change[:, 0]
        for j, ladders in self.terms.ladders.items():
            rungs = result[..., ladders]
            moved = rungs.reshape(sets, -1, degree + 1) @ change[:, j]
            result[..., ladders] = moved.reshape(rungs.shape)
            result[..., -1] = 0
        return result[..., :-1]

    def in_powers(self, coefficients: Reals, centre: Floats | float = 0.0) -> Floats:
        """As `rewrite`, into powers of x − centre in x's units. NaN where a float cannot."""
        rewritten = self.rewrite(coefficients, self.about(centre))
        powers = np.asarray(rewritten, np.float64)
        _to_units(powers, self.scale, self.terms.recipe)
        return powers

    def exponents(self) -> NDArray[np.int32]:
        """(sets, intercept + terms): a term is 2 to this power times its value in x's units."""
        own = np.zeros((len(self.scale), self.scale.shape[1] + 1), np.int32)
        own[:, :-1] = np.frexp(self.scale)[1] - 1
        total: NDArray[np.int32] = own[:, self.terms.factors].sum(axis=2, dtype=np.int32)
        return total


@kernel("void(f8[:, :, ::1], f8[:, :, ::1], f8[:, :, :, ::1])")
def _fill_change(ours: Reals, theirs: Reals, change: Reals) -> None:
    """change[a, b] is the weight of their term b in our term a, for each set and input.

    (u − our node a) · their term b = their term b+1 + (their node b − our node a) · their term b
    """
    for s in range(len(ours)):
        for j in range(ours.shape[1]):
            weights, our, their = change[s, j], ours[s, j], theirs[s, j]
            weights[0, 0] = 1
            for a in range(len(our)):
                for b in range(a + 1):
                    weights[a + 1, b + 1] = weights[a, b]
                    weights[a + 1, b] += weights[a, b] * (their[b] - our[a])


@kernel("void(f8[:, :, :], f8[:, ::1], i8[:, ::1])")
def _to_units(weights: Floats, scale: Floats, recipe: Ints) -> None:
    """Turn weights on powers of u, after the intercept, into weights on powers of x."""
    exponents, factors = np.zeros(len(recipe) + 1, np.int64), np.empty(len(recipe))
    for s in range(len(weights)):
        for k in range(len(recipe)):
            exponents[k] = exponents[recipe[k, 0]] + math.frexp(scale[s, recipe[k, 1]])[1] - 1
            factors[k] = math.ldexp(1.0, exponents[k])
        for v in range(weights.shape[1]):
            for k in range(len(recipe)):
                weight = weights[s, v, k + 1]
                if abs(exponents[k]) < 500:
                    weights[s, v, k + 1] = weight * factors[k]
                elif weight != 0:
                    weight = math.ldexp(weight, exponents[k])
                    weights[s, v, k + 1] = weight if 1e-305 <= abs(weight) < np.inf else np.nan


@kernel(inline=True)
def _gap(u: float, node: float, blur: float) -> float:
    """Values that differ only by round-off are the same value."""
    return u - node if abs(u - node) > blur else 0.0


@kernel(allocates=True)
def _leja(points: Floats, blur: float, nodes: Floats) -> None:
    """Start near the middle. Each next node has the largest product of distances to the others."""
    products = np.ones(len(points))
    best = 0
    for i in range(len(points)):
        if abs(points[i]) < abs(points[best]):
            best = i
    for k in range(len(nodes)):
        node = points[best]
        nodes[k] = node
        largest = 0.0
        for i in range(len(points)):
            products[i] *= abs(_gap(points[i], node, blur))
        for i in range(len(points)):
            if products[i] > largest:
                best, largest = i, products[i]
        if largest == 0:
            return  # Every distinct value is a node, so each further term is 0 on these rows.


@kernel("Tuple((f8[:, ::1], f8[:, ::1], f8[:, :, ::1]))(f8[:, :, ::1], i8, b1, b1)")
def _learn(x: Floats, degree: int, center: bool, newton: bool) -> tuple[Floats, Floats, Floats]:
    sets, rows, inputs = x.shape
    origin, scale = np.zeros((sets, inputs)), np.zeros((sets, inputs))
    nodes = np.zeros((sets, inputs, degree))
    low, high, total = np.empty(inputs), np.empty(inputs), np.empty(inputs)
    stride = rows // _LEJA_CANDIDATES + 1
    points = np.empty((rows - 1) // stride + 3)
    for s in range(sets):
        for j in range(inputs):
            low[j], high[j], total[j] = x[s, 0, j], x[s, 0, j], 0.0
        for i in range(rows):
            for j in range(inputs):
                value = x[s, i, j]
                low[j] = value if value < low[j] else low[j]
                high[j] = value if value > high[j] else high[j]
                total[j] += value
        for j in range(inputs):
            size, extent = max(abs(low[j]), abs(high[j])), high[j] - low[j]
            if extent <= 2 * ROUND_OFF * size or extent < 1e-300:
                continue
            origin[s, j] = total[j] / rows if center else 0.0
            reach = extent / 2 if center or newton else size
            scale[s, j] = 2.0 ** -np.ceil(np.log2(reach))
            if newton:
                points[0], points[1] = low[j], high[j]
                for i in range(2, len(points)):
                    points[i] = x[s, (i - 2) * stride, j]
                for i in range(len(points)):
                    points[i] = (points[i] - origin[s, j]) * scale[s, j]
                _leja(points, ROUND_OFF / 2 * abs(origin[s, j]) * scale[s, j], nodes[s, j])
    return origin, scale, nodes


@kernel()
def _transpose(x: Floats, origin: Floats, scale: Floats, into: Floats) -> None:
    """into[j, i] = (x[i, j] − origin[j]) · scale[j], for rows that fit in cache, four j at once."""
    # Unsigned indices spare the test for negative ones, which costs as much as the copying.
    index, whole = np.uint64, len(origin) // 4 * 4
    for start in range(0, len(x), 512):
        first, end = index(start), index(min(start + 512, len(x)))
        for j in range(0, whole, 4):
            a, b, c, d = index(j), index(j + 1), index(j + 2), index(j + 3)
            from_a, from_b, from_c, from_d = origin[a], origin[b], origin[c], origin[d]
            by_a, by_b, by_c, by_d = scale[a], scale[b], scale[c], scale[d]
            for i in range(first, end):
                in_a, in_b, in_c, in_d = x[i, a], x[i, b], x[i, c], x[i, d]
                into[a, i], into[b, i] = (in_a - from_a) * by_a, (in_b - from_b) * by_b
                into[c, i], into[d, i] = (in_c - from_c) * by_c, (in_d - from_d) * by_d
        for j in range(whole, len(origin)):
            from_a, by_a = origin[j], scale[j]
            for i in range(first, end):
                into[j, i] = (x[i, j] - from_a) * by_a


@kernel("f8[:, :, ::1](f8[:, :, ::1], f8[:, ::1], f8[:, ::1], f8[:, :, ::1], i8[:, ::1])")
def _columns(x: Floats, origin: Floats, scale: Floats, nodes: Floats, recipe: Ints) -> Floats:
    (sets, inputs), rows = origin.shape, x.shape[1]
    columns = np.empty((sets, len(recipe), rows))
    if len(recipe) == 0:
        return columns
    for s in range(sets):
        given, made = x[s if len(x) > 1 else 0], columns[s]
        # The first terms hold u until every product has used it.
        _transpose(given, origin[s], scale[s], made)
        for k in range(inputs, len(recipe)):
            parent, j, node = recipe[k, 0], recipe[k, 1], nodes[s, recipe[k, 1], recipe[k, 2]]
            blur = ROUND_OFF / 2 * abs(origin[s, j]) * scale[s, j]
            first = nodes[s, parent, 0] if parent < inputs else 0.0
            for i in range(rows):
                made[k, i] = (made[parent, i] - first) * _gap(made[j, i], node, blur)
        for j in range(inputs):
            first = nodes[s, j, 0]
            if first != 0:
                for i in range(rows):
                    made[j, i] -= first
    return columns
