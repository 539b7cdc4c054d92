"""Tests and times Rollick on this machine's GPU, and writes one report.

Each part has a share of the time that is left, and the report says what that cut.
"""

import argparse
import json
import math
import os
import platform
import re
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from programs import ROLLICK, ROOT

SECONDS = 450
"""With the time to start and to end the last program, this stays under 8 minutes."""
SEED = 1001
"""No setting was tuned on it."""
GOALS = {"cartpole": ("cartpole", 475.0), "racer-laps": ("racer-laps", 2.5)}
LEARNERS = {
    "grpo": ("cartpole --set learner.kind=grpo", 475),
    "pqn": ("cartpole --set learner.kind=pqn", 475),
    "es": ("cartpole --set learner.kind=es", 475),
    "sac": ("pendulum --set learner.kind=sac", -200),
    "td3": ("pendulum --set learner.kind=td3", -200),
    "bc": ("pendulum --set learner.kind=bc --set data.player=swing", -250),
    "iql": ("pendulum --set learner.kind=iql --set data.player=random", -300),
    "rebrac": ("pendulum --set learner.kind=rebrac --set data.player=random", -300),
    "memory": ("cartpole-memory", 400),
    "self-play": ("kuhn", -0.1),
    "constraint": ("navigate-safely", 0.9),
    "preferences": ("pendulum-preferences", -250),
    "novelty": ("six-rooms", 0.9),
    "hindsight": ("maze-hindsight", 0.8),
    "worst episodes": ("cliff-cautious", 0.9),
    "values by term": ("bridge-values", 0.5),
}
"""For each other learner and method: what to train, and a score that only learning reaches."""
PEERS = {"jax": ["jax", "optax"], "torch": ["torch"]}
"""The modules that each needs."""
HORIZON = 32
"""Steps that each lane takes in an update of matched PPO."""
STEADY_SECONDS = 1.0
"""A shorter timing is taken again, with more updates."""


class Cut(Exception):
    """The part's time ran out."""


class Failed(Exception):
    """A program failed, or a result is wrong."""


@dataclass
class Part:
    """One section of the report: a table, and what is missing from it."""

    deadline: float
    has_gpu: bool
    tunings: list[str]
    lines: list[str] = field(default_factory=list)
    cut: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    def start(self, command: list[str], folder: Path, **variables: str) -> tuple[int, str, str]:
        """Returns the status and both outputs. A program that was out of time has been killed."""
        if time.monotonic() >= self.deadline:
            raise Cut
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            errors="replace",
        )
        try:
            output, messages = process.communicate(timeout=self.deadline - time.monotonic())
        except subprocess.TimeoutExpired as late:
            # A process that is stuck in a driver may outlive the signal, so nothing waits for it.
            process.kill()
            return -signal.SIGKILL, (late.stdout or b"").decode(errors="replace"), ""
        return process.returncode, output, messages

    def report_of(self, command: list[str], **variables: str) -> Any:
        status, output, messages = self.start(command, ROOT, **variables)
        if status and time.monotonic() >= self.deadline:
            raise Cut
        if status:
            raise Failed(f"It ended with status {status}.\n{messages}")
        return json.loads(output.splitlines()[-1] if command[0] == sys.executable else output)

    def rollick(self, arguments: str, **variables: str) -> Any:
        return self.report_of([ROLLICK, *arguments.split(), "--json"], **variables)

    def attempt(self, name: str, work: Callable[[], Any]) -> Any:
        """Returns None for work that was cut or failed, and notes which."""
        try:
            return work()
        except Cut:
            self.cut.append(name)
        except (Failed, OSError, json.JSONDecodeError) as error:
            self.failures.append(f"{name}: {error}")
        return None

    def table(self, *columns: str) -> None:
        self.row(*columns)
        self.row(*["---"] * len(columns))

    def row(self, *cells: object) -> None:
        self.lines.append(f"| {' | '.join(map(figure, cells))} |")

    def text(self) -> str:
        blocks = ["\n".join(self.lines)]
        if self.cut:
            blocks.append(f"Cut for lack of time: {', '.join(self.cut)}.")
        blocks += [f"**Failed**\n```\n{failure.strip()[-3000:]}\n```" for failure in self.failures]
        return "\n\n".join(block for block in blocks if block)


def figure(value: object) -> str:
    if isinstance(value, float | int):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    return "-" if value is None else str(value)


def train(part: Part, name: str, options: str = "", **variables: str) -> dict[str, Any]:
    """Returns the run's fields together with the whole command's."""
    report = part.rollick(f"train {name} --no-save --set seed={SEED} {options}", **variables)
    return dict(report | report["runs"][0])


def steady_rate(lanes: int, rate_of: Callable[[int], float]) -> float:
    """`rate_of` gives the steps a second over so many updates."""
    update, updates = HORIZON * lanes, 2
    while updates * update / (rate := rate_of(updates)) < STEADY_SECONDS:
        updates = math.ceil(2 * STEADY_SECONDS * rate / update)
    return rate


def matched_rate(part: Part, lanes: int, width: int = 64, **variables: str) -> float:
    def rate_of(updates: int) -> float:
        sets = f"--set env.count={lanes} --set steps={updates * HORIZON * lanes}"
        sets += f" --set learner.hidden=[{width},{width}]"
        return float(part.rollick(f"bench cartpole-ppo {sets}", **variables)["steps_per_second"])

    return steady_rate(lanes, rate_of)


def peer_rate(part: Part, lanes: int, peer: str, devices: dict[str, str]) -> float:
    """Notes the device that the peer used."""
    flags = f"--envs {lanes} --reward-scale 0.1 --seed {SEED} --steady {2 * STEADY_SECONDS}"
    report = part.report_of([sys.executable, f"bench/peers/{peer}_ppo.py", *flags.split()])
    devices[peer] = report["device"]
    return float(report["steps_per_s"])


def train_to_goals(part: Part, goals: dict[str, tuple[str, float]]) -> None:
    part.table("Experiment", "Goal", "Score", "Steps", "Seconds")
    for name, (source, goal) in goals.items():
        if run := part.attempt(name, partial(train, part, source, f"--until {goal}")):
            part.row(name, goal, run["score"], run["steps"], run["seconds"])
            if not run["reached"]:
                part.failures.append(f"{name} did not reach {goal}.")


def tests(part: Part) -> None:
    part.table("Tests", "Passed", "Failed", "Not finished")
    threads = min(8, len(os.sched_getaffinity(0)))

    def run_all(name: str) -> None:
        folder = ROOT / "engine/gpu"
        count = part.start([f"./{name}", "--list"], folder)[1].count(": test\n")
        # A failure's message would otherwise be kept until the end, which may never come.
        command = ["sh", "-c", f"exec ./{name} --test-threads={threads} --nocapture 2>&1"]
        status, output, _ = part.start(command, folder)
        passed = len(re.findall(r"(?:\.\.\. |^)ok$", output, re.MULTILINE))
        failed = len(re.findall(r"(?:\.\.\. |^)FAILED$", output, re.MULTILINE))
        part.row(name, passed, failed, count - passed - failed)
        is_late = status != 0 and time.monotonic() >= part.deadline
        if is_late:
            part.cut.append(f"{count - passed - failed} of {name}")
        if failed or (status and not is_late):
            others = [line for line in output.splitlines() if not line.endswith("... ok")]
            part.failures.append("\n".join([*others, f"{name} ended with status {status}."]))

    for name in ["engine-tests", "reward-tests"]:
        part.attempt(name, partial(run_all, name))


def presets(part: Part) -> None:
    part.table("Preset", "Score", "Steps", "Seconds", "Steps a second")
    for environment in part.attempt("all", partial(part.rollick, "envs")) or []:
        name = environment["id"]
        if run := part.attempt(name, partial(train, part, name)):
            part.row(name, run["score"], run["steps"], run["seconds"], run["steps_per_second"])


def batches(part: Part) -> None:
    peers = [peer for peer, modules in PEERS.items() if all(map(find_spec, modules))]
    sizes = [4096, 65_536, 16_384, 262_144, 1024] if part.has_gpu else [256, 1024, 4096]
    rates: dict[tuple[int, str], float | None] = {}
    devices: dict[str, str] = {}
    # Rollick's figures come first, so that a slow peer cannot cut them.
    for lanes in sizes:
        work = partial(matched_rate, part, lanes)
        rates[lanes, "rollick"] = part.attempt(f"rollick with {lanes} lanes", work)
    for lanes in sizes:
        for peer in peers:
            work = partial(peer_rate, part, lanes, peer, devices)
            rates[lanes, peer] = part.attempt(f"{peer} with {lanes} lanes", work)
    part.table("Lanes", "rollick", *(f"{peer} on {devices.get(peer, '?')}" for peer in peers))
    for lanes in sorted(sizes):
        part.row(lanes, *(rates[lanes, name] for name in ["rollick", *peers]))
    for peer in sorted(PEERS.keys() - peers):
        part.lines.append(f"\n{peer} is left out: it needs {', '.join(PEERS[peer])}.")


def profile(part: Part) -> None:
    def time_kernels(lanes: int) -> None:
        report = part.rollick(f"bench cartpole-ppo --profile --set env.count={lanes} --set steps=1")
        total = sum(kernel["seconds"] for kernel in report["kernels"])
        peak = figure(report["peak_gflops"])
        part.lines.append(f"There are {lanes:,} lanes, and the peak is {peak} GFLOP/s.\n")
        part.table("Kernel", "Dispatches", "ms an update", "Share of the time", "GFLOP/s")
        for kernel in report["kernels"]:
            times = 1e3 * kernel["seconds"], f"{kernel['seconds'] / total:.1%}"
            part.row(kernel["name"], kernel["dispatches"], *times, kernel["gflops"])
        part.lines.append("")

    for lanes in [4096, 65_536] if part.has_gpu else [256]:
        part.attempt(f"{lanes} lanes", partial(time_kernels, lanes))


def tunings(part: Part) -> None:
    lanes = 16_384 if part.has_gpu else 128
    names = [name for name in part.tunings if name.startswith("gpu")]

    def rates(width: int) -> list[float | None]:
        work = partial(matched_rate, part, lanes, width)
        return [
            part.attempt(f"width {width} on {name}", partial(work, ROLLICK_TUNING=name))
            for name in names
        ]

    def runs(example: str) -> list[dict[str, Any]]:
        work = partial(train, part, example)
        return [
            part.attempt(f"{example} on {name}", partial(work, ROLLICK_TUNING=name)) or {}
            for name in names
        ]

    # Presets have small minibatches, and a score shows whether a tuning computes rightly.
    columns = zip(names, rates(64), runs("cartpole"), runs("racer-laps"), rates(256))
    part.table(
        "Tuning",
        f"Matched PPO, {lanes:,} lanes",
        "At width 256",
        "cartpole",
        "racer-laps",
        "Its score",
    )
    for name, narrow, cartpole, racer, wide in columns:
        speeds = (run.get("steps_per_second") for run in (cartpole, racer))
        part.row(name, narrow, wide, *speeds, racer.get("score"))


PARTS: dict[str, tuple[Callable[[Part], None], str, int]] = {
    "goals": (partial(train_to_goals, goals=GOALS), "PPO, trained to a goal", 5),
    "learners": (partial(train_to_goals, goals=LEARNERS), "The other learners and methods", 6),
    "profile": (profile, "Matched PPO by kernel", 1),
    "presets": (presets, "Presets", 3),
    "tests": (tests, "The engine's tests", 4),
    "tunings": (tunings, "Steps a second with each tuning", 4),
    "batches": (batches, "Matched PPO, in steps a second", 4),
}
"""Each one's work, title and weight. Time that a part leaves goes to those after it."""


def find_adapter() -> dict[str, Any]:
    listed = subprocess.run([ROLLICK, "adapters", "--json"], stdout=subprocess.PIPE, timeout=60)
    chosen = [one for one in json.loads(listed.stdout or "[]") if one["default"]]
    return dict(chosen[0]) if chosen else sys.exit("Nothing was measured.")


def heading(adapter: dict[str, Any]) -> str:
    processors = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    facts = {
        "Build": (ROOT / "version").read_text().strip(),
        "Adapter": f"{adapter['name']} ({adapter['backend']}, {adapter['driver']})"
        + ". **It runs on the CPU, so no figure here is a GPU's**" * adapter["software"],
        "Tuning": os.environ["ROLLICK_TUNING"],
        "Processor": f"{(processors or ['unknown'])[0]}, {len(os.sched_getaffinity(0))} cores",
        "System": f"{platform.platform()}, with a load of {os.getloadavg()[0]:.1f}",
        "Method": f"Each figure is one timing. Training uses seed {SEED}, and seconds include "
        "compiling, which steps a second do not",
    }
    return "\n".join(["# Rollick's GPU kit\n", *(f"- {key}: {to}." for key, to in facts.items())])


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="run", description=__doc__)
    add = parser.add_argument
    add("parts", metavar="PART", nargs="*", help=f"by default, all of: {', '.join(PARTS)}")
    add("--report", metavar="FILE", type=Path, default="report.md", help="default: report.md")
    add("--seconds", metavar="N", type=int, default=SECONDS, help=f"default: {SECONDS}")
    options = parser.parse_args()
    if unknown := [name for name in options.parts if name not in PARTS]:
        parser.error(f"there is no part `{unknown[0]}`; choose from {', '.join(PARTS)}")
    if options.seconds < 1:
        parser.error("--seconds must be 1 or more")
    return options


def main() -> int:
    started, options = time.monotonic(), parse_options()
    os.environ.setdefault("ROLLICK_TUNING", "gpu")
    adapter = find_adapter()
    sections: list[str] = []

    def publish(section: str) -> None:
        """The report is whole after each part, in case the machine is lost in the next."""
        sections.append(section)
        options.report.write_text("\n\n".join(sections) + "\n")
        print(section, end="\n\n", flush=True)

    publish(heading(adapter))
    chosen = [name for name in PARTS if name in (options.parts or PARTS)]
    cut, failed = [], []
    for place, name in enumerate(chosen):
        (work, title, weight), now = PARTS[name], time.monotonic()
        share = weight / sum(PARTS[later][2] for later in chosen[place:])
        deadline = now + share * (started + options.seconds - now)
        part = Part(deadline, not adapter["software"], adapter["tunings"])
        work(part)
        publish(f"## {title} ({time.monotonic() - now:.0f} s)\n\n{part.text()}")
        cut += [name] * bool(part.cut)
        failed += [name] * bool(part.failures)
    publish(
        f"## Summary\n\nThe run took {time.monotonic() - started:.0f} s. "
        f"Parts that failed: {', '.join(failed) or 'none'}. "
        f"Parts that were cut short: {', '.join(cut) or 'none'}."
    )
    print(f"The report is in {options.report}")
    return 1 if failed else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, subprocess.TimeoutExpired) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit("Stopped. The report has the parts that were finished.")
