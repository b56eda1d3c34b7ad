"""Every lesson's claims, on the requests that its charts make.

With FITSCOPE_LESSONS_DIR set, the lessons in that folder are checked too.
"""

import json
import shutil
import subprocess
from functools import cache, lru_cache
from pathlib import Path

import pytest

from app.config import Config
from app.lessons.claims import SAMPLES, failures, stands
from app.lessons.library import library
from app.lessons.offers import FIGURES
from app.routes.catalog import catalog, setting_paths
from core.data.builtin import builtin_table
from core.data.load import load
from core.experiments.catalog import EXPERIMENTS

LIBRARY = library(Config().lessons_dir, setting_paths())
STEPS = {
    f"{name}-{number}": step
    for name, lesson in LIBRARY.lessons.items()
    for number, step in enumerate(lesson.steps, 1)
}


@cache
def from_the_pages():
    node = shutil.which("node")
    assert node, "The figures' requests come from their JavaScript, which needs Node."
    steps = [
        {
            "script": step.script,
            "answers": {
                name: list(FIGURES[chart.figure])
                for name, chart in step.written.named_charts.items()
            },
        }
        for step in STEPS.values()
    ]
    given = {"catalog": catalog().model_dump(mode="json"), "steps": steps, "samples": SAMPLES}
    script = Path(__file__).with_name("lesson_requests.mjs")
    done = subprocess.run([node, script], input=json.dumps(given).encode(), capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    found = json.loads(done.stdout)
    return found["figures"], dict(zip(STEPS, found["requests"], strict=True))


@lru_cache(maxsize=512)
def computed(endpoint, body):
    entry = EXPERIMENTS[endpoint]
    request = entry.request.model_validate_json(body)
    rows = [load(request.data, builtin_table)] if hasattr(request, "data") else []
    return json.loads(entry.run(request, *rows).model_dump_json())


def answer(ask):
    if isinstance(ask, list):
        return [answer(one) for one in ask]
    return computed(ask["endpoint"], json.dumps(ask["body"], sort_keys=True))


def samples_of(name):
    return [
        lambda source, asks=asks: answer(asks[source.case or ""][source.chart][source.answer])
        for asks in from_the_pages()[1][name]
    ]


def test_every_file_is_read():
    assert LIBRARY.mistakes == []


def test_lessons_can_name_every_figure():
    assert sorted(FIGURES) == sorted(from_the_pages()[0])


@pytest.mark.parametrize("name", STEPS)
def test_every_chart_is_answered_in_every_case(name):
    charts = STEPS[name].written.named_charts
    for case in from_the_pages()[1][name][0].values():
        for chart, asks in case.items():
            endpoints = FIGURES[charts[chart].figure]
            assert answer(asks[next(iter(endpoints))])
            for key, found in asks.items():
                sent = found if isinstance(found, list) else [found]
                assert {ask["endpoint"] for ask in sent} <= {endpoints[key]}


@pytest.mark.parametrize("name", STEPS)
def test_claims_hold(name):
    samples = samples_of(name)
    failed = {text: failures(claim, samples) for text, claim in STEPS[name].claims.items()}
    assert {text: seeds for text, seeds in failed.items() if not stands(seeds)} == {}
