"""Episodes of one of Rollick's environments, which Gymnasium's and PettingZoo's classes share."""

import json
import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box, Discrete, Space
from numpy.typing import ArrayLike, NDArray

from . import _native, _words
from ._host import Host
from ._native import InputError

RENDER_MODES = ["rgb_array"]


class Lanes:
    """Its arrays have a row for each agent of each lane, and each step makes them anew."""

    def __init__(
        self,
        source: _words.Path,
        settings: _words.Settings | None,
        count: int,
        held_out: bool,
        adapter: str | int | None,
    ) -> None:
        words = [*_words.options(settings, adapter=adapter), "--", os.fspath(source)]
        self._stepper = _native.Stepper(Host(), words, max(count, 0), held_out)
        self.about = about = json.loads(self._stepper.describe())
        self.count, self._rows = count, count * about["agents"]
        self._seeds = np.random.default_rng().integers(2**63, size=count, dtype=np.uint64)
        self._episodes = np.zeros(count, np.uint32)
        self.action_width = len(about["ranges"]) or 1
        self._has_begun = False

    def metadata(self, render_mode: str | None) -> dict[str, Any]:
        if render_mode not in [None, *RENDER_MODES]:
            raise InputError(f"`render_mode` must be one of {RENDER_MODES}, or None")
        return {"render_modes": RENDER_MODES, "render_fps": self.about["steps_per_second"]}

    def observation_space(self) -> Box:
        """It has no bounds, since nothing is clamped to the range that a quantity declares."""
        return Box(-np.inf, np.inf, (len(self.about["observation_names"]),), np.float32)

    def action_space(self) -> Space[Any]:
        if self.about["choices"]:
            return Discrete(self.about["choices"])
        low, high = np.array(self.about["ranges"], np.float32).T
        return Box(low, high, dtype=np.float32)

    def seed(self, seeds: Sequence[int | None], lanes: NDArray[np.bool_]) -> None:
        """Each of these lanes that is given a seed counts its episodes anew."""
        for lane in np.flatnonzero(lanes).tolist():
            if (seed := seeds[lane]) is not None:
                self._seeds[lane], self._episodes[lane] = int(seed) % 2**64, 0

    def begin(self, lanes: NDArray[np.bool_]) -> None:
        """The other lanes stay as they are."""
        if not (self._has_begun or lanes.all()):
            raise ResetNeeded("the first `reset` must be of every environment")
        self._order(np.zeros_like(lanes), lanes, np.zeros((self._rows, self.action_width)))
        self._has_begun = True

    def step(self, actions: ArrayLike, begins: NDArray[np.bool_]) -> None:
        """Lanes that begin an episode ignore their actions. It takes one dispatch."""
        if not self._has_begun:
            raise ResetNeeded("call `reset` before `step`")
        self._order(~begins, begins, actions)

    def _order(
        self, steps: NDArray[np.bool_], begins: NDArray[np.bool_], actions: ArrayLike
    ) -> None:
        numbers = np.asarray(actions, np.float32)
        shapes = [(self._rows, self.action_width), (self._rows * self.action_width,)]
        if np.atleast_1d(numbers).shape not in shapes:
            raise InputError(f"the actions must have the shape {shapes[0]}, not {numbers.shape}")
        arrays = self._stepper.step(steps, begins, self._seeds, self._episodes, numbers)
        self._episodes += begins
        self.observations = arrays["observations"].reshape(self._rows, -1)
        self.rewards, self._scores = arrays["rewards"], arrays["scores"]
        self.terminated, self.truncated = arrays["terminated"], arrays["truncated"]
        self._terms, self._allowed = arrays["terms"].reshape(self._rows, -1), arrays["allowed"]

    def is_to_move(self) -> NDArray[np.bool_]:
        return np.asarray(self._allowed != 0)

    def action_masks(self) -> NDArray[np.int8]:
        choices = np.arange(self.about["choices"], dtype=np.uint32)
        return np.asarray(self._allowed[:, None] >> choices & 1, np.int8)

    def info(self, has_stepped: bool) -> dict[str, Any]:
        """Its values are arrays, or dicts of those."""
        info: dict[str, Any] = (
            {"action_mask": self.action_masks()} if self.about["is_masked"] else {}
        )
        if has_stepped:
            weights, costs = self.about["weights"], self.about["costs"]
            paid = zip(weights.items(), self._terms.T)
            info["score"] = self._scores
            info["terms"] = {name: weight * term for (name, weight), term in paid}
            if costs:
                info["costs"] = dict(zip(costs, self._terms.T[len(weights) :]))
        return info

    def render(self) -> list[NDArray[np.uint8]]:
        if not self._has_begun:
            raise ResetNeeded("call `reset` before `render`")
        return self._stepper.render()

    def close(self) -> None:
        self._stepper.close()
        self._has_begun = False


def row_of(info: dict[str, Any], row: int) -> dict[str, Any]:
    """One agent's part of `Lanes.info`."""

    def part(value: Any) -> Any:
        if isinstance(value, dict):
            return row_of(value, row)
        return value[row] if value.ndim > 1 else value[row].item()

    return {name: part(value) for name, value in info.items()}
