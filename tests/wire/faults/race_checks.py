"""The audit's checks of races, once all have closed. Each yields what is wrong."""

from collections import Counter, defaultdict
from itertools import pairwise

import discord

from bot.host.archive import game_record
from engine.rules import MAX_PLAYERS, MIN_PLAYERS
from storage import codec
from storage.model.league import RACES
from storage.model.race import RunState
from tests.wire.rest import NONCE_LIFE


def each_turn_shown_is_stored(seen, kept):
    plays = {
        (race.place.guild_id, race.id, run.user_id): codec.decode_play(run.play)
        for race, runs in kept.races
        for run in runs
    }
    for shown in seen.runs:
        if not (play := plays.get(shown[:3])):
            yield shown
            continue
        way = "".join(f" › {square}" for square in (0, *(turn.end for turn in play.turns))) + " ›"
        throws = [*(turn.throws for turn in play.turns), play.throws]
        offers = {
            (n, keep, faces) for n, two in enumerate(throws) for keep, faces in enumerate(two)
        }
        # The message of a long run leaves out its first squares.
        cut = shown.way.startswith("⋯")
        on_it = f"{shown.way[1:]} ›" in way if cut else way.startswith(f" › {shown.way} ›")
        if not on_it or not shown.offers <= offers:
            yield shown


def each_turn_stored_was_picked(seen, kept):
    """Each turn was picked on its own button, so no stale or repeated click made a move."""
    clicks = {(asked.user, asked.what) for asked in seen.asked.values()}
    for race, runs in kept.races:
        for run in runs:
            for number, turn in enumerate(codec.decode_play(run.play).turns):
                if (run.user_id, f"pick:{race.id}:{number}:{turn.keep}") not in clicks:
                    yield race.id, run.user_id, number


def each_race_closed_and_verifies(seen, kept):
    for race, runs in kept.races:
        if race.live:
            yield race.id, "is still open"
            continue
        plays = [(run.start_id, run.play) for run in _in_it(runs)]
        _, verdict = game_record.write_and_verify_race(race, kept.lobbies[race.id], plays)
        if isinstance(verdict, game_record.Unverified):
            yield race.id, verdict


def each_race_counts_once(seen, kept):
    ran, won = Counter(), Counter()
    for race, runs in kept.races:
        if len(first := _finishers(race, runs)) >= MIN_PLAYERS:
            ran.update(run.user_id for run in _in_it(runs))
            won[first[0]] += 1
    totals = {(r.user_id, r.games, r.wins) for r in kept.standings if r.period == f"{RACES}all"}
    yield from totals ^ {(user, ran[user], won[user]) for user in ran}


def each_point_counts_once(seen, kept):
    dailies = [(race, runs) for race, runs in kept.races if race.day]
    due = {(race.id, user) for race, runs in dailies for user in _finishers(race, runs)}
    yield from due ^ {(row.race_id, row.user_id) for row in kept.run_points}
    earned = Counter()
    for row in (*kept.run_points, *kept.results):
        earned[row.user_id] += row.points
    totals = Counter({row.user_id: row.points for row in kept.standings if row.period == "all"})
    yield from (user for user in {*earned, *totals} if earned[user] != totals[user])


def no_result_is_posted_twice(seen, kept):
    """Except after the first post's nonce has lapsed, when Discord cannot tell it is a repeat."""
    for race, posts in seen.results.items():
        times = sorted(discord.utils.snowflake_time(int(each)).timestamp() for each in posts)
        if any(later - earlier < NONCE_LIFE for earlier, later in pairwise(times)):
            yield race


def each_result_is_posted_with_its_winner(seen, kept):
    """A race with no result has no post."""
    for race, runs in kept.races:
        posted = set(seen.results.get((race.place.guild_id, race.number), {}).values())
        winner = next(iter(_finishers(race, runs)), None)
        due = {winner} if _in_it(runs) and not race.stopped else set()
        if posted != due:
            yield race.id, posted, due


def each_final_opens_once_for_its_finalists(seen, kept):
    finals = defaultdict(list)
    for match, _ in kept.games:
        finals[match.place.guild_id, match.final_of].append(set(match.seats.users.values()))
    for race, runs in kept.races:
        first = set(_finishers(race, runs)[:MAX_PLAYERS])
        due = first if race.final and len(first) >= MIN_PLAYERS else set()
        opened = finals[race.place.guild_id, race.number]
        seated = set().union(*opened)
        # A banned finalist may or may not have a seat, as the ban may have come after the final
        # opened.
        if len(opened) > 1 or not due - kept.bans <= seated <= due:
            yield race.id, opened, due


def each_act_shown_on_a_race_is_stored(seen, kept):
    out = {run.user_id for _, runs in kept.races for run in runs if run.state == RunState.OUT}
    yield from {other for _, _, what, other in seen.acts if what == "race" and other} - out
    ended = {user for user, *act, _ in seen.acts if act == ["ended", "race"]}
    if len(ended) > sum(race.stopped for race, _ in kept.races):
        yield "more races were shown ended than were", ended


def _in_it(runs):
    return [run for run in runs if run.state != RunState.OUT]


def _finishers(race, runs):
    return [run.user_id for run in runs if run.state == RunState.FINISHED and not race.stopped]


CHECKS = (
    each_turn_shown_is_stored,
    each_turn_stored_was_picked,
    each_race_closed_and_verifies,
    each_race_counts_once,
    each_point_counts_once,
    no_result_is_posted_twice,
    each_result_is_posted_with_its_winner,
    each_final_opens_once_for_its_finalists,
    each_act_shown_on_a_race_is_stored,
)
