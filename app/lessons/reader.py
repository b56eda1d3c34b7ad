"""From a lesson file to what its page shows, with every field checked on the way."""

import keyword
import re
import tomllib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from markupsafe import Markup
from pydantic import ValidationError

from app.lessons.claims import Expression, compile_claim
from app.lessons.offers import BUTTONS, FIGURES
from app.lessons.prose import formula, paragraphs, phrase
from app.lessons.schema import LessonFile, Mistake, Step
from app.lessons.states import Layer, check_settings
from core.messages import listing


@dataclass(frozen=True)
class ReadStep:
    written: Step
    html: dict[str, Markup]
    """Its text, formula, predict, try and explanation."""
    choices: list[Markup]
    captions: list[Markup]
    script: dict[str, Any]
    """What the page's script needs: `StepScript` in static/js/lessons/states.js."""
    claims: dict[str, Expression]


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    summary: str
    group: str
    steps: list[ReadStep]


def read_lesson(file: Path, settings: Collection[str]) -> Lesson:
    """`settings` are the paths that a control can have. Raises the file's first Mistake."""
    # A number in front orders the files, and is no part of the lesson's address.
    name = re.sub(r"^\d+[-_]", "", file.stem)
    if not re.fullmatch(r"[\w-]+", name):
        raise Mistake("Name the file with letters, digits and hyphens only.")
    lesson = _parsed(file)
    steps = []
    for k, step in enumerate(lesson.steps):
        with _at("steps", k):
            _check_names(step, [*BUTTONS, *settings])
        _check_states(lesson, k)
        with _at("steps", k):
            steps.append(_read_step(lesson, step))
    return Lesson(name, lesson.title, lesson.summary, lesson.group, steps)


@contextmanager
def _at(*place: str | int) -> Iterator[None]:
    try:
        yield
    except Mistake as mistake:
        raise Mistake(str(mistake), *place, *mistake.place) from None


def _parsed(file: Path) -> LessonFile:
    try:
        return LessonFile.model_validate(tomllib.loads(file.read_text("utf-8-sig")))
    except OSError as error:
        raise Mistake(f"The file cannot be opened: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise Mistake("Save the file as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise Mistake(f"This is not valid TOML: {error}.") from None
    except ValidationError as error:
        # A misspelt field is also a missing one, and the misspelling is the more useful to hear.
        first = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
        message = "There is no such field" if first["type"] == "extra_forbidden" else first["msg"]
        raise Mistake(f"{message}.", *first["loc"]) from None


def _check_names(step: Step, controls: list[str]) -> None:
    if step.answer > len(step.choices):
        raise Mistake(f"There are only {len(step.choices)} choices.", "answer")
    for k, control in enumerate(step.controls):
        if control not in controls:
            raise Mistake(
                f'There is no control "{control}". Use new-sample, reshuffle, or the path of a '
                "setting, such as model.degree.",
                "controls",
                k,
            )
    taken = list(step.cases)
    for name in filter(keyword.iskeyword, taken):
        raise Mistake(f'Claims cannot use "{name}" as a name. Choose another.', "cases", name)
    for k, chart in enumerate(step.charts):
        if chart.figure not in FIGURES:
            figures = listing(sorted(FIGURES), most=len(FIGURES))
            message = f'There is no figure "{chart.figure}". The figures are {figures}.'
            raise Mistake(message, "charts", k, "figure")
        if (name := chart.name or chart.figure) in taken:
            message = f'A case or another chart is called "{name}". Give this chart its own name.'
            raise Mistake(message, "charts", k, "name")
        taken.append(name)


def _check_states(lesson: LessonFile, k: int) -> None:
    step = lesson.steps[k]
    opening: list[Layer] = [((), lesson), (("steps", k), step)]
    cases = [[*opening, (("steps", k, "cases", name), case)] for name, case in step.cases.items()]
    for layers in (opening, *cases):
        check_settings(layers)
        for j, chart in enumerate(step.charts):
            if chart.changes:
                check_settings([*layers, (("steps", k, "charts", j), chart)])


def _read_step(lesson: LessonFile, step: Step) -> ReadStep:
    html, choices, captions, claims = {}, [], [], {}
    for field, render, text in [
        ("text", paragraphs, step.text),
        ("predict", phrase, step.predict),
        ("try", phrase, step.task),
        ("explanation", paragraphs, step.explanation),
    ]:
        with _at(field):
            html[field] = render(text, step)
    with _at("formula"):
        html["formula"] = formula(step.formula) if step.formula else Markup()
    for k, choice in enumerate(step.choices):
        with _at("choices", k):
            choices.append(phrase(choice, step))
    for k, chart in enumerate(step.charts):
        with _at("charts", k, "caption"):
            captions.append(phrase(chart.caption or "", step))
    for k, claim in enumerate(step.claims):
        with _at("claims", k):
            claims[claim] = compile_claim(claim, step)
    script = {
        "settings": list((lesson.changes | step.changes).items()),
        "cases": {name: list(case.changes.items()) for name, case in step.cases.items()},
        "charts": {
            name: {"figure": chart.figure, "settings": list(chart.changes.items())}
            for name, chart in step.named_charts.items()
        },
        "controls": step.controls,
        "seeds": [
            path for name in step.controls if (path := BUTTONS.get(name, name)).endswith(".seed")
        ],
    }
    return ReadStep(step, html, choices, captions, script, claims)
