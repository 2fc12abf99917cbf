"""A match is one game in one channel: the engine's game, and what hosting it needs.

Three counters say how far it has come:

- `game.step` rises with each roll and change of turn. A button carries it, so a late click fails.
- `edition` rises with each change that players can see. A board that shows a lower one is stale.
- `version` rises with each save. A save names the one that it replaces, so a stale copy loses.
"""

from dataclasses import dataclass, field

from engine import Game, Phase
from engine.events import PlayerId
from storage.model.clock import Clock
from storage.model.seats import Seats, Story


@dataclass(frozen=True, slots=True)
class Place:
    guild_id: int
    channel_id: int
    parent_id: int | None = None
    private: bool | None = None  # Whether it is a private thread. None if that is not known.


@dataclass(frozen=True, slots=True)
class PauseNote:
    """Who paused, and why. It is stored outside the snapshot, so that `/forgetme` can erase it."""

    user_id: int
    name: str | None
    reason: str | None


@dataclass(frozen=True, slots=True)
class Forecast:
    """`expected_rolls` is for one player; `lengths` are whole games of 2, 3... players."""

    expected_rolls: float
    lengths: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Messages:
    """The match's messages. `shown` is the edition that the live one is known to show."""

    live_id: int | None = None
    lobby_id: int | None = None
    ping_id: int | None = None
    shown: int = 0


@dataclass(frozen=True, kw_only=True)
class MatchKind:
    """Anyone may take a seat in a match that `is_open`, and the host may add computers. One that
    `needs_everyone` cannot start, and closes, without each of its players. One with no host is
    opened by the bot and starts by itself, and only a moderator has a host's powers in it."""

    is_open: bool
    needs_everyone: bool
    has_host: bool


GAME = MatchKind(is_open=True, needs_everyone=False, has_host=True)
CHALLENGE = MatchKind(is_open=False, needs_everyone=True, has_host=True)
FINAL = MatchKind(is_open=False, needs_everyone=False, has_host=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class Match:
    id: int
    number: int = 0
    version: int = 0
    edition: int = 0
    place: Place
    game: Game
    forecast: Forecast
    clock: Clock
    seats: Seats = field(default_factory=Seats)
    story: Story = field(default_factory=Story)
    messages: Messages = Messages()
    pause: PauseNote | None = None
    seed: str = field(default="", repr=False)
    start_id: int | None = None
    may_rank: bool = True  # False if it cannot be ranked, whoever joins.
    ranked: bool = False
    counted: bool = False
    points: int | None = None  # The winner's, as the database worked them out.
    voided: bool = False
    # For a final, its race's number. A final also has the same `id` as its race.
    final_of: int | None = None
    title: str | None = None  # For the final of a game night, that race's title.
    rematch_of: int | None = None  # The id of the game whose Rematch button opened this one.
    # In a duel's rematch, each seat's wins in the games that led to it.
    series: tuple[int, ...] = ()
    starts_itself: bool = False  # A duel with a computer does, once its seed's hash is posted.

    @property
    def kind(self) -> MatchKind:
        """A challenge is an ordinary game once it has been accepted."""
        if self.final_of:
            return FINAL
        return CHALLENGE if any(seat.awaited for seat in self.seats.all) else GAME

    @property
    def live(self) -> bool:
        return self.game.phase is not Phase.FINISHED

    @property
    def started(self) -> bool:
        return self.start_id is not None

    @property
    def board_name(self) -> str:
        return self.game.board.name

    @property
    def winner(self) -> PlayerId | None:
        return self.game.winner

    @property
    def seated(self) -> list[int]:
        return [int(player.id) for player in self.game.players]

    @property
    def humans(self) -> list[int]:
        """The seats of the people who are still in the game."""
        return [seat for seat in self.seated if not self.seats[seat].computer]

    @property
    def challenged(self) -> int:
        """The rival's seat, in a challenge."""
        return next(number for number, seat in enumerate(self.seats.all) if seat.awaited)

    def is_seated(self, user_id: int) -> bool:
        return self.seats.seat_of(user_id) in self.seated
