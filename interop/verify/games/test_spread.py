"""`spread` moves and pays as mpe2 does, and its exported policies score there."""

import itertools

import numpy as np
from mpe2 import simple_spread_v4

GOAL = -15
EPISODES = 200


def state_of(world):
    places = [agent.state.p_pos for agent in world.agents]
    velocities = [agent.state.p_vel for agent in world.agents]
    landmarks = [landmark.state.p_pos for landmark in world.landmarks]
    return np.concatenate([np.transpose(part).ravel() for part in (places, velocities, landmarks)])


def outcome(game, state, choices, seat):
    """The next state, and one seat's observation and reward, as one row."""
    game.reset()
    world = game.unwrapped.world
    places, velocities, landmarks = np.reshape(state, (3, 2, 3)).transpose(0, 2, 1).copy()
    for index, (agent, landmark) in enumerate(zip(world.agents, world.landmarks)):
        agent.state.p_pos, agent.state.p_vel = places[index], velocities[index]
        landmark.state.p_pos = landmarks[index]
    seen, rewards, *_ = game.step(dict(zip(game.agents, choices)))
    name = game.agents[seat]
    return np.concatenate([state_of(world), seen[name], [rewards[name]]])


def test_steps_match_from_every_seat(rollick):
    game, rng = simple_spread_v4.parallel_env(), np.random.default_rng(0)
    # Agents start close together, so that many steps have a collision.
    states = rng.uniform(-1, 1, (150, 18)) * np.repeat([0.4, 1, 1], 6)
    lines = [{"state": state.tolist(), "action": int(rng.integers(5))} for state in states]
    collisions = 0
    for index, (line, answer) in enumerate(zip(lines, rollick("step spread", lines), strict=True)):
        # Episodes go through the seats. The command does not tell what the teammates chose.
        seat = index % 3
        options = [[line["action"]] if other == seat else range(5) for other in range(3)]
        got = np.concatenate([answer["next_state"], answer["observation"], [answer["score"]]])
        rows = [outcome(game, line["state"], one, seat) for one in itertools.product(*options)]
        assert min(np.abs(row - got).max() for row in rows) < 1e-4, line
        collisions += answer["terms"]["collisions"] < 0
    assert collisions > 20


def mean_return(policy, seed):
    game, total = simple_spread_v4.parallel_env(), 0.0
    seen, _ = game.reset(seed=seed)
    while game.agents:
        choices = policy(np.array([seen[name] for name in game.agents]))
        seen, rewards, *_ = game.step(dict(zip(game.agents, choices)))
        total += np.mean(list(rewards.values()))
    return total


def test_four_of_five_fresh_seeds_meet_the_return(fresh_policies):
    scores = [
        np.mean([mean_return(policy, seed) for seed in range(EPISODES)])
        for policy in fresh_policies("spread")
    ]
    print(f"\nspread: {np.round(scores, 2)} for each agent in mpe2")
    assert sum(score >= GOAL for score in scores) >= 4
