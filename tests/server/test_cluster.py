"""Two Fitscope processes behind the shipped nginx configuration, with PostgreSQL as the store."""

import glob
import os
import signal
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

from benchmarks.server import Server
from tests.server.running import (
    do_the_main_job,
    eventually,
    fit_line,
    free_port,
    upload,
)
from tests.server.services import AS_USER, nginx, program, scratch, service, upstream


@pytest.fixture
def database_url():
    programs = Path(program("initdb", *glob.glob("/usr/lib/postgresql/*/bin"))).resolve().parent
    port = str(free_port())
    with scratch() as folder:
        initdb = [programs / "initdb", "--no-sync", "-Atrust", "-EUTF8", "-Upostgres", "db"]
        subprocess.run(initdb, cwd=folder, check=True, **AS_USER)
        postgres = [programs / "postgres", "-D", "db", "-h", "127.0.0.1", "-p", port, "-k", ""]
        with service(postgres, folder, signal.SIGINT):
            ask = [programs / "pg_isready", "-q", "-h", "127.0.0.1", "-p", port]
            eventually(lambda: subprocess.run(ask).returncode == 0)
            yield f"postgresql://postgres@127.0.0.1:{port}/postgres"


@pytest.fixture
def replicas(database_url):
    with ExitStack() as stack:
        # Both start at once, and so race to create the tables.
        both = [
            Server(workers=1, database_url=database_url, popen={"process_group": 0})
            for _ in range(2)
        ]
        for replica in both:
            stack.callback(replica.close)
        yield [replica.wait() for replica in both]


@pytest.fixture
def proxy(replicas):
    """A client of nginx, which serves the replicas under /class/ and takes that prefix off."""
    with nginx("/class/", {"location / ": "location /class/ "} | upstream(*replicas)) as http:
        yield http


def test_replicas_share_uploads_and_the_class_outlives_one(replicas, proxy):
    first, second = replicas
    table = upload(first.http)
    assert fit_line(second.http, table["id"]).json()["coefficients"] == pytest.approx([3])
    do_the_main_job(proxy)

    os.killpg(first.process.pid, signal.SIGKILL)
    for _ in range(20):
        assert fit_line(proxy, table["id"]).json()["coefficients"] == pytest.approx([3])
    key = {"X-Delete-Key": table["delete_key"]}
    assert proxy.delete(f"datasets/{table['id']}", headers=key).status_code == 204
    assert fit_line(proxy, table["id"]).status_code == 422

    too_large = proxy.post("fit", content=bytes(64 * 2**20 + 1))
    assert (too_large.status_code, too_large.json()["detail"][0]["type"]) == (413, "http_413")
    second.stop()
    away = proxy.post("fit", json={})
    assert (away.status_code, away.headers["retry-after"]) == (503, "3")
    assert "starting" in away.json()["detail"][0]["msg"]
