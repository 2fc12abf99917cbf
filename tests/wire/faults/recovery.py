"""Checks that the bot recovers once the faults stop.

One interaction must bring up the true board, and every game and race must then reach its end.
Every team in a tile race must get as far as its next verdict.
"""

import asyncio
import time
from contextlib import suppress
from functools import partial
from itertools import cycle

from engine import Phase
from engine.tiles import Gate
from storage.model.owed import Topic
from storage.model.scope import Shard
from tests.wire.players import buttons, new_user, squares, words

_EVERYWHERE = Shard(0, 1)


async def recover(store, tables, tracks, club):
    await asyncio.gather(_recover_games(store, tables, tracks), _recover_tile_race(store, club))


async def _recover_tile_race(store, club):
    async def verdicts_to_come():
        state = await store.tiles.read(race.place.guild_id, race.id, ())
        later = [each for each in await store.tiles.entries(race) if each.number > race.entries]
        judged = {each.team for each in later if each.proof}
        teams = [team for team in state.teams.values() if team.number not in judged]
        return [team for team in teams if team.gate is not Gate.FINISHED]

    async def unposted():
        return [item for item, _ in await store.owed.owed(_EVERYWHERE) if item.kind is Topic.TILES]

    if (race := await store.tiles.in_channel(club.id)) and race.start_id:
        until, asked = time.monotonic() + 60, []
        while stuck := await verdicts_to_come():
            assert time.monotonic() < until, (
                f"stuck: {stuck}, told {[a.private for a in asked[-9:]]}"
            )
            names = {team.name for team in stuck}
            members = [*(each for each in club.teammates if each.team in names), *club.judges]
            asked += filter(None, [await each.act() for each in members])
            await asyncio.sleep(0.1)
        await asyncio.gather(*(each.answer() for each in asked))
    await _none_left(unposted, "still owed", seconds=90)


async def _recover_games(store, tables, tracks):
    await asyncio.gather(*(_close_race(store, track) for track in tracks))
    await _none_left(partial(_unsettled, store), "still owed")
    await asyncio.gather(*(_play_out(store, each) for each in (*tables, *tracks)))
    await asyncio.gather(*(_press_old_cards(track) for track in tracks))


async def _unsettled(store):
    posts = [item for item, _ in await store.owed.owed(_EVERYWHERE)]
    results = [item for item in posts if item.kind in (Topic.RACE, Topic.DAY)]
    return await store.races.unsettled(_EVERYWHERE) + results


async def _close_race(store, track):
    race = await store.races.in_channel(track.id)
    if race and race.paused_at:
        await track.moderator_command("resume", race=True)


async def _press_old_cards(track):
    """A kill can leave Play on a closed race's card. One press must remove it."""

    async def unmended(card):
        return "Play" in buttons(card) and words(card)

    # One at a time, as a channel's rate limit makes dozens of edits at once wait for minutes.
    for card, runner in zip(track.cards, cycle(track.runners)):
        if "Play" in buttons(card):
            await (await runner.enter(card)).answer()
            await _none_left(partial(unmended, card), "still offering Play")


async def _play_out(store, table):
    if not await store.games.latest(table.id):
        return

    async def untruth():
        match = await store.games.latest(table.id)
        last = [(words(m), buttons(m)) for m in table.messages[-4:]]
        return not shows(table.board, match) and f"the channel ends with {last}, but has {match}"

    table.look_back()
    if table.in_a_game:
        asked = await table.act()
    else:
        asked = await table.command(new_user(), "join")
    await asked.answer()
    await _none_left(untruth, f"after {asked.payload['data']}, answered by {asked.said}")
    with suppress(TimeoutError):
        async with asyncio.timeout(120):
            while table.in_a_game:
                asked = await table.step()
    assert not table.in_a_game, f"stuck at {words(table.board)}, and told {asked.private}"


async def _none_left(find, what, seconds=25):
    for _ in range(seconds * 10):
        if not (found := await find()):
            return
        await asyncio.sleep(0.1)
    raise AssertionError(f"{what}: {found}")


def shows(board, match):
    if board is None:
        return False
    offers, game = set(buttons(board).values()), match.game
    if not match.started:
        return f"join:{match.id}" in offers if match.live else not offers
    wanted = {
        Phase.PLAYING: (f"keep:{match.id}:{game.step}:0:0", f"roll:{match.id}:{game.step}"),
        Phase.PAUSED: (f"resume:{match.id}",),
        Phase.FINISHED: (f"rematch:{match.id}",),
    }[game.phase]
    return not offers.isdisjoint(wanted) and squares(board) == {
        match.seats.users[p.id]: p.square for p in game.players
    }
