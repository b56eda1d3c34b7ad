"""Export a script, run it, and compare it with the API."""

import contextlib
import io
import json

import numpy as np
import pytest

MAIN_FIELDS = {
    "fit": "terms intercept coefficients standardized_coefficients predictions metrics rows",
    "cv": "values train_error cv_error cv_se fold_errors best one_se test_error",
    "biasvar": "values bias2 variance noise bias2_plus_noise total median_error",
    "regularization-path": "lambdas terms intercepts coefficients standardized_coefficients "
    "nonzero events",
}


def inline(x, y):
    return {"source": "inline", "x": np.asarray(x).tolist(), "y": np.asarray(y).tolist()}


def exported(client, experiment, request):
    response = client.post("/export/python", json={"experiment": experiment, "request": request})
    assert response.status_code == 200, response.text
    return response.text


def run(script):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(script, {"__name__": "__main__"})
    return json.loads(printed.getvalue().splitlines()[-1])


def assert_close(found, expected, where):
    if isinstance(found, dict):
        for key in found:
            assert_close(found[key], expected[key], f"{where}.{key}")
    elif isinstance(found, list):
        assert len(found) == len(expected), where
        for k, (one, other) in enumerate(zip(found, expected, strict=True)):
            assert_close(one, other, f"{where}[{k}]")
    elif isinstance(found, float):
        assert found == pytest.approx(expected, rel=1e-6, abs=1e-7), where
    else:
        assert found == expected, where


def agree(client, experiment, **request):
    script = exported(client, experiment, request)
    found = run(script)
    assert set(found) == set(MAIN_FIELDS[experiment].split())
    assert_close(found, client.ask(f"/{experiment}", **request), experiment)
    return script
