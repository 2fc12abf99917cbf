"""A slow answer, when its interaction has had its callback already or the network fails."""

import asyncio

import discord
import pytest

from bot.chat.requests import reply
from tests.wire import payloads
from tests.wire.network import HANG, Ending, Trip
from tests.wire.players import buttons, words
from tests.wire.rest import EPHEMERAL, LOADING, MESSAGE, THINKING
from tests.wire.simulation import CALLBACK, GUESTS, HOST, POST, host_wins, simulated, stall
from tests.wire.virtual_time import in_virtual_time

LOOK, FILL, DELETE = "GET /webhooks", "PATCH /webhooks", "DELETE /webhooks"
DROPPED = Trip(ending=Ending.DROPPED)
NEVER_LANDS = Trip(lands=False, ending=Ending.DROPPED)
# The seconds that the database stalls, and what becomes of the requests meanwhile.
LOST_RECEIPTS = {
    "dropped": (6, [(CALLBACK, DROPPED)]),
    "bad gateway": (6, [(CALLBACK, Trip(ending=Ending.BAD_GATEWAY))]),
    "dropped twice": (4, [(CALLBACK, DROPPED), (CALLBACK, DROPPED)]),
    "silence": (4, [(CALLBACK, Trip(ending=Ending.SILENCE))]),
    "the look fails": (4, [(CALLBACK, DROPPED), (LOOK, DROPPED)]),
    "the look hangs": (4, [(CALLBACK, DROPPED), (LOOK, HANG)]),
    "done during the look": (2.1, [(CALLBACK, DROPPED), (LOOK, Trip(back=0.2))]),
    "the next step is dropped": (4, [(FILL, DROPPED), (DELETE, DROPPED)]),
    "the next step never lands": (4, [(FILL, NEVER_LANDS), (DELETE, NEVER_LANDS)]),
}
# The first is only deferred, and the second also gets an apology.
stalls = pytest.mark.parametrize("seconds", [4, 12])


async def roll_answered_elsewhere(channel, user, seconds, kind, **data):
    """As by the process from before a restart. Gives the interaction once the bot is done."""
    await channel.start_game(timer=0)
    stall(channel.store, seconds)
    asked = await channel.command(user, "roll")
    path = f"/interactions/{asked.id}/interaction-token-{asked.id}/callback"
    channel.discord.rest.handle("POST", path, {"type": kind, "data": data})
    await asyncio.sleep(seconds + 5)
    return asked


@stalls
@pytest.mark.parametrize("kind", [MESSAGE, THINKING])
@in_virtual_time
async def test_a_private_message_is_not_taken_for_the_board(tmp_path, seconds, kind):
    async with simulated(tmp_path) as channel:
        asked = await roll_answered_elsewhere(channel, HOST, seconds, kind, flags=EPHEMERAL)
        assert (await channel.truth()).game.rolls == 1 and not asked.original["flags"] & LOADING
        await channel.check()


@stalls
@in_virtual_time
async def test_a_public_answer_is_neither_overwritten_nor_deleted(tmp_path, seconds):
    async with simulated(tmp_path) as channel:
        asked = await roll_answered_elsewhere(channel, GUESTS[1], seconds, MESSAGE, content="First")
        assert "First" in [each["content"] for each in channel.discord.messages(channel.id)]
        assert "no seat" in asked.private[-1]


@in_virtual_time
async def test_a_private_message_is_not_taken_for_the_board_when_the_look_fails(tmp_path):
    async with simulated(tmp_path) as channel:
        channel.discord.once(LOOK, DROPPED)
        await roll_answered_elsewhere(channel, HOST, 4, MESSAGE, flags=EPHEMERAL)
        await channel.check()


@pytest.mark.parametrize("case", LOST_RECEIPTS)
@pytest.mark.parametrize("user", [HOST, GUESTS[1]], ids=["move", "refusal"])
@in_virtual_time
async def test_a_placeholder_whose_receipt_was_lost_is_still_the_bots_own(tmp_path, case, user):
    seconds, trips = LOST_RECEIPTS[case]
    async with simulated(tmp_path) as channel:
        await channel.start_game(timer=0)
        stall(channel.store, seconds)
        for request, trip in trips:
            channel.discord.once(request, trip)
        asked = await channel.command(user, "roll")
        await asyncio.sleep(10)
        await channel.check()
        assert all(m["embeds"] or m in channel.pings for m in channel.discord.messages(channel.id))
        assert "rolled" in words(asked.original) if user == HOST else "no seat" in asked.private[-1]


async def challenge_slowly(channel, seconds):
    def with_the_rival(payload):
        rival = {str(channel.guest): payloads.member(channel.guest)}
        payload["data"]["resolved"]["members"] = rival
        return usual(payload)

    usual, channel.discord.vary = channel.discord.vary, with_the_rival
    stall(channel.store, seconds)
    await channel.command(HOST, "challenge", player=payloads.Member(channel.guest))
    await asyncio.sleep(seconds + 30)


def assert_one_challenge_and_one_ping(channel):
    (lobby,) = channel.discord.messages(channel.id)
    assert "Accept" in buttons(lobby) and channel.discord.rest.notified == [channel.guest]


@pytest.mark.parametrize("seconds", [0, 4, 12])
@pytest.mark.parametrize("bot_member", [True, False])
@in_virtual_time
async def test_a_challenge_pings_once_however_slow_it_is(tmp_path, seconds, bot_member):
    async with simulated(tmp_path, bot_member) as channel:
        await challenge_slowly(channel, seconds)
        assert_one_challenge_and_one_ping(channel)


@pytest.mark.parametrize("case", [*LOST_RECEIPTS, "the post gets no answer"])
@in_virtual_time
async def test_a_slow_challenge_pings_once_when_the_network_fails(tmp_path, case):
    seconds, trips = LOST_RECEIPTS.get(case, (4, [(POST, Trip(ending=Ending.SILENCE))]))
    async with simulated(tmp_path) as channel:
        for request, trip in trips:
            channel.discord.once(request, trip)
        await challenge_slowly(channel, seconds)
        assert_one_challenge_and_one_ping(channel)


async def hide_from_all_but_the_host(channel):
    guild_id = channel.discord.guild_of[channel.id]
    view = str(discord.Permissions(view_channel=True).value)
    overwrites = [
        {"id": str(guild_id), "type": 0, "allow": "0", "deny": view},
        {"id": str(HOST), "type": 1, "allow": view, "deny": "0"},
    ]
    hidden = payloads.channel(guild_id, channel.id) | {"permission_overwrites": overwrites}
    await channel.discord.gateway.session(guild_id).dispatch("CHANNEL_UPDATE", hidden)


@pytest.mark.parametrize(
    ("trips", "heard"),
    [
        ([(CALLBACK, Trip(ending=Ending.SILENCE)), (LOOK, DROPPED)], "replay.gif"),
        ([(CALLBACK, DROPPED), (CALLBACK, DROPPED), (LOOK, DROPPED)], "replay.gif"),
        ([(DELETE, NEVER_LANDS), (DELETE, NEVER_LANDS)], "did not reach"),
        ([(DELETE, HANG)], "did not reach"),
    ],
)
@in_virtual_time
async def test_a_secret_replay_fills_no_public_placeholder(tmp_path, monkeypatch, trips, heard):
    async with simulated(tmp_path) as channel:
        await host_wins(channel)
        monkeypatch.setattr(reply, "SLOW_LINE", 1000)
        elsewhere = channel.discord.add_channel()
        await hide_from_all_but_the_host(channel)
        stall(channel.store, 2.5)
        for request, trip in trips:
            channel.discord.once(request, trip)
        asked = await channel.discord.command(elsewhere, HOST, "replay", game=1)
        await asyncio.sleep(60)
        assert heard in str(asked.said) and channel.discord.messages(elsewhere) == []
