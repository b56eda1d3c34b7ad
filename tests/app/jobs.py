"""Jobs for the tests of the lanes. They are here so that a helper process can import them."""

import os
import signal
import threading
import time

from fastapi.responses import JSONResponse

from app.work.job import leave_event_loop
from core.messages import Refusal
from core.progress import checkpoint, claim


def job(store, claims=(), until=None, silent=False, trace=None, end="answer", waits=False):
    """Works until the file `until` exists, and writes "began" and "ended" to the file `trace`."""
    if waits:
        leave_event_loop()
    for seconds in claims:
        claim(seconds, "")
    try:
        if trace:
            trace.write_text("began")
        while until and not until.exists():
            if not silent:
                checkpoint(0.5)
            time.sleep(0.01)
    finally:
        if trace:
            trace.write_text("ended")
    if end == "crash":
        os._exit(1)
    if isinstance(end, signal.Signals):
        signal.raise_signal(end)
    if end == "refuse":
        raise Refusal("No.", "model")
    thread = threading.current_thread() is not threading.main_thread()
    return JSONResponse({"pid": os.getpid(), "thread": thread})
