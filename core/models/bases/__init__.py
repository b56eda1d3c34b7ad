"""The bases other than polynomials. A new one is one file here and one entry in `BASES`."""

from core.models.bases import fourier, gaussian, pca, random_features, spline, terms
from core.models.bases.family import Family
from core.settings.model import KindName

BASES: dict[KindName, Family] = {
    "spline": spline.FAMILY,
    "fourier": fourier.FAMILY,
    "gaussian": gaussian.FAMILY,
    "random_features": random_features.FAMILY,
    "pca": pca.FAMILY,
    "terms": terms.FAMILY,
}
