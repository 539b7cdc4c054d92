"""The package is imported as users have it. The ROLLICK variable names the command."""

import json
import os
import signal
import subprocess

import pytest

import rollick

COMMAND = os.path.abspath(os.environ["ROLLICK"])

# The command alone widens lavapipe's vectors, which changes the bits that these tests compare.
os.environ["LP_NATIVE_VECTOR_WIDTH"] = "256"

# A shell's background job starts with Ctrl-C ignored, and some tests press it.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ROLLICK_DATA", str(tmp_path / "data"))


@pytest.fixture(scope="session")
def command():
    """Runs the program, and returns what it printed: its JSON, or else its error."""

    def run(*words):
        done = subprocess.run([COMMAND, *words, "--json"], capture_output=True, text=True)
        return json.loads(done.stdout) if done.returncode == 0 else done.stderr

    return run


@pytest.fixture(scope="session")
def cartpole():
    return rollick.train("cartpole", {"seeds": 2})
