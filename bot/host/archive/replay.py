"""The replay of a stored game or race."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest

from bot import picture
from bot.host.archive.tile_record import RecordedTeam
from engine import Game
from engine.chains import shortened
from engine.events import DiceRolled, Event, Hop, PlayerJoined
from engine.run import MAX_TURNS, last_move, side_by_side
from engine.tiles import RULES, Step, Track
from storage.codec import decode_events, decode_play

# A longer chain would fill the film by itself.
_MOST_JUMPS_SHOWN = 20


def render(
    game: Game,
    moves: Sequence[bytes],
    by_seat: Mapping[int, picture.Face],
    painted: picture.Background | None = None,
) -> bytes:
    shown = (shortened(decode_events(move), _MOST_JUMPS_SHOWN) for move in moves)
    events = [event for move in shown for event in move]
    # From the events, because the game no longer lists those who left it.
    tokens = {int(e.player): e.token for e in events if isinstance(e, PlayerJoined)}
    faces = {tokens[seat]: face for seat, face in by_seat.items() if seat in tokens}
    return picture.replay(game, events, faces, painted)


def render_race(
    lobby: Game,
    plays: Sequence[bytes],
    faces: picture.Faces,
    painted: picture.Background | None = None,
) -> bytes:
    """The runs take turns, best first, as if they had been at one table."""
    runs = [decode_play(play).turns for play in plays]
    shown: list[Event] = [PlayerJoined(runner, runner) for runner in range(len(runs))]
    for played in range(1, MAX_TURNS + 1):
        for runner, turns in enumerate(runs):
            if played <= len(turns):
                shown += shortened(last_move(lobby, turns[:played], runner), _MOST_JUMPS_SHOWN)
    at_the_end = side_by_side(lobby, [turns[-1].end if turns else 0 for turns in runs])
    return picture.replay(at_the_end, shown, faces, painted)


def render_tiles(
    track: Track,
    teams: Sequence[RecordedTeam],
    has_finisher: bool,
    painted: picture.Background | None = None,
) -> bytes:
    """The teams take turns, best first. The best is crowned only if it finished."""
    shown: list[Event] = [PlayerJoined(token, token) for token in range(len(teams))]
    turns = (_turns_of(track, team, token) for token, team in enumerate(teams))
    for round_ in zip_longest(*turns, fillvalue=()):
        shown += [event for turn in round_ for event in shortened(turn, _MOST_JUMPS_SHOWN)]
    squares = [team.moves[-1].end if team.moves else 0 for team in teams]
    at_the_end = side_by_side(Game(track.board, RULES), squares)
    at_the_end = at_the_end if has_finisher else replace(at_the_end, winner=None)
    return picture.replay(at_the_end, shown, painted=painted, stops=track.stops)


def _turns_of(track: Track, team: RecordedTeam, token: int) -> Iterator[tuple[Event, ...]]:
    """A moderator's move, or a roll being taken back, is one leap with no die."""
    square, rolled_from, no_die = 0, 0, DiceRolled(token, ())
    for step, face, end in team.moves:
        if face is None:
            yield no_die, Hop(token, square, end)
        elif step is Step.REROLL:
            yield no_die, Hop(token, square, rolled_from), *track.roll(rolled_from, face, token)
        else:
            yield track.roll(rolled_from := square, face, token)
        square = end
