"""Logs to learn from. Each becomes a CSV file, which the command reads and checks."""

import csv
import filecmp
import hashlib
import shutil
import tempfile
import weakref
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TextIO

import numpy as np
from gymnasium.spaces import Discrete
from numpy.typing import ArrayLike, NDArray

from . import _spaces, _words
from ._native import InputError

Columns = dict[str, NDArray[Any]]


class Log:
    """Steps that were played, one after another. Make one with a `from_` method."""

    def __init__(self) -> None:
        folder = tempfile.mkdtemp(prefix="rollick-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        self._path = Path(folder, "log.csv")

    def __fspath__(self) -> str:
        return str(self._path)

    def __reduce__(self) -> tuple[Any, ...]:
        return Log, (), self._path.read_bytes()

    def __setstate__(self, contents: bytes) -> None:
        self._path.write_bytes(contents)

    @classmethod
    def from_arrays(
        cls,
        observations: ArrayLike,
        actions: ArrayLike,
        rewards: ArrayLike,
        terminated: ArrayLike,
        truncated: ArrayLike | None = None,
        *,
        next_observations: ArrayLike | None = None,
        observation_names: Sequence[str] | None = None,
    ) -> "Log":
        """Each array has a row for each step. Integer actions are choices, and others controls."""
        given = {
            "observations": observations,
            "next_observations": next_observations,
            "actions": actions,
            "rewards": rewards,
            "terminated": terminated,
            "truncated": truncated,
        }
        arrays = {name: np.asarray(array) for name, array in given.items() if array is not None}
        return cls._of_blocks([_columns(arrays, observation_names)])

    @classmethod
    def from_frame(cls, frame: Any) -> "Log":
        """From a data frame of pandas or Polars, with the columns that a CSV file would have."""
        log = cls()
        if hasattr(frame, "write_csv"):
            frame.write_csv(log._path)
        else:
            frame.to_csv(log._path, index=any(frame.index.names))
        return log

    @classmethod
    def from_minari(cls, dataset: Any) -> "Log":
        """From a `MinariDataset`, such as `minari.load_dataset` returns."""
        _spaces.check(dataset.observation_space, dataset.action_space, "gymnasium.wrappers")
        return cls._of_blocks(_minari_episodes(dataset))

    @classmethod
    def _of_blocks(cls, blocks: Iterable[Columns]) -> "Log":
        log = cls()
        with log._path.open("w", encoding="utf-8", newline="") as file:
            for columns in blocks:
                _write(file, columns)
        return log

    def save(self, path: _words.Path) -> None:
        """Writes it as CSV. A file that holds anything else is not replaced."""
        if not Path(path).exists():
            shutil.copyfile(self._path, path)
        elif not filecmp.cmp(self._path, path, shallow=False):
            raise InputError(f"`{path}` already holds something else")

    def _saved_beside(self, run_file: _words.Path) -> Path:
        """A run file only names its log, so this must outlast the program."""
        digest = hashlib.sha256()
        with self._path.open("rb") as file:
            for block in iter(lambda: file.read(1 << 20), b""):
                digest.update(block)
        path = Path(run_file).with_name(f"log-{digest.hexdigest()[:12]}.csv")
        self.save(path)
        return path


def as_log(source: object) -> Log | None:
    """Knows a data frame or a Minari data set without importing its package."""
    if hasattr(source, "iterate_episodes"):
        return Log.from_minari(source)
    if hasattr(source, "to_csv") or hasattr(source, "write_csv"):
        return Log.from_frame(source)
    return source if isinstance(source, Log) else None


def _columns(arrays: Columns, observation_names: Sequence[str] | None = None) -> Columns:
    """Observations and controls have the names that they have in a Gymnasium environment."""
    for name, array in arrays.items():
        is_wide = name.endswith(("observations", "actions"))
        fits = array.ndim == 1 or (array.ndim == 2 and (is_wide or array.shape[1] == 1))
        if not fits or array.dtype.kind not in "biuf" or not array.size:
            what = "a row of numbers" if is_wide else "a number"
            found = f"an array of {array.dtype} with the shape {array.shape}"
            raise InputError(f"`{name}` must have {what} for each step, and is {found}")
    if len({len(array) for array in arrays.values()}) > 1:
        lengths = ", ".join(f"`{name}` has {len(array):,}" for name, array in arrays.items())
        raise InputError(f"the arrays must have as many rows as each other: {lengths}")

    split = {name: array.reshape(len(array), -1).T for name, array in arrays.items()}
    width = len(split["observations"])
    names = [f"obs_{at}" for at in range(width)] if observation_names is None else observation_names
    if {len(set(names)), len(names), len(split.get("next_observations", names))} != {width}:
        raise InputError(
            f"`observation_names` and `next_observations` must each have {width} columns"
        )
    is_choice = arrays["actions"].dtype.kind != "f" and len(split["actions"]) == 1
    controls = [f"action:action_{at}" for at in range(len(split["actions"]))]
    headers = {
        "observations": [f"observation:{name}" for name in names],
        "next_observations": [f"next_observation:{name}" for name in names],
        "actions": ["action"] if is_choice else controls,
        "rewards": ["reward"],
    }
    return {
        header: column
        for name, columns in split.items()
        for header, column in zip(headers.get(name, [name]), columns)
    }


def _minari_episodes(dataset: Any) -> Iterator[Columns]:
    space = dataset.action_space
    for number, episode in enumerate(dataset.iterate_episodes()):
        steps = len(episode.rewards)
        # An episode has one more observation than it has steps.
        seen = _spaces.encoded(dataset.observation_space, episode.observations, steps + 1)
        arrays = {
            "episode": np.full(steps, number),
            "observations": seen[:-1],
            "next_observations": seen[1:],
            "actions": episode.actions - (space.start if isinstance(space, Discrete) else 0),
            "rewards": episode.rewards,
            "terminated": episode.terminations,
            "truncated": episode.truncations,
        }
        if steps:
            yield _columns({name: np.asarray(array) for name, array in arrays.items()})


def _write(file: TextIO, columns: Columns) -> None:
    if not file.tell():
        csv.writer(file, lineterminator="\n").writerow(columns)
    # Nine digits bring back a float of 32 bits exactly.
    np.savetxt(file, np.column_stack(list(columns.values())), fmt="%.9g", delimiter=",")
