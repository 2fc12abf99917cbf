"""More arrives at once than the bot can take in hand."""

import asyncio

from bot.host.runtime.admission import MOST_IN_HAND
from tests.wire.simulation import simulated
from tests.wire.virtual_time import in_virtual_time


@in_virtual_time
async def test_a_burst_is_refused_at_the_door_and_a_refused_move_is_never_made(tmp_path):
    async with simulated(tmp_path) as channel:
        await channel.start_game(timer=0)
        crowd = [await channel.command(user, "help") for user in range(1, MOST_IN_HAND + 1)]
        click = await channel.click("Roll", channel.on_turn)
        await channel.discord.deliver(crowd[0])
        await asyncio.sleep(1)
        await channel.discord.deliver(click)
        assert (await channel.settle()).game.rolls == 0
        assert click.private == ["I am busy just now, so nothing happened. Try again in a moment."]
        assert crowd[0].said[0]["embeds"] and all(len(each.said) == 1 for each in crowd)
        answers = [request.token for request in channel.discord.requests]
        assert answers.count(click.id) == answers.count(crowd[0].id) == 1
        await channel.click("Roll", channel.on_turn)
        assert (await channel.settle()).game.rolls == 1
