"""PostgreSQL as providers offer it: behind TLS or a pooler, with options in its address."""

import asyncio
from contextlib import asynccontextmanager

import pytest
import sqlalchemy as sa

from bot.app import opened
from bot.operating.event_loop import windows_loop
from storage import schema
from storage.admin.transfer import copy_database
from storage.db.address import Address, StorageError
from storage.db.database import Database
from storage.db.migrate import explaining
from tests.postgres import Postgres
from tests.storage.test_released import restore

PASSWORDS = ["Xq7@Zk9", "Xq7@@Zk9@", "Xq7/Zk9", "Xq7#Zk9", "Xq7?Zk9=1", "Xq7:Zk9", "Xq7/?@Zk9:#"]


@pytest.fixture(scope="module")
def tls():
    with Postgres.running() as server:
        server.files = server.require_tls()
        yield server


@asynccontextmanager
async def connected(url):
    database = Database(Address.parse(url))
    try:
        with explaining(database.address):
            async with database.write() as connection:
                yield connection
    finally:
        await database.close()


async def ask(url, query="SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"):
    async with connected(url) as connection:
        return tuple((await connection.exec_driver_sql(query)).one())


def at(server, options="", login="snakes", host="127.0.0.1"):
    files = {"root": server.files / "server.crt", "client": server.files / "certified"}
    return f"postgres://{login}@{host}:{server.port}/postgres?{options.format(**files)}"


@pytest.mark.parametrize(
    "options",
    [
        "sslmode=require&target_session_attrs=read-write&supa=base-pooler.x",
        "sslmode=require&channel_binding=prefer&connect_timeout=10&pgbouncer=true",
        "sslmode=verify-full&sslrootcert={root}&ssl_min_protocol_version=TLSv1.3",
    ],
)
async def test_a_providers_address_connects(tls, options):
    assert await ask(at(tls, options)) == (True,)


async def test_options_reach_the_server(tls):
    url = at(tls, "application_name=me@home&options=-c%20statement_timeout%3D7s")
    query = "SELECT current_setting('application_name'), current_setting('statement_timeout')"
    assert await ask(url, query) == ("me@home", "7s")


async def test_the_wrong_server_is_refused(tls, monkeypatch):
    for url in (
        at(tls, "sslmode=require&sslrootcert={client}.crt"),
        at(tls, "sslmode=verify-full&sslrootcert={root}", host="localhost"),
        at(tls, "sslrootcert=system"),
    ):
        with pytest.raises(StorageError, match=r"certificate verify failed|not match host name"):
            await ask(url)
    with pytest.raises(StorageError, match="sslrootcert=system"):
        await ask(at(tls, "sslmode=verify-full"))
    monkeypatch.setenv("SSL_CERT_FILE", str(tls.files / "server.crt"))
    assert await ask(at(tls, "sslmode=verify-full&sslrootcert=system")) == (True,)


async def test_a_server_without_tls_is_refused(postgres):
    with pytest.raises(StorageError, match="does not support SSL"):
        await ask(f"{postgres.new_database()}?sslmode=require")


async def test_a_client_certificate_logs_in(tls):
    async with connected(at(tls)) as connection:
        await connection.exec_driver_sql("CREATE USER certified")
    options = "sslmode=require&sslcert={client}.crt&sslkey={client}.key"
    assert await ask(at(tls, options, "certified")) == (True,)


async def test_a_password_with_bare_signs_logs_in(tls):
    async with connected(at(tls)) as connection:
        await connection.exec_driver_sql("""CREATE USER "me@server" PASSWORD 'a/b?c:d#e@f'""")
    assert await ask(at(tls, "sslmode=require", "me@server:a/b?c:d#e@f")) == (True,)


async def test_neons_default_options_log_in_and_a_wrong_password_is_not_shown(tls):
    async with connected(at(tls)) as connection:
        await connection.exec_driver_sql("CREATE USER neon PASSWORD 'right'")
    options = "sslmode=require&channel_binding=require"
    assert await ask(at(tls, options, "neon:right")) == (True,)
    with pytest.raises(StorageError, match="password authentication failed") as fault:
        await ask(at(tls, options, "neon:Xq7"))
    assert "Xq7" not in f"{fault.value} {fault.value.__cause__}"


def test_the_loop_for_windows_runs_the_driver(tls):
    with asyncio.Runner(loop_factory=windows_loop) as runner:
        assert isinstance(runner.get_loop(), asyncio.SelectorEventLoop)
        assert runner.run(ask(at(tls))) == (True,)


async def test_a_batch_counts_the_rows_that_it_changed(store):
    notes = schema.notes
    change = notes.update().where(notes.c.name == sa.bindparam("which")).values(value="new")
    async with store.database.write() as connection:
        await connection.execute(notes.insert(), [{"name": name, "value": ""} for name in "ab"])
        changed = await connection.execute(change, [{"which": name} for name in "abc"])
    assert changed.rowcount == 2


async def test_connect_timeout_is_obeyed(monkeypatch):
    monkeypatch.setattr("storage.db.database.PATIENCE", 600)
    held = []
    async with await asyncio.start_server(lambda _, w: held.append(w), "127.0.0.1") as silent:
        port = silent.sockets[0].getsockname()[1]
        with pytest.raises(StorageError, match="timeout expired"):
            async with asyncio.timeout(30):
                await ask(f"postgresql://me@127.0.0.1:{port}/db?connect_timeout=1")
        held[0].close()


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ("sslmode=require&channel_binding=require", "channel binding required"),
        ("gssencmode=require", "(?i)gss"),
        ("require_auth=scram-sha-256", "authentication method requirement"),
        ("command_timeout=9", "'command_timeout' is unknown"),
        ("sslmode:require", "'sslmode:require' is unknown"),
        ("sslmode=", "invalid sslmode"),
        ("sslmode=required", "invalid sslmode"),
        ("ssl=true", "'ssl' is unknown"),
        ("sslmode=require&sslmode=disable", "sslmode is given twice"),
        ("sslrootcert=ca.pem", "sslrootcert names is missing"),
        ("sslmode=require&sslrootcert=missing.pem", "sslrootcert names is missing"),
        ("sslmode=require&sslrootcert=system", "weak sslmode"),
        ("sslrootcert=system&sslcrl=revoked.pem", "sslcrl names is missing"),
        ("connect_timeout=soon", "connect_timeout"),
    ],
)
async def test_what_cannot_be_obeyed_is_refused_by_name(tls, options, why):
    """This user logs in without a password, which channel binding and require_auth forbid."""
    with pytest.raises(StorageError, match=why):
        await ask(at(tls, options))


@pytest.mark.parametrize("password", PASSWORDS)
@pytest.mark.parametrize("options", ["", "?application_name=a@b"])
def test_a_password_is_read_whole(password, options):
    address = Address.parse(f"postgresql://me:{password}@host:5/db{options}")
    assert (address.passwords, str(address)) == ([password], "postgresql://me:***@host:5/db")


@pytest.mark.parametrize(
    "rest",
    [
        "me:Xq7@Zk9/Zk9@host/db",
        "me:Xq7@Zk9?Zk9@host/db",
        "me:Xq7@host/db?Zk9=a@Zk9",
        "host:5/db?user=me@server&password=Xq7@Zk9",
        "host/db?password=Xq7&Zk9",
        "host/db&password=Xq7",
        "me:Xq7/db",
    ],
)
def test_no_part_of_a_password_is_shown(rest):
    try:
        shown = repr(Address.parse(f"postgresql://{rest}"))
    except StorageError as error:
        shown = str(error)
    assert "Xq7" not in shown and "Zk9" not in shown


async def test_behind_pgbouncer_in_transaction_mode(postgres, sqlite_address):
    restore("schema-0001.sql", sqlite_address)
    with postgres.pgbouncer() as port:
        address = Address.parse(postgres.new_database().replace(f":{postgres.port}/", f":{port}/"))
        copied = await copy_database(sqlite_address, address)
        async with opened(address) as store:

            async def count(table):
                await store.database.change(table.delete().where(sa.false()))
                return len(await store.database.rows(table.select()))

            tables = schema.metadata.sorted_tables * 5
            counts = await asyncio.gather(*map(count, tables))
            assert counts == [copied[table.name] for table in tables]


@pytest.mark.parametrize(
    ("options", "why"),
    [
        (f"sslrootcert={__file__}", "sslrootcert needs sslmode=verify-full"),
        ("host=a:5432&host=b:5432", "List them as host=a,b&port=5432,5432"),
        ("host=a,b&port=5432", "Give each host a port"),
        ("host=a&password=SEC&port=RET", "^port should be a number.$"),
    ],
)
def test_an_address_that_would_mislead_is_refused(options, why):
    with pytest.raises(StorageError, match=why):
        Address.parse(f"postgresql:///snakes?{options}")


def test_an_underscore_in_sslmode_is_read_as_a_dash():
    address = Address.parse("postgresql://host/snakes?sslmode=verify_full")
    assert address.url.query["sslmode"] == "verify-full"
