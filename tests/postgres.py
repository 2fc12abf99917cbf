"""A real PostgreSQL of the tests' own, on loopback, which they may also restart."""

import asyncio
import itertools
import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path

from tests.needs import lacking


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Proxy:
    """Passes connections on to a port on loopback, and can leave one stuck: it stays open at both
    ends, and nothing more gets through, not even that the other end has closed."""

    def __init__(self, port):
        self._target = port
        self._ends = []
        self._marker = None
        self._away = False
        self.stuck = asyncio.Event()

    def stick_at(self, marker):
        """The next connection to send these bytes gets stuck, and they are not passed on."""
        self._marker = marker

    def drop_all(self):
        for end in self._ends:
            end.close()

    @contextmanager
    def away(self):
        self._away = True
        self.drop_all()
        yield
        self._away = False

    @asynccontextmanager
    async def serving(self):
        async with await asyncio.start_server(self._serve, "127.0.0.1") as server:
            self.port = server.sockets[0].getsockname()[1]
            try:
                yield self
            finally:
                self.drop_all()

    async def _serve(self, from_client, to_client):
        if self._away:
            to_client.close()
            return
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self._target)
        self._ends += [to_client, to_server]
        stuck = False

        async def carry(reader, writer):
            nonlocal stuck
            with suppress(ConnectionError):
                while data := await reader.read(2**16):
                    if reader is from_client and self._marker and self._marker in data:
                        stuck, self._marker = True, None
                        self.stuck.set()
                    if not stuck:
                        writer.write(data)
            if not stuck:
                writer.close()

        await asyncio.gather(carry(from_client, to_server), carry(from_server, to_client))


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

    def new_database(self, like=None):
        name = next(self._names)
        where = ("-h", "127.0.0.1", "-p", str(self.port), "-U", "snakes")
        self._run("createdb", *where, *(("-T", like.rpartition("/")[2]) if like else ()), name)
        return f"postgresql://snakes@127.0.0.1:{self.port}/{name}"

    def require_tls(self):
        """Refuse plain connections, and `certified` without its certificate. Returns the folder
        of server.crt (for 127.0.0.1), certified.crt, and their keys."""
        openssl = shutil.which("openssl") or lacking("OpenSSL")
        for name in ("server", "certified"):
            self._run(
                openssl,
                *("req", "-x509", "-nodes", "-subj", f"/CN={name}"),
                *("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1"),
                *("-addext", "subjectAltName=IP:127.0.0.1"),
                *("-keyout", f"data/{name}.key", "-out", f"data/{name}.crt"),
            )
        data = Path(self._folder, "data")
        (data / "postgresql.auto.conf").write_text("ssl = on\nssl_ca_file = 'certified.crt'\n")
        (data / "pg_hba.conf").write_text(
            "hostssl all snakes 127.0.0.1/32 trust\n"
            "hostssl all certified 127.0.0.1/32 cert\n"
            "hostssl all all 127.0.0.1/32 scram-sha-256\n"
        )
        self._run("pg_ctl", "-D", "data", "-l", "log", "-w", "restart")
        return data

    @contextmanager
    def pgbouncer(self):
        """Yields the port of a PgBouncer in transaction mode, which takes its two connections
        in turn, so that a client seldom gets the same one twice."""
        program = shutil.which("pgbouncer") or shutil.which("/usr/sbin/pgbouncer")
        if not program:
            lacking("PgBouncer")
        port = free_port()
        Path(self._folder, "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={self.port} user=snakes\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\n"
            "default_pool_size = 2\nserver_round_robin = 1\n"
        )
        command = [program, "-q", "pgbouncer.ini"]
        with subprocess.Popen(command, cwd=self._folder, user=self._user) as pooler:
            try:
                while not _listening(port):
                    assert pooler.poll() is None, "PgBouncer did not start"
                    time.sleep(0.02)
                yield port
            finally:
                pooler.kill()

    def _run(self, program, *arguments):
        subprocess.run(
            [self._programs / program, *arguments],
            cwd=self._folder,
            user=self._user,
            check=True,
            stdout=subprocess.DEVNULL,
        )
