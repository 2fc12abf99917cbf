import pytest
from hypothesis import HealthCheck, settings

from bot.app import opened
from storage.address import Address
from tests.postgres import Postgres

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def postgres():
    with Postgres.running() as server:
        yield server


@pytest.fixture
def sqlite_address(tmp_path):
    return Address.of_file(tmp_path / "snakes.db")


@pytest.fixture(params=["sqlite", "postgres"])
def address(request, sqlite_address):
    if request.param == "sqlite":
        return sqlite_address
    return Address.parse(request.getfixturevalue("postgres").new_database())


@pytest.fixture
async def store(address):
    """Tests that take this run on both databases."""
    async with opened(address) as store:
        yield store
