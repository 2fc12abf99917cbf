"""The last resort for a process that should have ended."""

import logging
import os
import threading

log = logging.getLogger(__name__)

# The seconds allowed for writing the log line, and again for the exit itself.
_MARGIN = 0.3


def exit_within(seconds: float, status: int, reason: str) -> None:
    """Works with a blocked event loop, and with a thread that Python would wait for at its exit.

    Nothing is lost that a crash would keep: a move is saved before it is shown.
    """
    # Two separate timers, so that the exit still happens if writing to the log hangs.
    for timer in (
        threading.Timer(
            seconds - 2 * _MARGIN, log.warning, ["%s Leaving unfinished work.", reason]
        ),
        threading.Timer(seconds - _MARGIN, os._exit, [status]),
    ):
        timer.daemon = True
        timer.start()
