"""What is damaged, or from a later release, stops as little as it can."""

import json

import pytest

from bot.operating.doctor import examine
from storage import schema
from tests.chat.world import private, text


@pytest.mark.parametrize("newer", [{"format": 99}, {"recent": [[{"event": "Teleported"}]]}])
async def test_a_game_from_a_newer_release_is_left_untouched(world, newer):
    await world.game()
    database = world.store.database
    (row,) = await database.rows(schema.games.select())
    snapshot = json.dumps(json.loads(row.snapshot) | newer).encode()
    await database.change(schema.games.update().values(snapshot=snapshot))
    await world.restart()
    assert "newer release" in private(await world.click(world.host, "Roll"))
    assert "newer release" in await world.private(world.third, "newgame")
    await world.wait(120)
    assert (await database.rows(schema.games.select()))[0].snapshot == snapshot
    await database.change(schema.games.update().values(snapshot=row.snapshot))
    await world.restart()
    await world.roll(world.host, 2)
    assert "rolled 2" in text(world.live)


@pytest.mark.parametrize(
    ("stored", "seats"), [(b'{"timer": "soon", "rules": {"max_players": 3}}', 3), (b"\xff{", 6)]
)
async def test_damaged_settings_stop_nothing_and_are_named(
    world, monkeypatch, tmp_path, stored, seats
):
    await world.private(world.admin, "settings")
    await world.store.database.change(schema.servers.update().values(settings=stored))
    await world.restart()
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DISCORD_TOKEN", raising=False)
    monkeypatch.setenv("DATABASE_URL", "sqlite:///snakes.db")
    assert f"Players (1/{seats})" in await world.run(world.host, "newgame")
    assert "`timer`" in await world.private(world.admin, "settings")
    finding = (await examine())[1]
    assert not finding.sound and str(world.guild.id) in finding.words
    assert "damaged" not in await world.private(world.admin, "settings", clear="rules")
    assert (await examine())[1].sound


async def test_a_damaged_board_can_be_listed_past_and_removed(world):
    await world.private(world.mod, "boards add", name="ours", file=("b.txt", b"4 -> 14"))
    await world.store.database.change(schema.boards.update().values(board=b"{"))
    assert "classic" in await world.private(world.host, "boards list")
    assert await world.store.boards.with_damaged_boards() == [world.guild.id]
    assert "Removed" in await world.confirm(world.mod, "boards remove", name="ours")
