"""A tile race's files and forms, with each request checked against Discord's API description."""

import random

from tests.wire.faults.tile_members import Club
from tests.wire.players import buttons, words
from tests.wire.simulation import MODERATOR, simulated
from tests.wire.virtual_time import in_virtual_time

PICTURE = b"\x89PNG" + bytes(100)


@in_virtual_time
async def test_a_picture_sent_by_form_outlasts_its_link_and_a_rejection(tmp_path):
    async with simulated(tmp_path) as channel:
        discord = channel.discord
        discord.validate = True
        club = Club(discord, random.Random(1))
        club.id, user = channel.id, club.teammates[0].user
        await club.begin()
        channel.dice.load(1)
        move = await (await club.command(user, "roll")).answer()

        async def send(picture):
            await (opened := await club.click("Send proof", user, move)).answer()
            return words(await (await discord.fill_in(opened, picture=picture)).answer())

        expired = discord.upload("photo.png", PICTURE)
        discord.uploads.clear()
        assert "could not download" in await send(expired)
        assert "is posted" in await send(discord.upload("photo.png", PICTURE))

        (proof,) = club.proofs
        await (opened := await club.click("Reject", MODERATOR, proof, moderator=True)).answer()
        await discord.fill_in(opened, moderator=True, text="Too dark")
        await channel.settle()
        assert "Too dark" in words(proof) and not buttons(proof)
        assert [each["size"] for each in proof["attachments"]] == [len(PICTURE)]
