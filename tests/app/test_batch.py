"""A batch answers as its experiments would alone, and leaves out what is slow or refused."""

import threading

import pytest

from benchmarks.load import lab_requests

NETWORK = ("biasvar", {"model": {"kind": "network"}})


def batch(client, *asks):
    requests = [{"experiment": name, "request": body} for name, body in asks]
    return client.ask("/batch", requests=requests)["results"]


@pytest.mark.parametrize("lam", [None, 1e-4])
@pytest.mark.parametrize("degree", [1, 15])
def test_the_labs_first_screen_fits_in_one_batch(client, degree, lam):
    asks = lab_requests(3, degree, lam)
    assert batch(client, *asks) == [client.ask(f"/{name}", **body) for name, body in asks]


def test_a_refusal_costs_only_its_own_answer(client):
    results = batch(client, ("cv", {"folds": 500}), ("fit", {"degre": 1}), ("norms", {}))
    assert results == [None, None, client.ask("/norms")]


def test_nothing_is_computed_from_the_first_slow_request_on(client):
    assert batch(client, ("fit", {}), NETWORK, ("fit", {})) == [client.ask("/fit"), None, None]


def test_an_unknown_experiment_is_named(client):
    problem = client.refusal("/batch", requests=[{}, {"experiment": "batch"}])
    assert problem["loc"] == ["body", "requests", 1, "experiment"]
    assert "regularization-path" in problem["msg"]


def test_the_store_is_never_asked_from_the_event_loop(client, monkeypatch):
    store, threads = client.app.state.store, []
    for name in ("add", "table"):

        def noted(*arguments, method=getattr(store, name)):  # noqa: B008
            threads.append(threading.current_thread())
            return method(*arguments)

        monkeypatch.setattr(store, name, noted)
    upload = client.post("/datasets", files={"file": b"x,y\n1,2\n2,3\n3,5\n4,4\n5,7\n"}).json()
    ask = ("fit", {"data": {"source": "table", "id": upload["id"]}, "model": {"degree": 1}})
    assert batch(client, ("fit", {}), ask)[1]["coefficients"] == pytest.approx([1.1])
    assert len(threads) == 2
    assert threading.main_thread() not in threads
