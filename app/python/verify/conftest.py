"""Builds the wheel, and installs it where these tests run."""

import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[3]


@pytest.fixture(scope="session", autouse=True)
def wheel(tmp_path_factory):
    folder, manifest = tmp_path_factory.mktemp("wheels"), CHECKOUT / "app/python/Cargo.toml"
    build = ["maturin", "build", "--release", "--manifest-path", manifest, "--out", folder]
    subprocess.run([sys.executable, "-m", *build], check=True)
    (built,) = folder.iterdir()
    install = ["pip", "install", "--quiet", "--force-reinstall", "--no-deps", built]
    subprocess.run([sys.executable, "-m", *install], check=True)
    return built


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ROLLICK_DATA", str(tmp_path / "data"))
