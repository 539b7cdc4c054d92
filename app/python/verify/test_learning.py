"""No preset was tuned on these seeds."""

import re
from pathlib import Path

import gymnasium
import nbclient
import nbformat
import numpy as np
import pytest
from stable_baselines3 import PPO
from stable_baselines3.common.evaluation import evaluate_policy

PACKAGE = Path(__file__).parent.parent


def test_stable_baselines3_learns_cartpole():
    import rollick

    model = PPO("MlpPolicy", rollick.make("cartpole"), seed=1001).learn(40_000)
    score, _ = evaluate_policy(model, gymnasium.make("CartPole-v1"), 20, warn=False)
    print(f"\nStable-Baselines3, judged in Gymnasium's CartPole: {score:.0f}")
    assert score >= 475


@pytest.mark.parametrize(
    ("name", "kind", "goal"),
    [
        ("CartPole-v1", "ppo", 475),
        ("CartPole-v1", "pqn", 475),
        ("Acrobot-v1", "ppo", -100),
        ("FrozenLake-v1", "ppo", 0.6),
        ("Pendulum-v1", "sac", -200),
        ("Pendulum-v1", "td3", -200),
    ],
)
def test_the_presets_learn_gymnasiums_environments(name, kind, goal):
    import rollick

    settings = {"learner.kind": kind, "seed": 1001, "seeds": 3}
    runs = rollick.train(gymnasium.make_vec(name, 32), settings, until=goal, quiet=True).runs
    print(f"\n{name}, {kind}:", ", ".join(f"{run.score:.4g} at {run.steps:,}" for run in runs))
    assert all(run.reached for run in runs)


def test_every_example_of_the_manual_runs():
    manual = (PACKAGE / "../../docs/guides/python.md").read_text(encoding="utf-8")
    names = {}
    exec("\n".join(re.findall(r"```python.*?\n(.*?)```", manual, re.DOTALL)), names)
    assert names["model"].num_timesteps >= 10_000


def test_jupyter_shows_progress_and_pictures():
    notebook = nbclient.execute(nbformat.read(PACKAGE / "quickstart.ipynb", as_version=4))
    *notes, result = notebook.cells[1].outputs
    assert any("━" in note.text or "Compiling" in note.text for note in notes)
    assert result.data["text/html"].count("<img") == 2


def test_a_log_from_arrays_teaches_and_is_estimated():
    import rollick

    envs, rows = gymnasium.make_vec("Pendulum-v1", 250, vectorization_mode="sync"), []
    envs.action_space.seed(1001)
    seen, _ = envs.reset(seed=1001)
    for _ in range(200):
        actions = envs.action_space.sample()
        after, *outcome, _ = envs.step(actions)
        rows.append([seen, actions, *outcome, after])
        seen = after
    *arrays, after = (np.concatenate(np.swapaxes(column, 0, 1)) for column in zip(*rows))
    log = rollick.Log.from_arrays(*arrays, next_observations=after)
    trained = rollick.train(
        log, {"learner.kind": "iql", "learner.gamma": 0.97, "seed": 1001}, env=envs
    )
    (run,), (estimate,) = trained.runs, trained.estimate()["runs"]
    print(
        f"\nFrom random actions: {run.score:.0f}, estimated at {estimate['value']:.0f} discounted"
    )
    assert run.score > -300 and estimate["value"] > estimate["logged_return"]
    # So far ahead, a thin log can be far off, and must then say that it is in doubt.
    (far,) = rollick.command("estimate", "--set=learner.gamma=0.995", trained)["runs"]
    assert not far["supported"] or far["low"] < run.score < far["high"]
