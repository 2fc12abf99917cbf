"""The board in words, for those who cannot see the picture."""

from collections.abc import Iterator
from dataclasses import replace

from bot.text.events import Namer, both, dice
from bot.text.language import N_, _
from bot.text.picks import collected
from engine import Board, Game, JumpKind, Phase, PowerUp, Roll, events
from engine.events import Event, PlayerId
from engine.game import Pick, next_dice, pick_of, try_move
from engine.house_rules import distinct_throws, offer_of, rolls_for

_KINDS = {
    JumpKind.SNAKE: N_("Snakes"),
    JumpKind.LADDER: N_("Ladders"),
    JumpKind.CROCODILE: N_("Crocodiles"),
    JumpKind.TRAMPOLINE: N_("Trampolines"),
}
_MET: dict[type[Event], str] = {
    events.Bounced: N_("a bounce back to {end}"),
    events.SnakeHit: N_("a snake from {start} down to {end}"),
    events.LadderClimbed: N_("a ladder from {start} up to {end}"),
    events.CrocodileMet: N_("a crocodile from {start} back to {end}"),
    events.TrampolineSprung: N_("a trampoline from {start} on to {end}"),
    events.PlayerBumped: N_("a bump on {start}"),
    events.ShieldSpent: N_("a snake that the Shield stops"),
    events.Overshot: N_("too high to move"),
}
_POWER_UPS = {PowerUp.SHIELD: N_("a Shield"), PowerUp.DOUBLE: N_("a Double")}
_MOST_MET = 3


def position(game: Game, name: Namer) -> str:
    words = [_("A board of {size} squares.", size=game.board.size)]
    if game.winner is not None:
        words = [_("A podium, with the winner crowned on its top step.")]
    words += (
        _("{player} is on square {square}.", player=name(player.id), square=player.square)
        for player in game.players
    )
    if game.winner is not None:
        words.append(_("{player} has won.", player=name(game.winner)))
    elif game.phase is Phase.PLAYING:
        words.append(_("{player} rolls next.", player=name(game.current.id)))
        words += on_offer(game)
    return " ".join(words)


def on_offer(game: Game) -> Iterator[str]:
    """Each throw that lies out and where it ends, then which were left and which is new."""
    if not game.throws:
        return
    player = game.current.id
    ends = (pick_of(game, Roll(player, keep=keep)) for keep in range(len(game.throws)))
    each = (_where_it_ends(game, pick) for pick in ends)
    yield _("Throws on offer: {throws}.", throws=", ".join(each))
    if game.left_over:
        old, new = both(game.left_over), dice(game.new_throws[0])
        yield _("Left over: {old}. New: {new}.", old=old, new=new)


def _where_it_ends(game: Game, pick: Pick) -> str:
    words = _("{throw} ends on {end}", throw=dice(pick.faces), end=pick.end)
    return " ".join([words, *(f"({_(_POWER_UPS[each])})" for each in collected(game, pick))])


def jumps(board: Board) -> Iterator[tuple[str, list[str]]]:
    """A heading for each kind, and its jumps a few to a line."""
    for kind, heading in _KINDS.items():
        each = [f"{jump.start} → {jump.end}" for jump in board.jumps_of(kind)]
        yield _(heading), [", ".join(each[n : n + 5]) for n in range(0, len(each), 5)]


def outlook(game: Game, player: PlayerId, name: Namer) -> list[str]:
    """Lines that say what the player's next roll would meet, for each total that meets anything.

    A player who is not on turn may yet get any throw, so every total is told. Where throws stay on
    offer for the next player, a last line names those that lie out now.
    """
    on_turn = game.current.id == player
    about_offer = list(on_offer(game) if on_turn else _may_stay(game, name))
    throws = game.throws if on_turn else ()
    game = replace(game, turn=game.players.index(game.player(player)), throws=throws)
    lines: list[str] = []
    for roll in rolls_for(game.rules, player, game.current.held):
        words = (
            N_("With a {total}, doubled: {things}.")
            if roll.double
            else N_("With a {total}: {things}.")
        )
        met = _met(game, roll.double)
        lines += (_(words, total=total, things=met[total]) for total in sorted(met))
    if game.rules.six_to_start and not game.current.square:
        lines.insert(0, _("Only a die that shows {top} moves you.", top=game.rules.dice.sides))
    heading = _(
        "Within the next roll of {player}, from square {square}:",
        player=name(player),
        square=game.current.square,
    )
    return [heading, *(lines or [_("Only plain squares.")]), *about_offer]


def _may_stay(game: Game, name: Namer) -> Iterator[str]:
    if (offer := offer_of(game.rules)) and offer.stay(game.throws):
        yield _(
            "On offer now: {throws}. {player} picks first, so this can change.",
            throws=", ".join(map(dice, game.throws)),
            player=name(game.current.id),
        )


def _met(game: Game, double: bool) -> dict[int, str]:
    met = {}
    # Throws that stay for others always have all the dice, however near the end this player is.
    thrown = game.rules.dice if game.rules.pool else next_dice(game)
    for faces in game.throws or dict(distinct_throws(game.rules, thrown)):
        move = try_move(game, faces, double)
        things = list(filter(None, map(_thing, move.events)))
        if len(things) > _MOST_MET:
            things[_MOST_MET - 1 :] = [_("more jumps, ending on {end}", end=move.square)]
        if things := [*things, _("the win")] if move.square == game.board.size else things:
            met[sum(faces)] = ", ".join(things)
    return met


def _thing(event: Event) -> str | None:
    if isinstance(event, events.PowerUpCollected):
        return _(_POWER_UPS[event.power_up])
    return _(_MET[type(event)], **vars(event)) if type(event) in _MET else None
