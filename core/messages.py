"""The two things the numerics say in words: notes beside an answer, and refusals."""

from collections.abc import Iterable, Sequence

from pydantic import BaseModel, ConfigDict


class Note(BaseModel):
    """Something the reader should know about an answer. Programs match on `code`."""

    model_config = ConfigDict(frozen=True)

    code: str
    message: str


class Refusal(ValueError):
    """A request that cannot be answered. The message names the cause and the remedy.

    `loc` is the path of the field at fault, such as ("model", "degree").
    """

    def __init__(self, message: str, *loc: str | int, code: str = "value_error") -> None:
        super().__init__(message)
        self.message = message
        self.loc = loc
        self.code = code


def listing(names: Sequence[str], most: int = 6) -> str:
    """Names as prose: "a, b and c", or "a, b and 7 more"."""
    shown = list(names) if len(names) <= most else [*names[:most], f"{len(names) - most} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def counted(count: int, noun: str) -> str:
    """A count with its noun: "1 row", "1,200 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def first_of_each(notes: Iterable[Note]) -> list[Note]:
    """One note for each code, so that ten folds do not say the same thing ten times."""
    found: dict[str, Note] = {}
    for note in notes:
        found.setdefault(note.code, note)
    return list(found.values())
