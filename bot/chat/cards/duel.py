"""What is said of a finished duel: on its last card, and in a player's private review."""

from collections.abc import Iterator

from discord import ButtonStyle

from bot.chat.cards import names
from bot.chat.cards.card import Button, Card, Upload, embed
from bot.host.games.duels import DuelReview
from bot.picture import Step
from bot.text import picks, position
from bot.text.events import dice
from bot.text.language import N_, _
from bot.text.review import reason
from bot.text.rules import percent
from engine.analysis.duel import Turn
from storage.model.match import Match

# The page of the review that has the graph. Each other page is that of a turn.
OVERVIEW = 0

_BY_LUCK = N_(
    "Turning point: on turn {turn}, a new {throw} took {player}'s chance from {before} to {after}."
)
_BY_PICK = N_(
    "Turning point: on turn {turn}, taking the {throw} cut {player}'s chance from {before} to "
    "{after}."
)


def verdict_lines(match: Match) -> Iterator[str]:
    if point := match.story.turning_point:
        yield "🎢 " + _(
            _BY_LUCK if point.by_luck else _BY_PICK,
            turn=point.turn,
            throw=dice(point.throw),
            player=names.who(match, point.seat),
            before=percent(point.before),
            after=percent(point.after),
        )
    skills = [
        f"{names.who(match, number)} **{seat.skill:.0f}**"
        for number, seat in enumerate(match.seats.all)
        if seat.skill is not None
    ]
    if skills:
        yield "🎯 " + _("Skill: {players}", players=" · ".join(skills))


def steps_of(review: DuelReview, seat: int) -> list[Step]:
    """The game as the graph shows it to this player."""
    discussed = [turn.number for turn in review.mistakes_of(seat)]
    return [
        Step(True, turn.offered, turn.taken, turn.number if turn.number in discussed else None)
        if turn.mover == seat
        else Step(False, 1 - turn.offered, 1 - turn.taken, None)
        for turn in review.turns
    ]


def overview_card(review: DuelReview, seat: int, graph: bytes) -> Card:
    first = review.turns[0]
    rival = next(int(player.id) for player in first.game.players if player.id != seat)
    start = first.offered if first.mover == seat else 1 - first.offered
    skill, mistakes = review.skill_of(seat), review.mistakes_of(seat)
    lines = [
        *([f"🎯 **{_('Skill {skill}', skill=round(skill))}**"] if skill is not None else []),
        _("You began with a {chance} chance to win. From there:", chance=percent(start)),
        "🎲 " + _("The throws: {change}", change=_change(review.luck_of(seat))),
        "🔻 " + _("Your picks: {change}", change=_change(-review.given_away_by(seat))),
        "🟢 "
        + _(
            "{player}'s picks: {change}",
            player=names.who(review.match, rival),
            change=_change(review.given_away_by(rival)),
        ),
        _("Open a turn to see what was better.") if mistakes else _("You made no real mistake."),
    ]
    alt = _("A graph of your chance to win, turn by turn, with each mistake marked.")
    return _card(review, seat, OVERVIEW, lines, Upload("chances.png", graph, alt))


def mistake_card(review: DuelReview, seat: int, turn: Turn, board: bytes) -> Card:
    game = turn.game
    lines = [
        "🔻 "
        + _(
            "Turn {turn}: you took **{kept}**, which left you {taken} to win. **{best}** was "
            "worth {offered}.",
            turn=turn.number,
            kept=picks.label(game, turn.kept),
            taken=percent(max(turn.taken, 0)),
            best=picks.label(game, turn.best),
            offered=percent(turn.offered),
        ),
        reason(turn.kept.faces, turn.best.faces, review.lesson_of(turn)),
    ]
    alt = position.position(game, lambda player: names.spoken(review.match, player))
    return _card(review, seat, turn.number, lines, Upload("board.png", board, alt))


def _change(chance: float) -> str:
    """In points of percentage, with its sign."""
    return f"**{round(100 * chance):+}%**".replace("+0%", "0%").replace("-", "−")


def _card(review: DuelReview, seat: int, shown: int, lines: list[str], picture: Upload) -> Card:
    match, mistakes = review.match, review.mistakes_of(seat)
    pages = {OVERVIEW: _("Graph")} if mistakes else {}
    for turn in mistakes:
        # From the rounded figures, so that it agrees with its page.
        lost = round(100 * turn.offered) - round(100 * turn.taken)
        pages[turn.number] = f"{_('Turn {turn}', turn=turn.number)} (−{lost}%)"
    buttons = tuple(
        Button(label, ("review", match.id, page), ButtonStyle.primary, disabled=page == shown)
        for page, label in pages.items()
    )
    made = embed(f"🔍 {names.game_title(match)}", lines, image=picture)
    return Card(embed=made, buttons=buttons, upload=picture, private=True)
