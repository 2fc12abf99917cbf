"""A database that stalls, or that another process writes first, costs no turn."""

import asyncio

from sqlalchemy import event

from tests.wire.players import buttons
from tests.wire.simulation import (
    GUESTS,
    HOST,
    countdown,
    simulated,
    stall,
)
from tests.wire.virtual_time import in_virtual_time

GUEST = GUESTS[0]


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
