"""The number of workers, and the folders of compiled kernels."""

import os

import pytest

from app.config import Config
from app.launch import kernels
from app.launch.cores import usable_cores


@pytest.mark.parametrize(
    ("cores", "quota", "workers"),
    [(2, "max 100000", 2), (64, "max 100000", 4), (64, "150000 100000", 2), (8, "5000 100000", 1)],
)
def test_workers_suit_the_cores_and_the_quota(tmp_path, monkeypatch, cores, quota, workers):
    monkeypatch.setattr(os, "process_cpu_count", lambda: cores)
    (tmp_path / "cpu.max").write_text(quota)
    assert usable_cores(tmp_path) == workers


@pytest.fixture
def prepare(monkeypatch):
    """prepare(build, **settings) says whether that start had to compile."""

    def prepare_one(build, **settings):
        compiled = []
        monkeypatch.setenv("NUMBA_CACHE_DIR", "")
        monkeypatch.setattr(kernels, "_build_name", lambda: build)
        monkeypatch.setattr(kernels, "_compile", lambda: compiled.append(build))
        kernels.prepare_kernels(Config(**settings))
        return bool(compiled)

    return prepare_one


def test_each_build_compiles_once_and_only_the_last_three_are_kept(prepare, tmp_path):
    def age_all():
        for folder in (tmp_path / "compiled").glob("*"):
            os.utime(folder, (0, folder.stat().st_mtime - 10))
        return True

    compiled = [age_all() and prepare(build, data_dir=tmp_path) for build in "abcade"]
    assert compiled == [True, True, True, False, True, True]
    assert sorted(folder.name for folder in (tmp_path / "compiled").iterdir()) == ["a", "d", "e"]
    assert os.environ["NUMBA_CACHE_DIR"] == str(tmp_path / "compiled" / "e")


def test_precompiled_kernels_are_used_only_if_they_suit(prepare, tmp_path):
    prepare("builder", data_dir=tmp_path / "image")
    settings = {"data_dir": tmp_path / "data", "precompiled_dir": tmp_path / "image" / "compiled"}
    assert not prepare("builder", **settings)
    assert prepare("another processor", **settings)
