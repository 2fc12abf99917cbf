"""Tile races on both databases: at the same moment, through a restore, and for a fortnight."""

import asyncio
from contextlib import suppress
from functools import partial
from random import Random

import pytest

from bot.host.denial import Denied
from bot.host.games.chance import Chance
from bot.host.runtime.bot_time import HOUR, BotTime
from bot.host.services import Services
from bot.host.tiles import organising, teams
from bot.host.tiles.draft import in_order, waiting
from bot.host.tiles.starters import starter_tasks
from engine import Dice, SeededRoller
from engine.tiles import Gate, Step, end_of
from storage import schema
from storage.admin.after_restore import settle
from storage.errors import Repeated
from storage.model.tiles import Approval, News, Terms
from tests.host.room import GUILD

ORGANISER, JUDGE = 900, 901


class Event:
    def __init__(self, room):
        self.room = room
        room.services = Services(room.store, BotTime(room._now, room._now), Chance())
        self.tiles = room.services.tiles

    async def begin(self, count, **terms):
        """Team n has the users 10n and 10n + 1."""
        organiser, tasks = (
            self.room.actor(ORGANISER, moderator=True),
            starter_tasks("reading", "en"),
        )
        self.id = (await self.tiles.open(organiser, "Books", tasks, Terms(**terms)))[0].race.id
        for team in range(1, count + 1):
            for user in (10 * team, 10 * team + 1):
                await self.act(user, teams.join, team=f"Team {team}")
        return await self.moderate(ORGANISER, organising.start)

    async def act(self, user, action, **options):
        return await self.tiles.act(self.room.actor(user), self.id, partial(action, **options))

    async def moderate(self, user, action, **options):
        actor = self.room.actor(user, moderator=True)
        return await self.tiles.moderate(actor, self.id, partial(action, **options))

    async def state(self):
        return await self.tiles.read(GUILD, self.id)

    async def steps(self):
        return [entry.step for entry in await self.tiles.entries((await self.state()).race)]

    async def send_proof(self, team):
        button = team, (await self.state()).teams[team].step
        return await self.act(10 * team, teams.submit, note="Done", button=button)


@pytest.fixture
def event(room):
    return Event(room)


async def at_once(*acts):
    outcomes = await asyncio.gather(*acts, return_exceptions=True)
    assert all(isinstance(each, Denied) for each in outcomes if isinstance(each, Exception))


async def test_teammates_make_one_roll_and_moderators_one_verdict(event):
    await event.begin(1)
    await at_once(event.act(10, teams.roll), event.act(11, teams.roll, button=(1, 0)))
    proof = (await event.send_proof(1)).teams[1].proof
    await at_once(
        event.moderate(ORGANISER, organising.judge, proof=proof, step=Step.APPROVE),
        event.moderate(JUDGE, organising.judge, proof=proof, step=Step.APPROVE),
    )
    assert await event.steps() == [Step.ROLL, Step.SUBMIT, Step.APPROVE]


async def test_a_command_that_discord_delivers_twice_acts_once(event):
    await event.begin(1, approval=Approval.HONOUR)
    actor = event.room.actor(10)
    await event.tiles.act(actor, event.id, teams.roll)
    await event.send_proof(1)
    event.room.now += 60
    with pytest.raises(Repeated):
        await event.tiles.act(actor, event.id, teams.roll)
    assert (await event.steps()).count(Step.ROLL) == 1


async def test_a_square_counts_once_it_is_approved_and_the_first_there_leads(event):
    await event.begin(3)
    plain = sorted((await event.state()).track.tasks)[3]
    for team in ("Team 3", "Team 2", "Team 1"):
        event.room.now += 1
        await event.moderate(JUDGE, organising.move, team=team, square=plain)
    for team in (1, 2):
        proof = (await event.send_proof(team)).teams[team].proof
        state = await event.moderate(JUDGE, organising.judge, proof=proof, step=Step.APPROVE)
    assert [team.number for team in in_order(state)] == [2, 1, 3]


async def test_the_limits_on_teams(event, monkeypatch):
    monkeypatch.setattr(teams, "MOST_TEAMS", 2)
    await event.begin(2, team_size=2)
    with pytest.raises(Denied, match="TOO_MANY_TEAMS"):
        await event.act(77, teams.join, team=None)
    for name, why in (("team 1", "TEAM_FULL"), ("#1", "BAD_NAME"), ("x" * 33, "BAD_NAME")):
        with pytest.raises(Denied, match=why):
            await event.moderate(JUDGE, organising.place, user_id=77, name=None, team=name)


async def test_after_a_restore_it_says_so_and_no_old_button_finds_a_new_proof(event):
    await event.begin(1)
    await event.act(10, teams.roll)
    store = event.room.store
    await store.notes.put("restored", "[]")
    await settle(store.database, event.room.now)
    (row,) = await store.database.rows(schema.news.select())
    assert event.tiles.owed_notice(row).news is News.RESTORED
    assert (await event.send_proof(1)).teams[1].proof > 1000


async def test_a_servers_removal_takes_its_tile_races(event):
    await event.begin(1)
    await event.act(10, teams.roll)
    store = event.room.store
    await store.servers.settings(GUILD, application_id=7)
    await store.erasure.reconcile_servers(GUILD, 7, (), 1)
    await store.erasure.purge(GUILD, 1)
    for table in (schema.tile_races, schema.tile_teams, schema.tile_members, schema.tile_entries):
        assert await store.database.rows(table.select()) == []


async def test_a_fortnight_with_twelve_teams(event):
    whim, room = Random(1), event.room
    state = await event.begin(12, rerolls=1, wait=6)
    while state.race.live:
        room.now += 12 * HOUR
        for team in whim.sample(list(state.teams.values()), 10):
            with suppress(Denied):
                button = team.number, team.step
                if team.gate is Gate.READY:
                    await event.act(10 * team.number + 1, teams.roll)
                elif whim.random() < 0.1:
                    await event.act(10 * team.number, teams.reroll, button=button)
                else:
                    await event.act(10 * team.number, teams.submit, note="Done", button=button)
        for team in waiting(await event.state()):
            step = Step.REJECT if whim.random() < 0.1 else Step.APPROVE
            await event.moderate(JUDGE, organising.judge, proof=team.proof, step=step)
        await event.tiles._change(GUILD, event.id, {}, lambda _draft: None)
        state = await event.state()

    race, entries = state.race, await event.tiles.entries(state.race)
    assert race.ended_at <= race.started_at + 14 * 24 * HOUR
    for team in state.teams.values():
        dice = SeededRoller(race.seed, f"{race.start_id}:{team.number}")
        throws = [each for each in entries if each.team == team.number and each.face]
        assert [each.face for each in throws] == [
            dice.roll(Dice(), number)[0] for number in range(1, team.throws + 1)
        ]
        assert all(end_of(state.track.roll(e.start, e.face)) == e.end for e in throws)
        assert throws[-1].end == team.square and team.rerolls <= 1
    finished = [team.finished_at for team in in_order(state) if team.gate is Gate.FINISHED]
    assert finished and finished == sorted(finished)
