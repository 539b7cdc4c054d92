"""What the learners make of logs, on five fresh seeds."""

import csv
from pathlib import Path

import grid
import gymnasium
import numpy as np
import onnxruntime
import pytest

FRESH = "--set seed=1001 --set seeds=5 --set evaluation.every=1000"


def scores(rollick, line):
    found = np.array([run["score"] for run in rollick(f"train {line} {FRESH}")["runs"]])
    print(f"\n{line}: {np.round(found, 2)}")
    return found


@pytest.mark.parametrize(
    ("kind", "low", "high"), [("iql", -250, 0), ("rebrac", -250, 0), ("bc", -1500, -1000)]
)
def test_random_actions_teach_the_pendulum_to_all_but_a_clone(rollick, kind, low, high):
    rollick("record pendulum --random-share 1 --episodes 250 --seed 1001 --out log.csv")
    found = scores(rollick, f"pendulum --set data=log.csv --set learner.kind={kind}")
    assert sum((low <= found) & (found <= high)) >= 4


def test_iql_joins_episodes_of_which_none_goes_from_the_start_to_the_goal(rollick):
    rng = np.random.default_rng(1001)
    free = [cell for cell, symbol in grid.CELLS.items() if symbol in "S."]
    starts = [free[at] for at in rng.integers(len(free), size=1000)]
    reached = grid.write_log("log.csv", starts, 8, lambda _: rng.integers(4), 0, rng)
    assert reached and grid.START not in reached
    Path("maze.toml").write_text("data = 'log.csv'\n" + grid.experiment(0))
    assert sum(scores(rollick, "maze.toml") == 1) >= 4


def test_a_log_from_gymnasium_alone_gives_a_policy_that_scores_there(rollick):
    environment, rng = gymnasium.make("Pendulum-v1"), np.random.default_rng(1001)
    with open("log.csv", "w", newline="") as file:
        writer = csv.writer(file)
        seen = [f"observation:{name}" for name in ["cos", "sin", "speed"]]
        writer.writerow(["episode", *seen, "action:torque", "reward", "terminated", "truncated"])
        for episode in range(250):
            observation, _ = environment.reset(seed=10_000 + episode)
            for _ in range(200):
                action = rng.uniform(-2, 2, 1)
                after, *outcome, _ = environment.step(action)
                writer.writerow([episode, *observation, *action, *outcome])
                observation = after
    rollick(f"train log.csv {FRESH} --out run.rollick")

    def episode_return(policy, seed):
        (observation, _), total = environment.reset(seed=seed), 0.0
        for _ in range(200):
            (action,) = policy.run(["action"], {"observation": observation[None]})[0]
            observation, reward, *_ = environment.step(action)
            total += reward
        return total

    found = []
    for run in range(5):
        rollick(f"export run.rollick --run {run} --onnx policy.onnx")
        policy = onnxruntime.InferenceSession("policy.onnx")
        found.append(np.mean([episode_return(policy, seed) for seed in range(100)]))
    print(f"\nfrom Gymnasium's log: {np.round(found, 1)}")
    assert sum(score >= -250 for score in found) >= 4


def test_twenty_demonstrations_teach_sac_the_sparse_lander(rollick):
    Path("sparse.toml").write_text(
        "env = 'lander'\nreward.landed.expr = 'landed'\nlearner.kind = 'sac'"
    )
    rollick("record sparse.toml --baseline descend --episodes 20 --seed 1001 --out log.csv")
    helped = scores(rollick, "sparse.toml --set data=log.csv")
    assert sum((helped >= 0.9) & (scores(rollick, "sparse.toml") <= 0.1)) >= 4


def test_the_lessons_critic_expects_far_more_than_its_policy_gets(rollick):
    rollick(f"train logs {FRESH} --set steps=2048 --out run.rollick")
    rollick("export run.rollick --csv metrics.csv")
    with open("metrics.csv") as file:
        rows = [row for row in csv.DictReader(file) if row["measure:q_value"]]
    expected = np.array([float(row["measure:q_value"]) for row in rows[-5:]])
    got = np.array([run["return"] for run in rollick("eval run.rollick")["runs"]])
    print(f"\nexpected {np.round(expected, 1)}, and got {np.round(got, 1)}")
    assert sum((expected > 30) & (got < 0)) >= 4
