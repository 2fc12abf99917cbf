"""A tile race's files and forms, with each request checked against Discord's API description."""

import random

import pytest

from tests.wire.faults.tile_members import Club
from tests.wire.players import buttons, title, words
from tests.wire.simulation import MODERATOR, simulated, stall
from tests.wire.virtual_time import in_virtual_time

PICTURE = b"\x89PNG" + bytes(100)


@pytest.mark.parametrize("database_takes", [0, 2.5])
@in_virtual_time
async def test_a_proof_by_form_is_rejected_in_place_and_keeps_its_picture(tmp_path, database_takes):
    async with simulated(tmp_path) as channel:
        discord = channel.discord
        discord.validate = True
        club = Club(discord, random.Random(1))
        club.id, user = channel.id, club.teammates[0].user
        await club.begin()
        channel.dice.load(1)
        move = await (await club.command(user, "roll")).answer()

        async def fill_in(label, member, message, moderator=False, **values):
            await (opened := await club.click(label, member, message, moderator)).answer()
            stall(channel.store, database_takes)
            sent = await discord.fill_in(opened, moderator, **values)
            await channel.settle(quiet=3)
            return "".join(sent.private)

        expired = discord.upload("photo.png", PICTURE)
        discord.uploads.clear()
        assert "could not download" in await fill_in("Send proof", user, move, picture=expired)
        picture = discord.upload("photo.png", PICTURE)
        assert "is posted" in await fill_in("Send proof", user, move, picture=picture)
        await fill_in("Reject", MODERATOR, club.proofs[0], moderator=True, text="Too dark")

        (proof,) = [message for message in club.messages if title(message).startswith("📸")]
        assert "Too dark" in words(proof) and not buttons(proof)
        assert [each["size"] for each in proof["attachments"]] == [len(PICTURE)]
