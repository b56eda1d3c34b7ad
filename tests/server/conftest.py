"""Real servers on loopback, each with one worker."""

import pytest

from benchmarks.server import Server


@pytest.fixture
def start(tmp_path):
    """start(*arguments, **settings) gives a Server that is ready. All share one data folder."""
    servers = []

    def start_one(*arguments, **settings):
        defaults = {"data_dir": tmp_path / "data", "workers": 1}
        servers.append(Server(*arguments, **defaults | settings))
        return servers[-1].wait()

    yield start_one
    for server in servers:
        server.close()


@pytest.fixture(scope="module")
def server():
    with Server(workers=1) as running:
        yield running
