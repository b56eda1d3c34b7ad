"""Starting the `fitscope` command, and using it as a student would."""

import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urljoin

import httpx

ROOT = Path(__file__).parents[2]
COMMAND = str(Path(sys.executable).with_name("fitscope"))
LINE = b"x,y\n" + b"".join(b"%d,%d\n" % (x, 3 * x + 1) for x in range(20))


def environment(**settings):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("FITSCOPE_")}
    return inherited | {f"FITSCOPE_{name.upper()}": str(v) for name, v in settings.items()}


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


class Server:
    def __init__(self, *arguments, command=COMMAND, popen=None, **settings):
        self._output = tempfile.NamedTemporaryFile()  # noqa: SIM115 (closed with the server)
        options = {"env": environment(**{"workers": 1, **settings}), **(popen or {})}
        self.process = subprocess.Popen(
            [command, "--port", "0", *arguments],
            stdout=self._output,
            stderr=subprocess.STDOUT,
            **options,
        )
        self.http = httpx.Client(trust_env=False, timeout=300)

    @property
    def log(self):
        return Path(self._output.name).read_text()

    def wait(self):
        def address():
            assert self.process.poll() is None, self.log
            return re.search(r"ready at (\S+)", self.log)

        self.url = self.http.base_url = eventually(address, 600)[1]
        return self

    def stop(self):
        """The exit status after SIGTERM."""
        self.process.terminate()
        return self.process.wait(120)

    def close(self):
        self.http.close()
        self.stop()
        self._output.close()

    def __enter__(self):
        try:
            return self.wait()
        except BaseException:
            self.close()
            raise

    def __exit__(self, *_):
        self.close()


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
