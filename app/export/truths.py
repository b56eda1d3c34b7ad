"""What a script needs to know of a generator to draw fresh training sets from it."""

from functools import partial
from typing import Any

from app.export.literals import numpy_code
from core.data.dataset import Dataset
from core.data.generators import GENERATORS
from core.models.parsing import parse
from core.settings.data import Generated


def describe_truth(settings: Generated, data: Dataset) -> dict[str, Any]:
    """The values that templates/truth.py.jinja reads."""
    assert data.truth
    name = settings.function.strip()
    generator = GENERATORS.get(name)
    found: dict[str, Any] = {"settings": settings, "classes": data.truth.noise is None}
    if generator and generator.shape:
        return found | {"form": "shape", "shape": generator.shape}
    if generator and "correlation" in generator.settings:
        rho = generator.correlation if settings.correlation is None else settings.correlation
        weights = generator.truth(settings, len(data.inputs)).weights
        return found | {"form": "linear", "rho": rho, "weights": weights, "code": "X @ WEIGHTS"}
    if name == "smooth":
        code = "np.logaddexp(0, 2 * X.sum(axis=1) / np.sqrt(X.shape[1]))"
    elif generator:
        assert isinstance(generator.truth, partial)
        code = numpy_code(parse(generator.truth.args[0], data.inputs))
    else:
        code = numpy_code(parse(settings.function, data.inputs))
    return found | {"form": "even" if data.truth.fixed_x else "uniform", "code": code}
