"""Starts Rollick and its peers, and reads what they report."""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent
ROLLICK = os.path.abspath(os.environ.get("ROLLICK", ROOT / "target/release/rollick"))
PEER_MODULES = {"jax": ["jax", "gymnax", "optax"], "sb3": ["stable_baselines3"]}
PACKAGE_MODULES = ["rollick", "Box2D", "stable_baselines3"]
JAX_CACHE = {
    "JAX_COMPILATION_CACHE_DIR": str(ROOT / "target/jax-cache"),
    "JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS": "0",
}


@dataclass
class Finished:
    report: Any
    seconds: float
    """From the start of the process to its end."""
    megabytes: float
    """The most that it had resident."""


def launch(command: list[str], **environment: str) -> Finished:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as messages:
        start = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=ROOT, stdout=output, stderr=messages, env=os.environ | environment
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        output.seek(0)
        messages.seek(0)
        if status:
            sys.exit(f"`{' '.join(command)}` failed:\n{messages.read()}")
        return Finished(json.load(output), seconds, usage.ru_maxrss / 1024)


def rollick(arguments: str, **environment: str) -> Finished:
    # A benchmark's runs are not worth keeping, and saving them would be timed too.
    unsaved = ["--no-save"] if arguments.startswith("train ") else []
    return launch([ROLLICK, *arguments.split(), *unsaved, "--json"], **environment)


def peer(name: str, flags: str, learner: str = "ppo", **environment: str) -> Finished:
    script = ROOT / f"bench/peers/{name}_{learner}.py"
    return launch([sys.executable, str(script), *flags.split()], **JAX_CACHE, **environment)


def package(flags: str) -> Finished:
    # Its automatic copies of long runs are not worth keeping.
    with tempfile.TemporaryDirectory() as data:
        command = [sys.executable, "-B", str(ROOT / "bench/package.py"), *flags.split()]
        return launch(command, ROLLICK_DATA=data)


def installed_peers() -> list[str]:
    return [name for name, modules in PEER_MODULES.items() if all(map(find_spec, modules))]
