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
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar, TypeVar
from weakref import WeakSet

T = TypeVar("T")

UNUSED_AFTER = 2


class _Worker:
    def __init__(self, niceness: int) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-m", "bot.host.runtime.worker_main"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=Path(__file__).parents[3],
            env={"OPENBLAS_NUM_THREADS": "1", **os.environ},
        )
        _lower_priority(self.process.pid, niceness)
        self.used_at = time.monotonic()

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
        # It needs a core to die, and may have a low priority, so nothing waits for that.
        threading.Thread(target=self._clear_away, daemon=True).start()

    def _clear_away(self) -> None:
        # Leaving closes the pipes, which may hold what can no longer be sent.
        with suppress(OSError), self.process:
            pass


class Workers:
    """Starts a worker when none is idle, and stops one that has been idle for `linger` seconds.

    A new worker also takes the place of any other pool's that stand unused, for a small host's
    memory.
    """

    _pools: ClassVar[WeakSet["Workers"]] = WeakSet()

    def __init__(self, niceness: int, linger: float) -> None:
        self._niceness = niceness
        self._linger = linger
        self._idle: dict[_Worker, threading.Timer] = {}
        self._lock = threading.Lock()
        self._pools.add(self)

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
        for pool in self._pools:
            pool._retire_unused()
        return _Worker(self._niceness)

    def _retire_unused(self) -> None:
        with self._lock:
            unused = [w for w in self._idle if time.monotonic() - w.used_at >= UNUSED_AFTER]
        for worker in unused:
            self._retire(worker)

    def _put_back(self, worker: _Worker) -> None:
        # Not the event loop's timer: workers belong to the process, and may outlast a loop.
        timer = threading.Timer(self._linger, self._retire, [worker])
        timer.daemon, worker.used_at = True, time.monotonic()
        with self._lock:
            self._idle[worker] = timer
        timer.start()

    def _retire(self, worker: _Worker) -> None:
        with self._lock:
            timer = self._idle.pop(worker, None)
        if timer:
            timer.cancel()
            worker.stop()


def _lower_priority(pid: int, niceness: int) -> None:
    """From outside, so that it holds while the worker loads. Some sandboxes forbid it."""
    with suppress(OSError):
        if sys.platform != "win32":
            os.setpriority(os.PRIO_PROCESS, pid, os.getpriority(os.PRIO_PROCESS, 0) + niceness)
