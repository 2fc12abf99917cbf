"""After any mix of games, runs and mending, the totals are those that the results give afresh."""

import os
import random
from collections import Counter, defaultdict
from dataclasses import replace
from datetime import UTC, datetime
from itertools import groupby

import pytest

from engine import new_game
from engine.run import Turn
from storage import schema
from storage.league.run_points import Finish
from storage.model.calendar import DAY
from storage.model.league import RACES, Ranking
from storage.model.match import Forecast, Place
from storage.model.race import NO_CHANNEL, Course, Race, Run, RunState
from storage.races.entries import Entry
from tests.storage.matches import NOW, ids, store_win
from tests.storage.rerun import migration, rerun

USERS = range(1, 6)
SEEDS = range(int(os.environ.get("TOTALS_SEEDS", "1")))


class Ledger:
    """Every game and run as it was played, and the totals from scratch, sharing no code with the
    bot."""

    def __init__(self):
        self.games, self.runs, self.voided_days = [], [], set()

    def totals(self):
        lines, earned, met = defaultdict(list), defaultdict(list), Counter()
        for game in self.games:
            periods, (winner, *losers) = _periods(game), game["players"]
            pairs = [(periods[0], winner, loser) for loser in losers if winner in game["kept"]]
            met.update(pairs)
            points = sum(met[pair] <= 3 for pair in pairs)
            for period in periods:
                earned[period, winner] += [(points, game["at"])] if points else []
                for user in game["kept"]:
                    lines[period, user].append(game["turns"] if user == winner else None)
        for run in self.runs:
            for period in _periods(run):
                lines.setdefault((period, run["user"]), [])
                earned[period, run["user"]].append((run["points"], run["at"]))
        return {key: _total(results, earned[key]) for key, results in lines.items()}

    def table(self):
        """Those with points, in the order of the table of all time."""
        order = [
            (-points, -share, reached_at, -user)
            for (period, user), (*_, points, share, reached_at) in self.totals().items()
            if period == "all" and points
        ]
        return [-user for *_, user in sorted(order)]

    def streaks(self, today):
        found = {}
        for user in USERS:
            finished = {run["race"].day for run in self.runs if run["user"] == user}
            days = missed = 0
            for day in range(today - 100, today + 1):
                if day in finished:
                    days, missed = days + 1, 0
                elif day in self.voided_days:
                    missed = 0
                elif day < today and (missed := missed + 1) == 2:
                    days = 0
            found |= {user: days} if days else {}
        return found

    def drop_runs(self, race=None, user=None):
        self.runs = [
            run
            for run in self.runs
            if (race and run["race"].id != race.id) or (user and run["user"] != user)
        ]

    def erase(self, user):
        self.drop_runs(user=user)
        for game in self.games:
            game["kept"].discard(user)

    def rivals(self):
        return Counter(
            (game["players"][0], loser)
            for game in self.games
            for loser in game["players"][1:]
            if {game["players"][0], loser} <= game["kept"]
        )

    def snakes(self):
        return Counter(user for game in self.games for user in game["kept"])


def _periods(played):
    date = datetime.fromtimestamp(played["at"], UTC)
    week = "{}-W{:02}".format(*date.isocalendar())
    return week, f"{date:%Y-%m}", f"season-{played['season']}", "all"


def _total(results, earned):
    wins = [turns for turns in results if turns]
    streaks = [0, *(len(list(run)) if won else 0 for won, run in groupby(results, bool))]
    share = len(wins) / len(results) if results else 0
    rate, fastest = share if len(results) >= 5 else None, min(wins, default=None)
    points, at = sum(points for points, _ in earned), max((at for _, at in earned), default=0)
    return len(results), len(wins), streaks[-1], max(streaks), rate, fastest, points, share, at


async def stored_totals(store):
    names = ("games", "wins", "streak", "best_streak", "rate", "fastest")
    names += ("points", "share", "reached_at")
    rows = await store.database.rows(schema.standings.select())
    return {
        (row.period, row.user_id): tuple(getattr(row, n) for n in names)
        for row in rows
        if not row.period.startswith(RACES)
    }


async def stored_streaks(store, today):
    page = await store.standings.streaks_page(1, today, 1, 0, 0)
    return {each.user_id: each.streak for _, each in page.lines}


async def play(store, ledger, choose, now, season):
    players = choose.sample(USERS[: choose.choice((3, 5))], choose.choice((2, 2, 3)))
    turns = choose.randint(7, 40)
    await store_win(store, *players, turns=turns, now=now)
    number = (await store.games.finished(1, 1))[0].number
    game = {"number": number, "at": now, "season": season, "turns": turns}
    ledger.games.append(game | {"players": players, "kept": {*players}})


@pytest.mark.parametrize("seed", SEEDS)
async def test_totals_hold_through_voids_resets_seasons_and_erasures(store, seed):
    choose, ledger, now, season = random.Random(seed), Ledger(), NOW - 5 * DAY, 1
    for _ in range(90):
        now += choose.choice((0, 60, 60, 60, DAY / 2))
        (act,) = choose.choices(("play", "void", "reset", "forget", "season"), (30, 7, 1, 1, 1))
        if act == "play":
            await play(store, ledger, choose, now, season)
        elif act == "season":
            season += await store.servers.end_season(1, season)
        elif act == "void" and ledger.games:
            game = ledger.games.pop(choose.randrange(len(ledger.games)))
            match = await store.games.by_number(1, game["number"])
            assert await store.voiding.game(match)
            assert not await store.voiding.game(match)
        elif act != "void":
            user, erasure = choose.choice(USERS), store.erasure
            await (erasure.forget(user) if act == "forget" else erasure.remove_results(1, user))
            ledger.erase(user)
        assert await stored_totals(store) == ledger.totals()
    rivals = await store.database.rows(schema.rivals.select())
    assert Counter({(r.user_id, r.loser_id): r.wins for r in rivals}) == ledger.rivals()
    luck = await store.database.rows(schema.luck.select().filter_by(what="snakes"))
    assert Counter({row.user_id: row.times for row in luck}) == ledger.snakes()


async def open_race(store, now, daily):
    day = int(now // DAY)
    place, kind = (NO_CHANNEL, {"day": day}) if daily else (2, {"night": day})
    race = Race(
        id=next(ids), place=Place(1, place), board_name="b", par=9, seed="5", closes_at=now, **kind
    )
    return await store.races.open(race, Course(new_game(), Forecast(43.3, ())), now, 3)


async def finish(store, ledger, race, user, points, now, season):
    """Does nothing for a member who has had their go, whatever became of it."""
    if await store.runs.own(race.id, user):
        return
    run = Run(race_id=race.id, start_id=next(ids))
    number = await store.entries.enter(Entry(race, run, user, None, now, now, 10))
    run = replace(run, number=number, state=RunState.FINISHED, turns=(Turn(((1,),), 0, 100),))
    await store.runs.save(run, now, Finish(race, user, points, now))
    ledger.runs.append({"race": race, "user": user, "points": points, "at": now, "season": season})


@pytest.mark.parametrize("seed", SEEDS)
async def test_runs_points_the_order_and_streaks_hold_through_all_that_and_unseating(store, seed):
    choose, ledger, now, season = random.Random(seed), Ledger(), NOW - 5 * DAY, 1
    live, closed = {}, []
    acts = {"daily": 40, "night": 8, "play": 10, "void game": 4, "void race": 4, "unseat": 4}
    acts |= {"reset": 1, "forget": 1, "season": 1}
    # Every act occurs, whatever the seed.
    for act in choose.sample(list(acts), sum(acts.values()), counts=acts.values()):
        before, now = now, now + choose.choice((0, 60, 60, 60, DAY / 2))
        today, user = int(now // DAY), choose.choice(USERS)
        while live and today != before // DAY:
            _, race = live.popitem()
            await store.races.end(race, before)
            closed.append(await store.races.by_id(race.id))
        if act in ("daily", "night"):
            live[act] = live.get(act) or await open_race(store, now, act == "daily")
            await finish(store, ledger, live[act], user, choose.randint(1, 5), now, season)
        elif act == "play":
            await play(store, ledger, choose, now, season)
        elif act == "void game" and ledger.games:
            game = ledger.games.pop(choose.randrange(len(ledger.games)))
            await store.voiding.game(await store.games.by_number(1, game["number"]))
        elif act == "void race" and closed:
            race = closed.pop(-choose.randint(1, min(3, len(closed))))
            assert await store.voiding.race(race) and not await store.voiding.race(race)
            ledger.drop_runs(race)
            ledger.voided_days.add(race.day)
        elif act == "unseat":
            for race in live.values():
                await store.runs.take_out(race, user, 9, None)
                ledger.drop_runs(race, user)
        elif act == "season":
            season += await store.servers.end_season(1, season)
        elif act in ("reset", "forget"):
            erasure = store.erasure
            await (erasure.forget(user) if act == "forget" else erasure.remove_results(1, user))
            ledger.erase(user)
        assert await stored_totals(store) == ledger.totals()
        assert await stored_streaks(store, today) == (streaks := ledger.streaks(today))
        assert await store.standings.daily_streak(1, user, today) == streaks.get(user, 0)
        # Pages of two, so that ties run across them and the reader is often on another.
        table, number = list(enumerate(ledger.table(), 1)), choose.choice((1, 2))
        page = await store.standings.page(1, "all", Ranking.POINTS, number, user, size=2)
        shown = [(rank, each.user_id) for rank, each in page.lines]
        assert shown == table[2 * page.number - 2 :][:2]
        assert (page.own and page.own[0]) == next((n for n, u in table if u == user), None)
    await store.database.change(schema.daily_streaks.delete())
    await rerun(store, migration("0012_one_table").count_streaks)
    assert await stored_streaks(store, today) == ledger.streaks(today)


async def test_the_migration_gives_past_wins_the_points_that_a_save_does(store):
    choose, ledger = random.Random(5), Ledger()
    for game in range(40):
        await play(store, ledger, choose, NOW + game * DAY / 4, 1)
    results = await store.database.rows(schema.results.select())
    for wipe in (
        schema.beaten.delete(),
        schema.news.delete(),
        schema.results.update().values(points=0, turns=None),
        schema.standings.update().values(points=0, share=0, reached_at=0),
    ):
        await store.database.change(wipe)
    await rerun(store, migration("0006_points").work_out_points)
    await rerun(store, migration("0012_one_table").note_when_totals_were_reached)
    assert sorted(await store.database.rows(schema.results.select())) == sorted(results)
    assert await stored_totals(store) == ledger.totals()
    for game in (ledger.games.pop(0), ledger.games.pop(5)):
        await store.voiding.game(await store.games.by_number(1, game["number"]))
    assert await stored_totals(store) == ledger.totals()


async def test_a_second_account_is_worth_three_a_week_even_if_it_erases_itself(store):
    for game in range(6):
        await store_win(store, 1, 2, now=NOW + game)
        await store.erasure.forget(2)
    await store_win(store, 1, 2, 3, now=NOW + 7 * DAY)
    (_, standing), *_ = (await store.standings.page(1, "all", Ranking.POINTS, 1, 1)).lines
    assert (standing.wins, standing.points) == (7, 3 + 2)
