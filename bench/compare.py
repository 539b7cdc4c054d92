"""Times Rollick and its peers in turn, on Linux, and prints medians, ranges and ratios.

It downloads nothing. A peer whose packages are missing is left out, and named.
"""

import argparse
import math
import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from statistics import median

from programs import PACKAGE_MODULES, PEER_MODULES, installed_peers, launch, package, peer, rollick

Samples = dict[str, list[float]]

SEEDS = range(1001, 1006)
"""No setting was tuned on these."""
WIDTHS = [32, 64, 96, 128, 256]
SOLVING = {
    "cartpole": (
        475,
        "--env CartPole-v1 --envs 16 --horizon 32 --epochs 8 --minibatches 2 --hidden 64"
        " --lr 0.01 --reward-scale 0.1 --eval-every 2 --steps 200000 --stop",
    ),
    "pendulum": (
        -200,
        "--env Pendulum-v1 --envs 64 --horizon 32 --epochs 8 --minibatches 4 --hidden 32"
        " --lr 0.01 --gamma 0.95 --lam 0.8 --reward-scale 0.1 --eval-every 4 --steps 400000 --stop",
    ),
}
"""The goal, and the peers' own tuned settings."""
ZOO_LANDER = (
    "--env LunarLander-v3 --envs 16 --horizon 1024 --epochs 4 --minibatches 256 --hidden 64"
    " --lr 0.0003 --gamma 0.999 --lam 0.98 --entropy 0.01 --eval-every 4 --steps 2000000 --stop"
)
"""The settings of RL Baselines3 Zoo, with twice its budget."""


def in_turn(trials: Mapping[str, Callable[[int], float]], seeds: range) -> Samples:
    """After one unrecorded turn, which warms every cache."""
    samples: Samples = {name: [] for name in trials}
    for seed in [0, *seeds]:
        for name, trial in trials.items():
            samples[name].append(trial(seed))
    return {name: values[1:] for name, values in samples.items()}


def spread(values: list[float], digits: int = 2) -> str:
    middle, low, high = (f"{of(values):,.{digits}f}" for of in (median, min, max))
    return f"{middle} ({low} to {high})".replace("inf", "never")


def show(title: str, samples: Samples, digits: int) -> None:
    print(f"\n{title}")
    for name, values in samples.items():
        ratio = median(samples["rollick"]) / median(values)
        beside = "" if name == "rollick" else f"  rollick / {name} = {ratio:.2f}"
        print(f"  {name:8}{spread(values, digits)}{beside}", flush=True)


def matched(
    rounds: int, lanes: int = 4096, peers: tuple[str, ...] = ("jax", "sb3"), width: int = 64
) -> None:
    ours = f"bench cartpole-ppo --set env.count={lanes} --set learner.hidden=[{width},{width}]"
    update = 32 * lanes
    # About five seconds, whatever the adapter and the width.
    speed = rollick(f"{ours} --set steps={2 * update}").report["steps_per_second"]
    updates = max(3, round(5 * speed / update))

    def theirs(name: str) -> Callable[[int], float]:
        # SB3 steps its environments on the CPU, whatever the adapter.
        count = updates if name == "jax" else 10
        flags = f"--envs {lanes} --reward-scale 0.1 --steps {count * update} --eval-every {count}"
        flags += f" --hidden {width}"
        return lambda seed: peer(name, f"{flags} --seed {seed}").report["steps_per_s"]

    def trial(seed: int) -> float:
        finished = rollick(f"{ours} --set steps={updates * update} --set seed={seed}")
        return float(finished.report["steps_per_second"])

    trials = {"rollick": trial} | {
        name: theirs(name) for name in installed_peers() if name in peers
    }
    samples = in_turn(trials, range(SEEDS[0], SEEDS[0] + rounds))
    show(f"Matched PPO with {lanes:,} lanes and width {width}, steps a second", samples, 0)


def widths(rounds: int) -> None:
    for width in WIDTHS:
        matched(rounds, peers=("jax",), width=width)


def solve(task: str) -> None:
    goal, flags = SOLVING[task]

    def theirs(name: str) -> Callable[[int], float]:
        # A second thread only spins on PyTorch's small minibatches.
        threads = {"OMP_NUM_THREADS": "1"} if name == "sb3" else {}

        def trial(seed: int) -> float:
            solved = peer(name, f"{flags} --seed {seed}", **threads).report["solved"]
            return solved["wall_s"] - solved["eval_s"] if solved else math.inf

        return trial

    def trial(seed: int) -> float:
        finished = rollick(f"train {task}-sprint --until {goal} --set seed={seed}")
        return finished.seconds if finished.report["runs"][0]["reached"] else math.inf

    trials = {"rollick": trial} | {name: theirs(name) for name in installed_peers()}
    title = f"Seconds from process start to {task} {goal}; peers' evaluations are not counted"
    show(title, in_turn(trials, SEEDS), 2)


def sac(rounds: int) -> None:
    """One gradient step for each step of experience, as Stable-Baselines3 takes by default."""
    lanes, horizon, batch = 16, 4, 256
    update = lanes * horizon

    def compare(width: int) -> None:
        settings = {
            "resolved": "true",
            "env.count": lanes,
            "evaluation.every": 1_000_000,
            "learner.kind": "sac",
            "learner.hidden": f"[{width},{width}]",
            "learner.activation": "relu",
            "learner.horizon": horizon,
            "learner.minibatches": update,
            "learner.minibatch_size": batch,
            "learner.learning_rate": 3e-4,
            "learner.normalize_observations": "false",
            "learner.normalize_returns": "false",
        }
        base = "train pendulum " + " ".join(f"--set {key}={to}" for key, to in settings.items())

        def ours(seed: int, steps: int) -> float:
            finished = rollick(f"{base} --set steps={steps} --set seed={seed}")
            return float(finished.report["steps_per_second"])

        def theirs(**threads: str) -> Callable[[int], float]:
            flags = f"--envs {lanes} --horizon {horizon} --gradient-steps {update}"
            flags += f" --batch {batch} --hidden {width}"

            def trial(seed: int) -> float:
                finished = peer("sb3", f"{flags} --seed {seed}", "sac", **threads)
                return float(finished.report["gradient_steps_per_s"])

            return trial

        # About five seconds, whatever the adapter.
        steps = max(4 * update, round(5 * ours(0, 4 * update)))
        trials: dict[str, Callable[[int], float]] = {"rollick": lambda seed: ours(seed, steps)}
        if "sb3" in installed_peers():
            # Which of these is faster depends on the width.
            trials |= {"sb3": theirs(), "sb3-1": theirs(OMP_NUM_THREADS="1")}
        title = f"SAC with two layers of {width}, gradient steps a second; sb3-1 has one thread"
        show(title, in_turn(trials, range(SEEDS[0], SEEDS[0] + rounds)), 0)

    compare(64)
    compare(256)


def vectors(rounds: int) -> None:
    def trial(vector: str) -> Callable[[int], float]:
        return lambda _: float(package(f"--vector {vector}").report["steps_per_s"])

    names = {"rollick": "rollick", "sync": "sync", "numpy": "vector_entry_point"}
    samples = in_turn({name: trial(vector) for name, vector in names.items()}, range(rounds))
    show("4,096 CartPoles from Python, steps a second; the others are Gymnasium's", samples, 0)


def lander(rounds: int) -> None:
    def ours(seed: int) -> float:
        finished = package(f"--lander {seed}")
        return finished.seconds if finished.report["reached"] else math.inf

    def theirs(seed: int) -> float:
        solved = peer("sb3", f"{ZOO_LANDER} --seed {seed}", OMP_NUM_THREADS="1").report["solved"]
        return solved["wall_s"] - solved["eval_s"] if solved else math.inf

    # A turn takes minutes, so there is none to warm the caches.
    turns = [(ours(seed), theirs(seed)) for seed in range(SEEDS[0], SEEDS[0] + rounds)]
    title = "Seconds from process start to LunarLander-v3 200; SB3's evaluations are not counted"
    show(title, dict(zip(["rollick", "sb3"], map(list, zip(*turns)))), 0)


@contextmanager
def empty_shader_cache() -> Iterator[dict[str, str]]:
    """Gives the variables that make drivers use it."""
    with tempfile.TemporaryDirectory() as cache:
        yield {"MESA_SHADER_CACHE_DIR": cache, "__GL_SHADER_DISK_CACHE_PATH": cache}


def compiling(rounds: int) -> None:
    print("\nSeconds to compile matched PPO with an empty shader cache, by width")
    for width in WIDTHS:
        sets = f"--set learner.hidden=[{width},{width}] --set env.count=256 --set steps=1"
        seconds = []
        for _ in range(rounds):
            with empty_shader_cache() as folders:
                report = rollick(f"bench cartpole-ppo {sets}", **folders).report
                seconds.append(report["compile_seconds"])
        print(f"  {width:<8}{spread(seconds, 1)}", flush=True)


def launching(rounds: int) -> None:
    print("\nSeconds to launch, make one update, evaluate and exit")
    for name in ["cartpole", "racer-laps", "engine/core/workloads/cartpole-ppo.toml"]:
        cold, warm = [], []
        for _ in range(rounds):
            with empty_shader_cache() as folders:
                cold.append(rollick(f"train {name} --set steps=1", **folders).seconds)
                warm.append(rollick(f"train {name} --set steps=1", **folders).seconds)
        print(f"  {Path(name).stem:14}cold {spread(cold)}, warm {spread(warm)}", flush=True)


def scaling(rounds: int) -> None:
    base = "train cartpole --set evaluation.every=1000 --set env.count=2048 --set steps=524288"
    changes = {
        "base": "",
        "lanes": "--set env.count=20480 --set steps=5242880",
        "runs": "--set seeds=10",
        "steps": "--set steps=5242880",
    }
    seconds: Samples = {name: [] for name in changes}
    megabytes: Samples = {name: [] for name in changes}
    for _ in range(1 + rounds):
        for name, change in changes.items():
            finished = rollick(f"{base} {change}")
            steps = sum(run["steps"] for run in finished.report["runs"])
            seconds[name].append(steps / finished.report["steps_per_second"])
            megabytes[name].append(finished.megabytes)
    print("\nTen times the lanes, runs or steps: seconds of training, and megabytes resident")
    for name in changes:
        times, sizes = seconds[name][1:], megabytes[name][1:]
        ratio = median(times) / median(seconds["base"][1:])
        print(f"  {name:8}{spread(times)} = {ratio:.1f}x, {spread(sizes, 0)} MB", flush=True)


def sweeps(rounds: int) -> None:
    """Each run takes as many steps in each lane, so the two that are timed do the same work."""
    steps = 1_310_720
    base = "train engine/core/workloads/cartpole-ppo.toml --set evaluation.episodes=100"

    def swept(runs: int, updates: int) -> str:
        rates = f"sweep.learner.learning_rate={{from=1e-4,to=1e-2,count={runs}}}"
        return f"{base} --set {rates} --set env.count=64 --set steps={updates * 32 * 64}"

    def timed(command: str) -> Callable[[int], float]:
        return lambda _: steps / float(rollick(command).report["steps_per_second"])

    trials = {"one": timed(f"{base} --set steps={steps}"), "many": timed(swept(64, 10))}
    one, many = in_turn(trials, range(rounds)).values()
    ratios = [ours / alone for ours, alone in zip(many, one, strict=True)]
    print("\nSweeps of matched PPO, in seconds of updates")
    print(f"  1 run of 4,096 lanes  {spread(one)}")
    print(f"  64 runs of 64         {spread(many)} = {spread(ratios)}x", flush=True)
    print(f"  1,024 runs of 64      {rollick(swept(1024, 1)).megabytes:,.0f} MB resident")


def batches(rounds: int) -> None:
    for lanes in [16_384, 65_536, 262_144]:
        matched(rounds, lanes, ("jax",))


def many_seeds(rounds: int) -> None:
    command = "train cartpole-sprint --until 475 --set seeds=1024"
    finished = [rollick(command) for _ in range(1 + rounds)][1:]
    reached = sum(run["reached"] for run in finished[0].report["runs"])
    seconds = spread([one.seconds for one in finished])
    print(f"\n{reached} of 1,024 CartPole seeds reach 475, in {seconds} seconds")


def describe_machine() -> bool:
    """Returns whether Rollick has a GPU."""
    used = rollick("bench cartpole --set steps=1").report
    names = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(f"Adapter: {used['adapter']}\nDriver:  {used['driver']}")
    print(f"CPU:     {(names or ['unknown'])[0]}, {len(os.sched_getaffinity(0))} cores")
    print(f"Load:    {os.getloadavg()[0]:.1f}")
    for name, modules in PEER_MODULES.items():
        if name not in installed_peers():
            print(f"{name} is left out: it needs {', '.join(modules)}")
    if "jax" in installed_peers():
        code = (
            "import jax, json; print(json.dumps([jax.__version__, jax.devices()[0].device_kind]))"
        )
        print("JAX:     {} on {}".format(*launch([sys.executable, "-c", code]).report))
    adapters = rollick("adapters").report
    return any(one["name"] == used["adapter"] and not one["software"] for one in adapters)


ANYWHERE: dict[str, Callable[[int], None]] = {
    "matched": matched,
    "widths": widths,
    "cartpole": lambda _: solve("cartpole"),
    "pendulum": lambda _: solve("pendulum"),
    "sac": sac,
    "compile": compiling,
    "launch": launching,
    "scaling": scaling,
    "sweeps": sweeps,
}
WITH_THE_PACKAGE: dict[str, Callable[[int], None]] = {"vectors": vectors, "lander": lander}
ON_A_GPU: dict[str, Callable[[int], None]] = {"batches": batches, "seeds": many_seeds}


def main() -> None:
    parts = ANYWHERE | WITH_THE_PACKAGE | ON_A_GPU
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "part", nargs="?", choices=parts, help="by default, all that suit the adapter"
    )
    parser.add_argument(
        "--rounds", type=int, default=5, help="timings of each; solving takes 5 seeds"
    )
    args = parser.parse_args()
    if args.rounds < 1:
        parser.error("--rounds must be 1 or more")
    usual = ANYWHERE | (ON_A_GPU if describe_machine() else {})
    if all(map(find_spec, PACKAGE_MODULES)):
        usual |= WITH_THE_PACKAGE
    else:
        print(f"The Python package is left out: it needs {', '.join(PACKAGE_MODULES)}")
    for name in [args.part] if args.part else usual:
        parts[name](args.rounds)


if __name__ == "__main__":
    main()
