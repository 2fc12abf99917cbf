"""Processes that call functions for the bot, and share no interpreter lock with the games.

A worker ends when its input does, so it does not outlive the bot. `ProcessPoolExecutor` offers
neither that nor a way to stop one call.
"""

import asyncio
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

# A lower priority than the bot's own, so that moves go first where cores are short.
NICENESS = 5
# The seconds for which an idle worker is kept. It takes about 60 MB.
LINGER = 60


class _Worker:
    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-m", "bot.host.runtime.worker_main"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=Path(__file__).parents[3],
            env={"OPENBLAS_NUM_THREADS": "1", **os.environ},
        )
        _lower_priority(self.process.pid)

    def call(self, function: Callable[..., Any], args: tuple[object, ...]) -> Any:
        """Blocks until the job is done. Returns its result and its error; one of them is None."""
        assert self.process.stdin and self.process.stdout
        try:
            pickle.dump((function, args), self.process.stdin)
            self.process.stdin.flush()
            return pickle.load(self.process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError) as error:
            raise RuntimeError(f"A worker process died during {function!r}") from error

    def stop(self) -> None:
        self.process.kill()
        # On a busy machine a killed process can take a while to end, so a thread waits for it.
        threading.Thread(target=self._clear_away, daemon=True).start()

    def _clear_away(self) -> None:
        # Closing the pipes can fail, if they still hold data for the dead process.
        with suppress(OSError), self.process:
            pass


class WorkerProcesses:
    """Starts a worker when none is idle, and stops one that has been idle for `linger` seconds."""

    def __init__(self, linger: float = LINGER) -> None:
        self._linger = linger
        self._idle: dict[_Worker, threading.Timer] = {}
        self._lock = threading.Lock()

    async def call(self, function: Callable[..., T], /, *args: object) -> T:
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
        return _Worker()

    def _put_back(self, worker: _Worker) -> None:
        # Not the event loop's timer: workers belong to the process, and may outlast a loop.
        timer = threading.Timer(self._linger, self._retire, [worker])
        timer.daemon = True
        with self._lock:
            self._idle[worker] = timer
        timer.start()

    def _retire(self, worker: _Worker) -> None:
        with self._lock:
            timer = self._idle.pop(worker, None)
        if timer:
            timer.cancel()
            worker.stop()


def _lower_priority(pid: int) -> None:
    """Set from outside, so that it applies while the worker loads. Some sandboxes forbid it."""
    with suppress(OSError):
        if sys.platform != "win32":
            os.setpriority(os.PRIO_PROCESS, pid, os.getpriority(os.PRIO_PROCESS, 0) + NICENESS)
