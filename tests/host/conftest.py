import pytest

from tests.host.room import Room


@pytest.fixture
def room(store):
    return Room(store)
