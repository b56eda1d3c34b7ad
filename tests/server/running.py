"""Running the `fitscope` command, and using a server as a student would."""

import re
import socket
import subprocess
import time
from urllib.parse import urljoin

import httpx

from benchmarks.server import COMMAND, environment

LINE = b"x,y\n" + b"".join(b"%d,%d\n" % (x, 3 * x + 1) for x in range(20))


def run(*arguments, **settings):
    command, env = [COMMAND, *arguments], environment(**settings)
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=600)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(condition, patience=180):
    """The first true value. The patience only keeps a failure from hanging."""
    deadline = time.monotonic() + patience
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return value


def answers(url):
    try:
        return httpx.get(url, trust_env=False).is_success
    except httpx.TransportError:
        return False


def upload(http):
    response = http.post("datasets", files={"file": ("line.csv", LINE)})
    assert response.status_code == 201, response.text
    return response.json()


def fit_line(http, id):
    body = {"data": {"source": "table", "id": id, "target": "y"}, "model": {"degree": 1}}
    return http.post("fit", json=body)


def do_the_main_job(http):
    """Upload a table, ask for the four charts, and fetch every page and all that it refers to."""
    id = upload(http)["id"]
    assert abs(fit_line(http, id).json()["coefficients"][0] - 3) < 1e-9
    for data in ({}, {"source": "table", "id": id}, {"source": "table", "id": "diabetes"}):
        for name in ("fit", "cv", "biasvar", "regularization-path"):
            response = http.post(name, json={"data": data})
            assert response.status_code == 200, response.text
    fetched = crawl(http)
    assert {"docs", "docs.js", "static/js/lab/main.js", "static/css/base.css"} <= fetched
    assert any("plotly" in path for path in fetched)
    assert http.get("openapi.json").json()["info"]["title"] == "Fitscope"


_REFERENCES = {
    "text/html": r'(?:src|href)="([^"#]+)',
    "text/css": r'url\("?([^)"#]+)',
    "text/javascript": r'(?:from |import\(?\s?)"(\.[^"]+)"',
}


def crawl(http):
    """The paths reached from the lab. Each must be there, and inside the path prefix."""
    base = str(http.base_url)
    seen, waiting = {base}, [base]
    while waiting:
        url = waiting.pop()
        response = http.get(url)
        assert response.status_code == 200, url
        pattern = _REFERENCES.get(response.headers["content-type"].partition(";")[0])
        if not pattern or "/vendor/" in url or "/swagger/" in url:
            continue
        for reference in re.findall(pattern, response.text):
            if not re.match(r"\w+:", reference) and (target := urljoin(url, reference)) not in seen:
                assert target.startswith(base), f"{url} refers to {target}"
                seen.add(target)
                waiting.append(target)
    return {url.removeprefix(base) for url in seen}
