"""Real servers on loopback, each with a data folder of its own."""

import pytest

from tests.server.running import Server


@pytest.fixture
def start(tmp_path):
    """start(*arguments, **settings) gives a Server that is ready. All share one data folder."""
    servers = []

    def start_one(*arguments, **settings):
        servers.append(Server(*arguments, **{"data_dir": tmp_path / "data", **settings}))
        return servers[-1].wait()

    yield start_one
    for server in servers:
        server.close()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(data_dir=tmp_path_factory.mktemp("data")) as running:
        yield running
