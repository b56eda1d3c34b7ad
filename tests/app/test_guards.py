"""Safe defaults, and errors in JSON whatever went wrong."""

import dataclasses
import re

import pytest

from app import guards
from core.experiments.catalog import EXPERIMENTS

JSON = {"content-type": "application/json"}
COURSE = "https://course.example"


def message(response, status):
    assert response.status_code == status, response.text[:300]
    assert response.headers["content-type"] == "application/json"
    problem = response.json()["detail"][0]
    assert set(problem) == {"loc", "msg", "type"}
    return problem["msg"]


@pytest.mark.parametrize("url", ["/", "/docs", "/catalog", "/nowhere", "/static/icon.svg"])
def test_no_inline_script_is_allowed_or_needed(client, url):
    response = client.get(url)
    policy = response.headers["content-security-policy"]
    assert policy.startswith("default-src 'self';")
    assert "script-src" not in policy
    assert response.headers["x-content-type-options"] == "nosniff"
    for script in re.findall(r"<script[^>]*>", response.text):
        assert " src=" in script or 'type="application/json"' in script


def test_any_site_may_frame_the_lab_unless_some_are_named(make_client):
    headers = make_client().get("/").headers
    assert "frame-ancestors" not in headers["content-security-policy"]
    assert "x-frame-options" not in headers
    headers = make_client(frame_ancestors=f"'self', {COURSE}").get("/").headers
    assert headers["content-security-policy"].endswith(f"; frame-ancestors 'self' {COURSE}")


def test_other_sites_get_in_only_when_named(make_client):
    def post(client, origin, url="/fit"):
        return client.post(url, json={}, headers={"origin": origin, "sec-fetch-site": "cross-site"})

    closed, opened = make_client(), make_client(allowed_origins=f"https://a.example, {COURSE}/")
    assert (
        "access-control-allow-origin"
        not in closed.get("/catalog", headers={"origin": COURSE}).headers
    )
    assert "other sites" in message(post(closed, COURSE, "/datasets"), 403)
    assert "other sites" in message(post(opened, "https://b.example"), 403)
    answer = post(opened, COURSE)
    assert (answer.status_code, answer.headers["access-control-allow-origin"]) == (200, COURSE)
    asking = {
        "origin": COURSE,
        "access-control-request-method": "POST",
        "access-control-request-headers": "content-type",
    }
    assert opened.request("OPTIONS", "/fit", headers=asking).status_code == 200


def test_wrong_addresses_and_methods(client):
    for url in ("/nowhere", "/static/nothing.js", "/fit/", "/swagger/nothing"):
        assert "/docs" in message(client.get(url), 404)
    response = client.get("/fit")
    assert "method" in message(response, 405)
    assert response.headers["allow"] == "POST"


@pytest.mark.parametrize("url", ["/fit", "/norms", "/export/python"])
@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"[]",
        b"null",
        b"{} {}",
        b'{"\xff": 1}',
        "{}".encode("utf-16"),
        b'{"\\ud800": 1}',
        b"[" * 100_000,
        b'{"a":' * 5000 + b"1" + b"}" * 5000,
        b'{"p": ' + b"9" * 5000 + b"}",
    ],
    ids=lambda body: repr(body[:12]),
)
def test_bodies_that_are_not_a_json_object(client, url, body):
    assert "JSON" in message(client.post(url, content=body, headers=JSON), 422)


def test_json_must_be_sent_as_json(client):
    assert "application/json" in message(client.post("/fit", content="{}"), 422)
    assert client.post(
        "/fit", content="{}", headers={"content-type": "Application/JSON; charset=utf-8"}
    ).is_success


@pytest.mark.parametrize("declared", [True, False])
def test_a_body_just_past_the_limit(make_client, declared):
    client = make_client(body_mb=1)

    def post(size):
        async def unmeasured():
            yield b"{}".ljust(size)

        content = b"{}".ljust(size) if declared else unmeasured()
        return client.post("/fit", content=content, headers=JSON)

    assert post(2**20).status_code == 200
    assert "larger than 1 MB" in message(post(2**20 + 1), 413)


def test_large_bodies_wait_while_too_many_are_held(client, monkeypatch):
    monkeypatch.setattr(guards, "_BODIES_AT_ONCE", 200_000)
    refused = client.post("/fit", content=b"{}".ljust(200_001), headers=JSON)
    assert "busy" in message(refused, 503)
    assert refused.headers["retry-after"] == "5"
    for _ in range(2):
        assert client.post("/fit", content=b"{}".ljust(200_000), headers=JSON).is_success


@pytest.mark.parametrize("where", ["in a job", "in a route"])
def test_an_unexpected_exception_is_json_and_its_log_has_no_data(
    client, monkeypatch, caplog, where
):
    def fail(what):
        raise KeyError(str(what))

    secret = "".join(["sala", "ries"])
    monkeypatch.setitem(
        EXPERIMENTS,
        "fit",
        dataclasses.replace(EXPERIMENTS["fit"], run=lambda request, _: fail(request)),
    )
    monkeypatch.setattr(client.app.state.store, "describe", fail)
    if where == "in a job":
        data = {"source": "inline", "x": [1, 2], "y": [1, 2], "names": [secret]}
        response = client.post("/fit", json={"data": data})
    else:
        response = client.get(f"/datasets/{secret}")
    assert "no fault of yours" in message(response, 500)
    assert "KeyError" in caplog.text
    assert "in fail" in caplog.text
    assert secret not in caplog.text + response.text


def test_only_large_answers_are_compressed(client):
    assert "content-encoding" not in client.post("/fit", json={}).headers
    large = client.post("/fit", json={"data": {"n": 10_000}})
    assert large.headers["content-encoding"] == "gzip"
    assert len(large.json()["predictions"]) == 10_000


def test_a_prefix_may_be_left_on_or_taken_off(make_client):
    client = make_client(path_prefix="/class/")
    for start in ("/class", ""):
        assert client.get(f"{start}/static/icon.svg").is_success
        assert client.post(f"{start}/fit", json={}).is_success
    assert client.get("/class?a=1").headers["location"] == "/class/?a=1"
    assert client.get("/classy/").status_code == 404
    assert client.get("/class/openapi.json").json()["servers"] == [{"url": "/class"}]


def test_every_refusal_is_in_the_schema_as_json(client):
    problems = {"application/json": {"schema": {"$ref": "#/components/schemas/Problems"}}}
    for path, operations in client.get("/openapi.json").json()["paths"].items():
        for operation in operations.values():
            refusals = {s: r["content"] for s, r in operation["responses"].items() if s >= "400"}
            assert refusals.keys() >= {"403", "413", "422", "500", "503"}, path
            assert all(content == problems for content in refusals.values()), path
