"""A real PostgreSQL of the tests' own, on loopback, which they may also restart."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.needs import lacking


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Postgres:
    def __init__(self, programs, folder):
        self._programs = programs
        self._folder = folder
        # It refuses to run as root.
        self._user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        self._names = (f"test{n}" for n in itertools.count())
        self.port = free_port()

    @classmethod
    @contextmanager
    def running(cls):
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), reverse=True)
        pg_ctl = shutil.which("pg_ctl") or next(iter(debian), None)
        if not pg_ctl:
            lacking("PostgreSQL")
        with tempfile.TemporaryDirectory() as folder:
            server = cls(Path(pg_ctl).resolve().parent, folder)
            if server._user:
                shutil.chown(folder, server._user)
            server._run("initdb", "-D", "data", "-U", "snakes", "-A", "trust", "-E", "UTF8", "-N")
            server.start()
            try:
                yield server
            finally:
                server.crash()

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k ''"
        self._run("pg_ctl", "-D", "data", "-l", "log", "-o", options, "-w", "start")

    def crash(self):
        self._run("pg_ctl", "-D", "data", "-m", "immediate", "-w", "stop")

    def new_database(self):
        name = next(self._names)
        self._run("createdb", "-h", "127.0.0.1", "-p", str(self.port), "-U", "snakes", name)
        return f"postgresql://snakes@127.0.0.1:{self.port}/{name}"

    def _run(self, program, *arguments):
        subprocess.run(
            [self._programs / program, *arguments],
            cwd=self._folder,
            user=self._user,
            check=True,
            stdout=subprocess.DEVNULL,
        )
