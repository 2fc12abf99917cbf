"""Where Discord, a network and a host are less kind than the stand-ins. In virtual time."""

import asyncio
import re
import time

import aiohttp
import pytest
from sqlalchemy import event

from bot.chat.requests import reply
from bot.chat.sending.trouble import TROUBLE, in_time
from storage import schema
from storage.model.scope import Shard
from tests.dice import QUICKEST_WIN
from tests.wire import payloads
from tests.wire.network import Ending, Trip
from tests.wire.players import buttons, words
from tests.wire.rest import THINKING, Rejected
from tests.wire.simulation import CALLBACK, GUESTS, HOST, MODERATOR, POST, shows, simulated, stall
from tests.wire.virtual_time import in_virtual_time

GUEST, DAY = GUESTS[0], 86400


async def host_wins(channel, between=0):
    await channel.start_game(timer=0)
    for face in QUICKEST_WIN:
        channel.dice.load(face, 2)
        for player in (HOST, GUEST):
            if "Roll" in channel.offers:
                await asyncio.sleep(between)
                await channel.click("Roll", player, (channel.pings or [None])[-1])
                await channel.settle()


def countdown(channel):
    return int(re.search(r"<t:(\d+):R>", words(channel.board))[1]) - payloads.now()


@pytest.mark.parametrize("between", [0, 20, 61, 90], ids=["quick", "ping", "old board", "old ping"])
@in_virtual_time
async def test_no_message_refers_to_a_deleted_one(tmp_path, between):
    async with simulated(tmp_path) as channel:
        await host_wins(channel, between)
        assert "wins in 7 turns" in words(channel.board) and channel.discord.rest.dangling == []
        await channel.check()


@in_virtual_time
async def test_a_board_that_cannot_be_posted_after_all_answers_the_click(tmp_path):
    async with simulated(tmp_path) as channel:
        await channel.start_game(timer=0)
        await asyncio.sleep(61)
        forbid_posts(channel)
        await channel.click("Roll", HOST)
        truth = await channel.settle()
        assert truth.game.rolls == 1 and shows(channel.board, truth)


def forbid_posts(channel):
    handle = channel.discord.rest.handle

    def forbidding(method, path, body):
        if path.startswith("/channels"):
            raise Rejected(403, 50001, "Missing Access")
        return handle(method, path, body)

    channel.discord.rest.handle = forbidding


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


@pytest.mark.parametrize("lost", [False, True])
@in_virtual_time
async def test_a_large_file_follows_a_defer_and_costs_nothing_if_lost(tmp_path, monkeypatch, lost):
    def slow_line(request):
        size = sum(upload["size"] for upload in request.uploads)
        if lost and size:
            return Trip(lands=False, ending=Ending.DROPPED)
        return Trip(there=size / 1000)

    async with simulated(tmp_path) as channel:
        await host_wins(channel)
        monkeypatch.setattr(reply, "_SLOW_LINE", 1000)
        channel.discord.route = slow_line
        first = await channel.command(HOST, "verify")
        await asyncio.sleep(1)
        second = await channel.command(HOST, "verify")
        await asyncio.sleep(20)
        assert first.callback == THINKING and channel.discord.rest.late == 0
        assert bool(first.said[0]["attachments"]) is not lost
        assert ("did not reach" in first.private[0]) is lost
        assert ("Try again in" in second.private[0]) is not lost


@in_virtual_time
async def test_a_file_over_the_limit_is_answered_in_words(tmp_path):
    async with simulated(tmp_path) as channel:
        await host_wins(channel)
        channel.discord.vary = lambda sent: sent | {"attachment_size_limit": 1000}
        answer = await (await channel.command(HOST, "verify")).answer()
        assert "over Discord's limit" in answer["content"] and answer["embeds"]


@pytest.mark.parametrize("step", [-3600, 3600])
@in_virtual_time
async def test_a_step_of_the_wall_clock_changes_no_wait(tmp_path, monkeypatch, step):
    loop = asyncio.get_running_loop()
    monkeypatch.setattr(payloads, "now", lambda offset=loop.wall_offset: loop.time() + offset)
    async with simulated(tmp_path) as channel:
        await channel.start_game()
        await channel.command(HOST, "status")
        await asyncio.sleep(1)
        loop.wall_offset += step
        refused = await (await channel.command(HOST, "status")).answer()
        assert "Try again in 2 s" in refused["content"]
        await asyncio.sleep(50)
        assert channel.pings and (await channel.truth()).game.rolls == 0
        await asyncio.sleep(10)
        assert "Time ran out" in words(channel.board) and 55 < countdown(channel) <= 60


@pytest.mark.parametrize("ahead", [70, -70])
@in_virtual_time
async def test_a_host_whose_clock_is_wrong_edits_in_place_and_counts_down_truly(
    tmp_path, monkeypatch, ahead
):
    monkeypatch.setattr(payloads, "now", lambda: time.time() - ahead)
    async with simulated(tmp_path) as channel:
        await channel.start_game()
        channel.discord.requests.clear()
        await channel.click("Roll", HOST)
        await channel.settle()
        assert [request.matches(CALLBACK) for request in channel.discord.requests] == [True]
        assert 55 < countdown(channel) <= 60


@in_virtual_time
async def test_a_stalled_database_gets_an_apology_and_costs_no_turn(tmp_path):
    async with simulated(tmp_path) as channel:
        await channel.start_game(timer=20)
        stall(channel.store, 25)
        click = await channel.click("Roll", HOST)
        channel.discord.vary = lambda sent: sent | {"type": 4, "data": sent["data"] | typing}
        typing = {"options": [{"name": "board", "type": 3, "value": "ki", "focused": True}]}
        await channel.command(GUEST, "newgame")
        await asyncio.sleep(10)
        offered = [r.message["choices"] for r in channel.discord.requests if "choices" in r.message]
        assert [choice["value"] for choice in offered[0]] == ["kids"]
        assert "Sorry" in click.private[0]
        await asyncio.sleep(15 + 18)
        assert (await channel.truth()).game.rolls == 1 and countdown(channel) > 0


@in_virtual_time
async def test_a_timer_outlives_three_version_clashes(tmp_path):
    async with simulated(tmp_path) as channel:
        await channel.start_game()
        clashes = iter(range(3))

        def clash(connection, cursor, statement, parameters, context, many):
            """Another process got there first."""
            lost = (
                statement.startswith("UPDATE games SET version") and next(clashes, None) is not None
            )
            return statement + " AND 0" * lost, parameters

        writer = channel.store.database._writer.sync_engine
        event.listen(writer, "before_cursor_execute", clash, retval=True)
        await asyncio.sleep(100)
        assert list(clashes) == [] and (await channel.truth()).game.rolls == 1
        assert "Roll" in buttons(channel.board)


async def test_a_request_that_meets_the_closed_session_is_only_trouble():
    await (session := aiohttp.ClientSession()).close()
    with pytest.raises(TROUBLE):
        await in_time(session.get("http://127.0.0.1/"))
