"""What stands in for a terminal while the command runs within Python."""

import json
import os
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from types import FrameType
from typing import Any

import numpy as np

from . import _native
from ._simulator import Simulator
from ._words import Word, spelled

Callback = Callable[[_native.Progress], object]


@dataclass
class Host:
    """The native module reads these fields, and calls these methods."""

    quiet: bool = False
    callback: Callback | None = None
    simulator: Simulator | None = None
    evaluation_simulator: Simulator | None = None
    interruptions: int = 0
    run_file: bytes | None = None
    """The last save of training, however that has ended."""

    @property
    def is_watching(self) -> bool:
        return self.callback is not None

    @property
    def progress_width(self) -> int:
        """It is 0 where a line cannot be drawn over, as in a log file."""
        is_live = sys.stderr is not None and (sys.stderr.isatty() or "ipykernel" in sys.modules)
        return shutil.get_terminal_size().columns - 1 if is_live and not self.quiet else 0

    def draw(self, line: str) -> None:
        print(f"\r{line:{self.progress_width}}\r", end="", file=sys.stderr, flush=True)

    def note(self, text: str) -> None:
        if not self.quiet or text.startswith(("warning:", "error:")):
            print(text, file=sys.stderr, flush=True)

    def watch(self, progress: _native.Progress) -> None:
        # Callbacks of Stable-Baselines3 stop training by returning False, so that habit works too.
        answer = self.callback(progress) if self.callback else None
        if isinstance(answer, bool | np.bool_) and not answer:
            progress.stop()

    def run(self, words: Sequence[Word], needs_adapter: bool = True) -> Any:
        """Returns what `--json` would print."""
        with tempfile.TemporaryDirectory(prefix="rollick-") as folder:
            # What was never a file to the user is called by its name alone.
            prefix = os.path.join(folder, "")
            try:
                with self._counting_interruptions():
                    line = [spelled(word, folder) for word in words]
                    report = _native.run(self, line, needs_adapter)
            except _native.Error as error:
                error.args = (str(error).replace(prefix, ""),)
                raise
        if self.interruptions and self.run_file is None:
            raise KeyboardInterrupt
        return json.loads(report.replace(json.dumps(prefix, ensure_ascii=False)[1:-1], ""))

    @contextmanager
    def _counting_interruptions(self) -> Iterator[None]:
        """The first Ctrl-C must not be raised within an environment's step, or the run is lost."""

        def count(number: int, frame: FrameType | None) -> None:
            self.interruptions += 1
            for simulator in filter(None, [self.simulator, self.evaluation_simulator]):
                simulator.is_interrupted = True
            if self.interruptions > 1:
                raise KeyboardInterrupt

        is_main = threading.current_thread() is threading.main_thread()
        is_ours = is_main and signal.getsignal(signal.SIGINT) is signal.default_int_handler
        if is_ours:
            signal.signal(signal.SIGINT, count)
        try:
            yield
        finally:
            if is_ours:
                signal.signal(signal.SIGINT, signal.default_int_handler)
