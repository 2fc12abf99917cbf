import pytest

from tests.wire.loopback import Loopback


@pytest.fixture
async def discord():
    async with Loopback().serving() as loopback:
        yield loopback
    assert loopback.violations == []
