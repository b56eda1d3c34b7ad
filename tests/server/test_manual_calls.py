"""The manual's examples that use a server or start one, run as they are written."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from app.work.ticket import Progress
from benchmarks.server import Server, environment
from tests.manual import ADDRESS, codes, examples, filled_in, write_lessons
from tests.server.running import do_the_main_job, upload
from tests.server.services import nginx, upstream

BLOCKS = ("data", "model", "split", "sweep")


@pytest.fixture
def shell(tmp_path):
    """Where a reader types: a folder with the files that the manual speaks of."""
    rows = "".join(f"0{k}/0{k + 1}/2024,{k % 3},{k * k}\n" for k in range(1, 9))
    (tmp_path / "lab3.csv").write_text("day,grade,mark\n" + rows)
    write_lessons(tmp_path)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    own = {"PATH": path, "BROWSER": "true", "no_proxy": "127.0.0.1", "NO_PROXY": "127.0.0.1"}
    return {"cwd": tmp_path, "env": environment(data_dir="data", port=0, workers=1) | own}


def succeeds(*command, **shell):
    done = subprocess.run(command, capture_output=True, text=True, **shell)
    assert done.returncode == 0, done.stdout + done.stderr


@examples("call")
def test_a_call_of_the_api(server, shell, code):
    code = code.replace(ADDRESS, server.url.rstrip("/")).replace("curl ", "curl --fail-with-body ")
    succeeds(*(["sh", "-ec"] if code.startswith("curl") else ["python", "-c"]), code, **shell)


@examples("json")
def test_a_piece_of_json_is_a_request_or_a_block_of_one(server, code):
    piece, paths = json.loads(code), server.http.get("openapi.json").json()["paths"]
    tries = [("/cv", {block: piece}) for block in BLOCKS] + [("/fit", {"data": piece})]
    tries += [(path, piece) for path in paths]
    assert any(server.http.post(path, json=body).is_success for path, body in tries)


def test_the_routes_that_are_named_exist(server):
    paths = server.http.get("openapi.json").json()["paths"]
    routes = {f"{method.upper()} {path}" for path in paths for method in paths[path]}
    assert set(codes("route")) <= routes


@examples("progress")
def test_a_line_of_progress_has_the_real_fields(code):
    line = json.loads(code.splitlines()[0])["progress"]
    assert Progress.model_validate(line).model_dump() == line


@examples("proxy")
def test_a_proxys_location(server, code):
    location = code.replace(ADDRESS, server.url.rstrip("/"))
    changes = {"location / ": f"{location}\nlocation /unused/ "} | upstream(server, server)
    with nginx(code.split()[1], changes) as http:
        do_the_main_job(http)


@examples("start")
def test_a_way_to_start(shell, code):
    # A test listens on loopback alone, so it stands in for the address of every interface.
    command = filled_in(code).replace("0.0.0.0", "127.0.0.1")
    with Server("-c", f"exec env {command}", command="sh", popen=shell) as server:
        assert server.http.get("").is_success
        assert server.http.get("lessons/noise").is_success == ("my-lessons" in code)


def test_the_operators_tasks(start, shell):
    server = start()
    id = upload(server.http)["id"]
    for code in codes("task"):
        succeeds("sh", "-c", re.sub(r"\bID\b", id, code), **shell)
    assert server.http.get(f"datasets/{id}").status_code == 404
