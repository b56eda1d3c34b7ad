"""Waiting for a job on a client's behalf: its progress, its answer, and the client's leaving."""

import asyncio
import json
import time

from fastapi import Request, Response
from starlette.types import Receive, Scope, Send

from app.errors import busy, refusal_for
from app.work.job import Job
from app.work.lanes import Lanes
from app.work.ticket import Ticket

NDJSON = "application/x-ndjson"
_TICK = 0.25
_STREAM_AFTER = 0.45
_TICKS_A_SECOND = 20


class Answer(Response):
    """A response that runs a job in the lanes. `expected` is work known before the job begins.

    Progress comes in the response itself, since a second request might reach another worker.
    """

    DESCRIPTION = (
        f"The answer. With `Accept: {NDJSON}`, work that takes over half a second answers in lines "
        'of JSON: `{"progress": {"state", "done", "seconds", "expected"}}` four times a second, '
        'then `{"result": …}` or `{"error": {"status", "detail", "retry_after"}}`.'
    )

    def __init__(self, job: Job, expected: float = 0, wants_progress: bool = False) -> None:
        super().__init__()
        self._wants_progress = wants_progress
        self._ticket = Ticket(job, expected)
        self._streaming = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        work = asyncio.create_task(self._work(request.app.state.lanes))
        try:
            answer = await self._wait(work, request, send)
        except asyncio.CancelledError:  # The server is stopping, and will wait no longer.
            answer = refusal_for(busy(5))
        finally:
            self._ticket.cancel()
            work.cancel()
        if answer and self._streaming:
            await send({"type": "http.response.body", "body": _last_line(answer)})
        elif answer:
            if request.app.state.lanes.lets_go():
                answer.headers["connection"] = "close"
            await answer(scope, receive, send)

    async def _work(self, lanes: Lanes) -> Response:
        try:
            return await lanes.run(self._ticket)
        except Exception as error:
            return refusal_for(error)

    async def _wait(
        self, work: asyncio.Task[Response], request: Request, send: Send
    ) -> Response | None:
        """None if the client has gone."""
        stream_from = time.monotonic() + _STREAM_AFTER
        while not (await asyncio.wait([work], timeout=_tick(request.app.state.lanes)))[0]:
            if await request.is_disconnected():
                return None
            if self._wants_progress and time.monotonic() > stream_from:
                await self._report(send)
        return work.result()

    async def _report(self, send: Send) -> None:
        if not self._streaming:
            self._streaming = True
            # Without the second header, nginx would hold the lines back.
            headers = [(b"content-type", NDJSON.encode()), (b"x-accel-buffering", b"no")]
            await send({"type": "http.response.start", "status": 200, "headers": headers})
        line = f'{{"progress":{self._ticket.progress().model_dump_json()}}}\n'
        await send({"type": "http.response.body", "body": line.encode(), "more_body": True})


def _tick(lanes: Lanes) -> float:
    """Telling a crowd four times a second that it waits would keep it waiting."""
    return max(_TICK, lanes.all[0].taken / _TICKS_A_SECOND)


def _last_line(answer: Response) -> bytes:
    if answer.status_code < 400:
        return b'{"result":%b}\n' % bytes(answer.body)
    wait = answer.headers.get("retry-after")
    error = {"status": answer.status_code, "retry_after": wait and int(wait)}
    return json.dumps({"error": error | json.loads(bytes(answer.body))}).encode() + b"\n"
