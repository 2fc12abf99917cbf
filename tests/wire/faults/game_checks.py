"""The audit's checks of games. Each yields what is wrong."""

from collections import Counter, defaultdict

from bot.host.archive import game_record
from engine import events
from engine.events import EndCause, LeaveCause, PauseCause
from engine.rollers import seed_hash

# The commands and buttons that may cause a move, by the move's first event.
_ASKED_FOR_BY = {
    events.PlayerJoined: {"/newgame", "/race", "/join", "join"},
    events.GameStarted: {"start", "join"},
    events.DiceRolled: {"/roll", "roll", "keep"},
    events.GamePaused: {"/pause"},
    events.GameResumed: {"/resume", "resume", "/pause"},
    events.GameEnded: {"/endgame", "/unseat"},
    events.PlayerLeft: {"/unseat"},
}
_ACTS = {
    "paused": events.GamePaused,
    "resumed": events.GameResumed,
    "ended": events.GameEnded,
    "unseated": events.PlayerLeft,
}
# This message is no refusal, as the move may follow. An apology for a failure is a refusal.
STILL_WORKING = "I am still working on it."


def no_game_is_set_aside(seen, kept):
    yield from kept.set_aside


def each_game_is_the_sum_of_its_moves(seen, kept):
    for match, moves in kept.games:
        game, rolls = match.game, sum(len(move.rolls) for move in moves)
        at = frozenset((match.seats.users[p.id], p.square) for p in game.players)
        if (game.rolls, game.step, at) != (rolls, moves[-1].next_step, moves[-1].squares):
            yield match.id


def each_board_shown_is_stored(seen, kept):
    yield from seen.boards - {(match.id, m.next_step, m.squares) for match, m in _moves(kept)}


def the_throw_shown_is_the_one_played(seen, kept):
    offers = defaultdict(set)
    for game, step, faces in seen.offers:
        offers[game, step].add(faces)
    for match, move in _moves(kept):
        shown = offers[match.id, move.step]
        # Members always keep the first throw. A time-out is left out, as the bot then chooses.
        played = {roll.faces for roll in move.rolls if move.interaction_id}
        if len(shown | played) > 1:
            yield match.id, move.step


def each_move_had_a_cause(seen, kept):
    """Every move comes from a fitting interaction, a timer or a ban.

    A move has one roll at most, and only the player on turn may ask for it.
    """
    banned = {asked.target for asked in seen.asked.values() if asked.what == "/snakesmod"}
    for match, move in _moves(kept):
        asked = seen.asked.get(move.interaction_id)
        if not move.events:
            caused = asked is not None
        elif asked:
            caused = asked.what.split(":")[0] in _ASKED_FOR_BY[type(move.events[0])]
            caused &= not move.rolls or asked.user == move.on_turn
        else:
            caused = not move.interaction_id and _comes_unasked(move.events[0], match, banned)
        if not caused or len(move.rolls) > 1:
            yield match.id, move.events, asked


def _comes_unasked(event, match, banned):
    match event:
        case events.PlayerLeft(seat, LeaveCause.UNSEATED):
            return match.seats.users[seat] in banned
        case events.GameEnded(EndCause.DESERTED):
            return not banned.isdisjoint(match.seats.users.values())
        case events.GameStarted() | events.GameEnded(EndCause.IDLE):
            return bool(match.final_of)
        case (
            events.DiceRolled()
            | events.PlayerLeft(_, LeaveCause.TIMED_OUT)
            | events.GamePaused(PauseCause.SLEEP)
        ):
            return match.clock.timer > 0
    return False


def no_stale_click_moved(seen, kept):
    for match, move in _moves(kept):
        asked = seen.asked.get(move.interaction_id)
        fresh = ("/roll", f"roll:{match.id}:{move.step}", f"keep:{match.id}:{move.step}:0:0")
        if move.rolls and asked and asked.what not in fresh:
            yield match.id, move.step, asked


def no_move_made_was_refused(seen, kept):
    for _match, move in _moves(kept):
        asked = seen.asked.get(move.interaction_id)
        # Refusals are not stored. If one event reached two processes, one may have refused it while
        # the other made the move.
        if asked and asked.sessions == 1 and any(STILL_WORKING not in each for each in asked.told):
            yield asked


def each_win_shown_is_stored(seen, kept):
    yield from seen.wins - {(match.id, _winner(match)) for match, _ in kept.games}


def each_result_counts_once(seen, kept):
    due = {
        (match.id, user, user == _winner(match))
        for match, _ in kept.games
        for user in match.seats.played.values()
        if match.counted
    }
    yield from due ^ {(row.game_id, row.user_id, row.won) for row in kept.results}
    games, wins = Counter(user for _, user, _ in due), Counter(u for _, u, won in due if won)
    # A member whose points all come from runs has a row with no games.
    rows = [row for row in kept.standings if row.period == "all" and (row.games or row.wins)]
    totals = {(row.user_id, row.games, row.wins) for row in rows}
    yield from totals ^ {(user, games[user], wins[user]) for user in games}


def each_finished_game_verifies(seen, kept):
    for match, moves in kept.games:
        if match.started and not match.live:
            _, verdict = game_record.write_and_verify(match, [move.encoded for move in moves])
            if isinstance(verdict, game_record.Unverified):
                yield match.id, verdict


def each_hash_shown_is_its_seeds(seen, kept):
    everything = (each for each, _ in (*kept.games, *kept.races))
    yield from seen.hashes - {(e.place.guild_id, e.number, seed_hash(e.seed)) for e in everything}


def each_act_shown_on_a_game_is_stored(seen, kept):
    stored = {
        (seen.asked[move.interaction_id].user, type(event))
        for _match, move in _moves(kept)
        for event in move.events
        if move.interaction_id in seen.asked
    }
    for user, verb, what, _other in seen.acts:
        # Unseating the last player ends the game, and is stored as an ending.
        done = {(user, _ACTS[verb]), *([(user, events.GameEnded)] if verb == "unseated" else [])}
        if what == "game" and stored.isdisjoint(done):
            yield user, verb


def a_ban_holds(seen, kept):
    yield from seen.bans.keys() - kept.bans
    made = [move.interaction_id for _, move in _moves(kept)]
    for each in (*made, *(run.start_id for _, runs in kept.races for run in runs)):
        if (asked := seen.asked.get(each)) and each > seen.bans.get(asked.user, each):
            yield asked


def _moves(kept):
    return ((match, move) for match, moves in kept.games for move in moves)


def _winner(match):
    return match.seats.users.get(match.game.winner)


CHECKS = (
    no_game_is_set_aside,
    each_game_is_the_sum_of_its_moves,
    each_board_shown_is_stored,
    the_throw_shown_is_the_one_played,
    each_move_had_a_cause,
    no_stale_click_moved,
    no_move_made_was_refused,
    each_win_shown_is_stored,
    each_result_counts_once,
    each_finished_game_verifies,
    each_hash_shown_is_its_seeds,
    each_act_shown_on_a_game_is_stored,
    a_ban_holds,
)
