import logging

import pytest


@pytest.fixture
def lines(caplog):
    caplog.set_level(logging.INFO, "bot.operating.play_log")
    return lambda: [
        each.getMessage() for each in caplog.records if each.name == "bot.operating.play_log"
    ]


async def test_a_game_has_two_lines_and_a_lobby_none(world, lines):
    await world.lobby()
    await world.run(world.mod, "endgame")
    await world.host_wins()
    game, place = await world.match(), f"server {world.guild.id}, channel {world.channel.id}"
    assert lines() == [f"Game {game.id} {verb}: {place}" for verb in ("started", "ended")]


async def test_a_race_has_two_lines_through_a_pause_and_a_restart(world, lines):
    await world.run(world.host, "race", board="kids", minutes=1)
    await world.run(world.mod, "pause")
    await world.run(world.mod, "resume")
    await world.restart()
    await world.enter(world.guest)
    race = await world.store.races.in_channel(world.channel.id)
    await world.wait(100)
    place = f"server {world.guild.id}, channel {world.channel.id}"
    assert lines() == [f"Race {race.id} {verb}: {place}" for verb in ("started", "ended")]


async def test_a_daily_race_starts_once(world, lines):
    for member in (world.host, world.guest):
        await world.private(member, "daily")
    (race,) = await world.store.races.live(world.guild.id)
    assert lines() == [f"Race {race.id} started: server {world.guild.id}"]
