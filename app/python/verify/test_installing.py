"""What is installed from git is the latest commit."""

import json
import os
import subprocess
import venv
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[3]
COMMAND = os.path.abspath(os.environ["ROLLICK"])
TRAINING = "import rollick; print(rollick.train('cartpole').runs[0].weights_sha256)"


def output(*words):
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def hash_of(command):
    return json.loads(output(command, "train", "cartpole", "--json"))["runs"][0]["weights_sha256"]


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_a_fresh_environment_trains_to_the_commands_weights(origin, wheel, monkeypatch):
    # The command alone widens lavapipe's vectors, which changes the bits.
    monkeypatch.setenv("LP_NATIVE_VECTOR_WIDTH", "256")
    assert "-abi3-" in wheel.name
    venv.create("fresh", with_pip=True)
    address = f"git+{CHECKOUT.as_uri()}#subdirectory=app/python"
    output("fresh/bin/pip", "install", "--quiet", wheel if origin == "wheel" else address)
    assert "Requires: gymnasium, numpy\n" in output("fresh/bin/pip", "show", "rollick")
    assert output("fresh/bin/python", "-c", TRAINING) == hash_of(COMMAND)
    assert hash_of("fresh/bin/rollick") == hash_of(COMMAND)
