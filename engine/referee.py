"""Holds the current game, so that a program need not keep each new `Game` itself."""

from collections.abc import Callable

from engine.commands import Command
from engine.events import Event
from engine.game import Game
from engine.observers import Observers
from engine.rollers import Roller


class Referee:
    def __init__(self, game: Game, roller: Roller) -> None:
        self.game = game
        self._roller = roller
        self._observers = Observers[Event]()

    def subscribe(self, observer: Callable[[Event], object]) -> Callable[[], None]:
        """Call `observer` with every event, until the returned function is called."""
        return self._observers.subscribe(observer)

    def play(self, command: Command) -> tuple[Event, ...]:
        self.game, events = self.game.play(command, self._roller)
        for event in events:
            self._observers.tell(event)
        return events
