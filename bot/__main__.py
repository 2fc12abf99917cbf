"""Where the `snakes` command starts."""

import io
import os
import sys


def main() -> None:
    # Before NumPy loads: its matrices here are small, and spare threads only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # Not every console has arrows and emoji.

    from bot.cli import cli

    cli(prog_name="snakes")


if __name__ == "__main__":
    main()
