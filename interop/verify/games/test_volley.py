"""`volley` moves as slimevolleygym does, and its exported policies hold the built-in player."""

import numpy as np
from slimevolleygym.slimevolley import BaselinePolicy, SlimeVolleyEnv

GOAL = -0.5
# In points a match. It is about four standard errors.
LEAST_MARGIN = 1
EPISODES = 100
BUTTONS = SlimeVolleyEnv.action_table
# The state opens with the slimes, the ball and the wait for the serve. The rest may start at 0.
SLIMES, MOVING, STATE_SIZE = 8, 13, 19


def state_of(game):
    slimes = [
        [slime.dir * slime.x, slime.y, slime.dir * slime.vx, slime.vy]
        for slime in (game.agent_right, game.agent_left)
    ]
    ball = [game.ball.x, game.ball.y, game.ball.vx, game.ball.vy]
    return np.array([*np.transpose(slimes).ravel(), *ball, game.delayScreen.life])


def outcome(game, state, seat, choice, opponents_choice):
    """The next state, and one seat's observation and reward."""
    slimes = [game.agent_right, game.agent_left]
    for slime, (x, y, vx, vy) in zip(slimes, state[:SLIMES].reshape(4, 2).T):
        slime.x, slime.y, slime.vx, slime.vy = slime.dir * x, y, slime.dir * vx, vy
    ball = game.ball
    ball.x, ball.y, ball.vx, ball.vy, game.delayScreen.life = state[SLIMES:]
    ball.prev_x = ball.x
    slimes[seat].setAction(BUTTONS[choice])
    slimes[1 - seat].setAction(BUTTONS[opponents_choice])
    reward = game.step() * slimes[seat].dir
    return state_of(game), slimes[seat].getObservation(), reward


def visited_states(count, rng):
    """The built-in player meets a copy of itself that slips often enough to lose points."""
    environment, player = SlimeVolleyEnv(), BaselinePolicy()
    environment.seed(0)
    seen = environment.reset()
    for _ in range(count):
        state = state_of(environment.game)
        # Whole strides end exactly at a wall, where rounding would decide whether a slime stops.
        state[:2] += rng.uniform(-0.01, 0.01, 2)
        yield state.astype("float32").astype(float)
        slip = BUTTONS[rng.integers(6)]
        seen, *_ = environment.step(slip if rng.random() < 0.4 else player.predict(seen))


def test_steps_match_from_both_seats(rollick):
    game, rng = SlimeVolleyEnv().game, np.random.default_rng(0)
    states = list(visited_states(3000, rng))
    rest = [0] * (STATE_SIZE - MOVING)
    lines = [{"state": [*state, *rest], "action": int(rng.integers(6))} for state in states]
    answers = rollick("step volley --set reward.touches.expr=touched", lines)
    for index, (state, line, answer) in enumerate(zip(states, lines, answers, strict=True)):
        # Episodes go through the seats. The command does not tell what the opponent chose.
        got = np.array(answer["next_state"][:MOVING])
        options = [outcome(game, state, index % 2, line["action"], other) for other in range(6)]
        want, seen, reward = min(options, key=lambda one: np.abs(one[0] - got)[:SLIMES].max())
        assert answer["score"] == reward, line
        if reward == 0:
            np.testing.assert_allclose(answer["observation"], seen, atol=1e-4, err_msg=str(line))
        else:
            # Each draws a serve of its own, and slimevolleygym repeats its last observation.
            want[10:12] = got[10:12]
        np.testing.assert_allclose(got, want, atol=1e-3, err_msg=str(line))
    assert sum(answer["score"] != 0 for answer in answers) > 5
    assert sum(answer["terms"]["touches"] for answer in answers) > 5


def mean_return(policy):
    playing, total = [SlimeVolleyEnv() for _ in range(EPISODES)], 0
    for seed, environment in enumerate(playing):
        environment.seed(seed)
    seen = [environment.reset() for environment in playing]
    while playing:
        steps = [one.step(BUTTONS[choice]) for one, choice in zip(playing, policy(np.array(seen)))]
        total += sum(reward for _, reward, _, _ in steps)
        playing = [one for one, (_, _, is_over, _) in zip(playing, steps) if not is_over]
        seen = [observation for observation, _, is_over, _ in steps if not is_over]
    return total / EPISODES


def test_four_of_five_fresh_seeds_hold_the_built_in_player_and_beat_the_baseline(
    fresh_policies, rollick
):
    scores = [mean_return(policy) for policy in fresh_policies("volley")]
    print(f"\nvolley: {np.round(scores, 2)} against slimevolleygym's built-in player")
    evaluated = rollick("eval run.rollick")
    margins = [run["score"] for run in evaluated["runs"]]
    print(f"volley: {np.round(margins, 2)} against `header`")
    assert sum(score >= GOAL for score in scores) >= 4
    assert sum(margin >= LEAST_MARGIN for margin in margins) >= 4
