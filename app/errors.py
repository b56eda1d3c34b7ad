"""Every refusal as JSON: {"detail": [{"loc", "msg", "type"}]}, in a student's words."""

from collections.abc import Mapping, Sequence
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from core.messages import Refusal

_MOST_PROBLEMS = 10
# Pydantic puts the branch of a union in an error's path. The user wrote no such field.
_BRANCHES = {"generated", "inline", "table", "number", "object", "int", "float", "str"}
_PLAIN = {
    "extra_forbidden": "is not a known field. Check its spelling, or leave it out",
    "finite_number": "is NaN or infinite. Give a finite number, or null for a missing value",
    "missing": "is missing",
}


class Problem(BaseModel):
    loc: list[str | int]
    msg: str
    type: str


class Problems(BaseModel):
    detail: list[Problem]


def refuse(
    status: int, problems: list[Problem], headers: Mapping[str, str] | None = None
) -> JSONResponse:
    return JSONResponse(Problems(detail=problems).model_dump(), status, headers)


def answer_errors_in_json(app: FastAPI) -> None:
    @app.exception_handler(Refusal)
    async def refusal(_: Request, error: Refusal) -> JSONResponse:
        return refuse(422, [_problem(("body", *error.loc), error.message, error.code)])

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        return refuse(422, _explain(error.errors()))

    @app.exception_handler(HTTPException)
    async def http(_: Request, error: HTTPException) -> JSONResponse:
        problem = _problem((), str(error.detail), f"http_{error.status_code}")
        return refuse(error.status_code, [problem], error.headers)


def _problem(loc: Sequence[str | int], message: str, code: str) -> Problem:
    """Messages quote what the user sent, which may hold half a character."""

    def whole(text: str) -> str:
        return text.encode(errors="replace").decode()

    path = [whole(step) if isinstance(step, str) else step for step in loc]
    return Problem(loc=path, msg=whole(message), type=code)


def _explain(errors: Sequence[Any]) -> list[Problem]:
    """One problem for each field. Of a union's branches, the one that got furthest speaks."""
    found: dict[tuple[str | int, ...], Problem] = {}
    for error in sorted(errors[:200], key=lambda e: e["type"].endswith("_type")):
        loc = _users_path(error)
        cause = error.get("ctx", {}).get("error")
        if isinstance(cause, Refusal):
            found.setdefault(loc, _problem((*loc, *cause.loc), cause.message, cause.code))
        elif not any(other[: len(loc)] == loc for other in found):
            found[loc] = _problem(loc, _sentence(loc, error), error["type"])
    return list(found.values())[:_MOST_PROBLEMS]


def _users_path(error: Any) -> tuple[str | int, ...]:
    def is_branch(step: str | int) -> bool:
        return isinstance(step, str) and (step in _BRANCHES or "[" in step or "constrained" in step)

    loc = tuple(error["loc"])
    kept = 1 if error["type"] == "extra_forbidden" else 0
    return (*(s for s in loc[: len(loc) - kept] if not is_branch(s)), *loc[len(loc) - kept :])


def _sentence(loc: tuple[str | int, ...], error: Any) -> str:
    if error["type"] == "json_invalid":
        return f"The request is not valid JSON: {error['ctx']['error']}."
    steps = "".join(f"[{s}]" if isinstance(s, int) else f".{s}" for s in loc[1:]).lstrip(".")
    if not steps:
        return "The request must be a JSON object, such as {}, sent as application/json."
    message = str(error["msg"])
    if error["type"] in _PLAIN:
        return f"{steps} {_PLAIN[error['type']]}."
    if isinstance(value := error.get("input"), float) and value - value != 0:
        return f"{steps} {_PLAIN['finite_number']}."
    if error["type"] in {"less_than_equal", "greater_than_equal"}:
        ((side, bound),) = error["ctx"].items()
        return f"{steps} must be at {'most' if side == 'le' else 'least'} {bound:.10g}."
    if message.startswith("Input "):
        return f"{steps} {message.removeprefix('Input ')}."
    return f"{steps}: {message.rstrip('.')}."
