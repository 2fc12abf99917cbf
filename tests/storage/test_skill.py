"""Which runs make up a member's skill and personal best."""

import pytest

from storage.model.race import PersonalBest
from storage.scoring import whole_par
from tests.storage.runs import NOW, TODAY, a_run, store_race


async def days(store, *runs, until=TODAY):
    for day, run in enumerate(runs, until - len(runs) + 1):
        await store_race(store, day, run)


async def stats(store):
    return await store.standings.stats(1, 1, 1)


async def ranking(store, today=TODAY):
    page = await store.standings.skill_page(1, today, 1, 1, NOW)
    return {each.user_id: each.skill for _, each in page.lines}


async def test_it_is_of_all_the_picks_in_the_last_fourteen_runs(store):
    latest = [a_run(1, 0)] * 12 + [a_run(1, 25, stakes=48, state="unfinished")]
    await days(store, *[a_run(1, 4)] * 9, *latest)
    found = await stats(store)
    # Now 4 + 25 are lost of 13 * 4 + 48. Seven runs ago, 8 of 14 runs were as bad as random.
    assert (found.skill, found.earlier_skill) == (71, 43)
    assert await ranking(store) == {1: 71}


async def test_it_takes_three_finishes_and_is_ranked_for_fourteen_days(store):
    await days(store, a_run(1, 1), a_run(1, 1), a_run(1, 1, state="unfinished"), until=TODAY - 1)
    assert (await stats(store)).skill is None and await ranking(store) == {}
    await store_race(store, TODAY, a_run(1, 1), day=None, title="Night")
    found = await stats(store)
    assert (found.skill, found.earlier_skill) == (75, None)
    assert await ranking(store, TODAY + 13) == {1: 75}
    assert await ranking(store, TODAY + 14) == {}


async def test_runs_that_are_no_part_of_it_take_no_place_among_the_fourteen(store):
    await days(store, a_run(1, 4), *[a_run(1, 0)] * 13, until=TODAY - 20)
    runs = [{"state": "running"}, {"state": "out"}, {"cleared": True}]
    races = [{"voided": True}, {"restored": True}, {"day": None}, {"guild_id": 2}]
    await days(store, *(a_run(1, 4, turns=1, **each) for each in runs), until=TODAY - 5)
    for day, each in enumerate(races, TODAY - 4):
        await store_race(store, day, a_run(1, 4, turns=1), **each)
    await store_race(store, TODAY, a_run(1, 4, turns=9, stakes=None))
    found = await stats(store)
    assert found.skill == 93 and await ranking(store) == {}
    assert found.personal_best == PersonalBest(TODAY, 9, 10.5)


@pytest.mark.parametrize(("run", "shown"), [(a_run(1, 9), 0), (a_run(1, 0, stakes=0), None)])
async def test_it_is_never_below_zero_and_needs_a_stake(store, run, shown):
    await days(store, *[run] * 3)
    assert (await stats(store)).skill == shown
    assert await ranking(store) == ({} if shown is None else {1: shown})


async def test_the_personal_best_is_against_par_and_not_the_fewest_turns(store):
    await store_race(store, TODAY - 2, a_run(1, 0, turns=8), par=9)
    await store_race(store, TODAY - 1, a_run(1, 0, turns=12), par=14.5)
    await store_race(store, TODAY, a_run(1, 0, turns=2, state="unfinished"))
    best = (await stats(store)).personal_best
    assert (best.race_number, best.turns - whole_par(best)) == (TODAY - 1, -3)


async def test_equal_skills_share_a_rank_across_pages(store):
    for day in range(TODAY - 2, TODAY + 1):
        await store_race(store, day, a_run(1, 2), a_run(2, 1), a_run(3, 1.001), a_run(4, 0))
    page = await store.standings.skill_page(1, TODAY, 9, 4, NOW, size=2)
    assert [(rank, each.user_id) for rank, each in page.lines] == [(2, 2), (4, 1)]
    assert (page.number, page.pages, page.own[0], page.own[1].skill) == (2, 2, 1, 100)
