import asyncio
import gc
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import pytest
from hypothesis import HealthCheck, settings

from bot.app import opened
from bot.host.runtime.worker_processes import WorkerProcesses
from engine.presets import daily_board
from storage.db.address import Address
from tests.postgres import Postgres

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")

# Many tests ask for the same few days, and a board takes longer to make than most tests take.
_MADE_ONCE = {daily_board: cache(daily_board)}


def pytest_collection_finish():
    # What was imported lives for ever, and walking it again and again slows every test.
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def inline_workers(request, monkeypatch):
    """Starting a worker takes longer than most tests. Jobs are still pickled, as a worker's are."""

    async def call(_processes, function, /, *args):
        function, args = pickle.loads(pickle.dumps((function, args)))
        function = _MADE_ONCE.get(function, function)
        return pickle.loads(pickle.dumps(await asyncio.to_thread(function, *args)))

    if not request.node.get_closest_marker("real_workers"):
        monkeypatch.setattr(WorkerProcesses, "call", call)


@pytest.fixture(scope="session")
def postgres():
    with Postgres.running() as server:
        yield server


def _migrate(address):
    async def migrate():
        async with opened(address):
            pass

    with ThreadPoolExecutor() as thread:  # A test's own event loop may be running.
        thread.submit(asyncio.run, migrate()).result()


@pytest.fixture(scope="session")
def migrated_file(tmp_path_factory):
    """Empty and up to date. Copying it is much quicker than migrating."""
    _migrate(address := Address.of_file(tmp_path_factory.mktemp("migrated") / "snakes.db"))
    return address.path


@pytest.fixture(scope="session")
def migrated_database(postgres):
    _migrate(Address.parse(url := postgres.new_database()))
    return url


@pytest.fixture
def sqlite_address(tmp_path):
    return Address.of_file(tmp_path / "snakes.db")


@pytest.fixture(params=["sqlite", "postgres"])
def address(request, sqlite_address):
    if request.param == "sqlite":
        return sqlite_address
    return Address.parse(request.getfixturevalue("postgres").new_database())


@pytest.fixture(params=["sqlite", "postgres"])
def migrated_address(request, sqlite_address):
    if request.param == "sqlite":
        shutil.copy(request.getfixturevalue("migrated_file"), sqlite_address.path)
        return sqlite_address
    template = request.getfixturevalue("migrated_database")
    return Address.parse(request.getfixturevalue("postgres").new_database(template))


@pytest.fixture
async def store(migrated_address):
    """Tests that take this run on both databases."""
    async with opened(migrated_address) as store:
        yield store
