"""Every refusal, for every kind of reader: each command that it advises must go through."""

import itertools
import re
from functools import partial

import pytest

from bot.app import opened
from bot.host.denial import Denied
from bot.host.games import actions, time_limits
from bot.host.servers.game_choices import GameChoices
from bot.text.refusals import refusal
from engine import Refusal
from tests.host.room import Room
from tests.wire.virtual_time import in_virtual_time

READERS = {"host": 1, "player": 2, "spectator": 3, "moderator": 4, "banned": 5}
PLAYING = ["host newgame", "player join", "host start"]
STAGES = {
    "none": [],
    "alone": PLAYING[:1],
    "lobby": PLAYING[:2],
    "full": [*PLAYING[:2], *["host addbot"] * 4],
    "playing": PLAYING,
    "paused": [*PLAYING, "host pause"],
    "held": [*PLAYING, "moderator pause"],
    "asleep": [*PLAYING, "host pause", "host wait"],
    "over": [*PLAYING, "moderator endgame"],
}


def commands(room):
    services = room.services

    async def wait(actor):
        room.now += time_limits.HOST_PAUSE
        await services.games.apply(actor.channel_id, time_limits.ring)

    acts = {"addbot": actions.add_computer, "endgame": actions.end}
    acts |= {name: getattr(actions, name) for name in ("leave", "start", "roll", "pause", "resume")}
    return {
        "newgame": lambda actor: services.lobbies.open(actor, GameChoices()),
        "join": services.lobbies.join,
        "status": services.games.live_here,
        **{name: partial(services.games.act, action=action) for name, action in acts.items()},
    }, wait


@pytest.mark.parametrize("stage", STAGES)
@in_virtual_time
async def test_advice_can_be_followed(sqlite_address, stage):
    async with opened(sqlite_address) as store:
        room, places = Room(store), itertools.count(100)
        known, wait = commands(room)

        def actor(who, place):
            return room.actor(
                READERS[who], guild_id=place, channel_id=place, moderator=who == "moderator"
            )

        async def set_stage():
            place = next(places)
            await store.servers.ban(place, READERS["banned"])
            for who, command in map(str.split, STAGES[stage]):
                await known.get(command, wait)(actor(who, place))
            return place

        place, advised = await set_stage(), set()
        for who, command in itertools.product(READERS, known):
            try:
                await known[command](actor(who, place))
                place = await set_stage()
            except (Denied, Refusal) as no:
                words = refusal(no, await room.services.in_play.next_steps(actor(who, place)), str)
                advised |= {(who, each) for each in re.findall(r"`/(\w+)", words)}
        assert advised
        for who, command in sorted(advised):
            await known[command](actor(who, await set_stage()))
