"""The `fitscope` command: starting, failing in one line, stopping, and the operator's tasks."""

import json
import os
import signal
import socket
import sqlite3
from contextlib import closing

import pytest

from benchmarks.server import Server
from tests.server.running import answers, do_the_main_job, eventually, fit_line, run, upload

ENDLESS = {
    "data": {"n": 200},
    "model": {"kind": "network", "size": 200, "descent": {"epochs": 100_000}},
}


def only_line(done):
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert "ready" not in done.stdout
    return line


def test_it_answers_on_loopback_as_soon_as_it_says_so(server):
    assert server.url.startswith("http://127.0.0.1:")
    assert server.http.get("healthz").status_code == 200
    do_the_main_job(server.http)


def test_the_log_holds_no_id_key_or_data(server):
    table = upload(server.http)
    server.http.get(f"datasets/{table['id']}")
    server.http.post("fit", json={"data": {"function": "secret(x)"}})
    server.http.delete(f"datasets/{table['id']}", headers={"X-Delete-Key": table["delete_key"]})
    assert server.log.splitlines()[-1].startswith("Fitscope is ready")


def test_two_workers_under_a_prefix_write_only_to_the_data_folder(tmp_path, monkeypatch):
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    for name in ("HOME", "TMPDIR"):
        monkeypatch.setenv(name, str(elsewhere))
    settings = {"data_dir": tmp_path / "data", "path_prefix": "/class/lab"}
    with Server("--workers", "2", popen={"cwd": elsewhere}, **settings) as server:
        assert server.url.endswith("/class/lab/")
        do_the_main_job(server.http)
        assert list(elsewhere.iterdir()) == []


def test_open_hands_the_address_to_the_browser(start, tmp_path, monkeypatch):
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f'#!/bin/sh\necho "$1" > {opened}\n')
    browser.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(browser))
    server = start("--open")
    assert eventually(lambda: opened.exists() and opened.read_text()).strip() == server.url


def test_a_busy_port(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert f"Port {port} is in use" in only_line(run("--port", port, data_dir=tmp_path))


def test_a_data_folder_that_cannot_be_made(tmp_path):
    (tmp_path / "file").touch()
    line = only_line(run("--port", "0", data_dir=tmp_path / "file" / "data"))
    assert "cannot be written to" in line
    assert "FITSCOPE_DATA_DIR" in line


def test_a_store_of_another_format(tmp_path):
    assert run("usage", data_dir=tmp_path).returncode == 0
    with closing(sqlite3.connect(tmp_path / "uploads.sqlite3")) as database, database:
        database.execute("UPDATE fitscope_state SET format_version = 99")
    assert "format 99" in only_line(run("--port", "0", "--workers", "2", data_dir=tmp_path))


@pytest.mark.parametrize(
    ("arguments", "settings", "words"),
    [
        (["--workers", "0"], {}, "--workers"),
        ([], {"store_mb": "lots"}, "FITSCOPE_STORE_MB"),
        ([], {"path_prefix": "lab"}, "FITSCOPE_PATH_PREFIX"),
        (["usage"], {"database_url": "no address"}, "FITSCOPE_DATABASE_URL"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, arguments, settings, words):
    assert words in only_line(run("--port", "0", *arguments, data_dir=tmp_path, **settings))


def test_the_operator_sees_usage_and_deletes_without_the_key(start, tmp_path):
    server, folder = start(), tmp_path / "data"
    id = upload(server.http)["id"]
    assert "Uploads: 1" in run("usage", data_dir=folder).stdout
    assert run("delete", id, data_dir=folder).returncode == 0
    assert fit_line(server.http, id).status_code == 422
    assert "no upload" in only_line(run("delete", id, data_dir=folder))


@pytest.mark.parametrize("how", ["SIGTERM", "Ctrl+C"])
def test_it_stops_cleanly_in_the_middle_of_long_work(start, how):
    server = start(popen={"process_group": 0})
    accept = {"Accept": "application/x-ndjson"}
    with server.http.stream("POST", "fit", json=ENDLESS, headers=accept) as response:
        lines = map(json.loads, response.iter_lines())
        next(line for line in lines if line["progress"]["state"] == "running")
        if how == "SIGTERM":
            server.process.terminate()
        else:
            os.killpg(server.process.pid, signal.SIGINT)
        *_, last = lines
    assert last["error"]["status"] == 503
    assert server.process.wait(120) == 0
    assert "Traceback" not in server.log


def test_workers_do_not_outlive_a_command_that_is_killed(start):
    server = start()
    server.process.kill()
    eventually(lambda: not answers(f"{server.url}healthz"))
