"""Python's arguments, as the words of a command line."""

import itertools
import os
import pathlib
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from . import _native

Path = str | os.PathLike[str]
Settings = Mapping[str, Any]


class Held(NamedTuple):
    """A file's contents in memory, with the name that messages give it."""

    name: str
    contents: _native.RunFile | str
    """A text is an experiment file."""


Word = Path | Held


def spelled(word: Word, folder: str) -> str:
    """What is held becomes a file in the folder."""
    if not isinstance(word, Held):
        return os.fspath(word)
    name, contents = word
    stem = re.sub(r"[^\w.=+-]+", "-", name)[:50]
    suffix = ".toml" if isinstance(contents, str) else ".rollick"
    stems = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    paths = (pathlib.Path(folder, one + suffix) for one in stems)
    path = next(path for path in paths if not path.exists())
    path.write_bytes(contents.encode() if isinstance(contents, str) else contents.to_bytes())
    return str(path)


def options(settings: Settings | None = None, **named: object) -> list[str]:
    """A `--set` for each setting, and an option for each other value that is given."""
    if not isinstance(settings, Mapping | None):
        raise TypeError(f'settings must be a dict such as {{"seeds": 4}}, and not {settings!r}')
    words = [f"--set={key}={_native.to_toml(value)}" for key, value in (settings or {}).items()]
    for name, value in named.items():
        option = "--" + name.replace("_", "-")
        if value is True:
            words.append(option)
        elif value is not None and value is not False:
            words.append(
                f"{option}={os.fspath(value) if isinstance(value, os.PathLike) else value}"
            )
    return words
