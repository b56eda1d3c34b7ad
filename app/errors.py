"""Every refusal as JSON: {"detail": [{"loc", "msg", "type"}]}, in a student's words."""

import logging
import traceback
from collections.abc import Sequence
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from core.messages import Refusal, counted

MOST_ERRORS_READ = 200
_MOST_PROBLEMS = 10
# Pydantic puts the branch of a union in an error's path. The user wrote no such field.
_BRANCHES = {"generated", "inline", "table", "number", "object", "int", "float", "str"}
_PLAIN = {
    "extra_forbidden": "is not a known field. Check its spelling, or leave it out",
    "finite_number": "is NaN or infinite. Give a finite number, or null for a missing value",
    "missing": "is missing",
    "model_type": "must be a JSON object, in { }",
}
# What the framework says by itself.
_TERSE = {
    "Not Found": "There is nothing at this address. /docs lists what there is.",
    "Method Not Allowed": "This address does not take that method. /docs lists those it takes.",
}
_OUT_OF_MEMORY = "The server ran out of memory for this. Use fewer rows, inputs or terms."
_OUR_FAULT = (
    "Something went wrong inside Fitscope, through no fault of yours. Try other settings, and tell "
    "whoever runs the server."
)


class Problem(BaseModel):
    loc: list[str | int]
    msg: str
    type: str


class Problems(BaseModel):
    detail: list[Problem]


def documented(meanings: dict[int, str]) -> dict[int | str, dict[str, Any]]:
    """Refusals by status, as a route's `responses`."""
    return {code: {"model": Problems, "description": text} for code, text in meanings.items()}


def busy(retry_after: int) -> HTTPException:
    message = "The server is busy with other people's work. Try again in a few seconds."
    return HTTPException(503, message, {"Retry-After": str(retry_after)})


def refusal_for(error: Exception) -> JSONResponse:
    """The answer to any exception. One that nobody expected is also logged."""
    status, headers = 422, None
    if isinstance(error, MemoryError):
        error = HTTPException(503, _OUT_OF_MEMORY)
    if isinstance(error, Refusal):
        problems = [_problem(("body", *error.loc), error.message, error.code)]
    elif isinstance(error, RequestValidationError):
        problems = explain(error.errors())
    elif isinstance(error, HTTPException):
        status, headers = error.status_code, error.headers
        problems = [_problem((), _TERSE.get(error.detail, error.detail), f"http_{status}")]
    else:
        # An exception's message may quote the request, so only its type and place are logged.
        place = "".join(traceback.format_tb(error.__traceback__))
        logging.getLogger("fitscope").error("Unexpected %s at\n%s", type(error).__name__, place)
        status, problems = 500, [_problem((), _OUR_FAULT, "http_500")]
    return JSONResponse(Problems(detail=problems).model_dump(), status, headers)


def answer_errors_in_json(app: FastAPI) -> None:
    """Any other exception reaches `app.guards.Safety`, which answers it in the same way."""

    async def answer(_: Request, error: Exception) -> JSONResponse:
        return refusal_for(error)

    for kind in (Refusal, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, answer)


def _problem(loc: Sequence[str | int], message: str, code: str) -> Problem:
    """Messages quote what the user sent, which may hold half a character."""

    def whole(text: str) -> str:
        return text.encode(errors="replace").decode()

    path = [whole(step) if isinstance(step, str) else step for step in loc]
    return Problem(loc=path, msg=whole(message), type=code)


def explain(errors: Sequence[Any]) -> list[Problem]:
    """One problem for each field. Of a union's branches, the one that got furthest speaks."""
    found: dict[tuple[str | int, ...], Problem] = {}
    for error in sorted(errors[:MOST_ERRORS_READ], key=lambda e: e["type"].endswith("_type")):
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
    if steps in ("data.x", "data.y") and error["type"] == "extra_forbidden":
        return f'{steps} belongs to inline data. Add "source": "inline" to the data.'
    if steps == "folds" and error["type"].startswith(("int_", "literal")):
        return 'folds must be a whole number, "loo", "holdout", or a fold number for each row.'
    if error["type"] in _PLAIN:
        return f"{steps} {_PLAIN[error['type']]}."
    if isinstance(value := error.get("input"), float) and value - value != 0:
        return f"{steps} {_PLAIN['finite_number']}."
    if error["type"] in {"less_than_equal", "greater_than_equal"}:
        ((side, bound),) = error["ctx"].items()
        return f"{steps} must be at {'most' if side == 'le' else 'least'} {bound:.10g}."
    if error["type"] in {"too_long", "too_short"}:
        side, key = ("most", "max") if error["type"] == "too_long" else ("least", "min")
        return f"{steps} must have at {side} {counted(error['ctx'][f'{key}_length'], 'item')}."
    if message.startswith("Input "):
        return f"{steps} {message.removeprefix('Input ')}."
    return f"{steps}: {message.rstrip('.')}."
