"""What the commands of a game say to a runner, and of a race that is open or voided."""

import pytest

from bot.host.games.chance import Chance
from tests.chat.test_races import SameDice
from tests.chat.world import picks, private


@pytest.fixture
def dice():
    same = SameDice()
    same.chance = Chance(roller=lambda seed, salt: same)
    return same


async def begin(world, kind):
    if kind == "daily":
        return (await world.guest.slash(world.channel, "daily")).response
    await world.run(world.host, "race")
    return await world.enter(world.guest)


@pytest.mark.parametrize("kind", ["race", "daily"])
async def test_commands_find_the_run_under_way(world, kind):
    run = await begin(world, kind)
    other = world.guild.create_text_channel("other")
    assert ("Race 1" if kind == "race" else "Daily · ") in await world.private(
        world.guest, "status"
    )
    assert "Turn 1" in await world.private(world.guest, "status", other)
    for place in (world.channel, other):
        assert picks((await world.guest.slash(place, "roll")).response) == picks(run)
        assert "no seat to give up" in await world.private(world.guest, "leave", place)
        await world.wait(4)
    assert "Turn 2" in await world.private(world.guest, "roll", keep=2)
    for command in ("roll", "status", "leave"):
        assert "no game" in await world.private(world.third, command, other)


async def test_a_daily_run_takes_no_command_from_a_game_or_after_its_end(world):
    run = await begin(world, "daily")
    await world.lobby(world.third)
    assert "no seat in this game" in await world.private(world.guest, "leave")
    assert "not started" in await world.private(world.guest, "roll", keep=2)
    await world.run(world.host, "endgame")
    await world.finish(world.guest, run)
    assert "no game" in await world.private(world.guest, "roll")


@pytest.mark.parametrize("kind", ["race", "daily"])
async def test_an_option_that_a_run_cannot_follow_is_refused(world, kind):
    run = await begin(world, kind)
    answer = await world.guest.slash(world.channel, "roll", keep=99)
    assert "not on offer" in private(answer) and picks(answer.response) == picks(run)
    assert "no Double" in await world.private(world.guest, "roll", keep=2, double=True)
    assert "Turn 1" in await world.private(world.guest, "roll")


async def test_todays_daily_is_open_until_midnight(world):
    await begin(world, "daily")
    for command in ("replay", "snakesmod void"):
        assert "open until midnight" in await world.private(world.mod, command, game=1)


async def test_a_voided_race_is_not_shown_as_a_win(world):
    await world.run_race(world.guest, world.third)
    result = world.live
    await world.confirm(world.admin, "snakesmod void", game=1)
    own = private(await world.click(world.guest, "My result", result))
    assert "voided" in own and "Your place" not in own
    assert "voided" in await world.run(world.guest, "replay")
    assert "voided" in await world.private(world.guest, "verify")
