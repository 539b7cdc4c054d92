"""The `rollick` command, as the wheel installs it."""

import signal
import sys

from . import _native


def main() -> None:
    # Python's handler only sets a flag, which the command would never look at.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.main(["rollick", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
