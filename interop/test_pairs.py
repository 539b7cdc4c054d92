"""Each pair of features works or is refused with its cause, as the manual's table says.

Pairs that work are packed into a few experiments. With ROLLICK_WHOLE, each learner meets them all.
"""

import math
import os
import re
import subprocess
from itertools import combinations, combinations_with_replacement
from pathlib import Path

import pytest
from episodes import Episode
from pairs import FEATURES, LEARNERS, steps_per_update, with_implied, write

COMMAND = os.path.abspath(os.environ["ROLLICK"])
MANUAL = Path(__file__).parents[1] / "docs/reference/combinations.md"
ROWS = re.findall(r"^\| \[(.*?)\].*?\|.*?\| (.*?) \|(.*?)\|$", MANUAL.read_text(), re.MULTILINE)
TAKEN_BY = {name: re.findall(r"`(\w+)`", learners) or LEARNERS for name, learners, _ in ROWS}
REFUSED = {(name, other) for name, _, all in ROWS for other in all.strip().split(", ") if other}


def can_have(features, learner):
    whole = with_implied(set(features), learner)
    is_taken = all(learner in TAKEN_BY[name] for name in whole)
    return is_taken and not REFUSED.intersection(combinations(whole, 2))


def pairs_in(features):
    return set(combinations_with_replacement(sorted(features), 2))


def packed(learners):
    """Gives sets of features, each with a learner, that together hold every pair that can work."""
    left = {pair for pair in pairs_in(FEATURES) if any(can_have(pair, one) for one in learners)}

    def grown(features, learner):
        while fitting := [
            features | {name}
            for name in FEATURES
            if name not in features and can_have(features | {name}, learner)
        ]:
            features = max(fitting, key=lambda more: len(pairs_in(more) & left))
        return features, learner

    while left:
        starts = [(set(pair), one) for pair in sorted(left)[:8] for one in learners]
        choices = [grown(*start) for start in starts if can_have(*start)]
        features, learner = max(choices, key=lambda choice: len(pairs_in(choice[0]) & left))
        left -= pairs_in(features)
        yield pytest.param(features, learner, id=learner)


def opening(features, learner):
    """Writes the experiment, and gives the command that makes a run file of it."""
    write(features, learner)
    if "Demonstrations" in features:
        return "record pair.toml --baseline rule --episodes 2 --out whole.rollick"
    return "check pair.toml --out whole.rollick"


def complaint(features, learner):
    words = [COMMAND, *opening(features, learner).split()]
    done = subprocess.run(words, capture_output=True, text=True)
    # Below its first line, a message quotes the file, which would name any cause.
    said = [line for line in done.stderr.splitlines() if line.startswith(("error:", "hint:"))]
    return done.returncode, "".join(said)


def test_the_table_has_every_feature_and_says_each_refusal_both_ways():
    assert list(TAKEN_BY) == list(FEATURES)
    assert REFUSED == {(other, name) for name, other in REFUSED}


@pytest.mark.usefixtures("rollick")
@pytest.mark.parametrize("pair", sorted(pair for pair in REFUSED if pair[0] < pair[1]), ids=str)
def test_a_refusal_names_both_features(pair):
    learner = next(one for one in TAKEN_BY[pair[0]] if one in TAKEN_BY[pair[1]])
    status, message = complaint(set(pair), learner)
    assert status == 2
    assert all(re.search(FEATURES[name].cause, message) for name in pair), message


@pytest.mark.usefixtures("rollick")
@pytest.mark.parametrize("name", [name for name in FEATURES if TAKEN_BY[name] != LEARNERS])
def test_a_learner_that_lacks_a_feature_says_so(name):
    for learner in sorted(set(LEARNERS) - set(TAKEN_BY[name])):
        status, message = complaint({name}, learner)
        assert status == (0 if FEATURES[name].settings.startswith("learner.") else 2)
        assert re.search(FEATURES[name].cause, message), f"{learner}: {message}"


GROUPS = [[one] for one in LEARNERS] if os.environ.get("ROLLICK_WHOLE") else [LEARNERS]


@pytest.mark.parametrize(("features", "learner"), [one for g in GROUPS for one in packed(g)])
def test_features_train_resume_and_export_together(rollick, features, learner, monkeypatch):
    # Lavapipe would spend longer optimising such short work than doing it.
    monkeypatch.setenv("GALLIVM_PERF", "nopt")

    def hashes(report):
        assert all(not run.get("error") and math.isfinite(run["score"]) for run in report["runs"])
        return [run["weights_sha256"] for run in report["runs"]]

    rollick(opening(features, learner))
    assert ("edit" in rollick("check whole.rollick")) == ("Edit" in features)
    if "Sweep" in features:
        for shard in (1, 2):
            rollick(f"train whole.rollick --shard {shard}/2 --out {shard}.rollick")
        rollick("merge 1.rollick 2.rollick --out first.rollick")
    else:
        rollick("train whole.rollick --out first.rollick")
    further = f"--set steps={3 * steps_per_update(learner)}"
    resumed = hashes(rollick(f"train first.rollick {further} --out run.rollick"))
    assert resumed == hashes(rollick(f"train whole.rollick {further}"))
    assert len(set(resumed)) == len(resumed)

    episode = Episode(rollick)
    episode.check_c(["cc"])
    episode.check_onnx()
    others = " ".join(f"--{kind} out.{kind}" for kind in "csv tensorboard svg pdf png gif".split())
    files = rollick(f"export run.rollick {others}")["files"]
    assert len(files) >= 6 and all(Path(file).stat().st_size for file in files)
