"""A trained policy, which acts on NumPy's arrays."""

import json
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, _spaces
from ._native import InputError

EVERY_CHOICE = 2**32 - 1


class Policy:
    """Takes one observation or a batch of them, and gives the likeliest action. It needs no GPU.

    One with history or memory follows an episode in each row, until `reset`.
    """

    def __init__(self, agent: _native.Agent) -> None:
        self._agent = agent
        self._about = json.loads(agent.describe())
        self._rows: int | None = None
        self.observation_names: list[str] = self._about["observation_names"]

    def __call__(self, observations: ArrayLike, allowed: ArrayLike | None = None) -> NDArray[Any]:
        """Returns choices as integers, or controls in their own units.

        `allowed` has a flag for each choice, in an environment with an action mask.
        """
        actions, _, batch = self._act(observations, allowed, moves_on=True)
        if self._about["choices"]:
            choices = actions.astype(np.int64) + self._about["first_choice"]
            return choices.reshape(batch)[()]  # type: ignore[no-any-return]
        return actions.reshape(*batch, -1)

    def probabilities(
        self, observations: ArrayLike, allowed: ArrayLike | None = None
    ) -> NDArray[np.float32]:
        """Of each choice. It leaves any history and memory as they were."""
        if not self._about["choices"]:
            raise InputError("this policy has controls, and only choices have probabilities")
        _, probabilities, batch = self._act(observations, allowed, moves_on=False)
        return probabilities.reshape(*batch, self._about["choices"])

    def reset(self, rows: ArrayLike | None = None) -> None:
        """Begins new episodes: in every row, or where the flags of `rows` are set."""
        self._agent.reset(None if rows is None else np.flatnonzero(rows).tolist())
        self._rows = None if rows is None else self._rows

    def _act(
        self, observations: ArrayLike, allowed: ArrayLike | None, moves_on: bool
    ) -> tuple[NDArray[np.float32], NDArray[np.float32], tuple[int, ...]]:
        inputs = self._inputs(observations)
        batch = inputs.shape[:-1]
        rows = int(np.prod(batch))
        if self._about["remembers"] and self._rows not in (None, rows):
            cause = f"this policy is following {self._rows} episodes, and was given {rows}"
            raise InputError(f"{cause}\n  = help: call `reset()` first")
        bits = self._bits(allowed, batch)
        self._rows = rows if moves_on else self._rows
        return *self._agent.act(inputs, bits, moves_on), batch

    def _inputs(self, observations: ArrayLike) -> NDArray[np.float32]:
        about, width = self._about, len(self.observation_names)
        if about["first_state"] is not None:
            observations = _spaces.one_hot(observations, about["first_state"], about["whole_width"])
        inputs = np.atleast_1d(np.asarray(observations, np.float32))
        given = inputs.shape[-1]
        # A Gymnasium environment knows nothing of `env.hide`, and so gives the whole observation.
        if (
            about["is_external"]
            and given == about["whole_width"]
            and len(about["visible"]) == width
        ):
            inputs = inputs[..., about["visible"]]
        elif given not in (width, about["width_with_history"]):
            names = ", ".join(self.observation_names)
            raise InputError(f"an observation must have {width} numbers ({names}), and has {given}")
        if not np.isfinite(inputs).all():
            raise InputError("an observation has a number that is not finite")
        return inputs

    def _bits(self, allowed: ArrayLike | None, batch: tuple[int, ...]) -> list[int]:
        choices = self._about["choices"]
        if allowed is None and self._about["is_masked"]:
            raise InputError("this environment has an action mask, so give it as `allowed`")
        if allowed is None:
            return [EVERY_CHOICE] * int(np.prod(batch))
        flags = np.asarray(allowed, bool)
        if flags.shape != (*batch, choices) or not flags.any(axis=-1).all():
            shape = (*batch, choices)
            raise InputError(f"`allowed` must have the shape {shape}, and a choice in each row")
        return list(
            (flags.reshape(-1, choices) @ (1 << np.arange(choices, dtype=np.int64))).tolist()
        )
