"""Events in words, a line for each roll."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from bot.text.language import N_, _
from bot.text.rules import USUAL_SIDES
from engine import Game, PowerUp, events
from engine.chains import skipped_to
from engine.dice import Throws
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
    events.StartMissed: ("⏳", N_("Needs the highest number to start")),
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


def both(throws: Throws) -> str:
    """The two throws that stay in the pool."""
    return _("{first} and {second}", first=dice(throws[0]), second=dice(throws[1]))


def symbol(kind: type[Event]) -> str:
    return _STEPS[kind][0]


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


def tell(move: Sequence[Event], name: Namer, game: Game) -> str:
    """A whole move in one line, such as "Red rolled 5: 10 → 15 🪜 23"."""
    roll = move[0]
    if not isinstance(roll, events.DiceRolled):
        return describe(roll, name) or ""
    way: list[str] = []
    remarks = []
    for before, event in pairwise(move):
        if square := skipped_to(before, event):
            way.append(f"⋯ {square}")
        match event:
            case events.PlayerMoved(_, start, end):
                way.append(f"{start} → {end}")
            case events.Hop(player, _, end) if player == roll.player:
                way.append(f"{_STEPS[type(event)][0]} {end}")
            case events.StartMissed() if game.rules.dice.sides == USUAL_SIDES:
                remarks.append(f"{symbol(type(event))} {_('Needs a six to start')}")
            case events.PlayerEvent() if line := describe(event, name):
                remarks.append(line)
    if power_up := _left_lying(move, roll.player, game):
        remarks.append(f"{POWER_UP_SYMBOLS[power_up]} {_('Hands are full, so picks nothing up')}")
    # A game for one, or one that is won, has nobody to leave them to.
    if len(game.players) > 1 and not isinstance(move[-1], events.GameWon):
        left = (event.throws for event in move if isinstance(event, events.ThrowsLeft))
        remarks += (_("left {throws}", throws=both(throws)) for throws in left)
    told = " · ".join([" ".join(way), *remarks] if way else remarks)
    words = N_("{player} rolled {dice}: {move}")
    if game.rules.choice or game.rules.pool:
        words = N_("{player} took {dice}: {move}")
    return _(words, player=name(roll.player), dice=dice(roll.faces), move=told)


def _left_lying(move: Sequence[Event], player: PlayerId, game: Game) -> PowerUp | None:
    ends = [hop.end for hop in move if isinstance(hop, events.Hop) and hop.player == player]
    collected = any(isinstance(event, events.PowerUpCollected) for event in move)
    return dict(game.power_ups).get(ends[-1]) if ends and not collected else None
