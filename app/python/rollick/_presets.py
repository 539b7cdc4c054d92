"""Settings for an environment of which only the spaces are known, and whose steps are dear."""

import math
from typing import Any

LONGEST_HORIZON = 4_096
FEWEST_EPISODES = 100
MOST_EPISODES = 16_384
USUAL_TIME_LIMIT = 1_000


def presets(lanes: int, time_limit: int | None, has_flags: bool) -> dict[str, Any]:
    """An update takes about as many steps whatever the number of lanes."""
    episodes = min(lanes * math.ceil(FEWEST_EPISODES / lanes), MOST_EPISODES)
    # Evaluations then take less time than training does, and seldom cut its episodes short.
    between = max(50_000, (time_limit or USUAL_TIME_LIMIT) * max(FEWEST_EPISODES, 2 * lanes))

    def preset(steps: int, batch: int, least_horizon: int, **learner: Any) -> dict[str, Any]:
        horizon = min(max(math.ceil(batch / lanes), least_horizon), LONGEST_HORIZON)
        every = min(math.ceil(between / (lanes * horizon)), 1_000_000)
        # A flag that is seldom set would be blown up by its small deviation.
        common = {"horizon": horizon, "hidden": [64, 64], "normalize_observations": not has_flags}
        return {
            "steps": max(steps, 32 * lanes * horizon),
            "env": {"count": lanes},
            "evaluation": {"every": every, "episodes": episodes},
            "learner": common | learner,
        }

    far_sighted = {"learning_rate": 0.001, "gamma": 0.995, "gae_lambda": 0.97}
    replaying = {"minibatches": 128, "learning_rate": 0.001, "target_rate": 0.01}
    return {
        "ppo": preset(500_000, 4_096, 16, epochs=8, minibatches=16, **far_sighted),
        "pqn": preset(500_000, 512, 8, epochs=2, minibatches=4, learning_rate=0.001),
        "sac": preset(100_000, 256, 1, **replaying),
        "td3": preset(100_000, 256, 1, **replaying),
    }
