import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from pettingzoo.test import parallel_api_test, parallel_seed_test

import rollick

WORLDS = rollick._native.environment_versions()


# Observations have no bounds, and controls are in their own units.
@pytest.mark.filterwarnings("error", "ignore:.*(infinity|symmetric and normalized)")
@pytest.mark.parametrize(("name", "version"), [(n, v) for n, v, agents in WORLDS if agents == 1])
def test_each_world_for_one_agent_passes_gymnasiums_check(name, version):
    check_env(gymnasium.make(f"rollick/{name}-v{version}").unwrapped)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", [name for name, _, agents in WORLDS if agents > 1])
def test_each_game_passes_pettingzoos_check(name):
    parallel_api_test(rollick.make_parallel(name), num_cycles=60)


def test_a_seed_repeats_a_game():
    parallel_seed_test(lambda: rollick.make_parallel("spread"), num_cycles=30)


@pytest.mark.filterwarnings("ignore:.*(infinity|symmetric and normalized)")
def test_a_users_own_world_is_registered_and_rendered(command):
    command("new-env", "mine")
    rollick.register("mine/World-v0", "mine", {"env.max_steps": 3})
    env = gymnasium.make("mine/World-v0", render_mode="rgb_array")
    check_env(env.unwrapped)
    env.reset(seed=0)
    assert len(np.unique(env.render().reshape(-1, 3), axis=0)) > 2
    assert [env.step(env.action_space.sample())[3] for _ in range(3)] == [False, False, True]
    assert isinstance(
        gymnasium.make_vec("mine/World-v0", 3, max_episode_steps=5), rollick.VectorEnv
    )


def test_cartpole_steps_as_gymnasiums_does():
    ours, theirs = rollick.make("cartpole"), gymnasium.make("CartPole-v1").unwrapped
    theirs.reset()
    theirs.state, terminated = ours.reset(seed=3)[0].astype(float), False
    while not terminated:
        observation, reward, terminated, _, info = ours.step(1)
        expected, *outcome, _, _ = theirs.step(1)
        np.testing.assert_allclose(observation, expected, atol=1e-5)
        assert [reward, terminated] == outcome
        assert info == {"score": 1, "terms": {"alive": 1}}


@pytest.mark.parametrize("mode", AutoresetMode)
def test_a_vector_does_all_that_gymnasiums_does_with_single_envs(mode):
    settings = {"env.max_steps": 12, "constraint.far": {"expr": "abs(x)", "limit": 1}}
    ours = rollick.make_vec("cartpole", 3, settings, autoreset_mode=mode)
    singles = [lambda: rollick.make("cartpole", settings)] * 3
    theirs = gymnasium.vector.SyncVectorEnv(singles, autoreset_mode=mode)
    assert ours.metadata["autoreset_mode"] == mode
    np.testing.assert_equal(ours.reset(seed=5), theirs.reset(seed=5))
    np.testing.assert_equal(ours.reset(seed=np.arange(5, 8)), theirs.reset(seed=5))
    random, endings = np.random.default_rng(0), np.zeros(2, int)
    for _ in range(30):
        actions = [1, *random.integers(2, size=2)]
        (*found, info), (*expected, their_info) = ours.step(actions), theirs.step(actions)
        np.testing.assert_equal(found, expected)
        ended, endings = found[2] | found[3], endings + np.sum(found[2:], axis=1)
        if mode == AutoresetMode.SAME_STEP and ended.any():
            np.testing.assert_equal(list(info["final_obs"]), list(their_info["final_obs"]))
            info, their_info = info["final_info"], their_info["final_info"]
        if "costs" in their_info:
            has = their_info["_costs"]
            np.testing.assert_equal(info["_costs"], has)
            np.testing.assert_equal(info["costs"]["far"][has], their_info["costs"]["far"][has])
        if mode == AutoresetMode.DISABLED and ended.any():
            restarted = [envs.reset(options={"reset_mask": ended})[0] for envs in (ours, theirs)]
            np.testing.assert_equal(*restarted)
    assert endings.all()


def test_a_game_of_turns_takes_one_move_a_step_and_pays_both_seats():
    game = rollick.make_parallel("connect-four")
    observations, infos = game.reset(seed=0)
    first = infos["agent_0"]["active_agent"]
    (second,) = set(game.agents) - {first}
    assert (
        observations[first]["action_mask"].all() and not observations[second]["action_mask"].any()
    )
    with pytest.raises(rollick.InputError, match=f"`{first}` is to move"):
        game.step({second: 0})
    for agent, column in [(first, 0), (second, 1)] * 3 + [(first, 0)]:
        _, rewards, terminations, _, _ = game.step({agent: column})
    assert rewards == {first: 1, second: -1} and all(terminations.values()) and not game.agents

    _, infos = game.reset()
    for _ in range(6):
        *_, infos = game.step({infos["agent_0"]["active_agent"]: 0})
    with pytest.raises(rollick.InputError, match="not allowed"):
        game.step({infos["agent_0"]["active_agent"]: 0})


def test_a_hand_of_kuhn_poker_is_played_out_and_sums_to_zero():
    game = rollick.make_parallel("kuhn")
    game.reset(seed=0)
    for action in [0, 1, 1]:
        _, rewards, terminations, _, _ = game.step(dict.fromkeys(game.agents, action))
    assert sorted(rewards.values()) == [-2, 2] and all(terminations.values())


def test_each_seat_of_a_game_takes_its_own_action():
    game = rollick.make_parallel("spread")
    game.reset(seed=0)
    observations, *_ = game.step({"agent_0": 0, "agent_1": 1, "agent_2": 4})
    directions = [np.sign(seen[:2].round(2)).tolist() for seen in observations.values()]
    assert directions == [[0, 0], [-1, 0], [0, 1]]


def test_a_reward_that_is_no_number_names_its_term():
    env = rollick.make("cartpole", {"reward.odd.expr": "log(x - 9)"})
    with pytest.raises(rollick.InputError, match="`odd`"):
        env.reset(seed=0)
        env.step(0)


def test_wrong_use_says_what_to_do_and_changes_nothing():
    with pytest.raises(rollick.InputError, match="make_parallel"):
        rollick.make("volley")
    env = rollick.make("cartpole")
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)
    env.reset(seed=0)
    expected = env.step(1)[0]
    env.reset(seed=0)
    for action in [2, 0.5, np.nan, [0, 1]]:
        with pytest.raises(rollick.InputError):
            env.step(action)
    np.testing.assert_equal(env.step(1)[0], expected)
    with pytest.raises(rollick.InputError, match="lanes"):
        rollick.make_vec("cartpole", 10**9)
