"""Other tools read what the `rollick` command writes. The ROLLICK variable names the command."""

import json
import os
import subprocess

import pytest


@pytest.fixture
def rollick(tmp_path, monkeypatch):
    """Runs a command line in an empty folder, and returns the JSON values that it prints."""
    command = os.path.abspath(os.environ["ROLLICK"])
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ROLLICK_DATA", str(tmp_path / "data"))

    def run(line, lines=None):
        stdin = "".join(json.dumps(value) + "\n" for value in lines or [])
        arguments = [command, *line.split(), "--json"]
        done = subprocess.run(arguments, input=stdin, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        if lines is None:
            return json.loads(done.stdout)
        return [json.loads(answer) for answer in done.stdout.splitlines()]

    return run
