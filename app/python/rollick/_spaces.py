"""A Gymnasium environment's spaces, as the `env.toml` by which the engine knows it."""

import math
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete, Space
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._native import InputError
from ._presets import presets

LARGEST_BOUND = 1e29
"""Gymnasium's environments write the largest float for an end that has no bound."""
LONGEST_EPISODE = 100_000
UNDECLARED_TIME_LIMIT = 10_000


def _refusal(what: str, space: Space[Any], cause: str, remedy: str) -> InputError:
    return InputError(f"the {what} space `{space}` {cause}\n  = help: {remedy}")


def _is_flat(space: Space[Any]) -> bool:
    return isinstance(space, Discrete) or (isinstance(space, Box) and len(space.shape) <= 1)


def _width(space: Space[Any]) -> int:
    return int(space.n) if isinstance(space, Discrete) else math.prod(space.shape or ())


def check(observations: Space[Any], actions: Space[Any], wrappers: str) -> None:
    """`wrappers` is the module whose wrappers suit the environment."""
    flat = "is not a flat `Box` or a `Discrete`"
    if not _is_flat(observations):
        remedy = f"wrap the environment in `{wrappers}.FlattenObservation`"
        raise _refusal("observation", observations, flat, remedy)
    if _width(observations) > _native.MOST_OBSERVATIONS:
        cause = f"needs more than the limit of {_native.MOST_OBSERVATIONS} inputs"
        remedy = f"give the policy fewer numbers, with `{wrappers}.TransformObservation`"
        raise _refusal("observation", observations, cause, remedy)
    remedy = f"give it such a space, with `{wrappers}.TransformAction`"
    if not _is_flat(actions):
        raise _refusal("action", actions, flat, remedy)
    least = 2 if isinstance(actions, Discrete) else 1
    if not least <= _width(actions) <= _native.MOST_ACTIONS:
        cause = f"must have from {least} to {_native.MOST_ACTIONS} actions"
        raise _refusal("action", actions, cause, remedy)
    if isinstance(actions, Box):
        ranges = np.array(_ranges(actions))
        if actions.dtype is None or actions.dtype.kind != "f" or np.isinf(ranges).any():
            raise _refusal("action", actions, "must have floats between finite bounds", remedy)


def _ranges(space: Space[Any]) -> list[list[float]]:
    if not isinstance(space, Box):
        return [[0.0, 1.0]] * _width(space)
    ends = np.stack([space.low.ravel(), space.high.ravel()], axis=1).astype(np.float64)
    ends = np.where(abs(ends) > LARGEST_BOUND, np.copysign(np.inf, ends), ends).astype(np.float32)
    return [[low, high] if low < high else [-math.inf, math.inf] for low, high in ends.tolist()]


def declaration(
    name: str, observations: Space[Any], actions: Space[Any], lanes: int, time_limit: int | None
) -> str:
    """The spaces have been checked."""
    external = {}
    entries: dict[str, Any]
    if isinstance(observations, Discrete):
        external["first_state"] = observations.start
    if isinstance(actions, Discrete):
        external["first_choice"] = actions.start
        table, entries = "choices", {f"choice_{at}": {} for at in range(_width(actions))}
    else:
        ranges = enumerate(_ranges(actions))
        table, entries = "controls", {f"action_{at}": {"range": ends} for at, ends in ranges}
    max_steps = min(time_limit or UNDECLARED_TIME_LIMIT, LONGEST_EPISODE)
    declared = {
        "interface": 1,
        "name": name,
        "summary": "A Gymnasium environment, which Python steps.",
        "terminates": "The environment says so.",
        "external": external,
        "state": {f"obs_{at}": {"range": ends} for at, ends in enumerate(_ranges(observations))},
        "signals": {"reward": {"doc": "The environment's own.", "range": [-math.inf, math.inf]}},
        table: entries,
        "defaults": {
            "env": {"max_steps": max_steps},
            "reward": {"reward": {"expr": "reward"}},
            "score": {"expr": "reward"},
        },
        "presets": presets(lanes, time_limit, isinstance(observations, Discrete)),
    }
    return "".join(f"{key} = {_native.to_toml(value)}\n" for key, value in declared.items())


def one_hot(states: ArrayLike, first: int, count: int) -> NDArray[np.float32]:
    """A policy gets a `Discrete` observation as a flag for each of its values."""
    flags = np.asarray(states)[..., None] == np.arange(first, first + count)
    if not flags.any(axis=-1).all():
        raise InputError(
            f"an observation must be a whole number from {first} to {first + count - 1}"
        )
    return np.asarray(flags, np.float32)


def encoded(space: Space[Any], observations: ArrayLike, rows: int) -> NDArray[np.float32]:
    """A copy, with a row for each observation."""
    if isinstance(space, Discrete):
        observations = one_hot(observations, int(space.start), int(space.n))
    return np.array(observations, np.float32).reshape(rows, _width(space))
