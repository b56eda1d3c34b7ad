import asyncio

import httpx
import pytest

from app.config import Config
from app.main import create_app


class Client:
    """Calls an application in this process, without a socket."""

    def __init__(self, app):
        self.app = app

    def request(self, method, url, **options):
        async def send():
            transport = httpx.ASGITransport(self.app)
            async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as http:
                return await http.request(method, url, **options)

        return asyncio.run(send())

    def get(self, url, **options):
        return self.request("GET", url, **options)

    def post(self, url, **options):
        return self.request("POST", url, **options)

    def delete(self, url, **options):
        return self.request("DELETE", url, **options)

    def ask(self, url, **body):
        """The answer to an experiment that must succeed."""
        response = self.post(url, json=body)
        assert response.status_code == 200, response.text
        return response.json()

    def refusal(self, url, **body):
        """The first problem of an experiment that must be refused."""
        response = self.post(url, json=body)
        assert response.status_code == 422, response.text[:500]
        return response.json()["detail"][0]


@pytest.fixture
def make_client(tmp_path):
    """Clients of separate applications that share one data folder, as workers do."""
    apps = []

    def make(**settings):
        apps.append(create_app(Config(**{"data_dir": tmp_path / "data", **settings})))
        return Client(apps[-1])

    yield make
    for app in apps:
        app.state.store.close()


@pytest.fixture
def client(make_client):
    return make_client()
