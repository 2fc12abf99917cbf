"""The replay of a stored game or race."""

from collections.abc import Mapping, Sequence

from bot import picture
from engine import Game
from engine.chains import shortened
from engine.events import Event, PlayerJoined
from engine.run import MAX_TURNS, last_move, side_by_side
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
