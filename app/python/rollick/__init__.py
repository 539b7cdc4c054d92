"""Reinforcement learning that trains on your GPU.

>>> import rollick
>>> trained = rollick.train("cartpole", {"seeds": 4})
>>> trained.runs[0].score
"""

from . import _native
from ._environments import Env, VectorEnv, make, make_parallel, make_vec, register
from ._logs import Log
from ._native import AdapterError, Error, InputError, Progress, TrainingError
from ._policy import Policy
from ._results import Report, Run, Trained, command, compare, load
from ._training import train

__version__ = _native.VERSION
__all__ = [
    "AdapterError",
    "Env",
    "Error",
    "InputError",
    "Log",
    "Policy",
    "Progress",
    "Report",
    "Run",
    "Trained",
    "TrainingError",
    "VectorEnv",
    "command",
    "compare",
    "load",
    "make",
    "make_parallel",
    "make_vec",
    "register",
    "train",
]

for _name, _version, _agents in _native.environment_versions():
    if _agents == 1:
        register(f"rollick/{_name}-v{_version}", _name)
