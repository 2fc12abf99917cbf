"""The real `snakes` command, as a process."""

import asyncio
import io
import os
import subprocess
import sys
import sysconfig
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import aiohttp
import psutil

from bot.operating.settings import Settings
from tests.postgres import free_port

SNAKES = str(Path(sysconfig.get_path("scripts"), "snakes"))
# An address where nothing listens, so that a test that omits a setting cannot reach Discord.
NOWHERE = {
    "DISCORD_API_BASE": "http://127.0.0.1:9/api/v10",
    "DISCORD_GATEWAY_URL": "ws://127.0.0.1:9/",
    "DISCORD_CDN_BASE": "http://127.0.0.1:9",
}


def environment(**settings):
    inherited = {k: v for k, v in os.environ.items() if k.lower() not in Settings.model_fields}
    return {**inherited, "PYTHONUNBUFFERED": "1", **NOWHERE, **settings}


async def snakes(folder, *arguments, **settings):
    """Run to the end. Returns the exit code and all that was printed."""
    process = Process(folder, *arguments, **settings)
    async with process.running():
        return await process.exited(), process.log


class Process:
    _stdin = None

    def __init__(self, folder, *arguments, program=(SNAKES,), **settings):
        self._log = io.StringIO()
        self._command = [*program, *map(str, arguments)]
        self._folder = folder
        self._settings = settings

    @classmethod
    def bot(cls, folder, discord, **settings):
        return cls(folder, "run", **discord.settings, METRICS_PORT=str(free_port()), **settings)

    @property
    def log(self):
        return self._log.getvalue()

    @asynccontextmanager
    async def running(self):
        await self.start()
        try:
            yield self
        finally:
            await self.kill()

    async def start(self):
        self._process = await asyncio.create_subprocess_exec(
            *self._command,
            cwd=self._folder,
            env=environment(**self._settings),
            stdin=self._stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            limit=2**20,
        )
        self.system = psutil.Process(self._process.pid)
        self._reading = asyncio.create_task(self._read())

    def strike(self):
        with suppress(ProcessLookupError):
            self._process.kill()

    async def kill(self):
        self.strike()
        await self.exited()

    async def terminate(self):
        self._process.terminate()
        return await self.exited()

    @property
    def alive(self):
        return self._process.returncode is None

    async def exited(self):
        async with asyncio.timeout(60):
            await self._reading
            return await self._process.wait()

    async def get(self, path):
        address = f"http://127.0.0.1:{self._settings['METRICS_PORT']}{path}"
        async with aiohttp.ClientSession() as session, session.get(address) as response:
            return response.status, await response.text()

    async def healthy(self):
        async with asyncio.timeout(60):
            while True:
                assert self.alive, self.log
                with suppress(aiohttp.ClientError):
                    if (await self.get("/healthz"))[0] == 200:
                        return
                await asyncio.sleep(0.03)

    async def _read(self):
        async for line in self._process.stdout:
            self._hear(line.decode(errors="replace"))

    def _hear(self, line):
        self._log.write(line)


async def until(condition, patience=30):
    async with asyncio.timeout(patience):
        while not (found := condition()):
            await asyncio.sleep(0.02)
    return found


def hurried(module, **waits):
    """The real command, with shorter waits in one of its modules."""
    script = f"import {module} as m; vars(m).update({waits}); import bot.__main__ as m; m.main()"
    return (sys.executable, "-c", script)


def python(module):
    return (sys.executable, "-m", module)
