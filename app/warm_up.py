"""Paying for every first time before a student has to."""

import asyncio
import gc
from typing import Any

import httpx
from fastapi import FastAPI

from app.assets import PLOTLY_URL

_LASSO = {"degree": 5, "penalty": "lasso", "lambda": 0.01}
_REQUESTS: list[tuple[str, dict[str, Any]]] = [
    ("fit", {"picture": True}),
    ("fit", {"data": {"function": "moons"}, "model": _LASSO, "picture": True}),
    ("cv", {}),
    ("cv", {"model": _LASSO, "sweep": {"over": "lambda"}}),
    ("biasvar", {}),
    ("regularization-path", {}),
    ("diagnose", {}),
    ("batch", {"requests": [{}]}),
]


async def warm_up(app: FastAPI) -> None:
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://app") as http:
        # Compressing Plotly needs no interpreter lock, so it can use a core that is free. HEAD
        # leaves out the body, which this client would only unpack again.
        plotly = asyncio.create_task(http.head(f"/{PLOTLY_URL}"))
        for name, body in _REQUESTS:
            (await http.post(f"/{name}", json=body)).raise_for_status()
        for page in ("", "lessons"):
            await http.get(f"/{page}")
        (await plotly).raise_for_status()
    # What exists now lives for good. Left to the collector, it would be scanned in mid-request.
    gc.freeze()
