"""Where the `snakes` command starts."""

import io
import os
import signal
import sys


def main() -> None:
    if sys.argv[1:2] == ["run"]:
        # While it loads there is nothing to finish, and a container's first process ignores any
        # signal that it has no handler for.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: os._exit(0))
    # Before NumPy loads: its matrices here are small, and spare threads only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # Not every console has arrows and emoji.

    from bot.cli import cli

    cli(prog_name="snakes")


if __name__ == "__main__":
    main()
