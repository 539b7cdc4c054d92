"""`rollick.train`."""

import os
import zipfile
from pathlib import Path
from typing import Any

import gymnasium

from . import _native, _words
from ._host import Callback, Host
from ._logs import Log, as_log
from ._results import Trained, as_word
from ._simulator import Gymnasium, Simulator
from ._words import Held, Settings, Word, options


def train(
    source: _words.Path | Trained | Gymnasium | Any,
    settings: Settings | None = None,
    *,
    env: Gymnasium | None = None,
    evaluation_env: Gymnasium | None = None,
    log: Any = None,
    until: float | None = None,
    callback: Callback | None = None,
    out: _words.Path | None = None,
    force: bool = False,
    adapter: str | int | None = None,
    quiet: bool = False,
) -> Trained:
    """Trains, as `rollick train` does. After Ctrl-C it returns the run as far as that has come.

    Args:
        source: Any SOURCE of the command, a `Trained` to go on from, a Gymnasium `Env` or
            `VectorEnv`, or a log.
        settings: Changes by dotted key, as for `--set`: `{"learner.gamma": 0.9}`.
        env: A Gymnasium environment, for a source that is a file, a run or a log.
        evaluation_env: Another copy for evaluations, which otherwise restart training's episodes.
        log: A `Log`, a data frame, a Minari data set or a CSV file, to learn from beside `source`.
        until: Stops each run once an evaluation reaches this score.
        callback: Is given a `Progress` at each evaluation, by which it can edit or stop the run.
        out: A run file that is saved as training goes.
        force: Replaces `out`, whatever that holds.
        adapter: A number or part of a name, from `rollick adapters`.
        quiet: Shows only warnings.
    """
    if isinstance(source, gymnasium.Env | gymnasium.vector.VectorEnv):
        if env is not None:
            raise TypeError("give the environment as `source` or as `env`, but not as both")
        source, env = None, source
    if (as_source := as_log(source)) is not None:
        if log is not None:
            raise TypeError("give the log as `source` or as `log`, but not as both")
        source, log = None, as_source
    host = Host(quiet, callback, *_simulators(env, evaluation_env))
    in_memory = source._log if isinstance(source, Trained) and log is None else as_log(log)
    if in_memory:
        log = in_memory._saved_beside(out) if out else in_memory

    implied: dict[str, Any] = {} if log is None else {"data.file": log}
    if host.simulator and not _is_run(source):
        implied["env.source"] = {"toml": host.simulator.declaration, "wgsl": ""}
    word: Word
    if source is None:
        lines = (f"{key} = {_native.to_toml(value)}\n" for key, value in implied.items())
        word, implied = Held("experiment", "".join(lines)), {}
    else:
        word = _checked(source)
    words = options(implied) + options(settings, until=until, adapter=adapter, out=out, force=force)
    return _trained(host, ["train", *words, "--", word], Path(out or "").parent, in_memory)


def _simulators(
    env: Gymnasium | None, evaluation_env: Gymnasium | None
) -> tuple[Simulator | None, Simulator | None]:
    if env is None and evaluation_env is not None:
        raise TypeError("`evaluation_env` is for training on a Gymnasium environment")
    if env is None:
        return None, None
    training = Simulator(env)
    if evaluation_env is None or evaluation_env.unwrapped is env.unwrapped:
        return training, None
    training.check_like(evaluation := Simulator(evaluation_env))
    return training, evaluation


def _trained(host: Host, words: list[Word], home: Path, log: Log | None) -> Trained:
    """The run file names its log from `home`."""
    report, failure = None, None
    try:
        report = host.run(words)
    except (Exception, KeyboardInterrupt) as error:
        if host.run_file is None:
            raise
        failure = error
    trained = Trained(_native.RunFile(host.run_file or b"", home), report, log)
    trained.interrupted = host.interruptions == 1
    # Ctrl-C also ends an environment's worker processes, so only a failed save is news after it.
    if failure and (not trained.interrupted or type(failure) is OSError):
        host.note("Training has failed. The exception's `trained` has the run so far.")
        vars(failure)["trained"] = trained
        raise failure
    if trained.interrupted:
        host.note("Stopped by Ctrl-C. The result has the run so far, and `train` goes on from it.")
    return trained


def _is_run(source: object) -> bool:
    if isinstance(source, str | os.PathLike):
        return zipfile.is_zipfile(source)
    return isinstance(source, Trained)


def _checked(source: object) -> Word:
    if not isinstance(source, str | os.PathLike | Trained):
        raise TypeError(
            "`source` must be a name, a path, a link, a `Trained`, a Gymnasium environment"
            f" or a log, and not {source!r}"
        )
    return as_word(source)
