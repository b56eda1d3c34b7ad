"""The manual's commands for contributors. Those that cannot run in a test say what stands in."""

import argparse
import importlib
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.manual import ROOT, codes, examples, filled_in, write_lessons

PROGRAMS = Path(sys.executable).parent


def shell(command, folder, **variables):
    path = f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"PATH": path, "PYTHONPATH": str(ROOT)} | variables
    done = subprocess.run(command, shell=True, cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def passed(output):
    """The names of the tests that pytest -rp lists."""
    return " ".join(re.findall(r"^PASSED \S+::(.*)", output, re.MULTILINE))


def follow(recipe, folder):
    """Write the files that a recipe adds or changes. A new line goes below the line before it."""
    for mark, name, text in re.findall(r"(#|---) (core/\S+)\n(.*?)(?=\n--- |\Z)", recipe, re.S):
        if mark == "---":
            lines, place = (ROOT / name).read_text("utf-8").splitlines(), 0
            for line in text.splitlines():
                if line.startswith("+"):
                    lines.insert(place := place + 1, line[1:])
                else:
                    place = lines.index(line[1:])
            text = "\n".join(lines)
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def test_a_basis_and_a_generator_added_by_the_recipes_pass_the_tests_of_their_kind(tmp_path):
    for recipe in codes("recipe"):
        follow(recipe, tmp_path)
    files = ["core/test_bases", "core/test_generators", "core/test_sweeps", "app/test_export_text"]
    tests = " ".join(f"tests/{file}.py" for file in files)
    command = f"pytest -rp -p no:cacheprovider -p tests.overlay -k 'hinges or chirp' {tests}"
    names = passed(shell(command, ROOT, OVERLAY=str(tmp_path)))
    assert names.count("hinges") > 4 < names.count("chirp")


@examples("lesson check")
def test_the_guides_lesson_passes_the_check_of_its_claims(tmp_path, code):
    """The built-in lessons are left out, since the suite has checked them."""
    command = code.replace("my-lessons", str(write_lessons(tmp_path))).replace(".venv/bin/", "")
    names = passed(shell(f"{command} -rp -p no:cacheprovider -k '[noise-'", ROOT))
    assert "test_claims_hold[noise-2]" in names


@examples("format")
def test_formatting(tmp_path, code):
    shutil.copy(ROOT / "package.json", tmp_path)
    (tmp_path / "node_modules").symlink_to(ROOT / "node_modules")
    for name, text in {"js/a.js": "let a=1", "css/a.css": "a{top:0}"}.items():
        (tmp_path / "static" / name).parent.mkdir(parents=True)
        (tmp_path / "static" / name).write_text(text)
    shell(code, tmp_path)
    assert (tmp_path / "static/js/a.js").read_text() == "let a = 1;\n"


@examples("screenshot")
def test_the_screenshot(tmp_path, code):
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    (tmp_path / "docs").mkdir()
    shell(code, tmp_path, PYTHON=sys.executable)
    assert (tmp_path / "docs" / "lab.png").stat().st_size > 50_000


class Understood(Exception):
    pass


@examples("benchmark")
def test_a_benchmark_loads_and_takes_its_arguments(monkeypatch, code):
    """To run one takes minutes of an idle machine, so it is stopped once it has read them."""
    _, _, name, *arguments = shlex.split(filled_in(code))
    benchmark, parse = importlib.import_module(name), argparse.ArgumentParser.parse_args
    if not hasattr(benchmark, "argparse"):
        assert (arguments, callable(benchmark.main)) == ([], True)
        return

    def parse_and_stop(parser):
        raise Understood(parse(parser, arguments))

    monkeypatch.setattr(argparse.ArgumentParser, "parse_args", parse_and_stop)
    with pytest.raises(Understood):
        benchmark.main()


@examples("compose")
def test_a_compose_file_has_all_that_it_refers_to(code):
    """No Docker engine is needed: test_packaging and test_cluster run what the containers would."""
    file = ROOT / re.search(r"--file (\S+)", code)[1]
    text = file.read_text()
    assert code in text
    assert set(re.findall(r"\$\{(\w+):\?", text)) == set(re.findall(r"(\w+)=", code))
    compose = yaml.safe_load(text)
    for service in compose["services"].values():
        assert "image" in service or (file.parent / service["build"] / "Dockerfile").is_file()
        assert set(service.get("depends_on", [])) <= set(compose["services"])
        for source in (volume.partition(":")[0] for volume in service.get("volumes", [])):
            assert source in compose["volumes"] or (file.parent / source).is_file()
