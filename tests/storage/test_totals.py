"""After any mix of games and mending, the totals are those that the results give afresh."""

import os
import random
from collections import Counter, defaultdict
from datetime import UTC, datetime
from itertools import groupby

import pytest

from bot.host.games.ranking import SCORING
from storage import schema
from storage.model.calendar import DAY
from storage.model.league import Ranking
from tests.storage.matches import NOW, store_win
from tests.storage.rerun import migration, rerun

USERS = range(1, 6)


class Ledger:
    """Every game as it was played, and the totals from scratch, sharing no code with the bot."""

    def __init__(self):
        self.games = []

    def totals(self):
        lines, met = defaultdict(list), Counter()
        for game in self.games:
            date, (winner, *losers) = datetime.fromtimestamp(game["at"], UTC), game["players"]
            week = "{}-W{:02}".format(*date.isocalendar())
            pairs = [(week, winner, loser) for loser in losers if winner in game["kept"]]
            met.update(pairs)
            points = sum(met[pair] <= 3 for pair in pairs)
            for period in (week, f"{date:%Y-%m}", f"season-{game['season']}", "all"):
                for user in game["kept"]:
                    lines[period, user].append((game["turns"], points) if user == winner else None)
        return {key: _total(results) for key, results in lines.items()}

    def rivals(self):
        return Counter(
            (game["players"][0], loser)
            for game in self.games
            for loser in game["players"][1:]
            if {game["players"][0], loser} <= game["kept"]
        )

    def snakes(self):
        return Counter(user for game in self.games for user in game["kept"])


def _total(results):
    wins = [result for result in results if result]
    streaks = [len(list(run)) if won else 0 for won, run in groupby(results, bool)]
    share = len(wins) / len(results)
    rate, fastest = share if len(results) >= 5 else None, min((t for t, _ in wins), default=None)
    points = sum(points for _, points in wins)
    return len(results), len(wins), streaks[-1], max(streaks), rate, fastest, points, share


async def stored_totals(store):
    names = ("games", "wins", "streak", "best_streak", "rate", "fastest", "points", "share")
    rows = await store.database.rows(schema.standings.select())
    return {(row.period, row.user_id): tuple(getattr(row, n) for n in names) for row in rows}


async def play(store, ledger, choose, now, season):
    players = choose.sample(USERS[: choose.choice((3, 5))], choose.choice((2, 2, 3)))
    turns = choose.randint(7, 40)
    await store_win(store, *players, turns=turns, now=now)
    number = (await store.games.finished(1, 1))[0].number
    game = {"number": number, "at": now, "season": season, "turns": turns}
    ledger.games.append(game | {"players": players, "kept": {*players}})


@pytest.mark.parametrize("seed", range(int(os.environ.get("TOTALS_SEEDS", "1"))))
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
            assert await store.voiding.game(match, SCORING)
            assert not await store.voiding.game(match, SCORING)
        elif act != "void":
            user, erasure = choose.choice(USERS), store.erasure
            await (erasure.forget(user) if act == "forget" else erasure.remove_results(1, user))
            for game in ledger.games:
                game["kept"].discard(user)
        assert await stored_totals(store) == ledger.totals()
    rivals = await store.database.rows(schema.rivals.select())
    assert Counter({(r.user_id, r.loser_id): r.wins for r in rivals}) == ledger.rivals()
    luck = await store.database.rows(schema.luck.select().filter_by(what="snakes"))
    assert Counter({row.user_id: row.times for row in luck}) == ledger.snakes()


async def test_the_migration_gives_past_wins_the_points_that_a_save_does(store):
    choose, ledger = random.Random(5), Ledger()
    for game in range(40):
        await play(store, ledger, choose, NOW + game * DAY / 4, 1)
    results = await store.database.rows(schema.results.select())
    for wipe in (
        schema.beaten.delete(),
        schema.news.delete(),
        schema.results.update().values(points=0, turns=None),
        schema.standings.update().values(points=0, share=0),
    ):
        await store.database.change(wipe)
    await rerun(store, migration("0006_points").work_out_points)
    assert sorted(await store.database.rows(schema.results.select())) == sorted(results)
    assert await stored_totals(store) == ledger.totals()
    for game in (ledger.games.pop(0), ledger.games.pop(5)):
        await store.voiding.game(await store.games.by_number(1, game["number"]), SCORING)
    assert await stored_totals(store) == ledger.totals()


async def test_a_second_account_is_worth_three_a_week_even_if_it_erases_itself(store):
    for game in range(6):
        await store_win(store, 1, 2, now=NOW + game)
        await store.erasure.forget(2)
    await store_win(store, 1, 2, 3, now=NOW + 7 * DAY)
    (_, standing), *_ = (await store.standings.page(1, "all", Ranking.POINTS, 1, 1)).lines
    assert (standing.wins, standing.points) == (7, 3 + 2)
