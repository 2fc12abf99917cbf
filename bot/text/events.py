"""Events in words, a line for each roll."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

from bot.text.language import N_, _
from engine import PowerUp, events
from engine.chains import skipped_to
from engine.events import Event, LeaveCause, PlayerId

Namer = Callable[[PlayerId], str]

POWER_UP_SYMBOLS = {PowerUp.SHIELD: "🛡️", PowerUp.DOUBLE: "⚡"}

_STEPS: dict[type[Event], tuple[str, str]] = {
    events.PlayerMoved: ("👣", N_("Moves {start} → {end}")),
    events.Bounced: ("↩️", N_("Bounces back to {end}")),
    events.SnakeHit: ("🐍", N_("A snake! Slides {start} → {end}")),
    events.LadderClimbed: ("🪜", N_("A ladder! Climbs {start} → {end}")),
    events.CrocodileMet: ("🐊", N_("A crocodile snaps! Back {start} → {end}")),
    events.TrampolineSprung: ("🤸", N_("A trampoline! Springs {start} → {end}")),
    events.PlayerBumped: ("💥", N_("Bumps {player} from {start} back to the start")),
    events.Overshot: ("✋", N_("Too high for an exact finish, so stays put")),
    events.StartMissed: ("⏳", N_("Needs the top face to start")),
    events.BonusEarned: ("🔁", N_("Rolls again")),
    events.ShieldSpent: (POWER_UP_SYMBOLS[PowerUp.SHIELD], N_("The Shield stops a snake")),
    events.DoubleSpent: (POWER_UP_SYMBOLS[PowerUp.DOUBLE], N_("Doubles the roll")),
    events.DoubleKept: (
        POWER_UP_SYMBOLS[PowerUp.DOUBLE],
        N_("Keeps the Double, which would pass the end"),
    ),
}
_COLLECTED = {PowerUp.SHIELD: N_("Picks up a Shield"), PowerUp.DOUBLE: N_("Picks up a Double")}
_LEFT = {
    LeaveCause.LEFT: N_("{player} left the game"),
    LeaveCause.UNSEATED: N_("{player} was unseated"),
    LeaveCause.TIMED_OUT: N_("{player} missed three turns and is out"),
}


def dice(faces: Iterable[int]) -> str:
    return " + ".join(map(str, faces))


def describe(event: Event, name: Namer) -> str | None:
    """A line about something that a player did, or None for events about the game as a whole."""
    match event:
        case events.DiceRolled(player, faces):
            return "🎲 " + _("{player} rolled {dice}", player=name(player), dice=dice(faces))
        case events.PlayerLeft(player, cause):
            return "🚪 " + _(_LEFT[cause], player=name(player))
        case events.PowerUpCollected(power_up=power_up):
            return f"{POWER_UP_SYMBOLS[power_up]} {_(_COLLECTED[power_up])}"
        case events.PlayerEvent(player) if type(event) in _STEPS:
            symbol, words = _STEPS[type(event)]
            return f"{symbol} {_(words, **{**vars(event), 'player': name(player)})}"
    return None


def describe_move(move: Iterable[Event], name: Namer) -> Iterator[str]:
    """A line for each step, and one for the jumps that a shortened chain leaves out."""
    for before, event in pairwise((Event(), *move)):
        if square := skipped_to(before, event):
            yield "⋯ " + _("The chain goes on to {square}", square=square)
        if line := describe(event, name):
            yield line


def summarise(move: Iterable[Event], name: Namer) -> str:
    """A whole roll in one short line of numbers and symbols."""
    parts = []
    for before, event in pairwise((Event(), *move)):
        if square := skipped_to(before, event):
            parts.append(f"⋯ {square}")
        match event:
            case events.DiceRolled(player, faces):
                parts.append(f"{name(player)} 🎲 {dice(faces)}")
            case events.PlayerMoved(end=end):
                parts.append(f"→ {end}")
            case events.PlayerBumped(player):
                parts.append(f"{_STEPS[type(event)][0]} {name(player)}")
            case events.Hop(end=end):
                parts.append(f"{_STEPS[type(event)][0]} {end}")
            case events.PowerUpCollected(power_up=power_up):
                parts.append(f"+{POWER_UP_SYMBOLS[power_up]}")
            case events.PlayerLeft():
                parts.append(describe(event, name) or "")
            case _ if type(event) in _STEPS:
                parts.append(_STEPS[type(event)][0])
    return " ".join(parts)
