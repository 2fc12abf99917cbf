"""Processes that call functions for the bot, and share no interpreter lock with the games.

A worker reads a pickled call, writes the pickled outcome, and ends when its input does, so it does
not outlive the bot. `ProcessPoolExecutor` offers neither that nor a way to stop one call.
"""

import asyncio
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")


class _Worker:
    def __init__(self, niceness: int) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-m", __name__, str(niceness)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=Path(__file__).parent.parent,
            env={"OPENBLAS_NUM_THREADS": "1", **os.environ},
        )

    def call(self, function: Callable[..., Any], args: tuple[object, ...]) -> Any:
        """Blocks until it has the result and the error, of which one is None."""
        assert self.process.stdin and self.process.stdout
        try:
            pickle.dump((function, args), self.process.stdin)
            self.process.stdin.flush()
            return pickle.load(self.process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError) as error:
            raise RuntimeError(f"A worker process died during {function!r}") from error

    def stop(self) -> None:
        self.process.kill()
        # Leaving closes the pipes, which may hold what can no longer be sent.
        with suppress(OSError), self.process:
            pass


class Workers:
    """Starts a worker when none is idle, and stops one that has been idle for `linger` seconds."""

    def __init__(self, niceness: int, linger: float) -> None:
        self._niceness = niceness
        self._linger = linger
        self._idle: dict[_Worker, threading.Timer] = {}
        self._lock = threading.Lock()

    async def call(self, function: Callable[..., T], *args: object) -> T:
        """If this is cancelled, the worker is killed."""
        worker = self._take()
        result: T
        try:
            result, error = await asyncio.to_thread(worker.call, function, args)
        except BaseException:
            worker.stop()
            raise
        self._put_back(worker)
        if error:
            raise error
        return result

    def _take(self) -> _Worker:
        with self._lock:
            while self._idle:
                worker, timer = self._idle.popitem()
                timer.cancel()
                if worker.process.poll() is None:
                    return worker
                worker.stop()
        return _Worker(self._niceness)

    def _put_back(self, worker: _Worker) -> None:
        # Not the event loop's timer: workers belong to the process, and may outlast a loop.
        timer = threading.Timer(self._linger, self._retire, [worker])
        timer.daemon = True
        with self._lock:
            self._idle[worker] = timer
        timer.start()

    def _retire(self, worker: _Worker) -> None:
        with self._lock:
            was_idle = self._idle.pop(worker, None)
        if was_idle:
            worker.stop()


def _serve(niceness: int) -> None:
    # These reach the whole process group, and the bot may still need this call to finish.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(niceness)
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
        _serve(int(sys.argv[1]))
    except (EOFError, OSError, pickle.UnpicklingError):
        os._exit(0)  # The bot has gone, and a tidy exit would complain of the broken pipe.
