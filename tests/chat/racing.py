"""Members in a race, who know only what their messages show."""

from engine import SeededRoller
from tests.chat.world import labels, private, text


class SameDice:
    """Every run throws a 1 and a 2, or what `throws` is set to."""

    throws = (1, 2)

    def roll(self, dice, number):
        return self.throws if dice.count == 2 else SeededRoller("").roll(dice, number)

    def order(self, players):
        return range(players)


def card(world, channel=None):
    return [m for m in world.posts(channel) if "🏃 Race" in text(m) or "🏁 Race" in text(m)][-1]


def picks(message):
    return [label for label in labels(message) if "→" in label]


async def enter(world, member):
    result = await world.click(member, "Play", card(world))
    assert "**Turn " in private(result)
    return result.response


async def pick(member, run, choose=max):
    """`choose` is `max` for the throw that ends furthest."""
    label = choose(picks(run), key=lambda label: int(label.split()[-1]))
    return (await member.click(run, label=label)).response


async def finish(member, run, choose=max):
    while picks(run):
        run = await pick(member, run, choose)
    return run


async def run_race(world, *members, **options):
    """On the smallest board, to its close."""
    await world.run(world.host, "race", board="kids", finish="any", minutes=1, **options)
    runs = [await finish(member, await enter(world, member)) for member in members]
    await world.wait(61)
    return runs
