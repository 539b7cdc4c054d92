"""CartPole-v1 with gymnax's interface, for a machine that has JAX and cannot get gymnax."""

from types import SimpleNamespace
from typing import Any

import jax.numpy as jnp
from jax import Array, random

import cartpole

State = tuple[Array, Array]
"""The observation, and the steps of the episode so far."""
PARAMS = SimpleNamespace(max_steps_in_episode=cartpole.MAX_STEPS)


class CartPole:
    def action_space(self, _: Any) -> SimpleNamespace:
        return SimpleNamespace(n=2)

    def reset(self, key: Array, _: Any) -> tuple[Array, State]:
        obs = random.uniform(key, (4,), minval=-cartpole.START, maxval=cartpole.START)
        return obs, (obs, jnp.int32(0))

    def step(self, key: Array, state: State, action: Array, _: Any) -> tuple[Any, ...]:
        last, terminated = cartpole.step(jnp, state[0], action)
        steps = state[1] + 1
        truncated = steps >= cartpole.MAX_STEPS
        ended = terminated | truncated
        obs = jnp.where(ended, self.reset(key, None)[0], last)
        state = obs, jnp.where(ended, 0, steps)
        return obs, state, jnp.float32(1), terminated, truncated, {"final_observation": last}
