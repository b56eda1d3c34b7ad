"""What an exported script may hold, and when there is none."""

import ast
import json
import subprocess
import sys

import pytest

from app.export import script as writer
from core.limits import Limits
from core.settings.model import KINDS
from tests.exported import agree, assert_close, exported, inline, run

NAMES = [
    '"""\nraise SystemExit(1)\n"""',
    "it's \\",
    "{{x}} {% raw %} {y}",
    "=1+1",
    "Größe\u2028\r# coding: rot13",
    "ExactLogistic(powers) \x00",
]
ROWS = [[(7 * i * i + 3 * j * i + j**3) % 23 for j in range(len(NAMES))] for i in range(30)]
SMALL = {
    "fit": {},
    "cv": {"sweep": {"values": [0, 1]}, "folds": 2},
    "biasvar": {"sweep": {"values": [1]}, "resamples": 4},
    "regularization-path": {"lambdas": [0.1]},
}
RIDGE = {"penalty": "ridge", "lambda": 0.1}


def code_without_strings(script):
    tree = ast.parse(script)
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            node.value = ""
    return ast.dump(tree)


@pytest.mark.parametrize("experiment", SMALL)
def test_names_and_classes_stay_data(client, experiment):
    def script_with(names, classes):
        data = inline(ROWS, [0] * 30) | {"names": names, "y": classes * 15, "positive": classes[1]}
        return agree(client, experiment, data=data, model=RIDGE, **SMALL[experiment])

    awkward = script_with(NAMES, NAMES[:2])
    assert awkward.isascii()
    assert code_without_strings(awkward) == code_without_strings(
        script_with(list("abcdef"), ["no", "yes"])
    )


def test_a_typed_formula_is_rewritten_and_never_pasted(client):
    data = inline([[1, 2], [2, 1], [3, 5], [4, 4]], [1, 3, 2, 5]) | {"names": ["exit", "np"]}
    model = {"kind": "terms", "terms": ["exit\n*\tnp", "π×np²"]}
    agree(client, "fit", data=data, model=model)
    models = {"values": [model, {"degree": 1, **RIDGE}]}
    agree(client, "cv", data=data, sweep=models, folds="loo")
    agree(client, "biasvar", data={"function": "x\n−\r2"}, **SMALL["biasvar"])


def test_an_upload_runs_alone_without_its_id(client, tmp_path):
    lines = [f"2024-03-{d:02},{'ab'[d % 2]},{d * d % 7},{d + d % 3}" for d in range(1, 21)]
    text = "\n".join(['day,"kind ""x""",Größe,y', *lines, "2024-03-25,a,,3"])
    upload = client.post("/datasets", files={"file": ("t.csv", text.encode())}).json()
    data = {"source": "table", "id": upload["id"], "target": "y"}
    request = {"data": data, "model": {"degree": 2}}
    script = exported(client, "fit", request)
    assert upload["id"] not in script
    assert "days since 1970" in script

    (tmp_path / "script.py").write_text(script)
    command = [sys.executable, "-I", "-W", "error", "script.py"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
    found = json.loads(printed.splitlines()[-1])
    assert found["rows"] == {"used": 20, "dropped": 1}
    assert_close(found, client.ask("/fit", **request), "fit")


@pytest.mark.parametrize("experiment", SMALL)
def test_a_script_is_plain_text_that_imports_little(client, experiment):
    response = client.post("/export/python", json={"experiment": experiment})
    assert response.headers["content-type"].startswith("text/plain")
    nodes = list(ast.walk(ast.parse(response.text)))
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {node.names[0].name for node in nodes if isinstance(node, ast.Import)}
    allowed = {"json", "collections", "itertools", "numpy", "sklearn"}
    assert {module.split(".")[0] for module in modules} <= allowed


def test_the_numbers_come_from_the_scripts_own_data(client):
    script = exported(client, "fit", {"data": inline([1, 2, 3], [2, 4, 6]), "model": {"degree": 1}})
    assert run(script.replace("\n3 6\n", "\n3 12\n"))["coefficients"] == pytest.approx([5])


def test_scikit_learns_own_lasso_is_used_where_it_converges(client):
    model = {"penalty": "lasso", "lambda": 1}
    assert " Lasso(alpha=lam" in agree(client, "fit", data={"source": "table"}, model=model)


def test_a_script_warns_of_what_may_differ(client):
    separable = {"data": inline(range(6), list("aaabbb")), "model": {"degree": 1}}
    script = exported(client, "fit", separable)
    assert "separate the classes" in script
    assert run(script)["metrics"]["train"]["accuracy"] == 1
    assert "not be unique" in exported(client, "fit", {"data": {"n": 3}})
    assert "fewer than 6 digits" in exported(
        client, "fit", {"data": {"n": 40}, "model": {"degree": 30}}
    ).replace("\n# ", " ")
    assert "Some " not in exported(client, "cv", {})


def test_a_training_set_of_one_class(client):
    data = inline(range(6), list("aaaaab"))
    agree(client, "cv", data=data, model=RIDGE, sweep={"values": [0, 1]}, folds="loo")


def test_a_term_that_is_undefined_where_it_predicts(client):
    model = {"kind": "terms", "terms": ["sqrt(x)"]}
    agree(client, "fit", data={"range": [0, 1]}, model=model, predict_at=[-1, 4])


@pytest.mark.parametrize(
    ("request_", "loc"),
    [
        ({"model": {"descent": {}}}, ["model", "descent"]),
        ({"model": {"kind": "network"}}, ["model", "kind"]),
        ({"model": {"kind": "formula"}}, ["model", "kind"]),
        ({"sweep": {"values": [{}, {"kind": "network"}]}}, ["sweep", "values", 1, "kind"]),
    ],
)
def test_models_that_scikit_learn_lacks(client, request_, loc):
    problem = client.refusal("/export/python", experiment="cv", request=request_)
    assert problem["loc"] == ["body", "request", *loc]
    assert problem["msg"].startswith("scikit-learn has no model")


@pytest.mark.parametrize("kind", KINDS)
def test_a_script_gives_the_numbers_of_its_kind_or_there_is_none(client, kind):
    request = {"model": {"kind": kind}}
    response = client.post("/export/python", json={"request": request})
    if response.is_success:
        agree(client, "fit", **request)
    else:
        assert response.json()["detail"][0]["type"] == "no_such_model"


@pytest.mark.parametrize(
    ("experiment", "request_"),
    [
        ("fit", {"model": {"degree": 99}}),
        ("fit", {"folds": 3}),
        ("fit", {"model": {"lambda": 1}}),
        ("fit", {"data": {"source": "inline", "x": [1, "a"], "y": [1, 2]}}),
        ("fit", {"data": {"source": "table", "id": "nowhere"}}),
        ("cv", {"folds": 500}),
        ("biasvar", {"data": {"function": "import os"}}),
        ("regularization-path", {"model": {"penalty": "none"}}),
    ],
)
def test_the_inner_request_is_refused_like_the_real_one(client, experiment, request_):
    real = client.post(f"/{experiment}", json=request_)
    ours = client.post("/export/python", json={"experiment": experiment, "request": request_})
    assert ours.status_code == real.status_code >= 400
    expected, found = real.json()["detail"][0], ours.json()["detail"][0]
    assert found["loc"] == ["body", "request", *expected["loc"][1:]]
    assert found["msg"].removeprefix("request.") == expected["msg"]


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"experiment": "train"}, "experiment"),
        ({"experiment": ["fit"], "request": 3}, "experiment"),
        ({"request": None}, "request"),
        ({"language": "R"}, "language"),
    ],
)
def test_a_malformed_export(client, body, field):
    assert client.refusal("/export/python", **body)["loc"] == ["body", field]


def test_too_much_data_to_carry(client, monkeypatch):
    monkeypatch.setattr(writer, "LIMITS", Limits(script_numbers=59))
    problem = client.refusal("/export/python", experiment="fit")
    assert problem["loc"] == ["body", "request", "data"]
    assert "at most 59 numbers" in problem["msg"]
