"""What takes a run out of a member's skill."""

import pytest

from engine.analysis.best_play import skill
from storage.model.calendar import DAY
from storage.model.league import Period, Ranking
from tests.host.races.test_points import MANAGER, daily, finish
from tests.host.room import GUILD


async def ranked(room):
    league = room.services.league
    _, page = await league.leaderboard(room.actor(9), Ranking.SKILL, Period.ALL, None, 1)
    return {each.user_id: each.skill for _, each in page.lines}


@pytest.mark.parametrize("act", ["unseat", "ban", "void", "reset", "forget"])
async def test_what_takes_a_run_takes_its_part_in_the_skill(room, act):
    services, manager, reviews = room.services, room.actor(9, **MANAGER), []
    for is_last in (False, False, True):
        room.now += DAY
        race = await daily(room)
        reviews.append((await finish(room, race, 1)).run.review)
        if not is_last or act != "unseat":
            await room.close(race)
    assert skill(sum(r.turns_lost for r in reviews), sum(r.stakes for r in reviews)) == 100
    assert await ranked(room) == {1: 100}
    await {
        "unseat": lambda: services.runs.unseat(manager, race, 1),
        "ban": lambda: services.moderation.ban(manager, 1, days=1),
        "void": lambda: services.moderation.void(manager, bool, race.number),
        "reset": lambda: services.moderation.reset(manager, 1),
        "forget": lambda: services.privacy.forget(room.actor(1)),
    }[act]()
    assert await ranked(room) == {}
    stats = await room.store.standings.stats(GUILD, 1, 1)
    assert (stats.personal_best is None) == (act in ("reset", "forget"))
    room.now += DAY
    assert await ranked(room) == ({1: 100} if act == "ban" else {})
