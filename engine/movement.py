"""Plays one roll. Games, analysis and computer players all move through here, so they agree."""

from engine import events
from engine.board import JumpKind
from engine.house_rules import house_rules
from engine.move import HouseRule, Move
from engine.rules import Finish

JUMP_EVENTS: dict[JumpKind, type[events.Hop]] = {
    JumpKind.SNAKE: events.SnakeHit,
    JumpKind.LADDER: events.LadderClimbed,
    JumpKind.CROCODILE: events.CrocodileMet,
    JumpKind.TRAMPOLINE: events.TrampolineSprung,
}


def play_out(move: Move) -> Move:
    pieces = house_rules(move.rules)
    steps = sum(move.faces)
    for piece in pieces:
        steps = piece.steps(move, steps)
    if steps and _walk(move, steps):
        _follow_chain(move, pieces)
        if move.square == move.board.size:
            return move
        for piece in pieces:
            piece.landed(move)
    for piece in pieces:
        piece.finished(move)
    return move


def _follow_chain(move: Move, pieces: tuple[HouseRule, ...]) -> None:
    if not move.board.starts_jump(move.square):
        return
    watched = frozenset(kind for piece in pieces for kind in piece.may_stop(move))
    if move.trial:
        move.square = move.board.chain_end(move.square, before=watched)
    for jump in move.board.chain(move.square):
        if jump.kind in watched and any(piece.stops(move, jump) for piece in pieces):
            break
        move.hop(JUMP_EVENTS[jump.kind], jump.end)


def _walk(move: Move, steps: int) -> bool:
    """Apply the finish rule, and say whether the player moved."""
    last = move.board.size
    excess = move.square + steps - last
    if excess > 0 and move.rules.finish is Finish.EXACT:
        move.events.append(events.Overshot(move.player))
        return False
    move.hop(events.PlayerMoved, min(move.square + steps, last))
    if excess > 0 and move.rules.finish is Finish.BOUNCE:
        move.hop(events.Bounced, last - excess)
    return True
