"""Scores and times the offline learners beside d3rlpy's, on two logs of the hopper."""

import argparse
import csv
import os
import sys
import tempfile
import zipfile
from pathlib import Path

from safetensors.numpy import load, load_file, save

from compare import SEEDS, describe_machine, in_turn, show
from programs import launch, rollick

KINDS = ["bc", "iql", "rebrac"]
STEPS, GAMMA = 16_384, 0.98
CORES = len(os.sched_getaffinity(0))
PPO = "train hopper --set learner={learning_rate=0.003,anneal_steps=0,gamma=0.98}"
"""At a constant rate, a shorter run is the start of a longer one."""
PPO_UPDATE, EXPERT_UPDATES = 16_384, 128
MEDIUM_UPDATES = 80
"""PPO is then about half way from its first return to its last."""


def score(run_file: Path) -> float:
    """It is the return, which is what both libraries seek."""
    return float(rollick(f"eval {run_file} --episodes 1000 --seed 1").report["runs"][0]["return"])


def record(folder: Path, updates: int, episodes: int) -> Path:
    """Episodes of PPO's policy after so many updates, with the noise that it explores by."""
    run_file, log = folder / f"{updates}.rollick", folder / f"{updates}-{episodes}.csv"
    rollick(f"{PPO} --set steps={updates * PPO_UPDATE} --out {run_file}")
    rollick(f"record {run_file} --noise 0.35 --episodes {episodes} --seed {updates} --out {log}")
    return log


def joined(logs: list[Path], out: Path) -> Path:
    with out.open("w", newline="") as file:
        writer = csv.writer(file)
        for number, log in enumerate(logs):
            header, *rows = csv.reader(log.read_text().splitlines())
            writer.writerows([header] * (number == 0))
            writer.writerows([1000 * number + int(episode), *rest] for episode, *rest in rows)
    return out


def ours(log: Path, kind: str, steps: int, width: int = 64) -> str:
    settings = {
        "data": f"{{file='{log}',hold_out=0}}",
        "learner": f"{{kind='{kind}',hidden=[{width},{width}],gamma={GAMMA}}}",
        "steps": steps,
        "evaluation": "{every=1000,episodes=1000}",
    }
    return "train hopper " + " ".join(f"--set {key}={to}" for key, to in settings.items())


def theirs(log: Path, kind: str, steps: int, seed: int, width: int = 64, threads: int = 1) -> float:
    """Returns its gradient steps a second, and leaves its policy beside the log."""
    script, out = Path(__file__).with_name("d3rlpy_peer.py"), log.with_suffix(".safetensors")
    flags = f"{log} {kind} {out} --steps {steps} --width {width} --seed {seed} --gamma {GAMMA}"
    finished = launch([sys.executable, str(script), *flags.split()], OMP_NUM_THREADS=str(threads))
    return float(finished.report["steps_per_second"])


def their_score(log: Path, kind: str, seed: int) -> float:
    """Their weights take the place of those of a run whose policy has the same form."""
    theirs(log, kind, STEPS, seed)
    carrier, filled = log.with_suffix(".rollick"), log.with_suffix(".theirs.rollick")
    rollick(f"{ours(log, 'rebrac', 1)} --set learner.observation_clip=1e6 --out {carrier}")
    with zipfile.ZipFile(carrier) as source, zipfile.ZipFile(filled, "w") as copy:
        for name in source.namelist():
            part = source.read(name)
            if name == "weights.safetensors":
                part = save(load(part) | load_file(log.with_suffix(".safetensors")))
            copy.writestr(name, part)
    return score(filled)


def scores(folder: Path, medium: Path, rounds: int) -> None:
    stages = [record(folder, updates, 100) for updates in range(1, MEDIUM_UPDATES + 2, 16)]
    logs = {"medium": medium, "mixed": joined(stages, folder / "mixed.csv")}
    rollick(f"{PPO} --set steps={EXPERT_UPDATES * PPO_UPDATE} --out {folder / 'expert.rollick'}")
    least, most = score(folder / "1.rollick"), score(folder / "expert.rollick")
    played = (score(folder / f"{MEDIUM_UPDATES}.rollick") - least) / (most - least)
    print(f"\n0 points is a return of {least:.1f}, and 100 is {most:.1f}.")
    print(f"The policy of the medium log has {100 * played:.0f}, without its noise.")

    def points(found: list[float]) -> str:
        return ", ".join(f"{100 * (one - least) / (most - least):.0f}" for one in found)

    for name, log in logs.items():
        for kind in KINDS:
            fresh = f"--set seed={SEEDS[0]} --set seeds={len(SEEDS)}"
            runs = rollick(f"{ours(log, kind, STEPS)} {fresh}").report["runs"]
            peer = [their_score(log, kind, seed) for seed in SEEDS[:rounds]]
            own = points([run["return"] for run in runs])
            print(f"  {name:8}{kind:8}rollick {own}; d3rlpy {points(peer)}", flush=True)


def speed(log: Path, kind: str, width: int, rounds: int) -> None:
    steps = 1024 if width == 64 else 256

    def own(seed: int) -> float:
        finished = rollick(f"{ours(log, kind, 2 * steps, width)} --set seed={seed}")
        return float(finished.report["steps_per_second"])

    def peer(seed: int) -> float:
        return max(theirs(log, kind, steps, seed, width, threads) for threads in {1, CORES})

    trials = {"rollick": own, "d3rlpy": peer}
    title = f"`{kind}` with two layers of {width}, gradient steps a second"
    show(title, in_turn(trials, SEEDS[:rounds]), 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["scores", "speed"], help="by default, both")
    parser.add_argument("--rounds", type=int, default=5, help="timings, and d3rlpy's seeds")
    args = parser.parse_args()
    describe_machine()
    with tempfile.TemporaryDirectory() as name:
        medium = record(Path(name), MEDIUM_UPDATES, 500)
        if args.part != "speed":
            scores(Path(name), medium, args.rounds)
        if args.part != "scores":
            for width in [64, 256]:
                for kind in KINDS:
                    speed(medium, kind, width, args.rounds)


if __name__ == "__main__":
    main()
