"""Every member is shown under a name that can be seen, and that nobody beside them has."""

import pytest

from bot.chat import markup
from tests.chat.test_names import rename
from tests.chat.world import text

BLANKS = ["\u3164", "\u2800", "\u115f", "\u1160\uffa0", "\U0001d159", "\u200d" * 30 + "x"]


def twins(shown):
    """The different ways in which the name Sam is written."""
    return {part.split("`")[1] for part in shown.split("Sam")[1:] if part.startswith(" `#")}


@pytest.mark.parametrize("blank", BLANKS)
def test_a_stored_name_that_cannot_be_seen_is_a_mention(blank):
    assert markup.name(5, blank) == "<@5>"


async def test_a_member_with_an_invisible_nickname_is_shown_by_their_own_name(world):
    rename(world, world.host, "\u3164\u2800")
    await world.host_wins()
    assert "HOST" in text(world.live)
    assert "HOST **1 point**" in await world.run(world.guest, "leaderboard")
    assert "HOST 🏅 **1 point" in await world.run(world.guest, "stats", player=world.host)


@pytest.mark.parametrize("other", ["Sam", "Sam\u3164", "S\u200bam", " Sam\ufe0f", "\uff33am"])
def test_names_that_look_alike_get_as_much_of_their_ids_as_tells_them_apart(other):
    assert markup.name(71234, "Sam", [(71234, "Sam"), (85678, other)]) == "Sam `#1234`"
    assert markup.name(71234, "Sam", [(81234, other)]) == "Sam `#71234`"
    assert markup.name(71234, "Sam", [(71234, other), (5, "Pam"), (None, None)]) == "Sam"


async def test_two_members_with_one_name_differ_in_a_game_and_its_records(world):
    for member in (world.host, world.guest):
        rename(world, member, "Sam")
    await world.host_wins()
    assert len(twins(text(world.live))) == 2
    assert len(twins(await world.run(world.guest, "stats", player=world.host))) == 2
    assert len(twins(await world.run(world.guest, "leaderboard"))) == 2
    assert len(twins(await world.run(world.guest, "replay"))) == 2


async def test_two_members_with_one_name_differ_across_the_lines_of_a_list(world):
    for member in (world.host, world.third):
        rename(world, member, "Sam")
    other = world.guild.create_text_channel("other")
    await world.game()
    await world.run(world.third, "newgame", other)
    await world.run(world.third, "addbot", other)
    await world.run(world.third, "start", other)
    assert len(twins(await world.private(world.mod, "snakesmod games"))) == 2
    await world.run(world.mod, "endgame")
    await world.run(world.mod, "endgame", other)
    assert len(twins(await world.private(world.guest, "history"))) == 2


async def test_two_members_with_one_name_differ_in_a_race(world):
    for member in (world.guest, world.third):
        rename(world, member, "Sam")
    await world.run_race(world.guest, world.third)
    result = text(world.live)
    assert len(twins(result)) == 2 and "` wins the race" in result
    assert len(twins(await world.run(world.guest, "replay"))) == 2
