"""Steps a Gymnasium environment for Rollick's learners, whichever way that resets."""

import re
import warnings
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from gymnasium.spaces import Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from numpy.typing import NDArray

from . import _spaces
from ._native import InputError

Flags = NDArray[np.bool_]
Numbers = NDArray[np.float32]
Gymnasium = gymnasium.Env[Any, Any] | VectorEnv[Any, Any, Any]


class Stepped(NamedTuple):
    """What became of each lane. `Stepped` in the engine's `simulator.rs` describes the fields."""

    has_stepped: Flags
    observations: Numbers
    rewards: Numbers
    terminated: Flags
    truncated: Flags
    has_begun: Flags
    starts: Numbers


class _Alone(VectorEnv[Any, Any, Any]):
    """One lane that is the very environment given. It is left open, and as it was made."""

    def __init__(self, env: gymnasium.Env[Any, Any]) -> None:
        self.env, self.num_envs, self.spec = env, 1, env.spec
        self.metadata = {"autoreset_mode": AutoresetMode.DISABLED}
        self.single_observation_space = env.observation_space
        self.single_action_space = env.action_space

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        return [self.env.reset(seed=seed)[0]], {}

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        observation, reward, terminated, truncated, _ = self.env.step(actions[0])
        return [observation], [reward], [terminated], [truncated], {}

    def call(self, name: str, *arguments: Any) -> tuple[Any, ...]:
        return (getattr(self.env, name)(*arguments),)


def _name_and_time_limit(envs: VectorEnv[Any, Any, Any]) -> tuple[str, int | None]:
    call, spec = getattr(envs.unwrapped, "call", None), envs.spec
    if call is None:
        limit = spec.kwargs.get("max_episode_steps", spec.max_episode_steps) if spec else None
        return spec.id if spec else type(envs.unwrapped).__name__, limit
    # An environment that was wrapped by hand has no spec, and only its `TimeLimit` knows the limit.
    spec, name = call("get_wrapper_attr", "spec")[0], "_max_episode_steps"
    limit = spec.max_episode_steps if spec else None
    if call("has_wrapper_attr", name)[0]:
        limit = call("get_wrapper_attr", name)[0]
    described = re.findall(r"(\w+)(?: instance)?>+$", call("__str__")[0])
    return spec.id if spec else "".join(described) or "Environment", limit


class Simulator:
    def __init__(self, env: Gymnasium) -> None:
        if not isinstance(env, gymnasium.Env | VectorEnv):
            raise TypeError(f"`env` must be a Gymnasium `Env` or `VectorEnv`, and not {env!r}")
        self._envs = envs = env if isinstance(env, VectorEnv) else _Alone(env)
        self._observations, self._actions = envs.single_observation_space, envs.single_action_space
        wrappers = "gymnasium.wrappers" + (".vector" if envs is env else "")
        _spaces.check(self._observations, self._actions, wrappers)
        # Gymnasium's vectors write their mode into metadata that all of one class share.
        declared = envs.metadata.get("autoreset_mode", AutoresetMode.NEXT_STEP)
        self._mode = AutoresetMode(getattr(envs.unwrapped, "autoreset_mode", declared))
        self.lanes = int(envs.num_envs)
        self._is_resetting = np.zeros(self.lanes, bool)

        self.is_interrupted = False
        name, limit = _name_and_time_limit(envs)
        self.declaration = _spaces.declaration(
            name, self._observations, self._actions, self.lanes, limit
        )

    def check_like(self, other: "Simulator") -> None:
        ours, theirs = ((one._observations, one._actions) for one in (self, other))
        if ours != theirs:
            raise InputError(f"`evaluation_env` has the spaces {theirs}, and `env` has {ours}")

    def _encoded(self, observations: Any) -> Numbers:
        return _spaces.encoded(self._observations, observations, len(observations))

    def reset(self, seed: int) -> Numbers:
        self._is_resetting[:] = False
        return _spaces.encoded(self._observations, self._envs.reset(seed=seed)[0], self.lanes)

    def step(self, numbers: Numbers) -> Stepped:
        # Between two steps, Ctrl-C leaves the environment whole.
        if self.is_interrupted:
            raise KeyboardInterrupt
        space, lanes = self._actions, self.lanes
        actions = numbers.reshape(lanes, *space.shape or ()).astype(space.dtype)
        if isinstance(space, Discrete):
            actions += space.start
        elif isinstance(space, gymnasium.spaces.Box):
            # A bound of 64 bits may lie just inside its nearest number of 32.
            actions = actions.clip(space.low, space.high)
        seen, rewards, terminated, truncated, info = self._envs.step(actions)
        observations = starts = _spaces.encoded(self._observations, seen, lanes)
        rewards = np.array(rewards, np.float32).reshape(lanes)
        terminated, truncated = (
            np.array(it, bool).reshape(lanes) for it in (terminated, truncated)
        )
        has_stepped, has_begun = np.ones(lanes, bool), terminated | truncated

        if self._mode == AutoresetMode.NEXT_STEP:
            has_begun, self._is_resetting = self._is_resetting, has_begun & ~self._is_resetting
            has_stepped = ~has_begun
        elif has_begun.any() and self._mode == AutoresetMode.SAME_STEP:
            observations = starts.copy()
            observations[has_begun] = self._encoded(list(info["final_obs"][has_begun]))
        elif has_begun.any():
            seen, _ = self._envs.reset(options={"reset_mask": has_begun.copy()})
            starts = _spaces.encoded(self._observations, seen, lanes)
        return Stepped(has_stepped, observations, rewards, terminated, truncated, has_begun, starts)

    def note_cut(self, steps: int) -> None:
        warnings.warn(
            f"an evaluation cut an episode short after {steps:,} steps."
            " Raise `env.max_steps`, or wrap the environment in `gymnasium.wrappers.TimeLimit`.",
            stacklevel=1,
        )
