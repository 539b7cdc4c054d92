"""The presets' exported policies meet their scores in Gymnasium itself."""

import gymnasium
import numpy as np
import onnx
import onnxruntime
import pytest

GOALS = {
    "CartPole-v1": 475,
    "Pendulum-v1": -175,
    "Acrobot-v1": -90,
    "MountainCar-v0": -115,
    "MountainCarContinuous-v0": 92,
}


def episode_return(environment, policy, seed):
    (observation, _), total, is_over = environment.reset(seed=seed), 0.0, False
    while not is_over:
        (action,) = policy.run(["action"], {"observation": observation[None]})[0]
        observation, reward, terminated, truncated, _ = environment.step(action)
        total, is_over = total + reward, terminated or truncated
    return total


def check_seeds(rollick, name, sets, play):
    runs = rollick(f"train {name} {sets} --set seed=1001 --set seeds=5 --out run.rollick")["runs"]
    environment, scores = gymnasium.make(name), []
    for run in range(5):
        rollick(f"export run.rollick --run {run} --onnx policy.onnx")
        onnx.checker.check_model("policy.onnx", full_check=True)
        policy = onnxruntime.InferenceSession("policy.onnx")
        scores.append(np.mean([play(environment, policy, seed) for seed in range(200)]))

    own = [run["score"] for run in runs]
    print(f"\n{name} {sets}: {np.round(scores, 1)} in Gymnasium, {np.round(own, 1)} in Rollick")
    assert sum(score >= GOALS[name] for score in scores) >= 4


@pytest.mark.parametrize("name", GOALS)
def test_four_of_five_fresh_seeds_meet_the_score(rollick, name):
    check_seeds(rollick, name, "", episode_return)


def return_without_velocities(environment, policy, seed):
    (observation, _), total, is_over = environment.reset(seed=seed), 0.0, False
    state = np.zeros((1, policy.get_inputs()[1].shape[1]), np.float32)
    while not is_over:
        given = {"observation": observation[None, [0, 2]], "state": state}
        (action,), state = policy.run(["action", "next_state"], given)
        observation, reward, terminated, truncated, _ = environment.step(action)
        total, is_over = total + reward, terminated or truncated
    return total


@pytest.mark.parametrize("remedy", ["env.history=4", "learner.memory=32"])
def test_history_or_memory_makes_up_for_hidden_velocities(rollick, remedy):
    sets = f"--set env.hide=x_dot,theta_dot --set {remedy}"
    check_seeds(rollick, "CartPole-v1", sets, return_without_velocities)
