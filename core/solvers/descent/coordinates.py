"""Whitening and normalizing y: they change the route of descent, and not where it ends."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Bools, Floats
from core.solvers.descent.layout import Layout

_STRONGEST = 1e200


@dataclass(frozen=True, eq=False)
class Coordinates:
    """What descent sees of a model's columns: the ones that vary, perhaps whitened."""

    outer: Layout
    """The model's own parameters."""
    inner: Layout
    """The parameters that descend."""
    varying: Bools
    whitening: tuple[Floats, Floats] | None = None
    """(mean, A), where (columns − mean) A has the identity as its covariance."""

    @classmethod
    def plain(cls, layout: Layout, varying: Bools) -> "Coordinates":
        return cls(layout, replace(layout, inputs=int(varying.sum())), varying)

    def whitened(self, columns: Floats, penalised: bool) -> "Coordinates":
        """Rotate to the principal components of columns (inputs, rows), and scale each to 1.

        With centred columns = U S Vᵀ, A = V √n / S. The columns of A are orthogonal, so the ridge
        penalty stays a sum of squares. Without a penalty the columns may be scaled first, which
        keeps one that is tiny beside the others.
        """
        x = self.rows(columns)
        if not x.size:
            return self
        mean = x.mean(axis=0)
        centred = x - mean
        scale = np.ones(len(mean)) if penalised else np.abs(centred).max(axis=0).clip(min=1e-300)
        centred /= scale
        # The triangle of a QR factorisation has the same S and V, and spares the tall U.
        triangle = np.linalg.qr(centred, mode="r")
        _, singular, directions = np.linalg.svd(triangle, full_matrices=False)
        rank = int(np.sum(singular > singular[0] * max(x.shape) * np.finfo(np.float64).eps))
        matrix = directions[:rank].T * (np.sqrt(len(x)) / singular[:rank]) / scale[:, None]
        return replace(self, inner=replace(self.outer, inputs=rank), whitening=(mean, matrix))

    def rows(self, columns: Floats) -> Floats:
        """From columns (inputs, rows) to the x (rows, inputs) that descent sees."""
        x = (columns if self.varying.all() else columns[self.varying]).T
        return (x - self.whitening[0]) @ self.whitening[1] if self.whitening else x

    def strengths(self, l1: float, l2: float, y_sd: float) -> tuple[Floats, Floats]:
        """Each inner parameter's l1 and l2, such that the objective is the model's own over y_sd².

        The last layer's weights shrink with y, so its penalty changes less than a hidden layer's.
        """
        mask = self.inner.weight_mask()
        if not (l1 or l2):
            return 0 * mask, 0 * mask
        # What one unit of each inner parameter is worth in the model's own, over y_sd.
        worth = mask / y_sd
        worth[: self.inner.bias] = 1
        with np.errstate(over="ignore"):
            if self.whitening:
                lengths = np.linalg.norm(self.whitening[1], axis=0)
                self.inner.first_layer(worth)[:-1] *= lengths[:, None]
            worth = worth.clip(max=np.sqrt(_STRONGEST))
            each_l1, each_l2 = min(l1 / y_sd, _STRONGEST) * worth, l2 * worth**2
        return each_l1.clip(max=_STRONGEST), each_l2.clip(max=_STRONGEST)

    def restored(self, inner: Floats, y_mean: float, y_sd: float) -> Floats:
        """From inner parameters (fits, parameters) to the model's own, in y's units."""
        outer = np.zeros((len(inner), self.outer.length))
        if self.outer.size:
            outer[:, : self.outer.bias + 1] = inner[:, : self.outer.bias + 1]
        seen, layer = self.inner.first_layer(inner), self.outer.first_layer(outer)
        weights, biases = seen[:, :-1], seen[:, -1]
        if self.whitening:
            weights = self.whitening[1] @ weights
            biases = biases - self.whitening[0] @ weights
        layer[:, :-1][:, self.varying], layer[:, -1] = weights, biases
        outer[:, : self.outer.bias + 1] *= y_sd
        outer[:, self.outer.bias] += y_mean
        return outer
