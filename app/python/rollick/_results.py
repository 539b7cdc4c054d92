"""What training gives, and all that can be done with it."""

import json
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from pathlib import Path
from typing import Any, Literal

from . import _curves, _native, _notebook, _words
from ._host import Host
from ._logs import Log, as_log
from ._policy import Policy
from ._simulator import Gymnasium, Simulator
from ._words import Held, Settings, Word, options


@dataclass(eq=False)
class Run:
    """One seed of one variant, with the fields of `rollick train --json`."""

    _file: _native.RunFile = field(repr=False)
    number: int
    """It is what `run` takes, in `Trained.export`."""
    seed: int
    variant: dict[str, Any]
    steps: int
    score: float | None
    score_error: float | None
    episodic_return: float | None
    """The JSON calls this `return`."""
    terms: dict[str, float]
    weights_sha256: str = field(repr=False)
    alerts: list[Any] = field(repr=False)
    returns: dict[str, Any] | None = field(default=None, repr=False)
    """How the episodes' returns are spread, and the mean of their tail."""
    costs: dict[str, float] = field(default_factory=dict, repr=False)
    differences: list[Any] = field(default_factory=list, repr=False)
    opponents: list[str] = field(default_factory=list, repr=False)
    rating: float | None = field(default=None, repr=False)
    exploitability: float | None = field(default=None, repr=False)
    reached: bool | None = field(default=None, repr=False)
    error: str | None = field(default=None, repr=False)
    scored_at: int | None = None
    """The steps of its last evaluation, if it has trained since, as when it was interrupted."""

    def __post_init__(self) -> None:
        vars(self)["return"] = self.episodic_return

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "policy"}

    @cached_property
    def policy(self) -> Policy:
        return Policy(self._file.agent(self.number))


class Report:
    """Each run's figures and each baseline's, as the command reports them."""

    def __init__(self, file: _native.RunFile, report: dict[str, Any] | None) -> None:
        self._file, self._about = file, json.loads(file.describe())
        report = report or self._about
        self.runs: list[Run] = []
        for number, fields in zip(self._about["numbers"], report["runs"], strict=True):
            fields = dict(fields)
            self.runs.append(Run(file, number, episodic_return=fields.pop("return"), **fields))
        self.baselines: list[dict[str, Any]] = report.get("baselines", [])
        self.adapter: str | None = report["adapter"]
        self.seconds: float | None = report.get("seconds")
        self.steps_per_second: float | None = report.get("steps_per_second")

    def _rows(self) -> list[list[str]]:
        def row(run: Run) -> list[str]:
            variant = ", ".join(f"{key} = {value}" for key, value in run.variant.items())
            score = "" if run.score is None else f"{run.score:.4g} ± {run.score_error:.2g}"
            score += "" if run.scored_at is None else f", at {run.scored_at:,} steps"
            return [variant, str(run.seed), f"{run.steps:,}", run.error or score]

        return [row(run) for run in self.runs]

    def __repr__(self) -> str:
        scores = [run.score for run in self.runs if run.score is not None]
        score = f", mean score {sum(scores) / len(scores):.4g}" if scores else ""
        score += " when last evaluated" * any(run.scored_at is not None for run in self.runs)
        runs = f"{len(self.runs)} run" + "s" * (len(self.runs) != 1)
        return f"<{type(self).__name__} {self._about['title']}: {runs}{score}>"

    def _repr_html_(self) -> str:
        first = 0 if any(run.variant for run in self.runs) else 1
        header, rows = ["variant", "seed", "steps", "score"], self._rows()
        table = _notebook.table(header[first:], [row[first:] for row in rows])
        return f"<p><strong>{escape(self._about['title'])}</strong></p>{table}"


class Trained(Report):
    """A run file in memory: the experiment, with all that it has learned and measured."""

    def __init__(
        self, file: _native.RunFile, report: dict[str, Any] | None = None, log: Log | None = None
    ) -> None:
        super().__init__(file, report)
        self._log = log
        self.interrupted = False
        """Whether Ctrl-C ended training."""

    @property
    def toml(self) -> str:
        """The experiment file, with every setting filled in."""
        return str(self._about["toml"])

    @cached_property
    def curves(self) -> _curves.Curves:
        """The columns of `rollick export --csv`, which `pandas.DataFrame` takes as they are."""
        seeds = self._about["seeds"]
        variants = {run.number // seeds: run.variant for run in self.runs}
        return _curves.read(self._file.metrics(), variants)

    def save(self, path: _words.Path, *, force: bool = False) -> None:
        """Writes the run file, and beside it any log that is only in memory.

        It replaces an earlier save of the same runs, and anything else only with `force`.
        """
        log = self._log._saved_beside(path) if self._log else self._about["log"] or None
        self._file.save(Host(), path, log, force)

    def evaluate(
        self,
        settings: Settings | None = None,
        *,
        env: Gymnasium | None = None,
        episodes: int | None = None,
        seed: int | None = None,
        baselines: bool = False,
        adapter: str | int | None = None,
    ) -> Report:
        """As `rollick eval`. A run of a Gymnasium environment needs one as `env`."""
        words = options(
            settings, episodes=episodes, seed=seed, baselines=baselines, adapter=adapter
        )
        host = Host(simulator=None if env is None else Simulator(env))
        return Report(self._file, _run(host, ["eval", *words, self]))

    def estimate(self, log: Any = None, *, adapter: str | int | None = None) -> Any:
        """As `rollick estimate`, from this log or else from the one that it learned from."""
        given = self._log if log is None else as_log(log) or log
        return command("estimate", *options(data=given, adapter=adapter), self)

    def export(
        self,
        *,
        onnx: _words.Path | None = None,
        c: _words.Path | None = None,
        csv: _words.Path | None = None,
        tensorboard: _words.Path | None = None,
        svg: _words.Path | None = None,
        pdf: _words.Path | None = None,
        png: _words.Path | None = None,
        gif: _words.Path | None = None,
        steps: _words.Path | None = None,
        run: int | None = None,
        episode: Literal["best", "typical", "worst"] = "typical",
    ) -> list[str]:
        """As `rollick export`. Returns the files that it wrote."""
        files = options(onnx=onnx, c=c, csv=csv, svg=svg, pdf=pdf, png=png, gif=gif, steps=steps)
        files += options(tensorboard=tensorboard)
        if not files:
            raise TypeError('say what to export, as in `export(onnx="policy.onnx")`')
        words = ["export", *files, *options(run=run, episode=episode)]
        return list(_run(Host(), [*words, self], needs_adapter=bool(gif or steps))["files"])

    @cached_property
    def _pictures(self) -> str:
        with tempfile.TemporaryDirectory() as folder:
            curves, episode = Path(folder, "curves.svg"), Path(folder, "episode.gif")
            try:
                self.export(svg=curves)
                shown = _notebook.picture(curves.read_bytes(), "image/svg+xml", "Its curves", 640)
                if self._about["can_play"]:
                    self.export(gif=episode)
                    shown += _notebook.picture(episode.read_bytes(), "image/gif", "An episode", 360)
            except _native.Error as error:
                return f"<pre>{escape(str(error))}</pre>"
        return shown

    def _repr_html_(self) -> str:
        return f"<div>{super()._repr_html_()}<div>{self._pictures}</div></div>"


def load(path: _words.Path) -> Trained:
    """Opens a run file of any release. It needs no GPU."""
    return Trained(_native.RunFile.read(path))


def command(*words: _words.Path | Trained) -> Any:
    """Runs any of the command's subcommands, and returns what `--json` would print.

    A `Trained` or a `Log` stands for its file, as in `command("link", trained)`.
    """
    return _run(Host(), words)


def compare(*unnamed: _words.Path | Trained, **named: Trained) -> Any:
    """As `rollick compare`, which says what is best. A keyword names what it is given."""
    words: list[Word] = ["compare", "--", *map(as_word, unnamed)]
    words += [Held(name, trained._file) for name, trained in named.items()]
    return Host().run(words)


def as_word(word: _words.Path | Trained) -> Word:
    return Held(word._about["title"], word._file) if isinstance(word, Trained) else word


def _run(host: Host, words: Sequence[_words.Path | Trained], needs_adapter: bool = True) -> Any:
    return host.run(list(map(as_word, words)), needs_adapter)
