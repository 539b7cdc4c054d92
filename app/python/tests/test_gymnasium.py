"""Rollick's learners, on other people's environments."""

import os
import signal
import tomllib

import gymnasium
import numpy as np
import pandas as pd
import pytest
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, SyncVectorEnv

import rollick
from rollick._simulator import Simulator


class Probe(gymnasium.Env):
    """Pays for the action that its observation shows. Lengths vary, so lanes fall out of step."""

    observation_space = spaces.Box(-1, 1, (1,))

    def __init__(self, has_choices=True):
        self.action_space = spaces.Discrete(2, start=5) if has_choices else spaces.Box(2, 6, (1,))

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.left = self.length = self.np_random.integers(1, 4)
        return self.show(), {}

    def show(self):
        self.sign = self.np_random.choice([-1, 1])
        return np.array([self.sign], np.float32)

    def step(self, action):
        assert action in self.action_space and self.left > 0
        wanted = 4 + self.sign if np.ndim(action) else 5 + (self.sign > 0)
        self.left -= 1
        reward = (1 - abs(action - wanted).item()) / self.length
        return self.show(), reward, self.left == 0, False, {}


class Fork(gymnasium.Env):
    """Choice 0 pays 1 and ends for good. Choice 1 pays 0.5, and a time limit hides the rest."""

    observation_space, action_space = spaces.Discrete(3, start=1), spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.place = int(self.np_random.integers(1, 3))
        return self.place, {}

    def step(self, action):
        if self.place == 2:
            return 3, 2.0, True, False, {}
        return (2, 0.5, False, True, {}) if action else (2, 1.0, True, False, {})


def vector(make, mode=AutoresetMode.NEXT_STEP, lanes=32):
    return SyncVectorEnv([make] * lanes, autoreset_mode=mode)


def quick(kind="ppo", steps=4_096, **more):
    learner = {"kind": kind, "hidden": [8], "horizon": 8, "learning_rate": 0.01, "gamma": 0.9}
    learner |= {"minibatches": 4 if kind in ("ppo", "pqn") else 32}
    learner |= {"random_steps": 512} if kind == "td3" else {}
    return {f"learner.{key}": value for key, value in learner.items()} | {"steps": steps} | more


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("kind", ["ppo", "pqn", "sac", "td3"])
def test_each_learner_learns_under_each_autoreset_mode(kind, mode):
    envs = vector(lambda: Probe(has_choices=kind in ("ppo", "pqn")), mode)
    (run,) = rollick.train(envs, quick(kind)).runs
    assert run.score > 0.8
    wanted = [5, 6] if kind in ("ppo", "pqn") else [[3], [5]]
    np.testing.assert_allclose(run.policy([[-1], [1]]), wanted, atol=0.3)


@pytest.mark.parametrize("mode", AutoresetMode)
def test_a_truncation_is_valued_by_its_final_observation_and_a_termination_is_not(mode):
    (run,) = rollick.train(vector(Fork, mode), quick("pqn")).runs
    # Choice 1 is worth 0.5 + 0.9 × 2. It would lose to choice 0 if both or neither were valued.
    assert run.policy(1) == 1


def test_modes_that_lose_no_step_give_the_same_bits_and_each_seed_is_its_own_run():
    settings = quick(steps=1_024, **{"learner.memory": 4, "env.history": 2})
    both = rollick.train(vector(Probe, AutoresetMode.SAME_STEP), settings | {"seeds": 2})
    second = rollick.train(
        vector(Probe, AutoresetMode.DISABLED), settings | {"seed": both.runs[1].seed}
    )
    first_hash, second_hash = (run.weights_sha256 for run in both.runs)
    assert first_hash != second_hash == second.runs[0].weights_sha256


def test_a_single_env_trains_and_is_left_open():
    env = Probe()
    env.close = pytest.fail
    settings = quick(steps=768, **{"learner.horizon": 128})
    assert rollick.train(env, settings).runs[0].score > 0.8


def test_it_saves_compares_exports_and_goes_on_like_any_other(command):
    envs = gymnasium.make_vec("CartPole-v1", 128)
    bonus = {"reward.centred": {"expr": "-abs(obs_0)", "weight": 0.1}}
    trained = rollick.train(envs, quick(steps=8_192) | bonus)
    (run,), curves = trained.runs, pd.DataFrame(trained.curves).query("phase == 'evaluation'")
    assert run.score == pytest.approx(curves["length"].iloc[-1]) and run.terms["centred"] < 0
    assert trained.evaluate(env=envs).runs[0].score == run.score
    assert "image/svg+xml" in trained._repr_html_()

    trained.save("gym.rollick")
    assert (
        len(command("export", "gym.rollick", "--onnx=a.onnx", "--c=a.h", "--svg=a.svg")["files"])
        == 3
    )
    for words in [["train"], ["eval"], ["export", "--gif=a.gif"]]:
        assert "only Python can step" in command(*words, "gym.rollick")
    further = rollick.train("gym.rollick", {"steps": 9_216}, env=envs)
    assert further.runs[0].steps == 9_216
    assert len(rollick.compare(early=trained, late=further)["variants"]) == 2
    with pytest.raises(rollick.InputError, match="other spaces"):
        rollick.train(trained, {"steps": 9_216}, env=vector(Probe))


def test_evaluation_does_not_favour_short_episodes_and_says_when_it_cuts_one():
    class Steps(Probe):
        def step(self, action):
            return self.show(), 1.0, self.np_random.random() < 0.2, False, {}

    trained = rollick.train(vector(Steps), quick(steps=1))
    (run,) = trained.evaluate(env=vector(Steps, lanes=500), episodes=1_000).runs
    assert run.score == pytest.approx(5, abs=3 * run.score_error)
    with pytest.warns(UserWarning, match="cut an episode short after 2 steps"):
        assert trained.evaluate({"env.max_steps": 2}, env=vector(Steps)).runs[0].score < 2


def after(steps, act):
    """An environment that does this in one of its steps, and returns any reward that that gives."""
    taken = iter(range(10**9))
    return lambda: gymnasium.wrappers.TransformReward(
        Probe(), lambda reward: (next(taken) == steps and act()) or reward
    )


def test_ctrl_c_within_a_step_keeps_the_run():
    envs = vector(after(3_000, lambda: os.kill(os.getpid(), signal.SIGINT)))
    trained = rollick.train(envs, quick(steps=50_000))
    assert "last evaluated" in repr(trained)
    assert trained.interrupted and trained.runs[0].steps > 1_000


@pytest.mark.parametrize("seeds", [1, 2])
def test_an_environments_exception_is_raised_with_the_run_so_far(seeds):
    with pytest.raises(ZeroDivisionError) as raised:
        rollick.train(vector(after(3_000, lambda: 1 / 0)), quick(seeds=seeds), out="kept.rollick")
    for trained in [raised.value.trained, rollick.load("kept.rollick")]:
        assert trained.runs[0].steps > 1_000 and trained.runs[0].scored_at == 0


def test_a_reward_that_is_no_number_stops_the_run_with_the_cause():
    with pytest.raises(rollick.TrainingError, match="reward|score") as raised:
        rollick.train(vector(after(3_000, lambda: np.nan)), quick())
    assert raised.value.trained.runs[0].steps > 1_000


@pytest.mark.parametrize("lanes", [None, 2])
def test_the_name_and_time_limit_of_an_environment_with_no_spec_are_found(lanes):
    def make():
        return gymnasium.wrappers.TimeLimit(Probe(), 20)

    declared = tomllib.loads(Simulator(vector(make, lanes=lanes) if lanes else make()).declaration)
    assert (declared["name"], declared["defaults"]["env"]["max_steps"]) == ("Probe", 20)


@pytest.mark.parametrize(
    ("attribute", "space", "remedy"),
    [
        ("observation_space", spaces.Dict(a=spaces.Discrete(2)), "FlattenObservation"),
        ("observation_space", spaces.Box(0, 1, (2, 2)), "FlattenObservation"),
        ("observation_space", spaces.Discrete(500), "limit of 128.*\\n.*TransformObservation"),
        ("action_space", spaces.MultiDiscrete([2, 2]), "TransformAction"),
        ("action_space", spaces.Box(-np.inf, np.inf, (1,)), "finite bounds"),
    ],
)
def test_another_space_is_refused_with_the_wrapper_to_use(attribute, space, remedy):
    env = Probe()
    setattr(env, attribute, space)
    with pytest.raises(rollick.InputError, match=remedy):
        rollick.train(env)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"learner.kind": "es"}, "these learners fit: ppo, pqn"),
        ({"end.terminate": "t > 1"}, "Gymnasium wrapper"),
        ({"env.count": 7}, "has 32 copies"),
    ],
)
def test_a_setting_that_cannot_hold_is_refused(settings, cause):
    with pytest.raises(rollick.InputError, match=cause):
        rollick.train(vector(Probe), quick() | settings)
