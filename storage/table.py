"""A table is one game in one channel: the engine's game, and what hosting it needs.

Everything names seats. `users` alone says who sits in them, so that one person can be erased.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from engine import Game, Phase
from engine.events import Event, PlayerId


@dataclass(frozen=True, slots=True)
class Luck:
    snakes: int = 0
    ladders: int = 0
    faces: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Seat:
    """Its number is its index in `Table.seats`, and the player's id in the engine."""

    computer: bool = False
    played: bool = False
    barred: bool = False
    missed: int = 0
    wants_end: bool = False
    chance: float | None = None
    lowest_chance: float | None = None
    luck: Luck = Luck()


@dataclass(frozen=True, slots=True)
class Swing:
    seat: int
    before: float
    after: float
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Posts:
    """The table's messages. `shown` is the edition that the live one is known to show."""

    live_id: int | None = None
    lobby_id: int | None = None
    ping_id: int | None = None
    shown: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Table:
    """`version` rises with every save, `edition` with every change that players can see.

    `since` is when the running clock began: the turn's, the pause's or the lobby's. `clock_used`
    is how much of a paused turn, or of a lobby's life, had passed by then. `recent` holds the last
    few moves, of which the last `fresh` came together.
    """

    id: int
    guild_id: int
    channel_id: int
    parent_id: int | None = None
    number: int = 0
    version: int = 0
    seed: str = field(default="", repr=False)
    users: Mapping[int, int] = field(default_factory=dict)
    posts: Posts = Posts()
    since: float
    due_at: float | None = None
    ended_at: float | None = None

    game: Game
    expected_rolls: float
    lengths: tuple[int, ...]
    timer: int
    seats: tuple[Seat, ...] = ()
    host: int = 0
    start_id: int | None = None
    ranked: bool = False
    counted: bool = False
    edition: int = 0
    recent: tuple[tuple[Event, ...], ...] = ()
    fresh: int = 0
    swing: Swing | None = None
    clock_used: float = 0
    pinged_step: int | None = None
    host_pauses: int = 0
    can_post: bool = True

    @property
    def live(self) -> bool:
        return self.game.phase is not Phase.FINISHED

    @property
    def started(self) -> bool:
        return self.start_id is not None

    @property
    def seated(self) -> list[int]:
        return [int(player.id) for player in self.game.players]

    @property
    def humans(self) -> list[int]:
        """The seats of the people who are still in the game."""
        return [seat for seat in self.seated if not self.seats[seat].computer]

    @property
    def played(self) -> dict[int, int]:
        """Seat to user, for everyone who was there at the start."""
        return {seat: user for seat, user in self.users.items() if self.seats[seat].played}

    def keeps(self, message_id: int) -> bool:
        """A started game's lobby stays in the channel as it was, for the hash in its footer."""
        return self.started and message_id == self.posts.lobby_id

    def seat(self, player: PlayerId) -> Seat:
        return self.seats[int(player)]

    def seat_of(self, user_id: int) -> int | None:
        """The seat that this user has or had."""
        return next((seat for seat, user in self.users.items() if user == user_id), None)

    def is_seated(self, user_id: int) -> bool:
        return self.seat_of(user_id) in self.seated
