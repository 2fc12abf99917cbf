"""Starts `snakes run` quickly, by forking a process that has already loaded it. Linux only.

Loading the bot and its workers takes seconds, which would be most of a fault run. For the same
reason, a fork starts with its boards painted and runs its workers' jobs in threads. The parent
opens no database or socket.
"""

import asyncio
import gc
import importlib
import os
import re
import subprocess
import sys
import time
from contextlib import suppress

import psutil

from tests.wire.process import SNAKES, Process, python, until

# discord.py decides that the list of servers is complete after this many seconds of silence. The
# bot's timers do not run until then.
_QUIET_FOR = 0.2


class Forks(Process):
    _stdin = subprocess.PIPE

    def __init__(self, folder, *arguments, **settings):
        here = os.pathsep.join(filter(None, sys.path))
        settings |= {"PYTHONPATH": here, "OPENBLAS_NUM_THREADS": "1"}
        super().__init__(folder, *arguments, program=python(__name__), **settings)
        self._process = None
        self._born = self._ended = 0

    async def start(self, cold=False):
        """With `cold`, runs the plain command, without the short cuts described above."""
        if self._process is None:
            await super().start()
        self._process.stdin.write(b"cold\n" if cold else b"\n")
        life = self._born + 1
        await until(lambda: self._born == life or self._reading.done(), patience=60)
        assert self._born == life, self.log

    def strike(self):
        with suppress(psutil.NoSuchProcess):
            self.system.kill()

    @property
    def alive(self):
        return self._born > self._ended

    async def exited(self):
        await until(lambda: not self.alive, patience=60)

    async def aclose(self):
        self.strike()
        self._process.stdin.close()
        await asyncio.wait_for(self._process.wait(), 60)
        await self._reading

    def _hear(self, line):
        super()._hear(line)
        if born := re.search(r"<forked (\d+)>", line):
            self._born += 1
            with suppress(psutil.NoSuchProcess):
                self.system = psutil.Process(int(born[1]))
        self._ended += "<ended>" in line


def _load():
    import discord

    from bot import picture
    from bot.host.runtime import worker_processes
    from engine import new_game, preset
    from engine.presets import daily_board

    for name in ("bot.cli", "bot.app", "bot.operating.metrics", "aiosqlite", "alembic.command"):
        importlib.import_module(name)
    for board in (preset("kids"), daily_board(int(time.time() // 86_400))):
        game = new_game(board)
        picture.keep(game, picture.paint(game))
    worker_processes.WorkerProcesses.call = staticmethod(asyncio.to_thread)
    make = discord.Client.__init__
    discord.Client.__init__ = lambda *args, **options: make(
        *args, **options, guild_ready_timeout=_QUIET_FOR
    )


if __name__ == "__main__":
    from bot.__main__ import main

    _load()
    gc.collect()
    gc.freeze()
    for line in sys.stdin:
        if not (pid := os.fork()):
            if line == "cold\n":
                os.execv(SNAKES, [SNAKES, *sys.argv[1:]])
            main()
        print(f"<forked {pid}>")
        os.waitpid(pid, 0)
        print("<ended>")
