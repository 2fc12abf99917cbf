"""The fault run's members play on after any moderation, so a stuck table is the bot's doing."""

import asyncio
import itertools

from tests.wire.faults.members import ACTS, Moderators, Table
from tests.wire.outages import FailingNetwork, running
from tests.wire.players import words
from tests.wire.virtual_time import in_virtual_time


@in_virtual_time
async def test_a_table_starts_a_game_whatever_a_moderator_did_in_its_lobby(tmp_path):
    discord = FailingNetwork()
    mods = Moderators()
    cases = itertools.product((1, 2), ("host", "guest"), sorted(set(ACTS)))
    tables = {case: Table(discord, mods, n, board="kids", timer=0) for n, case in enumerate(cases)}
    stuck = {}
    async with running(tmp_path, discord):
        for (seated, whom, act), table in tables.items():
            for _ in range(seated):
                await table.step()
            await (await mods.do(act, table, getattr(table, whom))).answer()
            for _ in range(8):
                await asyncio.sleep(2)  # Outwaits the cooldown on opening a game.
                asked = await table.step()
                if "Roll" in table.offers:
                    break
            else:
                stuck[seated, whom, act] = asked.private, words(table.board)
    assert stuck == {}
