"""Trains an experiment on a Ray cluster, one task a shard, and merges the shards into one file.

Launching it again trains only the shards that are missing.
"""

import argparse
import ctypes
import hashlib
import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ray

# The exit statuses of `rollick`, and of this launcher.
DONE, FAILED, WRONG_INPUT = 0, 1, 2
PR_SET_PDEATHSIG = 1


def dying_with_this_process() -> Callable[[], None] | None:
    """A `preexec_fn`. A worker that is killed cannot stop its child, so the kernel must."""
    if sys.platform != "linux":
        return None
    prctl, parent = ctypes.CDLL(None).prctl, os.getpid()

    def in_child() -> None:
        prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent:
            os._exit(FAILED)

    return in_child


def every_run_failed(report: str) -> bool:
    try:
        return all(run.get("error") for run in json.loads(report)["runs"])
    except json.JSONDecodeError:
        return False


def train(rollick: str, experiment: bytes, shard: str, needs_gpu: bool) -> bytes:
    """Returns a finished run file. Raises ValueError only where trying again cannot help."""
    demands = ["--require-gpu"] if needs_gpu else []
    with tempfile.TemporaryDirectory(prefix="rollick-") as folder:
        source, out = Path(folder, "experiment.rollick"), Path(folder, "shard.rollick")
        source.write_bytes(experiment)
        done = subprocess.run(
            [rollick, "train", source, "--shard", shard, "--out", out, "--json", *demands],
            capture_output=True,
            encoding="utf-8",
            preexec_fn=dying_with_this_process(),
        )
        # Runs that diverged are a result, and would diverge again.
        if done.returncode == DONE or (done.returncode == FAILED and every_run_failed(done.stdout)):
            return out.read_bytes()
    problem = ValueError if done.returncode == WRONG_INPUT else RuntimeError
    raise problem(f"rollick ended with status {done.returncode}\n{done.stderr}".strip())


def write_atomically(path: Path, content: bytes) -> None:
    partial = path.with_suffix(f".{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        # A launcher that was killed while writing this shard has left one too.
        for leftover in path.parent.glob(f"{path.stem}.*.partial"):
            leftover.unlink(missing_ok=True)


def note(text: str) -> None:
    print(text, file=sys.stderr)


def train_all(options: argparse.Namespace, experiment: bytes, files: dict[str, Path]) -> int:
    """Writes each shard's file as it arrives, whatever becomes of the others."""
    # Ray prints its news from a thread, and standard output is for the result alone.
    sys.stdout = sys.stderr
    ray.init(address=options.address)
    settings: dict[str, Any] = {
        "num_cpus": options.cpus,
        "num_gpus": options.gpus,
        "max_retries": options.retries,
        "retry_exceptions": [RuntimeError, OSError],
    }
    task = ray.remote(**settings)(train)
    needs_gpu = options.gpus > 0
    shared = ray.put(experiment)
    pending = {task.remote(options.rollick, shared, shard, needs_gpu): shard for shard in files}
    status = DONE
    while pending:
        (result,), _ = ray.wait(list(pending))
        shard = pending.pop(result)
        try:
            write_atomically(files[shard], ray.get(result))
            note(f"Shard {shard} is finished.")
        except ray.exceptions.RayError as error:
            cause = error.cause if isinstance(error, ray.exceptions.RayTaskError) else error
            note(f"Shard {shard} failed: {cause}")
            status = max(status, WRONG_INPUT if isinstance(cause, ValueError) else FAILED)
    return status


def launch(options: argparse.Namespace) -> int:
    changes = [f"--set={change}" for change in options.set]
    with tempfile.TemporaryDirectory(prefix="rollick-") as scratch:
        # This file holds all that a shard depends on: settings, answers and what it starts from.
        whole = Path(scratch, "whole.rollick")
        check = [options.rollick, "check", options.source, *changes, "--out", whole]
        if (status := subprocess.run(check, stdout=subprocess.DEVNULL).returncode) != DONE:
            return status
        experiment, count = whole.read_bytes(), options.shards

    # A file is here only once it is finished, and its name says what it is a shard of.
    folder, digest = Path(f"{options.out}.shards"), hashlib.sha256(experiment).hexdigest()[:16]
    folder.mkdir(exist_ok=True)
    files = {
        f"{index}/{count}": folder / f"{digest}-{index}-of-{count}.rollick"
        for index in range(1, count + 1)
    }
    missing = {shard: file for shard, file in files.items() if not file.exists()}
    note(f"{len(missing)} of {count} shards to train. Finished ones are kept in {folder}")
    if missing and (status := train_all(options, experiment, missing)) != DONE:
        note("Nothing was merged. Launch again to train the shards that failed.")
        return status

    merge = [options.rollick, "merge", *files.values(), "--out", options.out]
    return subprocess.run(
        merge + ["--force"] * options.force + ["--json"] * options.json
    ).returncode


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("source", metavar="SOURCE", help="an experiment, as `rollick check` takes it")
    add("--set", metavar="KEY=VALUE", action="append", default=[], help="change a setting")
    add("--shards", metavar="N", type=int, required=True, help="at most the number of runs")
    add("--out", metavar="FILE", type=Path, required=True, help="the merged run file")
    add("--force", action="store_true", help="replace that file, whatever it holds")
    add("--json", action="store_true", help="print the result as JSON")
    add("--address", default="auto", help="default: RAY_ADDRESS, or this machine's cluster")
    add("--cpus", metavar="N", type=float, default=1, help="reserved for a shard (default: 1)")
    add("--gpus", metavar="N", type=float, default=0, help="reserved for a shard (default: 0)")
    add("--retries", metavar="N", type=int, default=3, help="of each shard (default: 3)")
    add("--rollick", metavar="PATH", default="rollick", help="the command, on every machine")
    options = parser.parse_args()
    for name, least in {"shards": 1, "cpus": 0, "gpus": 0, "retries": 0}.items():
        if not getattr(options, name) >= least:
            parser.error(f"--{name} must be {least} or more")
    # Workers have working directories of their own.
    if os.path.dirname(options.rollick):
        options.rollick = os.path.abspath(options.rollick)
    return options


if __name__ == "__main__":
    try:
        sys.exit(launch(parse_options()))
    except OSError as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit("Stopped. Launch again to train the shards that are missing.")
