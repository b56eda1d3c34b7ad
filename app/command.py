"""The `fitscope` command."""

import argparse
import os

import uvicorn

from app.config import Config


def main() -> None:
    parser = argparse.ArgumentParser(prog="fitscope", description="Serve the Fitscope lab.")
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--workers", type=int, default=1)
    options = parser.parse_args()
    os.environ.setdefault("NUMBA_CACHE_DIR", str(Config().data_dir / "compiled"))
    print(f"Fitscope is at http://{options.host}:{options.port}/", flush=True)
    uvicorn.run(
        "app.main:create_app",
        factory=True,
        host=options.host,
        port=options.port,
        workers=options.workers,
        access_log=False,
    )
