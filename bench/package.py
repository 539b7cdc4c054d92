"""Times the Python package, and prints one line of JSON."""

import argparse
import json
from typing import Any

import gymnasium
import numpy as np
from peers.harness import SOLVED, rate_of

import rollick

LANES = 4096
LANDERS = 32


def stepping(vector: str) -> dict[str, float]:
    envs: gymnasium.vector.VectorEnv[Any, Any, Any]
    if vector == "rollick":
        envs = rollick.make_vec("cartpole", LANES)
    else:
        envs = gymnasium.make_vec("CartPole-v1", LANES, vectorization_mode=vector)
    envs.reset(seed=0)
    random = np.random.default_rng(0)

    def step() -> None:
        envs.step(random.integers(2, size=LANES))

    return {"steps_per_s": LANES * rate_of(step, seconds=3)}


def lander(seed: int) -> dict[str, Any]:
    """Its settings are those that any Gymnasium environment gets, but for the budget."""
    envs, goal = gymnasium.make_vec("LunarLander-v3", LANDERS), SOLVED["LunarLander-v3"]
    (run,) = rollick.train(envs, {"seed": seed, "steps": 2_000_000}, until=goal).runs
    return {"reached": run.reached, "steps": run.steps, "score": run.score}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    work = parser.add_mutually_exclusive_group(required=True)
    work.add_argument("--vector", choices=["rollick", "sync", "vector_entry_point"])
    work.add_argument("--lander", type=int, metavar="SEED")
    args = parser.parse_args()
    print(json.dumps(stepping(args.vector) if args.vector else lander(args.lander)))


if __name__ == "__main__":
    main()
