"""A match while one request works on it. Nothing here is kept unless it is saved whole."""

from dataclasses import replace

from bot.host.denial import Denied, Why
from bot.host.games import duels, review, story
from engine import (
    End,
    Game,
    Join,
    Leave,
    Pause,
    Phase,
    Reason,
    Refusal,
    Roll,
    Roller,
    Start,
    events,
)
from engine.analysis.duel import Duel
from engine.analysis.prepared import Prepared
from engine.commands import Command
from engine.events import EndCause, Event, LeaveCause, PauseCause, PlayerId
from engine.rules import MIN_PLAYERS
from engine.strategy import Level, computer_roll, sensible_roll
from storage import scoring
from storage.model.clock import Clock, LobbyClock, PauseClock, TurnClock
from storage.model.match import Forecast, Match
from storage.model.seats import Review, Seat, Seats

# So that endless joining and leaving cannot bloat a stored lobby.
MOST_SEATS = 40
MOST_LOBBY_CHANGES = 100


class OddsNeeded(Exception):
    """The draft lacks the board's odds.

    The caller computes them, and runs the action on a new draft.
    """


class Draft:
    """`start_id` is the salt of `roller`.

    It is stored in the match if this draft starts the game.
    """

    def __init__(
        self,
        match: Match,
        now: float,
        roller: Roller,
        prepared: Prepared | None = None,
        start_id: int = 0,
    ) -> None:
        self.lacks_odds = False
        self.solved: Duel | None = None
        self._start_id = start_id
        self.match = match
        self.now = now
        self.events: list[Event] = []
        self.unseated: int | None = None
        self._roller = roller
        self._odds = prepared.odds if prepared else None
        self._best_play = prepared.best_play if prepared else None
        self._moves: list[tuple[Event, ...]] = []

    @property
    def game(self) -> Game:
        return self.match.game

    @property
    def seats(self) -> Seats:
        return self.match.seats

    @property
    def clock(self) -> Clock:
        return self.match.clock

    @clock.setter
    def clock(self, clock: Clock) -> None:
        self.match = replace(self.match, clock=clock)

    def set_seat(self, number: int, seat: Seat) -> None:
        self.match = replace(self.match, seats=self.seats.with_seat(number, seat))

    def seat(self, user_id: int | None, level: Level = Level.NORMAL) -> None:
        """Bring in a user, or with None a computer."""
        before, seats = self.match, self.seats
        number = _seat_for(before, user_id)
        if number not in seats.users:
            users = seats.users if user_id is None else {**seats.users, number: user_id}
            self.match = replace(self.match, seats=replace(seats, users=users))
            self.set_seat(number, Seat(computer=user_id is None, level=level))
        self.play(Join(number))
        _require_room(before, number)

    def keep_seat_for(self, user_id: int) -> None:
        """Seat a user who has yet to say that they will play."""
        number = _seat_for(self.match, user_id)
        self.seat(user_id)
        self.set_seat(number, Seat(awaited=True))

    def name(self, user_id: int, name: str | None) -> None:
        number = self.seats.seat_of(user_id)
        if name and number is not None and self.seats.names.get(number) != name:
            named = replace(self.seats, names={**self.seats.names, number: name})
            self.match = replace(self.match, seats=named)

    def unseat(self, number: int, cause: LeaveCause) -> None:
        # If the last human went, a `Leave` could hand a computer the win.
        if self.match.humans == [number] or self.match.kind.needs_everyone:
            self.play(End(EndCause.DESERTED))
            return
        order = self.match.seated
        if cause is LeaveCause.LEFT and self.game.player(number).turns:
            self.set_seat(number, replace(self.seats[number], walked_out=True))
        self.play(Leave(number, cause))
        if number == self.seats.host:
            place = order.index(number)
            heir = next(seat for seat in order[place:] + order if seat in self.match.humans)
            self.match = replace(self.match, seats=replace(self.seats, host=heir))
            self.clock = replace(self.clock, host_pauses=0)
        self.end_if_agreed()
        self.start_if_all_came()

    def set_up(self, empty: Game, forecast: Forecast) -> None:
        """Move the lobby's players to another board or other rules. The seed stays."""
        game = replace(empty, players=self.game.players)
        self.match = replace(self.match, game=game, forecast=forecast)
        assert isinstance(self.clock.running, LobbyClock)
        self.clock = replace(self.clock, running=self.clock.running.used_at(self.now))

    @property
    def present(self) -> list[int]:
        return [seat for seat in self.match.seated if not self.seats[seat].awaited]

    def unseat_absent(self) -> None:
        for seat in sorted({*self.match.seated} - {*self.present}):
            self.play(Leave(seat, LeaveCause.TIMED_OUT))

    def start(self) -> None:
        """A final starts without those who have not come."""
        if len(self.present) < MIN_PLAYERS:
            raise Refusal(Reason.TOO_FEW_PLAYERS)
        self.unseat_absent()
        ranked = scoring.would_be_ranked(self.match)
        self.match = replace(self.match, start_id=self._start_id, ranked=ranked)
        for seat in self.match.seated:
            self.set_seat(seat, replace(self.seats[seat], played=True))
        self.play(Start())

    def start_if_all_came(self) -> None:
        waiting = not self.match.kind.has_host and self.game.phase is Phase.WAITING
        if waiting and len(self.present) == len(self.match.seated) >= MIN_PLAYERS:
            self.start()

    def end_if_agreed(self) -> None:
        if self.match.live and all(self.seats[seat].wants_end for seat in self.match.humans):
            self.play(End(EndCause.AGREED))

    def roll_for_late_player(self) -> None:
        player = self.game.current
        self.play(sensible_roll(self.game), own=False)
        if duels.is_duel(self.match):
            seat = self.seats[player.id]
            late_turns = (*seat.late_turns, player.turns + 1)
            self.set_seat(int(player.id), replace(seat, late_turns=late_turns))

    def play(self, command: Command, own: bool = True) -> None:
        if self.lacks_odds and self.match.started and not isinstance(command, Pause | End):
            raise OddsNeeded
        before = self.game
        game, happened = before.play(command, self._roller)
        self.events += happened
        # Picks are reviewed only when there are exact odds, which `bump` and `power_ups` rule out.
        if isinstance(command, Roll) and self._best_play and self._odds:
            seat = self.seats[command.player]
            judged = review.with_pick(
                seat.review or Review(), before, command, self._best_play, own
            )
            self.set_seat(int(command.player), replace(seat, review=judged))
        self.match = replace(self.match, game=game, clock=self._clock_after(game, happened))
        if self.match.pause and game.phase is not Phase.PAUSED:
            self.match = replace(self.match, pause=None)
        if self.match.started and isinstance(command, Roll | Leave):
            self._moves.append(happened)
        if self.match.started and (game.step != before.step or game.players != before.players):
            self.match = story.follow(self.match, before, happened, self._chances())

    @property
    def duel(self) -> Duel | None:
        """`solved`, unless more than two have turned out to play."""
        return self.solved if self.solved and duels.is_duel(self.match) else None

    @property
    def computer_on_turn(self) -> Level | None:
        if self.game.phase is not Phase.PLAYING:
            return None
        seat = self.seats[self.game.current.id]
        return seat.level if seat.computer else None

    def move_computers(self) -> None:
        while level := self.computer_on_turn:
            self.play(computer_roll(self.game, level, self._best_play, self.duel))

    def _chances(self) -> dict[PlayerId, float]:
        if self.duel:
            return self.duel.odds(self.game)
        return self._odds.chances(self.game) if self._odds else {}

    def finish(self, date: float) -> None:
        """Note the moves and any result."""
        if self._moves:
            self.match = replace(self.match, story=story.with_moves(self.match.story, self._moves))
        if not self.match.live and self.clock.ended_at is None:
            self.clock = replace(self.clock, ended_at=date)
            self.match = replace(self.match, counted=scoring.counts(self.match))

    def _clock_after(self, game: Game, happened: tuple[Event, ...]) -> Clock:
        clock, now, stepped = self.clock, self.now, game.step != self.game.step
        if isinstance(happened[-1], events.TurnStarted):
            clock = replace(clock, pinged_step=None)
        match game.phase, clock.running:
            case Phase.WAITING, LobbyClock() as lobby:
                return replace(clock, running=lobby.used_at(now))
            case Phase.PLAYING, _ if stepped:
                return replace(clock, running=TurnClock(now))
            case Phase.PLAYING, _ if self.game.pause_cause is PauseCause.SLEEP:
                return replace(clock, running=TurnClock(now), pinged_step=None)
            case Phase.PLAYING, PauseClock(_, turn_used):
                return replace(clock, running=TurnClock(now - turn_used))
            case Phase.PAUSED, TurnClock(began_at):
                return replace(clock, running=PauseClock(now, max(0, now - began_at)))
            case _, PauseClock(paused_at) if stepped:
                return replace(clock, running=PauseClock(paused_at))
        return clock


def _seat_for(match: Match, user_id: int | None) -> int:
    """The seat that this user had before, or else a new one.

    A `user_id` of None is a computer, which reuses any seat that a computer has left.
    """
    seats = match.seats
    if user_id is None:
        left = (n for n, seat in enumerate(seats.all) if seat.computer and n not in match.seated)
        return next(left, len(seats.all))
    had = seats.seat_of(user_id)
    return len(seats.all) if had is None else had


def _require_room(match: Match, number: int) -> None:
    """Refuse a new seat past `MOST_SEATS`, and a reused seat past `MOST_LOBBY_CHANGES`.

    The limits are separate so that one member who keeps leaving and rejoining cannot shut newcomers
    out.
    """
    is_new = number == len(match.seats.all)
    if number >= MOST_SEATS if is_new else match.edition >= MOST_LOBBY_CHANGES:
        raise Denied(Why.LOBBY_WORN_OUT)
