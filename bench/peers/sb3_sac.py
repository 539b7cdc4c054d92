"""Time the gradient steps of Stable-Baselines3 SAC on Pendulum, with the collecting between."""

import argparse
import json
import time

import gymnasium as gym
from stable_baselines3 import SAC
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.vec_env import DummyVecEnv


def parse_args() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("--envs", type=int, default=16, help="parallel environments")
    add("--horizon", type=int, default=4, help="steps per environment per update")
    add("--gradient-steps", type=int, default=64, help="per update")
    add("--batch", type=int, default=256, help="transitions per gradient step")
    add("--hidden", type=int, default=64, help="width of both hidden layers")
    add("--updates", type=int, default=16, help="updates to time, after one that is not")
    add("--seed", type=int, default=0, help="seed of the whole run")
    return parser.parse_args()


def main() -> None:
    args = parse_args()
    model = SAC(
        "MlpPolicy",
        DummyVecEnv([lambda: gym.make("Pendulum-v1", disable_env_checker=True)] * args.envs),
        learning_starts=0,
        train_freq=args.horizon,
        gradient_steps=args.gradient_steps,
        batch_size=args.batch,
        policy_kwargs={"net_arch": [args.hidden] * 2},
        seed=args.seed,
        device="cpu",
    )
    model.set_logger(Logger(None, []))  # the default makes a temporary folder per learn()
    rollout = args.envs * args.horizon
    model.learn(rollout)

    start = time.perf_counter()
    model.learn(args.updates * rollout, reset_num_timesteps=False)
    seconds = time.perf_counter() - start
    assert model._n_updates == (1 + args.updates) * args.gradient_steps
    rate = args.updates * args.gradient_steps / seconds
    print(json.dumps({"peer": "sb3", "gradient_steps_per_s": round(rate, 1), "args": vars(args)}))


if __name__ == "__main__":
    main()
