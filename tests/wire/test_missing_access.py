"""Games go on where the bot may not post, or is not a member of the server."""

import asyncio

from storage import schema
from storage.model.scope import Shard
from tests.wire import payloads
from tests.wire.players import words
from tests.wire.rest import Rejected
from tests.wire.simulation import (
    GUESTS,
    HOST,
    MODERATOR,
    POST,
    host_wins,
    shows,
    simulated,
)
from tests.wire.virtual_time import in_virtual_time

GUEST, DAY = GUESTS[0], 86400


def forbid_posts(channel):
    handle = channel.discord.rest.handle

    def forbidding(method, path, body):
        if path.startswith("/channels"):
            raise Rejected(403, 50001, "Missing Access")
        return handle(method, path, body)

    channel.discord.rest.handle = forbidding


@in_virtual_time
async def test_a_board_that_cannot_be_posted_after_all_answers_the_click(tmp_path):
    async with simulated(tmp_path) as channel:
        await channel.start_game(timer=0)
        await asyncio.sleep(61)
        forbid_posts(channel)
        await channel.click("Roll", HOST)
        truth = await channel.settle()
        assert truth.game.rolls == 1 and shows(channel.board, truth)


@in_virtual_time
async def test_a_private_thread_is_not_promised_an_auto_roll_again_after_a_403(tmp_path):
    about = {
        "archived": False,
        "auto_archive_duration": 60,
        "archive_timestamp": "2026-01-01T00:00",
    }
    thread = {"type": 12, "parent_id": "5", "owner_id": "6", "thread_metadata": about}
    thread |= {"message_count": 0, "member_count": 2}
    async with simulated(tmp_path) as channel:
        channel.id = channel.discord.add_channel()  # The gateway has not told the bot of it.
        channel.discord.vary = lambda sent: (
            sent
            | {
                "channel": sent["channel"] | thread,
                "app_permissions": str(int(sent["app_permissions"]) | 1 << 38),
            }
        )
        forbid_posts(channel)
        await channel.start_game()
        assert "auto-roll" in words(channel.board)
        for player in (HOST, GUEST, HOST):
            await asyncio.sleep(20)
            await channel.click("Roll", player)
            await channel.settle()
            assert "auto-roll" not in words(channel.board)
        assert sum(request.matches(POST) for request in channel.discord.requests) == 1


@in_virtual_time
async def test_commands_without_the_bot_say_so_and_still_play(tmp_path):
    async with simulated(tmp_path, bot_member=False) as channel:
        await channel.open_lobby()
        assert "not me" in words(channel.board) and "scope=bot" in words(channel.board)
        await asyncio.sleep(15 * 60 + 1)
        assert not (await channel.truth()).live
        await host_wins(channel)
        assert "wins in 7 turns" in words(channel.board)
        assert not any(request.matches(POST) for request in channel.discord.requests)

        member = {"name": "member", "type": 6, "value": str(GUEST)}
        ban = {"name": "snakesmod", "options": [{"name": "ban", "type": 1, "options": [member]}]}
        ban["resolved"] = {"users": {str(GUEST): payloads.user(GUEST)}}
        vary = channel.discord.vary
        channel.discord.vary = lambda sent: vary(sent) | {"data": sent["data"] | ban}
        banning = await channel.command(MODERATOR, "snakesmod")
        assert "can no longer play" in (await banning.answer())["content"]


@in_virtual_time
async def test_a_server_that_plays_without_the_bot_is_never_purged(tmp_path):
    async with simulated(tmp_path, bot_member=False) as channel:
        await host_wins(channel)
        for _ in range(3):
            await asyncio.sleep(2 * DAY)
            (session,) = channel.discord.gateway._sessions.values()
            await session.dispatch("RESUMED", {})
            await asyncio.sleep(20 * DAY)
            assert await channel.store.erasure.removed(Shard(), payloads.APPLICATION)
            await channel.command(HOST, "leaderboard")
        assert len(await channel.store.database.rows(schema.results.select())) == 2
