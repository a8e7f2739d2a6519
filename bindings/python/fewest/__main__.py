"""The command `fewest`, which `python -m fewest` also runs."""

import signal
import sys

from . import _native


def main() -> int:
    """Run the command with this process's arguments, and return its exit code."""
    # The command handles Ctrl-C itself, and Python's handler would keep it from ending the process.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run_command(["fewest", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
