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
    def plain(cls, layout: Layout, varying: Bools) -> Coordinates:
        return cls(
            layout, Layout(int(np.count_nonzero(varying)), layout.size, layout.relu), varying
        )

    def whitened(self, columns: Floats, penalised: bool) -> Coordinates:
        """Rotate to the principal components of columns (inputs, rows), and scale each to 1.

        With centred columns = U S Vᵀ, A = V √n / S. The columns of A are orthogonal, so the ridge
        penalty stays a sum of squares. Without a penalty the columns may be scaled first, which
        keeps one that is tiny beside the others.
        """
        x = self.rows(columns[None])[0]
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
        """From columns (sets, inputs, rows) to the x (sets, rows, inputs) that descent sees."""
        x = (columns if self.varying.all() else columns[:, self.varying]).mT
        return (x - self.whitening[0]) @ self.whitening[1] if self.whitening else x

    def strengths(self, l1: Floats, l2: Floats, y_sd: Floats) -> tuple[Floats, Floats]:
        """Each inner parameter's l1 and l2, such that the objective is the model's own over y_sd².

        From (runs,) to (runs, parameters). The last layer's weights shrink with y, so its penalty
        changes less than a hidden layer's.
        """
        if not (l1.any() or l2.any()):
            none = np.zeros((len(y_sd), self.inner.length))
            return none, none
        with np.errstate(over="ignore"):
            # What one unit of each inner parameter is worth in the model's own, over y_sd.
            worth = self.inner.weight_mask() / y_sd[:, None]
            worth[:, : self.inner.bias] = 1
            if self.whitening:
                lengths = np.linalg.norm(self.whitening[1], axis=0)
                self.inner.first_layer(worth)[:, :-1] *= lengths[:, None]
            worth = np.minimum(worth, np.sqrt(_STRONGEST))
            each_l1 = np.minimum(l1 / y_sd, _STRONGEST)[:, None] * worth
            return np.minimum(each_l1, _STRONGEST), np.minimum(l2[:, None] * worth**2, _STRONGEST)

    def restored(self, inner: Floats, y_mean: Floats, y_sd: Floats) -> Floats:
        """From inner parameters (runs, fits, parameters) to the model's own, in y's units."""
        outer = inner.copy()
        if self.whitening or self.inner != self.outer:
            outer = np.zeros((*inner.shape[:2], self.outer.length))
            if self.outer.size:
                outer[..., : self.outer.bias + 1] = inner[..., : self.outer.bias + 1]
            seen, layer = self.inner.first_layer(inner), self.outer.first_layer(outer)
            weights, biases = seen[:, :, :-1], seen[:, :, -1]
            if self.whitening:
                weights = self.whitening[1] @ weights
                biases = biases - self.whitening[0] @ weights
            layer[:, :, :-1][:, :, self.varying], layer[:, :, -1] = weights, biases
        outer[..., : self.outer.bias + 1] *= y_sd[:, None, None]
        outer[..., self.outer.bias] += y_mean[:, None]
        return outer
