"""Avatars over HTTP, from the loopback stand-in for Discord's CDN."""

import pytest

from bot.chat.sending import cdn
from bot.host.games.avatars import MOST_BYTES
from bot.picture import UnusableAvatar
from tests.picture.avatars import busy
from tests.wire.loopback import Fault
from tests.wire.players import Channel
from tests.wire.process import Process


@pytest.mark.parametrize(
    "answer",
    [None, bytes(MOST_BYTES + 1), Fault.DROPPED_BEFORE],
    ids=["missing", "oversized", "dropped"],
)
async def test_a_download_that_fails_is_refused_without_naming_the_member(discord, answer):
    address = discord.settings["DISCORD_CDN_BASE"] + "/avatars/12345678/{}.png"
    discord.avatars |= {"bad": answer, "largest": bytes(MOST_BYTES)}
    async with cdn.downloading() as fetch:
        with pytest.raises(UnusableAvatar) as refused:
            await fetch(address.format("bad"))
        assert "12345678" not in str(refused.value)
        assert len(await fetch(address.format("largest"))) == MOST_BYTES


async def test_the_process_draws_an_avatar_and_plays_on_while_another_hangs(discord, tmp_path):
    channel = Channel(discord, board="kids", timer=0)
    worn = {channel.host: "a_moving", channel.guest: "hung"}
    discord.avatars |= {"a_moving": busy(1, grain=128), "hung": Fault.HUNG_BEFORE}

    def with_avatar(payload):
        user = payload["member"]["user"]
        user["avatar"] = worn[int(user["id"])]
        return payload

    discord.vary = with_avatar
    async with Process.bot(tmp_path, discord).running() as process:
        await discord.connected(channel.id)
        await channel.play_until("Rematch")
        # Two plain tokens on a podium take under 35 kB.
        assert channel.board["attachments"][0]["size"] > 36_000
    assert set(discord.avatars_asked) == {
        f"/avatars/{user}/{name}.png?size=256" for user, name in worn.items()
    }
    assert "Traceback" not in process.log
