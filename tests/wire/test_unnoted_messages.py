"""A message is up in Discord, but its id is not in the database yet."""

import asyncio
import random

from storage.db.database import PATIENCE
from tests.wire.faults.tile_members import Club
from tests.wire.network import Trip
from tests.wire.simulation import CALLBACK, GUESTS, HOST, POST, simulated
from tests.wire.virtual_time import in_virtual_time


@in_virtual_time
async def test_a_race_whose_card_cannot_be_noted_is_neither_denied_nor_shown_twice(tmp_path):
    async with simulated(tmp_path) as channel:
        answering = channel.discord.once(CALLBACK, Trip(back=0.5))
        asked = await channel.command(HOST, "race")
        await answering
        async with channel.store.database.write():
            await asyncio.sleep(PATIENCE + 2)
        await asyncio.sleep(20)
        race = await channel.store.races.in_channel(channel.id)
        assert asked.private == []
        assert [card["id"] for card in channel.boards] == [str(race.card_id)]


@in_virtual_time
async def test_no_board_refers_to_a_lobby_that_a_kill_would_forget(tmp_path):
    async with simulated(tmp_path) as channel:
        channel.discord.once(CALLBACK, Trip(back=2))
        await channel.command(HOST, "newgame", timer=0)
        # The refused second Join tells the bot which message the lobby is.
        for label, user in (("Join", GUESTS[0]), ("Join", GUESTS[0]), ("Start", HOST)):
            await asyncio.sleep(0.3)
            await channel.click(label, user)
        await asyncio.sleep(0.3)
        match = await channel.store.games.latest(channel.id)
        assert match.started and match.messages.lobby_id is None
        assert not any("message_reference" in each for each in channel.discord.messages(channel.id))
        await asyncio.sleep(2)
        await channel.check()


@in_virtual_time
async def test_a_proof_whose_message_cannot_be_noted_is_not_denied(tmp_path):
    async with simulated(tmp_path) as channel:
        club = Club(channel.discord, random.Random(1))
        club.id, user = channel.id, club.teammates[0].user
        await club.begin()
        channel.dice.load(1)
        await (await club.command(user, "roll")).answer()
        await channel.settle()
        posting = channel.discord.once(POST, Trip(back=0.5))
        asked = await club.command(user, "submit", note="Done")
        await posting
        async with channel.store.database.write():
            await asyncio.sleep(PATIENCE + 2)
        assert "is posted" in asked.private[-1] and len(club.proofs) == 1
