"""A table while one request works on it. Nothing here is kept unless it is saved whole."""

from dataclasses import replace
from typing import Any

from bot.host import ranking
from engine import End, Game, Join, Leave, Phase, Roll, Roller, events
from engine.analysis.odds import Odds
from engine.commands import Command
from engine.events import EndCause, Event, LeaveCause, PauseCause
from engine.strategy import sensible_roll
from storage.table import Luck, Seat, Swing, Table

MOST_FRESH_MOVES = 12
EARLIER_MOVES = 3


class Draft:
    def __init__(self, table: Table, now: float, roller: Roller, odds: Odds | None = None) -> None:
        self.table = table
        self.now = now
        self.roller = roller
        self.events: list[Event] = []
        self._odds = odds
        self._moves: list[tuple[Event, ...]] = []

    @property
    def game(self) -> Game:
        return self.table.game

    def set(self, **changes: Any) -> None:
        self.table = replace(self.table, **changes)

    def set_seat(self, number: int, **changes: Any) -> None:
        seats = self.table.seats
        self.set(seats=(*seats[:number], replace(seats[number], **changes), *seats[number + 1 :]))

    def seat(self, user_id: int | None) -> None:
        """Bring in a user, or with None a computer."""
        table = self.table
        number = None if user_id is None else table.seat_of(user_id)
        if number is None:
            number = len(table.seats)
            users = table.users if user_id is None else {**table.users, number: user_id}
            self.set(seats=(*table.seats, Seat(computer=user_id is None)), users=users)
        self.play(Join(number))

    def unseat(self, number: int, cause: LeaveCause) -> None:
        if self.table.humans == [number]:
            # Not a Leave, which could hand a computer the win.
            self.play(End(EndCause.DESERTED))
            return
        order = self.table.seated
        self.play(Leave(number, cause))
        if number == self.table.host:
            place = order.index(number)
            heir = next(seat for seat in order[place:] + order if seat in self.table.humans)
            self.set(host=heir, host_pauses=0)

    def play(self, command: Command) -> None:
        before = self.game
        game, happened = before.play(command, self.roller)
        self.events += happened
        self.set(game=game, **self._clock_after(before, game, happened))
        if self.table.started and isinstance(command, Roll | Leave):
            self._moves.append(happened)
        if game.step != before.step or game.players != before.players:
            self._follow(before, happened)

    def finish(self) -> None:
        """Let the computers move, then close the books if the game is over."""
        while self.game.phase is Phase.PLAYING and self.table.seat(self.game.current.id).computer:
            self.play(sensible_roll(self.game))
        if self._moves:
            fresh = [self._moves[0], *self._moves[1:][1 - MOST_FRESH_MOVES :]]
            self.set(recent=(*self.table.recent[-EARLIER_MOVES:], *fresh), fresh=len(fresh))
        if not self.table.live and self.table.ended_at is None:
            self.set(ended_at=self.now, counted=ranking.counts(self.table))

    def _clock_after(self, before: Game, game: Game, happened: tuple[Event, ...]) -> dict[str, Any]:
        clock: dict[str, Any] = {}
        if game.phase is Phase.WAITING:
            age = self.table.clock_used + max(0, self.now - self.table.since)
            return {"since": self.now, "clock_used": age}
        if game.step != before.step:
            clock["clock_used"] = 0
            if game.phase is Phase.PLAYING:
                clock["since"] = self.now
            if isinstance(happened[-1], events.TurnStarted):
                clock["pinged_step"] = None
        elif game.phase is Phase.PAUSED and before.phase is Phase.PLAYING:
            clock = {"since": self.now, "clock_used": max(0, self.now - self.table.since)}
        elif before.pause_cause is PauseCause.SLEEP and game.phase is Phase.PLAYING:
            clock = {"since": self.now, "pinged_step": None}
        elif before.phase is Phase.PAUSED and game.phase is Phase.PLAYING:
            clock = {"since": self.now - self.table.clock_used}
        return clock

    def _follow(self, before: Game, happened: tuple[Event, ...]) -> None:
        """Keep each seat's luck and chances up to date."""
        if not self.table.started:
            return
        seats = list(self.table.seats)
        for player, chance in (self._odds.chances(self.game) if self._odds else {}).items():
            seat = seats[int(player)]
            lowest = chance if seat.lowest_chance is None else min(chance, seat.lowest_chance)
            seats[int(player)] = replace(seat, chance=chance, lowest_chance=lowest)
        swing = self.table.swing
        if isinstance(roll := happened[0], events.DiceRolled):
            mover = int(roll.player)
            luck = _add_luck(seats[mover].luck, roll, happened, before.rules.dice.sides)
            seats[mover] = replace(seats[mover], luck=luck)
            old, new = self.table.seats[mover].chance, seats[mover].chance
            most = abs(swing.after - swing.before) if swing else 0
            if old is not None and new is not None and abs(new - old) > most:
                swing = Swing(
                    mover, old, new, before.current.square, self.game.player(mover).square
                )
        self.set(seats=tuple(seats), swing=swing)


def _add_luck(luck: Luck, roll: events.DiceRolled, happened: tuple[Event, ...], sides: int) -> Luck:
    kinds = [type(event) for event in happened]
    faces = luck.faces or (0,) * sides
    return Luck(
        luck.snakes + kinds.count(events.SnakeHit),
        luck.ladders + kinds.count(events.LadderClimbed),
        tuple(times + roll.faces.count(face) for face, times in enumerate(faces, 1)),
    )
