import gzip
import json
import os
import re

import httpx
import pytest

from app import assets
from core.data.builtin import BUILTIN
from core.data.generators import GENERATORS
from core.settings.model import KINDS


def test_every_file_that_the_lab_names_is_served_by_a_relative_url(client):
    urls = re.findall(r'<(?:link|script|img)[^>]* (?:href|src)="([^"]+)"', client.get("/").text)
    icon, *urls = sorted(urls, key=lambda url: not url.startswith("data:"))
    assert icon.startswith("data:image/svg+xml,")
    assert len(urls) > 20
    for url in urls:
        assert url.startswith("./")
        assert client.get(url[1:]).status_code == 200, url


def test_the_lab_carries_the_catalog_and_no_inline_script(client):
    scripts = re.findall(r"<script([^>]*)>(.*?)</script>", client.get("/").text, re.DOTALL)
    [(attributes, text)] = [script for script in scripts if script[1]]
    assert 'type="application/json"' in attributes
    assert json.loads(text) == client.get("/catalog").json()


def test_plotly_is_compressed_and_cached_for_good(client):
    packed = client.get(f"/{assets.PLOTLY_URL}")
    plain = client.get(f"/{assets.PLOTLY_URL}", headers={"Accept-Encoding": "identity"})
    assert packed.headers["content-encoding"] == "gzip"
    assert "immutable" in packed.headers["cache-control"]
    assert "content-encoding" not in plain.headers
    assert packed.content == plain.content
    assert packed.num_bytes_downloaded < 1.1 * len(gzip.compress(plain.content, 6))


def test_a_changed_file_is_never_stale_even_with_its_old_size_and_time(tmp_path, client):
    file = tmp_path / "module.js"
    client.app.mount("/fresh", assets.FreshFiles(directory=tmp_path))

    def get(text, before: httpx.Response | None = None):
        file.write_text(text)
        os.utime(file, (0, 0))
        known = {"If-None-Match": before.headers["etag"]} if before else {}
        return client.get("/fresh/module.js", headers=known)

    first = get("one")
    assert first.headers["cache-control"] == "no-cache"
    assert first.headers["content-type"].startswith("text/javascript")
    assert get("one", first).status_code == 304
    assert get("two", first).text == "two"


def test_the_catalog_lists_every_registry(client):
    catalog = client.get("/catalog").json()
    assert [entry["name"] for entry in catalog["generators"]] == list(GENERATORS)
    assert [entry["name"] for entry in catalog["kinds"]] == list(KINDS)
    assert [entry["id"] for entry in catalog["tables"]] == list(BUILTIN)
    assert all(entry["credit"] and entry["terms"] for entry in catalog["tables"])
    assert catalog["settings"]["model"]["degree"]["slider"]["max"] == catalog["limits"]["degree"]


@pytest.mark.parametrize("penalty", ["none", "elastic_net"])
def test_an_axis_is_in_the_catalog_exactly_when_a_sweep_takes_it(client, penalty):
    catalog = client.get("/catalog").json()
    offered = next(kind for kind in catalog["kinds"] if kind["name"] == "spline")["exact_axes"]
    model = {"kind": "spline", "penalty": penalty, "lambda": 0.1 * (penalty != "none")}
    for axis in catalog["settings"]["sweep"]["over"]["choices"]:
        answer = client.post("/cv", json={"model": model, "sweep": {"over": axis}})
        assert (answer.status_code == 200) == (axis in offered[penalty]), axis
