"""Where the `snakes` command starts."""

import io
import os
import signal
import sys


def main() -> None:
    if sys.argv[1:2] == ["run"]:
        # A container's first process ignores any signal that it has no handler for. While the
        # bot is still loading it has nothing to finish, so it can exit at once.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: os._exit(0))
    # Our matrices are small, so more than one NumPy thread would only waste CPU.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # Not every console has arrows and emoji.

    # Imported last, because the signal handlers and NumPy's setting must be in place first.
    from bot.cli import cli

    cli(prog_name="snakes")


if __name__ == "__main__":
    main()
