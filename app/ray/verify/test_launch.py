"""The launcher, on a real cluster. The ROLLICK variable names the command."""

import json
import os
import shlex
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

LAUNCHER = Path(__file__).parents[1] / "launch.py"
ROLLICK = os.path.abspath(os.environ["ROLLICK"])
PATIENCE_SECONDS = 300
SWEEP = """
seeds = 3
steps = "400k"
env = { id = "cartpole", count = 64 }
learner = { hidden = [8], horizon = 16, minibatches = 2 }
sweep = { "learner.learning_rate" = [0.001, 0.01] }
"""
# Workers run this in place of the command. It logs each shard begun, and fails the `broken`.
SPY = """#!/bin/sh
if [ "$1" = train ]; then
  echo "$4" >> {folder}/begun
  if grep -qsx "$4" {folder}/broken; then echo "no adapter" >&2; exit 1; fi
fi
exec {rollick} "$@"
"""


@pytest.fixture
def launch(cluster, tmp_path, monkeypatch):
    """Starts the launcher on the sweep, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    Path("sweep.toml").write_text(SWEEP)
    spy = SPY.format(folder=shlex.quote(str(tmp_path)), rollick=shlex.quote(ROLLICK))
    Path("spy").write_text(spy)
    Path("spy").chmod(0o755)
    launchers = []

    def start(options):
        Path("begun").write_text("")
        line = f"sweep.toml --out all.rollick --json --rollick ./spy --address {cluster.address}"
        arguments = [sys.executable, LAUNCHER, *line.split(), *options.split()]
        pipe = subprocess.PIPE
        launchers.append(subprocess.Popen(arguments, stdout=pipe, stderr=pipe, text=True))
        return launchers[-1]

    yield start
    for launcher in launchers:
        launcher.kill()


def finish(launcher, status=0):
    output, messages = launcher.communicate(timeout=PATIENCE_SECONDS)
    assert launcher.returncode == status, messages
    return output, messages


def begun():
    return sorted(Path("begun").read_text().split())


def rollick(*arguments):
    return subprocess.run([ROLLICK, *arguments, "--json"], capture_output=True, text=True)


def hashes(report):
    runs = json.loads(report)["runs"]
    return [(run["variant"], run["seed"], run["weights_sha256"]) for run in runs]


def wait_for(find, seconds=PATIENCE_SECONDS):
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return found


def raylet_of(node):
    return psutil.Process(node.all_processes["raylet"][0].process.pid)


def trainer_on(node):
    for process in raylet_of(node).children(recursive=True):
        try:
            if process.cmdline()[:2] == [ROLLICK, "train"]:
                return process
        except psutil.NoSuchProcess:
            pass


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def kill(cluster, node, trainer):
    """As abruptly as can be, and checks that the trainer goes with its node."""
    try:
        # The raylet and the worker each clean up after the other, if given the time.
        raylet_of(node).suspend()
        trainer.parent().kill()
        cluster.remove_node(node, allow_graceful=False)
        wait_for(lambda: has_ended(trainer), seconds=30)
    finally:
        if not has_ended(trainer):
            trainer.kill()


def test_a_killed_node_changes_no_hash_and_a_second_launch_trains_nothing(cluster, launch):
    node = cluster.add_node(node_ip_address="127.0.0.1")
    launcher = launch("--shards 3")
    trainer = wait_for(lambda: trainer_on(node))
    shard, file = (trainer.cmdline()[place] for place in (4, 6))

    # Saves go by the clock, so a trainer that is mostly paused saves midway on any adapter.
    def pause_if_saved():
        trainer.suspend()
        time.sleep(0.2)
        return os.path.exists(file) or trainer.resume()

    wait_for(pause_if_saved)
    refusal = rollick("merge", file, "--out", "part.rollick").stderr
    kill(cluster, node, trainer)
    assert "unfinished" in refusal

    merged = hashes(finish(launcher)[0])
    assert begun() == sorted(["1/3", "2/3", "3/3", shard])
    assert merged == hashes(rollick("train", "sweep.toml").stdout)
    assert len({weights for _, _, weights in merged}) == 6

    assert hashes(finish(launch("--shards 3"))[0]) == merged
    assert begun() == []


def test_a_killed_node_leaves_no_trainer_running(cluster, launch):
    node = cluster.add_node(node_ip_address="127.0.0.1")
    launch("--shards 2 --set steps=1000M")
    kill(cluster, node, wait_for(lambda: trainer_on(node)))


def test_a_failed_shard_is_retried_and_loses_no_other(launch):
    Path("broken").write_text("1/2\n")
    _, messages = finish(launch("--shards 2 --set steps=2k --retries 1"), status=1)
    assert "Shard 1/2 failed" in messages and "no adapter" in messages
    assert begun() == ["1/2", "1/2", "2/2"]
    assert not Path("all.rollick").exists()

    Path("broken").unlink()
    assert len(hashes(finish(launch("--shards 2 --set steps=2k"))[0])) == 6
    assert begun() == ["1/2"]


def test_shards_of_another_count_or_experiment_are_not_taken(launch):
    for options, shards in [
        ("--shards 2 --set steps=2k", ["1/2", "2/2"]),
        ("--shards 1 --set steps=2k", ["1/1"]),
        ("--shards 1 --set steps=4k", ["1/1"]),
    ]:
        finish(launch(f"{options} --force"))
        assert begun() == shards


def test_a_start_is_sent_to_the_workers_and_a_new_one_is_trained_anew(launch):
    sets = "--set steps=2k --set start.from=policy --set start.file=start.rollick"
    for seed in (1, 2):
        first = f"cartpole --set learner.hidden=[8] --set steps=1 --set seed={seed}"
        rollick("train", *first.split(), "--out", "start.rollick", "--force")
        merged = hashes(finish(launch(f"--shards 1 --force {sets}"))[0])
        assert begun() == ["1/1"]
        assert merged == hashes(rollick("train", "sweep.toml", *sets.split()).stdout)


def test_wrong_input_is_not_retried(launch):
    finish(launch("--shards 2 --set learner.gama=0.9"), status=2)
    assert begun() == []
    finish(launch("--shards 3 --set seeds=1"), status=2)
    assert begun() == ["1/3", "2/3", "3/3"]


def test_a_shard_whose_runs_all_failed_is_finished_and_the_launch_fails(launch):
    launcher = launch("--shards 1 --set steps=2k --set reward.bad.expr=sqrt(-1-abs(x))")
    output, messages = finish(launcher, status=1)
    assert "Shard 1/1 is finished" in messages
    assert all(run["error"] for run in json.loads(output)["runs"])
    assert begun() == ["1/1"]


def test_a_shard_that_was_promised_a_gpu_does_not_train_on_the_cpu(cluster, launch):
    # Ray takes the node's word for its GPU, as it does where only the Vulkan driver is missing.
    node = cluster.add_node(node_ip_address="127.0.0.1", num_gpus=1)
    has_gpu = not all(one["software"] for one in json.loads(rollick("adapters").stdout))
    try:
        _, messages = finish(launch("--shards 1 --gpus 1 --retries 0"), status=0 if has_gpu else 1)
    finally:
        cluster.remove_node(node)
    assert ("a GPU is required" in messages) != has_gpu
    assert Path("all.rollick").exists() == has_gpu


def test_the_tables_of_a_sweep_reach_the_workers(launch):
    for name, demand in [("low", "2\n3\n4"), ("high", "6\n7\n8")]:
        Path(f"{name}.csv").write_text(f"demand\n{demand}")
    tables = '"env.tables.demand" = ["low.csv", "high.csv"]'
    Path("sweep.toml").write_text(f"env = 'inventory'\nsteps = 1\nsweep = {{ {tables} }}")
    merged = hashes(finish(launch("--shards 2"))[0])
    assert merged == hashes(rollick("train", "sweep.toml").stdout)
    assert len({weights for _, _, weights in merged}) == 2
