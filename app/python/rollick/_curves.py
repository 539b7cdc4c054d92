"""A run file's metrics, as columns."""

import csv
import io
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Curves = dict[str, NDArray[Any]]

WHOLE_NUMBERS = {"seed", "update", "steps", "variant"}
SWEPT = "sweep:"


def read(metrics: bytes, variants: dict[int, dict[str, Any]]) -> Curves:
    """`variants` has the swept values of each variant, which the CSV only spells as TOML."""
    names, *rows = csv.reader(io.StringIO(metrics.decode()))
    curves = {
        name: _column(name, [row[at] for row in rows])
        for at, name in enumerate(names)
        if not name.startswith(SWEPT)
    }
    for name in filter(lambda name: name.startswith(SWEPT), names):
        values = [variants[number][name.removeprefix(SWEPT)] for number in curves["variant"]]
        # pandas can group by a text, and not by a list.
        curves[name] = np.array([str(it) if isinstance(it, list | dict) else it for it in values])
    return curves


def _column(name: str, cells: Sequence[str]) -> NDArray[Any]:
    if name == "phase":
        return np.array(cells, str)
    if name in WHOLE_NUMBERS:
        return np.array(cells, np.int64)
    return np.array([float(cell) if cell else math.nan for cell in cells])
