import numpy as np
import onnxruntime
import pytest

import rollick


@pytest.mark.parametrize(
    ("source", "settings"),
    [
        ("cartpole", {"env.history": 3, "learner.memory": 8, "env.hide": ["x_dot"]}),
        ("cartpole", {"learner.kind": "pqn"}),
        ("pendulum", {"learner.kind": "sac", "env.history": 2}),
    ],
)
def test_it_acts_as_its_onnx_model_does(source, settings):
    small = {"steps": 2_048, "env.count": 64, "seeds": 2, "learner.hidden": [8, 8]}
    trained = rollick.train(source, settings | small)
    trained.export(onnx="policy.onnx", run=1)
    model, policy = onnxruntime.InferenceSession("policy.onnx"), trained.runs[1].policy
    inputs = {one.name: np.zeros((5, one.shape[1]), np.float32) for one in model.get_inputs()}
    random = np.random.default_rng(0)
    for step in range(6):
        if step == 3 and "state" in inputs:
            inputs["state"][2] = 0
            policy.reset(np.arange(5) == 2)
        seen = inputs["observation"] = random.normal(size=inputs["observation"].shape).astype("f")
        theirs = dict(zip([one.name for one in model.get_outputs()], model.run(None, inputs)))
        if "probabilities" in theirs:
            np.testing.assert_allclose(
                policy.probabilities(seen), theirs["probabilities"], atol=1e-5
            )
        np.testing.assert_allclose(policy(seen), theirs["action"], atol=1e-5)
        inputs |= {"state": theirs["next_state"]} if "state" in inputs else {}


def test_it_scores_in_a_gymnasium_env_as_it_did_in_training(cartpole):
    env, policy, steps = rollick.make("cartpole"), cartpole.runs[0].policy, 0
    (observation, _), has_ended = env.reset(seed=0), False
    while not has_ended:
        action = policy(observation)
        assert action in env.action_space
        observation, _, terminated, truncated, _ = env.step(action)
        has_ended, steps = terminated or truncated, steps + 1
    assert steps == 500


def test_it_refuses_observations_that_do_not_fit(cartpole):
    with pytest.raises(rollick.InputError, match=r"4 numbers \(x, x_dot"):
        cartpole.runs[0].policy(np.zeros((2, 3)))
    with pytest.raises(rollick.InputError, match="not finite"):
        cartpole.runs[0].policy([0, 0, np.nan, 0])


def test_it_takes_only_what_is_allowed(cartpole):
    policy, seen = cartpole.runs[0].policy, np.zeros((2, 4))
    assert policy(seen, allowed=[[1, 0], [0, 1]]).tolist() == [0, 1]
