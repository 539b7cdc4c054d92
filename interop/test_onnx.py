"""onnxruntime gives the engine's own actions, from raw and extreme observations."""

import json

import numpy as np
import onnxruntime
from episodes import SMALL


def exported(rollick, source):
    rollick(f"train {source} {SMALL} --out run.rollick")
    rollick("export run.rollick --onnx policy.onnx")
    return onnxruntime.InferenceSession("policy.onnx")


def states(width):
    rng = np.random.default_rng(1)
    sizes = np.repeat([0.05, 1, 30, 1e4], 25)[:, None]
    return (sizes * rng.normal(size=(100, width))).astype(np.float32)


def engine_policy(rollick, states):
    lines = [{"state": state.tolist(), "action": 0} for state in states]
    return np.array([answer["policy"] for answer in rollick("step run.rollick", lines)])


def test_choices_are_the_engines(rollick):
    policy, observations = exported(rollick, "cartpole"), states(4)
    (actions,) = policy.run(["action"], {"observation": observations})

    assert (actions.dtype, actions.shape) == (np.int64, (100,))
    assert set(actions) == {0, 1}
    np.testing.assert_array_equal(actions, engine_policy(rollick, observations).argmax(axis=1))
    names = policy.get_modelmeta().custom_metadata_map
    assert json.loads(names["observation_names"]) == ["x", "x_dot", "theta", "theta_dot"]
    assert len(json.loads(names["action_names"])) == 2


def test_controls_are_the_engines_in_their_own_units_and_bounds(rollick):
    sets = "--set learner.activation=relu --set learner.learning_rate=0.03"
    policy, (theta, speed) = exported(rollick, f"pendulum {sets}"), states(2).T
    theta = theta % 6 - 3
    observations = np.stack([np.cos(theta), np.sin(theta), speed], axis=1)
    (actions,) = policy.run(["action"], {"observation": observations})

    means = engine_policy(rollick, np.stack([theta, speed], axis=1))
    assert (actions.dtype, actions.shape) == (np.float32, (100, 1))
    assert 5 <= (abs(means) >= 2).sum() <= 95, "some actions, but not all, meet the bounds"
    np.testing.assert_allclose(actions, means.clip(-2, 2), atol=1e-4)


def test_pqn_chooses_as_the_engine_does_through_its_layer_norm(rollick):
    sets = "--set learner.kind=pqn --set learner.activation=relu --set learner.minibatches=8"
    # Large steps move the LayerNorm's scales and shifts far from 1 and 0.
    sets += " --set learner.learning_rate=0.03 --set learner.gamma=0.9"
    policy, observations = exported(rollick, f"cartpole {sets}"), states(4)
    (actions,) = policy.run(["action"], {"observation": observations})

    assert set(actions) == {0, 1}
    np.testing.assert_array_equal(actions, engine_policy(rollick, observations).argmax(axis=1))


def test_every_other_learner_gives_the_engines_controls(rollick):
    kinds = rollick("schema")["properties"]["learner"]["properties"]["kind"]["enum"]
    theta, speed = states(2).T
    theta = theta % 6 - 3
    observations = np.stack([np.cos(theta), np.sin(theta), speed], axis=1)
    assert "sac" in kinds
    for kind in sorted(set(kinds) - {"ppo", "pqn"}):
        sets = f"--set learner.kind={kind} --set learner.minibatches=8 --force"
        # `es` takes one step in an update.
        rate = 0.1 if kind == "es" else 0.01
        sets += f" --set learner.minibatch_size=32 --set learner.learning_rate={rate}"
        if kind == "es":
            # With `relu`, its outputs soon lie far past the bounds.
            sets += " --set learner.activation=tanh"
        if kind in {"bc", "iql", "rebrac"}:
            # A policy that stays near random actions would hardly leave zero.
            sets += " --set data.player=swing"
        policy = exported(rollick, f"pendulum {sets} --set env.max_steps=20")
        (actions,) = policy.run(["action"], {"observation": observations})

        means = engine_policy(rollick, np.stack([theta, speed], axis=1))
        assert ((0.5 < abs(means)) & (abs(means) < 1.95)).sum() >= 5, f"tanh would bend {kind}'s"
        np.testing.assert_allclose(actions, means.clip(-2, 2), atol=1e-4, err_msg=kind)
