"""POST /qr."""

from dataclasses import replace
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest

from app.routes.qr import MOST_BYTES


# From the standard's table: at the lowest correction, version v has 17 + 4v modules a side, and
# versions 2, 10 and 40 hold 32, 271 and 2,953 bytes.
@pytest.mark.parametrize(("length", "modules"), [(32, 25), (271, 57), (272, 61), (2953, 177)])
def test_the_code_is_the_smallest_that_holds_the_link(client, length, modules):
    code = client.post("/qr", json={"link": "http://a.example/#".ljust(length, "x")}).json()
    assert code["modules"] == modules
    drawing = ElementTree.fromstring(unquote(code["image"].partition(",")[2]))
    assert drawing.get("viewBox") == f"0 0 {modules + 8} {modules + 8}"


@pytest.mark.parametrize("link", ["x" * (MOST_BYTES + 1), "é" * MOST_BYTES], ids=["long", "wide"])
def test_a_link_that_no_code_holds_is_refused(client, link):
    response = client.post("/qr", json={"link": link})
    assert response.status_code == 422
    assert "too long for a QR code" in response.json()["detail"][0]["msg"]


def test_a_long_link_waits_with_other_slow_work(client):
    for lane in client.app.state.lanes.all:
        lane.rules = replace(lane.rules, patience=600, places=0 if lane.rules.niceness else 1)
    assert client.post("/qr", json={"link": "x" * 100}).status_code == 200
    assert client.post("/qr", json={"link": "x" * MOST_BYTES}).status_code == 503


@pytest.mark.parametrize("body", ["{}", '{"link": ""}', '{"link": 3}', '{"link": "\\ud800"}'])
def test_what_is_no_link_is_refused(client, body):
    response = client.post("/qr", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code == 422
