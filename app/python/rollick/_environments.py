"""Rollick's environments for other libraries' trainers, as Gymnasium's classes."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils import EzPickle
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ._lanes import RENDER_MODES, Lanes, row_of
from ._native import InputError
from ._words import Path, Settings

if TYPE_CHECKING:
    from ._parallel import ParallelEnv

Observations = NDArray[np.float32]
Info = dict[str, Any]


def _check_is_alone(lanes: Lanes) -> None:
    if lanes.about["agents"] > 1:
        cause = f"{lanes.about['name']} is a game of {lanes.about['agents']} agents"
        raise InputError(f"{cause}\n  = help: use `rollick.make_parallel`")


class Env(gymnasium.Env[Observations, Any], EzPickle):
    """One environment, with the reward and the settings of any SOURCE.

    With `held_out`, its episodes take the rows of tables that training is kept from.
    """

    metadata = {"render_modes": RENDER_MODES}

    def __init__(
        self,
        source: Path,
        settings: Settings | None = None,
        *,
        render_mode: str | None = None,
        held_out: bool = False,
        adapter: str | int | None = None,
    ) -> None:
        named = {"render_mode": render_mode, "held_out": held_out, "adapter": adapter}
        EzPickle.__init__(self, source, settings, **named)
        self._lanes = lanes = Lanes(source, settings, 1, held_out, adapter)
        _check_is_alone(lanes)
        self.metadata, self.render_mode = lanes.metadata(render_mode), render_mode
        self.observation_space, self.action_space = lanes.observation_space(), lanes.action_space()
        self.observation_names: list[str] = lanes.about["observation_names"]

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observations, Info]:
        super().reset(seed=seed)
        self._lanes.seed([seed], np.ones(1, bool))
        self._lanes.begin(np.ones(1, bool))
        return self._lanes.observations[0], row_of(self._lanes.info(has_stepped=False), 0)

    def step(self, action: Any) -> tuple[Observations, float, bool, bool, Info]:
        lanes = self._lanes
        lanes.step(action, np.zeros(1, bool))
        ending = bool(lanes.terminated[0]), bool(lanes.truncated[0])
        info = row_of(lanes.info(has_stepped=True), 0)
        return lanes.observations[0], float(lanes.rewards[0]), *ending, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The choices that are allowed now, as `MaskablePPO` asks for them."""
        return np.asarray(self._lanes.action_masks()[0], bool)

    def render(self) -> Any:
        return self._lanes.render()[0] if self.render_mode else None

    def close(self) -> None:
        self._lanes.close()


class VectorEnv(gymnasium.vector.VectorEnv[Observations, Any, NDArray[Any]]):
    """Copies of an `Env`, which all step in one dispatch."""

    metadata = {"render_modes": RENDER_MODES, "autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        source: Path,
        num_envs: int = 1,
        settings: Settings | None = None,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
        held_out: bool = False,
        adapter: str | int | None = None,
    ) -> None:
        if max_episode_steps is not None:
            settings = {**(settings or {}), "env.max_steps": max_episode_steps}
        self._lanes = lanes = Lanes(source, settings, num_envs, held_out, adapter)
        _check_is_alone(lanes)
        self.num_envs, self.render_mode = num_envs, render_mode
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = lanes.metadata(render_mode) | {"autoreset_mode": self.autoreset_mode}
        self.single_observation_space = lanes.observation_space()
        self.single_action_space = lanes.action_space()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_names: list[str] = lanes.about["observation_names"]
        self._has_ended = np.zeros(num_envs, bool)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Observations, Info]:
        """One seed gives the copies that seed and those after it, as Gymnasium's vectors do."""
        count = self.num_envs
        chosen = np.array((options or {}).get("reset_mask", np.ones(count)), bool)
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seed = range(int(seed), int(seed) + count)
        if chosen.shape != (count,) or (seed is not None and len(seed) != count):
            raise InputError(f"a list of seeds, or a `reset_mask`, must have {count} entries")
        if seed is not None:
            self._lanes.seed(seed, chosen)
        self._lanes.begin(chosen)
        self._has_ended &= ~chosen
        return self._lanes.observations, _marked(self._lanes.info(has_stepped=False), chosen)

    def step(self, actions: Any) -> tuple[Observations, Any, Any, Any, Info]:
        lanes, mode, begins = self._lanes, self.autoreset_mode, self._has_ended
        if mode == AutoresetMode.DISABLED and begins.any():
            cause = 'an episode has ended, so call `reset(options={"reset_mask": ...})` first'
            raise gymnasium.error.ResetNeeded(cause)
        lanes.step(actions, begins)
        rewards, terminated, truncated = lanes.rewards, lanes.terminated, lanes.truncated
        info, self._has_ended = (
            _marked(lanes.info(has_stepped=True), ~begins),
            terminated | truncated,
        )
        if mode == AutoresetMode.SAME_STEP and self._has_ended.any():
            ended, self._has_ended = self._has_ended, np.zeros(self.num_envs, bool)
            final = np.full(self.num_envs, None)
            for lane in np.flatnonzero(ended):
                final[lane] = lanes.observations[lane]
            info |= _marked({"final_obs": final, "final_info": lanes.info(has_stepped=True)}, ended)
            lanes.begin(ended)
        info |= _marked(lanes.info(has_stepped=False), np.ones(self.num_envs, bool))
        return lanes.observations, rewards, terminated, truncated, info

    def render(self) -> Any:
        return tuple(self._lanes.render()) if self.render_mode else None

    def close_extras(self, **kwargs: Any) -> None:
        # Gymnasium 1.1 also closes one whose making has failed.
        if hasattr(self, "_lanes"):
            self._lanes.close()


def _marked(info: Info, lanes: NDArray[np.bool_]) -> Info:
    """Gymnasium's vectors say in `_KEY` which of their environments have a value for `KEY`."""
    marked = {}
    for name, value in info.items():
        marked[name] = _marked(value, lanes) if isinstance(value, dict) else value
        marked[f"_{name}"] = lanes.copy()
    return marked


def _spec(id: str, **kwargs: Any) -> dict[str, Any]:
    points = {"entry_point": "rollick:Env", "vector_entry_point": "rollick:VectorEnv"}
    return {"id": id, **points, "kwargs": kwargs}


def _unregistered(lanes: Lanes, source: Path, settings: Settings | None, **named: Any) -> EnvSpec:
    """Gymnasium can make another such environment from this."""
    fields = _spec("rollick/Env", source=os.fspath(source), settings=settings, **named)
    return EnvSpec(**fields, max_episode_steps=lanes.about["max_steps"])


def register(id: str, source: Path, settings: Settings | None = None) -> None:
    """Lets `gymnasium.make` and `gymnasium.make_vec` find a SOURCE by this id."""
    gymnasium.register(**_spec(id, source=os.fspath(source), settings=settings))


def make(source: Path, settings: Settings | None = None, **named: Any) -> Env:
    """A `gymnasium.Env` of any SOURCE. `named` are the further arguments of `Env`."""
    env = Env(source, settings, **named)
    env.spec = _unregistered(env._lanes, source, settings, **named)
    return env


def make_vec(
    source: Path, num_envs: int = 1, settings: Settings | None = None, **named: Any
) -> VectorEnv:
    """A `gymnasium.vector.VectorEnv`. `named` are the further arguments of `VectorEnv`."""
    envs = VectorEnv(source, num_envs, settings, **named)
    envs.spec = _unregistered(envs._lanes, source, settings, num_envs=num_envs, **named)
    return envs


def make_parallel(source: Path, settings: Settings | None = None, **named: Any) -> "ParallelEnv":
    """A PettingZoo `ParallelEnv` of a game. `named` are the further arguments of `Env`."""
    try:
        from ._parallel import ParallelEnv
    except ModuleNotFoundError as error:
        raise ImportError("`rollick.make_parallel` needs `pip install pettingzoo`") from error
    return ParallelEnv(source, settings, **named)
