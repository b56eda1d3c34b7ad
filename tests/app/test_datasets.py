import json
import tempfile

import pytest

from core.data.builtin import BUILTIN
from core.limits import LIMITS

FILE = "Lab 3\nid;x;kind;y\n1;1,5;a;4\n2;2,5;b;6\n3;;a;8\n4;4,5;a;10\n"


def upload(client, text=FILE, **options):
    return client.post("/datasets", files={"file": ("lab.csv", text)}, data=options)


def message(response, status):
    assert response.status_code == status, response.text
    (problem,) = response.json()["detail"]
    assert set(problem) == {"loc", "msg", "type"}
    return problem["msg"]


def test_an_upload_is_described_and_found_again_without_its_key(client):
    response = upload(client)
    assert response.status_code == 201
    body = response.json()
    assert [(c["name"], c["type"], c["missing"]) for c in body["columns"]] == [
        ("id", "label", 0), ("x", "number", 1), ("kind", "category", 0), ("y", "number", 0),
    ]  # fmt: skip
    assert (body["rows"], body["columns"][3]["mean"], body["title"]) == (4, 7, "lab.csv")
    assert body["preview"][0] == ["1", 1.5, "a", 4]
    assert body["suggested"] == {"target": "y", "features": ["x", "kind"], "task": "regression"}
    assert len(body.pop("delete_key")) >= 32
    assert client.get(f"/datasets/{body['id']}").json() == body
    assert upload(client).json()["id"] != body["id"]
    assert body["id"] not in client.get("/catalog").text


def test_an_upload_can_be_fitted(client):
    data = {"source": "table", "id": upload(client).json()["id"], "features": ["x"]}
    fit = client.ask("/fit", data=data, model={"degree": 1})
    assert [fit["intercept"], *fit["coefficients"]] == pytest.approx([1, 2])
    assert fit["rows"]["dropped"] == 1


def test_a_fit_names_a_typo_in_each_of_several_columns(client):
    rows = "".join(f"{k},{k * k},{k % 2},{k % 3},{k % 4}\n" for k in range(12))
    text = f"a,b,c,d,y\n{rows}1,1..2,1..3,1..4,1..5\n"
    data = {"source": "table", "id": upload(client, text).json()["id"]}
    notes = {note["code"]: note["message"] for note in client.ask("/fit", data=data)["notes"]}
    assert all(words in notes["unreadable_cells"] for words in ("1..2", "1..3", "1..4", "1 more"))


def test_a_level_that_a_training_fold_lacks_breaks_nothing(client):
    text = "x,kind,y\n" + "".join(
        f"{i},{'rare' if i == 3 else 'usual'},{2 * i}\n" for i in range(9)
    )
    data = {"source": "table", "id": upload(client, text).json()["id"]}
    answer = client.ask("/cv", data=data, sweep={"over": "degree", "values": [1, 2]}, folds="loo")
    assert answer["cv_error"] == pytest.approx([0, 0], abs=1e-12)


def test_a_two_valued_target_suggests_classification(client):
    assert upload(client, "x,y\n1,0\n2,1\n3,1").json()["suggested"]["task"] == "classification"


def test_options_are_form_fields(client):
    body = upload(client, types=json.dumps({"y": "category"}), header_row="2", decimal="").json()
    assert body["columns"][3]["levels"] == ["4", "6", "8", "10"]
    assert body["used"]["types"] == {"y": "category"}


@pytest.mark.parametrize(
    "options",
    [{"types": "{"}, {"types": '{"y": "colour"}'}, {"types": "[" * 9999}, {"header_row": "-1"},
     {"types": '{"\\ud800": "label"}'}, {"delimiter": "?"}, {"colour": "red"}],
)  # fmt: skip
def test_bad_options_are_refused(client, options):
    assert message(upload(client, **options), 422)


def test_requests_without_a_proper_file_are_refused(client):
    multipart = {"content-type": "multipart/form-data; boundary=b"}
    cut_short = (
        b'--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\nx,y\n1,2\n3,4'
    )
    for request in (
        {},
        {"json": {"file": "x"}},
        {"files": {"other": ("a.csv", FILE)}},
        {"files": [("file", ("a.csv", FILE))] * 2},
        {"content": b"junk", "headers": multipart},
        {"content": cut_short, "headers": multipart},
    ):
        assert "multipart" in message(client.post("/datasets", **request), 422)


def test_a_file_past_the_limit_is_refused_even_when_its_length_is_not_declared(client):
    assert "50 MB" in message(upload(client, b"1" * (LIMITS.file_bytes + 1)), 413)

    async def endless():
        yield b'--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n'
        while True:
            yield b"1" * 2**20

    headers = {"content-type": "multipart/form-data; boundary=b"}
    assert "50 MB" in message(client.post("/datasets", content=endless(), headers=headers), 413)


def test_a_large_upload_needs_no_temporary_folder(client, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", "/nonexistent")
    assert upload(client, "x,y\n" + "1.23456789,2.34567891\n" * 100_000).json()["rows"] == 100_000


def test_only_the_key_deletes_and_every_worker_sees_it(make_client):
    one, other = make_client(), make_client()
    body = upload(one).json()
    url, data = f"/datasets/{body['id']}", {"source": "table", "id": body["id"]}
    assert other.ask("/fit", data=data) == one.ask("/fit", data=data)
    for headers in ({}, {"X-Delete-Key": "wrong"}, {"X-Delete-Key": b"\xff"}):
        assert "key" in message(one.delete(url, headers=headers), 403)
    key = {"X-Delete-Key": body["delete_key"]}
    assert one.delete(url, headers=key).status_code == 204
    assert other.refusal("/fit", data=data)["loc"][-2:] == ["data", "id"]
    assert message(other.get(url), 404) == message(other.delete(url, headers=key), 404)


def test_a_full_store_refuses_and_keeps_what_it_has(make_client):
    client = make_client(store_mb=1)
    large = "x,y\n" + "1,2\n" * 40_000
    first = upload(client, large).json()
    assert "full" in message(upload(client, large), 503)
    assert client.get(f"/datasets/{first['id']}").status_code == 200
    client.delete(f"/datasets/{first['id']}", headers={"X-Delete-Key": first["delete_key"]})
    assert upload(client, large).status_code == 201


@pytest.mark.parametrize("id", BUILTIN)
def test_built_in_tables_are_described_with_credit_and_cannot_be_deleted(client, id):
    body = client.get(f"/datasets/{id}").json()
    assert (body["credit"], body["terms"]) == (BUILTIN[id].credit, BUILTIN[id].terms)
    assert not body["questions"]
    assert "built-in" in message(client.delete(f"/datasets/{id}"), 403)
