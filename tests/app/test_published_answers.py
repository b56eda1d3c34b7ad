"""Answers that others have published, through the API."""

import csv
import json

import numpy as np
import pytest

from tests.oracle import inline

NIST = ["Norris", "Pontius", "Filip", "Longley", *(f"Wampler{k}" for k in range(1, 6))]
# Where long double is plain double, the last refinement gains nothing.
DIGITS = 11 if np.finfo(np.longdouble).eps < 1e-18 else 6


@pytest.fixture
def expected(reference):
    return json.loads((reference / "fits" / "expected.json").read_text())


@pytest.fixture
def upload(client, reference):
    def send(name):
        answer = client.post("/datasets", files={"file": (reference / "fits" / name).read_bytes()})
        return {"source": "table", "id": answer.json()["id"]}

    return send


@pytest.mark.parametrize("name", NIST)
def test_nist_linear_sets(client, expected, upload, name):
    case = expected["nist_linear"][name]
    data = upload(case["file"]) | {"target": case["y"], "features": case["x"]}
    fit = client.ask("/fit", data=data, model={"degree": case["degree"]})
    found = [fit["intercept"], *fit["coefficients"]]
    np.testing.assert_allclose(found, case["coef"], rtol=10.0**-DIGITS)
    assert fit["notes"] == []


def test_auto_leave_one_out(client, expected, upload):
    case = expected["auto"]
    data = upload(case["file"]) | {"target": case["y"], "features": [case["x"]]}
    cv = client.ask("/cv", data=data, folds="loo", sweep={"values": [1, 2, 3, 4, 5]})
    assert cv["cv_error"] == pytest.approx(case["loocv_mse_degree_1_to_5"], abs=case["tolerance"])
    rows = client.ask("/fit", data=data)["rows"]
    assert (rows["used"], rows["dropped"]) == (case["rows_used"], case["rows_dropped"])


def test_prostate_test_error(client, expected, reference):
    with (reference / "fits" / "prostate.csv").open() as file:
        table = np.array(list(csv.reader(file))[1:], dtype=float)
    x, y, train = table[:, :8], table[:, 8], table[:, 9] == 1
    fit = client.ask("/fit", data=inline(x[train], y[train]), predict_at=x[~train].tolist())
    error = np.mean((y[~train] - fit["predictions"]) ** 2)
    assert error == pytest.approx(expected["prostate"]["test_mse"], abs=5e-4)


def test_diabetes_lasso_events(client, expected, upload):
    case = expected["diabetes"]
    for data in (upload(case["file"]) | {"target": "y"}, {"source": "table", "id": "diabetes"}):
        events = client.ask("/regularization-path", data=data)["events"]
        assert [e["term"] for e in events[:10]] == case["lasso_entry_order"]
        assert [(e["term"], e["event"], pytest.approx(e["lambda"], rel=1e-9)) for e in events] == [
            (e["variable"], e["event"], e["lambda"]) for e in case["lasso_events_computed"]
        ]


def test_south_african_heart(client, expected, upload):
    case = expected["saheart"]
    data = upload(case["file"]) | {"target": "chd", "features": case["terms"][1:]}
    fit = client.ask("/fit", data=data | {"task": "classification"})
    assert [fit["intercept"], *fit["coefficients"]] == pytest.approx(case["coef"], abs=5e-4)
