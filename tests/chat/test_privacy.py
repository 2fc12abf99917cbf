from simcord.backend import serializers

from storage import schema
from storage.model.calendar import week_of
from storage.model.settings import Holder
from tests.chat.test_tile_races import begin, roll
from tests.chat.world import private, text

DAY = 86400


async def rows(world):
    return {
        table.name: await world.store.database.rows(table.select())
        for table in schema.metadata.sorted_tables
        if table is not schema.notes
    }


def remove(world):
    world.env.backend.emit("GUILD_DELETE", {"id": str(world.guild.id)})


async def test_forgetme_erases_one_person_and_lifts_no_ban(world):
    await world.host_wins()
    await world.private(world.mod, "snakesmod ban", member=world.host)
    asked = await world.host.slash(world.channel, "forgetme")
    assert "erased" in text((await world.host.click(asked.response, label="Confirm")).response)
    left = await rows(world)
    assert [name for name in left if str(world.host.id) in repr(left[name])] == ["bans"]
    assert "🏆 A former player" in await world.private(world.guest, "history")
    assert "0 wins · 1 game" in await world.run(world.guest, "stats")


async def test_forgetme_is_refused_while_seated_even_after_asking(world):
    asked = await world.guest.slash(world.channel, "forgetme")
    await world.lobby()
    assert "You have a seat" in await world.private(world.guest, "forgetme")
    assert "You have a seat" in private(await world.guest.click(asked.response, label="Confirm"))


async def test_a_game_that_goes_on_does_not_bring_back_someone_who_left_and_was_erased(world):
    await world.game(world.guest, world.third, board="gentle")
    await world.run(world.third, "leave")
    asked = await world.third.slash(world.channel, "forgetme")
    await world.third.click(asked.response, label="Confirm")
    while (match := await world.match()).live:
        await world.roll((world.host, world.guest)[match.game.current.id])
    left = await rows(world)
    assert len(left["results"]) == 2 and str(world.third.id) not in repr(left)


async def test_a_servers_data_goes_thirty_days_after_removal(world):
    await begin(world)
    await roll(world, world.host, 1)
    await world.confirm(world.mod, "endgame")
    await world.wait(5)
    await world.host_wins()
    await world.private(world.mod, "boards add", name="ours", file=("b.txt", b"4 -> 14"))
    await world.private(world.mod, "snakesmod ban", member=world.third)
    await world.daily(world.guest)
    await world.wait(7 * DAY)  # The week's champion is noted.
    this_week = week_of(int(world.env.now().timestamp() // DAY))
    await world.store.champions.add(world.guild.id, Holder(world.host.id, 1), this_week)
    await world.game()
    remove(world)
    await world.wait(30 * DAY - 10)
    assert all((await rows(world)).values())
    await world.wait(20)
    assert not any((await rows(world)).values())


async def test_a_game_waits_untouched_while_the_bot_is_removed(world):
    await world.game()
    remove(world)
    await world.wait(8 * DAY)
    backend = world.env.backend
    guild = serializers.guild_create_payload(backend, backend.get_guild(world.guild.id))
    backend.emit("GUILD_CREATE", guild)
    await world.wait(61)
    assert (await world.match()).game.rolls == 1


async def test_rejoining_cancels_the_deletion(world):
    await world.host_wins()
    remove(world)
    await world.wait(29 * DAY)
    backend = world.env.backend
    backend.emit(
        "GUILD_CREATE", serializers.guild_create_payload(backend, backend.get_guild(world.guild.id))
    )
    await world.wait(60 * DAY)
    assert "1 win" in await world.run(world.host, "leaderboard")


async def test_a_removal_while_the_bot_was_off_counts_from_when_it_is_seen(world):
    await world.host_wins()
    del world.env.backend.guilds[world.guild.id]
    await world.restart(downtime=40 * DAY)
    await world.wait(20 * DAY)
    await world.restart()
    await world.wait(9 * DAY)
    assert (await rows(world))["results"]
    await world.wait(2 * DAY)
    assert not any((await rows(world)).values())
