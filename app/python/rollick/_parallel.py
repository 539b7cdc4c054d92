"""Rollick's games, as PettingZoo's class. Only this module needs that package."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pettingzoo
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box, Dict, Space
from gymnasium.utils import EzPickle

from ._lanes import Lanes, row_of
from ._native import InputError
from ._words import Path, Settings

ByAgent = dict[str, Any]


class ParallelEnv(pettingzoo.ParallelEnv[str, Any, Any], EzPickle):  # type: ignore[misc]
    """In a game of turns a step is one move: that of the agent named in each info's `active_agent`.

    With an action mask, an observation is a dict of `observation` and `action_mask`.
    """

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
        self.metadata = lanes.metadata(render_mode) | {"name": lanes.about["name"]}
        self.render_mode = render_mode
        self.possible_agents = [f"agent_{seat}" for seat in range(lanes.about["agents"])]
        self.agents: list[str] = []
        self.observation_spaces = {agent: self._seen() for agent in self.possible_agents}
        self.action_spaces = {agent: lanes.action_space() for agent in self.possible_agents}
        self.observation_names: list[str] = lanes.about["observation_names"]

    def _seen(self) -> Space[Any]:
        about, numbers = self._lanes.about, self._lanes.observation_space()
        if not about["is_masked"]:
            return numbers
        return Dict(observation=numbers, action_mask=Box(0, 1, (about["choices"],), np.int8))

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        self._lanes.seed([seed], np.ones(1, bool))
        self._lanes.begin(np.ones(1, bool))
        self.agents = list(self.possible_agents)
        return self._observed(has_stepped=False)

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        """An agent that is not to move needs no action, and any that it has is ignored."""
        lanes = self._lanes
        if not self.agents:
            raise ResetNeeded("no game is under way, so call `reset`")
        numbers = np.zeros((len(self.agents), lanes.action_width), np.float32)
        for seat in np.flatnonzero(lanes.is_to_move()):
            agent = self.agents[seat]
            if agent not in actions or np.size(actions[agent]) != lanes.action_width:
                raise InputError(
                    f"`{agent}` is to move, and needs one of {self.action_space(agent)}"
                )
            numbers[seat] = actions[agent]
        lanes.step(numbers, np.zeros(1, bool))

        # The game is over for all once it is over for one.
        has_ended = (lanes.terminated | lanes.truncated).any()
        truncated = lanes.truncated | (has_ended & ~lanes.terminated)
        self.agents = [] if has_ended else self.agents
        observations, infos = self._observed(has_stepped=True)
        rewards, terminations, truncations = (
            dict(zip(self.possible_agents, values.tolist()))
            for values in (lanes.rewards, lanes.terminated, truncated)
        )
        return observations, rewards, terminations, truncations, infos

    def _observed(self, has_stepped: bool) -> tuple[ByAgent, ByAgent]:
        lanes, observations, infos = self._lanes, {}, {}
        info = lanes.info(has_stepped)
        movers = [self.possible_agents[seat] for seat in np.flatnonzero(lanes.is_to_move())]
        for seat, agent in enumerate(self.possible_agents):
            observations[agent], infos[agent] = lanes.observations[seat], row_of(info, seat)
            if lanes.about["is_masked"]:
                mask = infos[agent]["action_mask"]
                observations[agent] = {"observation": observations[agent], "action_mask": mask}
            if lanes.about["has_turns"]:
                infos[agent]["active_agent"] = movers[0] if movers and self.agents else None
        return observations, infos

    def render(self) -> Any:
        return self._lanes.render()[0] if self.render_mode else None

    def close(self) -> None:
        self._lanes.close()
        self.agents = []
