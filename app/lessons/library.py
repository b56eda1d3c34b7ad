"""The built-in lessons, and those in a lecturer's folder."""

import logging
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from app.lessons.reader import Lesson, read_lesson
from app.lessons.schema import Mistake

BUILTIN = Path(__file__).parent / "builtin"
_log = logging.getLogger("uvicorn.error")


@dataclass(frozen=True)
class Library:
    lessons: dict[str, Lesson]
    """By name, in order, with those of one group together."""
    mistakes: list[str]
    """One for each file that was left out: its name, the field, and what is wrong."""


def library(folder: Path | None, settings: Collection[str]) -> Library:
    """A file is read again once it has changed, so an author only has to reload the page."""
    files, mistakes = sorted(BUILTIN.glob("*.toml")), []
    if folder and not folder.is_dir():
        mistakes.append("FITSCOPE_LESSONS_DIR: There is no such folder.")
    elif folder:
        files += sorted(file for file in folder.glob("[!.]*.toml") if file.is_file())
    lessons = {}
    for file in files:
        status = file.stat()
        read = _read(file, (status.st_mtime_ns, status.st_size), frozenset(settings))
        if isinstance(read, str):
            mistakes.append(read)
        else:
            lessons[read.name] = read
    groups = [lesson.group for lesson in lessons.values()]
    ordered = sorted(lessons.values(), key=lambda lesson: groups.index(lesson.group))
    return Library({lesson.name: lesson for lesson in ordered}, mistakes)


@lru_cache(maxsize=512)
def _read(file: Path, _version: tuple[int, int], settings: frozenset[str]) -> Lesson | str:
    try:
        return read_lesson(file, settings)
    except Mistake as mistake:
        report = ": ".join(filter(None, [file.name, mistake.field, str(mistake)]))
        _log.warning("A lesson was left out. %s", report)
        return report
