"""A tile race, its teams, and the record of what they did.

A race has a clock of its own, which a pause stops. A team's times are by that clock. Every other
time here is by Discord's.
"""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import NamedTuple

from engine.tiles import Gate, Step, Track
from storage.model.log_entry import LogEntry
from storage.model.match import Place

MOST_IN_A_TEAM = 25
NO_TEAM = 0


class Approval(StrEnum):
    MODERATOR = auto()
    AUTO = auto()
    HONOUR = auto()


class Stage(StrEnum):
    SIGN_UP = auto()
    RUNNING = auto()
    JUDGING = auto()  # It has closed, and some proofs still wait.
    OVER = auto()


@dataclass(frozen=True, slots=True, kw_only=True)
class Terms:
    """`wait` is in hours. With `sign_up` off, only a moderator places people."""

    days: int = 14
    approval: Approval = Approval.MODERATOR
    rerolls: int = 0
    wait: int = 0
    team_size: int = MOST_IN_A_TEAM
    sign_up: bool = True
    proof_channel: int | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class TileRace:
    """It is numbered in one series with the server's games and races."""

    id: int
    number: int = 0
    place: Place
    name: str
    organiser: int | None  # None once they have been erased.
    terms: Terms
    seed: str = field(repr=False)
    stage: Stage = Stage.SIGN_UP
    start_id: int | None = None
    opened_at: float
    started_at: float | None = None
    closed_at: float | None = None
    ended_at: float | None = None
    paused_at: float | None = None
    paused_for: float = 0
    reminded_at: float = 0  # By the race's clock.
    due_at: float | None = None
    entries: int = 0
    edition: int = 0  # It rises when a task is edited.
    restored: bool = False

    @property
    def live(self) -> bool:
        return self.stage is not Stage.OVER

    @property
    def proofs_go_to(self) -> Place:
        return Place(self.place.guild_id, self.terms.proof_channel or self.place.channel_id)

    def clock(self, now: float) -> float:
        return (self.paused_at or now) - self.paused_for


class Team(NamedTuple):
    """One with no `name` is a member who plays alone, and goes by their name.

    `step` rises with everything that happens to it. A button carries it, so that an old one fails.
    `proof` is the number of the entry that waits for a verdict.
    """

    number: int
    name: str | None = None
    player: int | None = None
    members: int = 0
    gate: Gate = Gate.READY
    step: int = 0
    square: int = 0
    arrived_at: float = 0
    came_from: int = 0
    came_from_at: float = 0
    was_moved: bool = False
    throws: int = 0
    rerolls: int = 0
    rolled_at: float | None = None
    proof: int | None = None
    submitted_at: float = 0
    finished_at: float | None = None
    self_judged: bool = False
    player_name: str | None = None  # Not stored with the team.


class Member(NamedTuple):
    """Someone who has `left` comes back only if a moderator places them."""

    team: int
    left: bool = False
    name: str | None = None


class Entry(NamedTuple):
    """A line of the record. `user_id` is None if the bot acted, or the member has been erased.

    `text` is a proof's note or a moderator's reason. A verdict has the number of its `proof`.
    """

    number: int
    team: int
    step: Step
    at: float
    start: int
    end: int
    user_id: int | None = None
    interaction_id: int | None = None
    face: int | None = None
    task: str | None = None
    text: str | None = None
    proof: int | None = None
    own_team: bool = False
    message_id: int | None = None
    name: str | None = None  # Not stored with the entry.


class News(StrEnum):
    PANEL = auto()
    VERDICT = auto()
    DROPPED = auto()  # A proof no longer waits, though nobody judged it.
    REMINDER = auto()
    CLOSED = auto()
    RESULT = auto()
    RESTORED = auto()


class Notice(NamedTuple):
    """A post that is owed. `entry` is a verdict's number, or a dropped proof's."""

    race_id: int
    news: News
    entry: int = 0


@dataclass
class TileState:
    """A race as one transaction reads it. Whatever is changed or added here is then saved.

    `members` has only the users who were asked for, and `banned` those of them who are banned.
    """

    race: TileRace
    track: Track
    teams: dict[int, Team]
    members: dict[int, Member]
    banned: frozenset[int] = frozenset()
    new_entries: list[Entry] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    log_entry: LogEntry | None = None

    def team_of(self, user_id: int) -> Team | None:
        member = self.members.get(user_id)
        return self.teams.get(member.team) if member and not member.left else None
