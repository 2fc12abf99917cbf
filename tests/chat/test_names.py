"""An embed shows a mention as a bare id to many readers, so it writes names."""

import pytest

from bot.chat import markup
from tests.chat.world import text
from tests.storage.matches import store_win


def rename(world, member, nick):
    world.env.backend.get_member(world.guild.id, member.id).nick = nick


async def test_no_embed_holds_a_mention(world):
    await world.host_wins()
    for command in ("leaderboard", "stats", "history"):
        await world.guest.slash(world.channel, command)
    await world.third.slash(world.channel, "leaderboard")
    await world.game()
    await world.run(world.mod, "pause")
    await world.private(world.mod, "snakesmod games")
    await world.confirm(world.admin, "snakesmod reset", member=world.host)
    bodies = [request.json for request in world.env.http_requests if isinstance(request.json, dict)]
    embeds = str([body.get("data", body).get("embeds") for body in bodies])
    assert "HOST" in embeds and "MOD" in embeds and "<@" not in embeds


async def test_a_name_is_refreshed_when_its_player_acts_and_outlives_a_restart(world):
    await world.host_wins()
    await world.game()
    rename(world, world.host, "Renamed")
    before = len(world.requests())
    await world.roll(world.host)
    assert "Renamed" in text(world.live) and len(world.requests(before)) == 1
    await world.restart()
    assert "Renamed **1 point**" in await world.run(world.guest, "leaderboard")


async def test_a_result_from_before_names_falls_back_to_a_mention_until_its_player_acts(world):
    await store_win(world.store, world.host.id, world.guest.id, guild_id=world.guild.id)
    assert f"{world.host.mention} **1 point**" in await world.run(world.third, "leaderboard")
    await world.run(world.host, "stats")
    assert "HOST **1 point**" in await world.run(world.guest, "leaderboard")


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("**bold** @everyone", "\\*\\*bold\\*\\* @\u200beveryone"),
        ("x" * 32, "x" * 23 + "…"),
        ("\u202eevil", "evil"),
        ("שלום", "\u2068שלום\u2069"),
        ("discord.gg/spam", "discord\u200b.gg/spam"),
        ("1. first", "1\u200b. first"),
        ("\u200b \u200b", "<@5>"),
    ],
)
def test_a_name_stays_text(name, shown):
    assert markup.name(5, name) == shown
