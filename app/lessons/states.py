"""Checking a step's settings as the API will, for each case and chart."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, ValidationError

from app.errors import explain
from app.lessons.schema import Mistake, Place, Settings
from core.data.generators import generate
from core.experiments.biasvar import BiasVarRequest
from core.experiments.cv import CvRequest
from core.experiments.norms import NormsRequest
from core.messages import Refusal
from core.settings.data import Generated
from core.settings.model import Model

Layer = tuple[Place, Settings]
"""Settings, and where they stand in the file. A later layer overrides an earlier one."""


class _Compared(BaseModel):
    models: list[Model] = []


def check_settings(layers: Sequence[Layer]) -> None:
    state: dict[str, Any] = {block: {} for block in Settings.model_fields}
    for _, settings in layers:
        for path, value in settings.changes.items():
            _write(state, path.split("."), value)
    models = state["sweep"].pop("models", [])
    blocks = {name: state[name] for name in ("data", "model", "split", "sweep")}
    checks: list[tuple[Place, type[BaseModel], dict[str, Any]]] = [
        ((), CvRequest, blocks),
        (("sweep",), _Compared, {"models": models}),
        (("cv",), CvRequest, state["cv"]),
        (("biasvar",), BiasVarRequest, state["biasvar"]),
        (("norms",), NormsRequest, state["norms"]),
    ]
    for place, request, body in checks:
        try:
            checked = request.model_validate(body)
            if body.get("data") and isinstance(data := getattr(checked, "data", None), Generated):
                generate(data.model_copy(update={"n": 2}))
        except ValidationError as error:
            errors = [found | {"loc": ("body", *place, *found["loc"])} for found in error.errors()]
            problem = explain(errors)[0]
            raise _blame(layers, problem.msg, tuple(problem.loc)) from None
        except Refusal as error:
            raise _blame(layers, error.message, error.loc) from None


def _write(block: dict[str, Any], keys: list[str], value: Any) -> None:
    for key in keys[:-1]:
        # A copy, so that the lesson's own tables are never written into.
        block[key] = dict(block[key]) if isinstance(block.get(key), dict) else {}
        block = block[key]
    block[keys[-1]] = value


def _blame(layers: Sequence[Layer], message: str, setting: Place) -> Mistake:
    """The mistake is where the setting was last written."""
    setting = tuple(part for part in setting if part != "body")
    path = ".".join(map(str, setting)) + "."
    writers = [
        place
        for place, settings in layers
        if any(path.startswith(f"{key}.") or key.startswith(path) for key in settings.changes)
    ]
    return Mistake(message, *(writers or [layers[-1][0]])[-1], *setting)
