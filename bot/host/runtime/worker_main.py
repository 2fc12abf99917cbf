"""A worker's own side: reads a pickled call, writes the pickled outcome, and ends with its input.

It is apart from `worker_processes` so that a worker does not load asyncio, which takes 8 MB.
"""

import os
import pickle
import signal
import sys
import traceback
from collections.abc import Callable

from bot.host.runtime.memory import give_back_freed_memory


def _serve() -> None:
    # These reach the whole process group, and the bot may still need this call to finish.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    give_back_freed_memory()
    calls, outcomes, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    while True:
        function, args = pickle.load(calls)
        pickle.dump(_outcome(function, args), outcomes)
        outcomes.flush()


def _outcome(function: Callable[..., object], args: tuple[object, ...]) -> tuple[object, object]:
    try:
        return function(*args), None
    except Exception as error:
        error.add_note(f"In the worker:\n{traceback.format_exc()}")
        return None, error


if __name__ == "__main__":
    try:
        _serve()
    except (EOFError, OSError, pickle.UnpicklingError):
        os._exit(0)  # The bot has gone, and a tidy exit would complain of the broken pipe.
