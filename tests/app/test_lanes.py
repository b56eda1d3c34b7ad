"""Long jobs keep out of the way of short ones, report progress, and end when they should."""

import asyncio
import gzip
import json
import os
import signal
from dataclasses import replace
from functools import partial, wraps

import pytest

from app.config import Config
from app.main import create_app
from app.work.answer import Answer
from app.work.lanes import RULES
from tests.app.jobs import job

SHORT, MEDIUM, LONG = [0.03], [1], [20]


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    app = create_app(Config(data_dir=tmp_path_factory.mktemp("data")))
    app.state.lanes.use_helpers(app.state.config)

    async def answer(request):
        return request.scope["answer"]

    app.add_route("/job", answer, methods=["POST"])
    yield app
    app.state.lanes.close()
    app.state.store.close()
    LOOP.close()


@pytest.fixture(autouse=True)
def lanes(app):
    """Patient lanes, so that a slow machine changes nothing."""
    lanes = app.state.lanes
    for lane, rules in zip(lanes.all, RULES, strict=True):
        lane.rules = replace(rules, patience=600)
    return lanes


class Call:
    """One request, which can be watched while it runs, and walked away from."""

    def __init__(self, app, progress=False, compressed=False, **options):
        self.messages, self.leave = [], asyncio.Event()
        scope = {
            "type": "http",
            "method": "POST",
            "path": "/job",
            "headers": [(b"accept-encoding", b"gzip")] if compressed else [],
            "answer": Answer(partial(job, **options), wants_progress=progress),
        }
        self.task = asyncio.create_task(app(scope, self._receive, self._send))

    async def _receive(self):
        if not self.leave.is_set():
            await self.leave.wait()
        return {"type": "http.disconnect"}

    async def _send(self, message):
        self.messages.append(message)

    @property
    def body(self):
        return b"".join(message.get("body", b"") for message in self.messages)

    async def result(self):
        await asyncio.wait_for(self.task, 300)
        return self.messages[0]["status"], json.loads(self.body)

    async def pid(self):
        status, body = await self.result()
        assert status == 200, body
        return body["pid"]


async def until(condition):
    async with asyncio.timeout(300):
        while not condition():
            await asyncio.sleep(0.01)


def says(file, word):
    return lambda: file.exists() and file.read_text() == word


LOOP = asyncio.Runner()  # An application lives in one event loop.


def in_a_loop(test):
    @wraps(test)
    def run(**fixtures):
        LOOP.run(test(**fixtures))

    return run


@in_a_loop
async def test_a_job_runs_where_its_claims_add_up_to(app, lanes):
    here = {"pid": os.getpid()}
    assert await Call(app, claims=[0.01]).result() == (200, here | {"thread": False})
    assert await Call(app, claims=[0.03]).result() == (200, here | {"thread": True})
    assert await Call(app, waits=True).result() == (200, here | {"thread": True})
    medium = await Call(app, claims=MEDIUM).pid()
    long = await Call(app, claims=LONG).pid()
    assert [medium, long] == [lane.helper.process.pid for lane in lanes.all[2:]]
    assert await Call(app, claims=[0.03, 0.03]).pid() == medium
    assert await Call(app, claims=[1.5, 1.5]).pid() == long
    assert os.getpriority(os.PRIO_PROCESS, long) == 19
    if hasattr(os, "SCHED_IDLE"):
        assert os.sched_getscheduler(long) == os.SCHED_IDLE


@in_a_loop
async def test_only_a_worker_that_is_behind_lets_a_few_clients_go(app, monkeypatch):
    async def closed(count):
        calls = [Call(app) for _ in range(count)]
        assert [(await call.result())[0] for call in calls] == [200] * count
        return sum((b"connection", b"close") in call.messages[0]["headers"] for call in calls)

    monkeypatch.setattr("app.work.lanes._LET_GO_EVERY", 1e6)
    assert await closed(3) == 0
    assert await closed(40) == 1


@in_a_loop
async def test_a_full_lane_says_come_back_and_holds_up_no_other(app, lanes, tmp_path):
    gate, slowest = tmp_path / "gate", lanes.all[-1]
    held = [Call(app, claims=LONG, until=gate) for _ in range(slowest.rules.places)]
    await until(lambda: slowest.taken == len(held))
    extra = Call(app, claims=LONG)
    assert (await extra.result())[0] == 503
    assert (b"retry-after", b"10") in extra.messages[0]["headers"]
    assert await Call(app).pid() != await Call(app, claims=MEDIUM).pid()
    gate.touch()
    assert len({await call.pid() for call in held}) == 1


@in_a_loop
async def test_a_crowd_of_tiny_jobs_is_told_to_come_back(app, lanes):
    places = lanes.all[0].rules.places
    calls = [Call(app) for _ in range(places + 50)]
    statuses = [(await call.result())[0] for call in calls]
    assert statuses == [200] * places + [503] * 50


@pytest.mark.parametrize("claims", [SHORT, LONG])
@in_a_loop
async def test_work_stops_when_its_client_goes(app, tmp_path, claims):
    pid, trace = await Call(app, claims=claims).pid(), tmp_path / "trace"
    call = Call(app, claims=claims, until=tmp_path / "never", trace=trace)
    await until(says(trace, "began"))
    call.leave.set()
    await until(says(trace, "ended"))
    assert call.messages == []
    assert await Call(app, claims=claims).pid() == pid


@in_a_loop
async def test_a_job_whose_client_left_the_queue_never_runs(app, lanes, tmp_path):
    gate, first, second = (tmp_path / name for name in ("gate", "first", "second"))
    running = Call(app, claims=LONG, until=gate, trace=first)
    await until(says(first, "began"))
    waiting = Call(app, progress=True, claims=LONG, trace=second)
    await until(lambda: b'"waiting"' in waiting.body and lanes.all[-1].taken == 2)
    waiting.leave.set()
    await waiting.task
    gate.touch()
    assert await running.pid() == await Call(app, claims=LONG).pid()
    assert not second.exists()


@in_a_loop
async def test_a_job_that_claims_nothing_is_moved_on_and_at_last_stopped(app, lanes, tmp_path):
    for lane in lanes.all:
        lane.rules = replace(lane.rules, patience=0.05)
    status, body = await Call(app, until=tmp_path / "never").result()
    assert (status, body["detail"][0]["type"]) == (422, "too_much_work")


@in_a_loop
async def test_a_helper_that_hangs_is_replaced(app, lanes, tmp_path):
    first, patient = await Call(app, claims=LONG).pid(), lanes.all[-1].rules
    lanes.all[-1].rules = replace(patient, patience=0.05)
    status, body = await Call(app, claims=LONG, until=tmp_path / "never", silent=True).result()
    assert (status, "stopped after" in body["detail"][0]["msg"]) == (422, True)
    with pytest.raises(ProcessLookupError):
        os.kill(first, 0)

    lanes.all[-1].rules = patient
    assert await Call(app, claims=LONG).pid() != first


@pytest.mark.parametrize(
    ("end", "status", "words"),
    [
        (signal.SIGKILL, 503, "lack of memory"),
        (signal.SIGTERM, 503, "was stopped"),
        ("crash", 500, "no fault of yours"),
    ],
)
@in_a_loop
async def test_a_helper_that_dies_is_replaced_and_the_cause_is_told(app, end, status, words):
    first = await Call(app, claims=LONG).pid()
    answered, body = await Call(app, claims=LONG, end=end).result()
    assert (answered, words in body["detail"][0]["msg"]) == (status, True)
    assert await Call(app, claims=LONG).pid() != first


@pytest.mark.parametrize("end", ["answer", "refuse"])
@in_a_loop
async def test_slow_work_reports_progress_and_then_how_it_ended(app, tmp_path, end):
    gate = tmp_path / "gate"
    call = Call(app, progress=True, claims=LONG, until=gate, end=end)
    await until(lambda: b'"done":0.5' in call.body)
    gate.touch()
    await call.task
    *_, before, last = map(json.loads, call.body.splitlines())
    assert (before["progress"]["state"], before["progress"]["expected"]) == ("running", 20)
    problem = {"loc": ["body", "model"], "msg": "No.", "type": "value_error"}
    if end == "refuse":
        assert last == {"error": {"status": 422, "retry_after": None, "detail": [problem]}}
    else:
        assert list(last["result"]) == ["pid", "thread"]


@in_a_loop
async def test_one_compressed_stream_does_not_spoil_the_next(app, tmp_path):
    for gate in (tmp_path / "first", tmp_path / "second"):
        call = Call(app, progress=True, compressed=True, claims=SHORT, until=gate)
        await until(lambda call=call: call.body)
        gate.touch()
        await call.task
        assert b'{"result"' in gzip.decompress(call.body)
