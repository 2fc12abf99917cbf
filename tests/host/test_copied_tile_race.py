"""A live tile race goes from SQLite to PostgreSQL, and plays on there."""

import pytest

from bot.app import opened
from bot.host.denial import Denied
from bot.host.tiles import organising, teams
from engine import SeededRoller
from engine.tiles import RULES, Gate, Step
from storage import schema
from storage.admin.transfer import copy_database
from storage.db.address import Address
from storage.model.tiles import News
from tests.host.room import Room
from tests.host.test_tile_races import JUDGE, Event


async def everything(event):
    state = await event.state()
    return state, await event.tiles.roster(state.race), await event.tiles.entries(state.race)


async def test_a_tile_race_goes_on_after_its_database_is_copied(sqlite_address, postgres):
    async with opened(sqlite_address) as store:
        event = Event(room := Room(store))
        task = min((await event.begin(2, rerolls=1)).track.tasks)
        for team in (1, 2):
            await event.act(10 * team, teams.roll)
            await event.moderate(JUDGE, organising.move, team=f"Team {team}", square=task)
            waiting = (await event.send_proof(team)).teams
        await event.moderate(JUDGE, organising.judge, proof=waiting[2].proof, step=Step.REJECT)
        before = await everything(event)

    await copy_database(sqlite_address, target := Address.parse(postgres.new_database()))

    async with opened(target) as store:
        room.store = store
        event, race = Event(room), before[0].race
        event.id = race.id
        assert await everything(event) == before
        owed = await store.database.rows(schema.news.select().order_by(schema.news.c.subject))
        assert [event.tiles.owed_notice(row).news for row in owed] == [News.PANEL, News.VERDICT]
        with pytest.raises(Denied, match="TEAM_HAS_MOVED_ON"):
            await event.act(20, teams.submit, note="Again", button=(2, waiting[2].step))
        assert (await event.send_proof(2)).teams[2].gate is Gate.WAITING

        await event.moderate(JUDGE, organising.judge, proof=waiting[1].proof, step=Step.APPROVE)
        room.now += 60
        (rolled,) = (await event.act(11, teams.roll)).new_entries
        second_throw = SeededRoller(race.seed, f"{race.start_id}:1").roll(RULES.dice, 2)
        assert (rolled.start, rolled.face) == (task, *second_throw)
