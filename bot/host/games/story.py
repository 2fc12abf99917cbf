"""Updates the match's recent moves, each player's luck and chance to win, and the biggest swing."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from engine import Game, events
from engine.chains import shortened
from engine.events import Event, PlayerId
from storage.model.match import Match
from storage.model.seats import Luck, Story, Swing

MOST_FRESH_MOVES = 12
EARLIER_MOVES = 4
MOST_JUMPS_TOLD = 6


def with_moves(story: Story, moves: Sequence[tuple[Event, ...]]) -> Story:
    fresh = [moves[0], *moves[1:][1 - MOST_FRESH_MOVES :]]
    recent = (shortened(move, MOST_JUMPS_TOLD) for move in (*story.recent[-EARLIER_MOVES:], *fresh))
    return replace(story, recent=tuple(recent), fresh=len(fresh))


def follow(
    match: Match, before: Game, happened: tuple[Event, ...], chances: Mapping[PlayerId, float]
) -> Match:
    seats, story = list(match.seats.all), match.story
    if not chances:  # A duel's table may have left the cache, and old odds would be wrong.
        seats = [seat if seat.chance is None else replace(seat, chance=None) for seat in seats]
    for player, chance in chances.items():
        seat = seats[int(player)]
        lowest = chance if seat.lowest_chance is None else min(chance, seat.lowest_chance)
        seats[int(player)] = replace(seat, chance=chance, lowest_chance=lowest)
    if isinstance(roll := happened[0], events.DiceRolled):
        mover = int(roll.player)
        luck = _add_luck(seats[mover].luck, roll, happened, before)
        seats[mover] = replace(seats[mover], luck=luck)
        old, new = match.seats[mover].chance, seats[mover].chance
        most = abs(story.swing.after - story.swing.before) if story.swing else 0
        # The winning move is never the biggest swing, as the result already tells of it.
        # With a pool the odds also hold the rival's next throw, which is not this move's doing.
        is_told = match.live and not before.rules.pool
        if old is not None and new is not None and is_told and abs(new - old) > most:
            squares = before.current.square, match.game.player(mover).square
            story = replace(story, swing=Swing(mover, old, new, *squares))
    return replace(match, seats=replace(match.seats, all=tuple(seats)), story=story)


def _add_luck(
    luck: Luck, roll: events.DiceRolled, happened: tuple[Event, ...], before: Game
) -> Luck:
    kinds = [type(event) for event in happened]
    faces = luck.faces or (0,) * before.rules.dice.sides
    # Count the throws that were dealt for this roll. Those that players pick would make fair dice
    # look loaded.
    thrown = sum(before.new_throws, ()) or roll.faces
    return Luck(
        luck.snakes + kinds.count(events.SnakeHit),
        luck.ladders + kinds.count(events.LadderClimbed),
        tuple(times + thrown.count(face) for face, times in enumerate(faces, 1)),
    )
