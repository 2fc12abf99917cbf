"""Practice's private message, and how its buttons carry a position.

Buttons that are already posted are read by later releases, so what they carry must not change.
"""

from collections.abc import Iterator
from string import ascii_lowercase

from discord import ButtonStyle

from bot.chat.cards import race as races
from bot.chat.cards import run as runs
from bot.chat.cards import share
from bot.chat.cards.card import BLUE, Button, Card, embed
from bot.host.races.practice import Attempt, PastDaily, Position, Source
from bot.text.language import _
from bot.text.review import listed_slips, slip_lines
from storage.model.calendar import date_of
from storage.model.seats import Review

# A race's dice have at most 20 sides. With a letter for each face, an id fits Discord's 100
# characters even with ten dice.
_FACES = " " + ascii_lowercase


def practice_card(attempt: Attempt, picture: bytes) -> Card:
    game, position = attempt.game, attempt.position
    if attempt.move:
        story = [*_last_pick(attempt)]
    elif position.played:
        story = [_("You are back on square {square}.", square=position.square)]
    else:
        story = [runs.aim(game), _("I will tell you how good each pick was. Nothing is counted.")]
    call = ("try", *packed(position))
    return runs.turn_card(_title(attempt), game, picture, call, story, [_score(attempt)], BLUE)


def ended_card(attempt: Attempt) -> Card:
    position, game = attempt.position, attempt.game
    lines = [*_last_pick(attempt), ""]
    if attempt.ground.in_play:
        lines.append(_("Others may still be racing on this board, so practice on it stops here."))
        buttons: tuple[Button, ...] = (runs.practice_button()._replace(label=_("Another board")),)
    else:
        finished = game.winner is not None
        lines += [runs.how_it_ended(finished, position.played, position.square), _score(attempt)]
        buttons = _another_go(position.source)
    return Card(embed=embed(_title(attempt), lines), buttons=buttons, private=True)


def packed(position: Position) -> tuple[object, ...]:
    source, played, square, throws, review = position
    return (
        _packed_source(source),
        played,
        square,
        "-".join("".join(_FACES[face] for face in faces) for faces in throws),
        review.picks,
        review.best_picks,
        f"{review.turns_lost:.5g}",
        f"{review.stakes:.5g}",
    )


def unpacked(*parts: str) -> Position:
    source, played, square, letters, picks, best_picks, lost, stakes = parts
    throws = tuple(tuple(map(_FACES.index, faces)) for faces in letters.split("-"))
    review = Review(int(picks), int(best_picks), float(lost), stakes=float(stakes))
    return Position(unpacked_source(source), int(played), int(square), throws, review)


def unpacked_source(source: str) -> Source:
    number, _dash, fingerprint = source.partition("-")
    return PastDaily(int(number), fingerprint) if fingerprint else int(number)


def _packed_source(source: Source) -> str:
    return f"{source.day}-{source.fingerprint}" if isinstance(source, PastDaily) else str(source)


def _title(attempt: Attempt) -> str:
    source, race = attempt.position.source, attempt.ground.race
    if isinstance(source, PastDaily):
        return f"🎯 {_('Practice')} · {date_of(source.day)}"
    assert race
    return f"🎯 {_('Practice')} · {races.race_title(race)}"


def _last_pick(attempt: Attempt) -> Iterator[str]:
    verdict = attempt.verdict
    assert verdict
    if slips := listed_slips(verdict):  # A slip's lines tell the move too.
        yield from slip_lines(slips[0])
        return
    yield runs.told(attempt.move, attempt.game)
    if verdict.best_picks:
        yield f"{share.BEST} {_('That was the best pick.')}"
    elif verdict.picks:
        yield f"{share.WEAK} {_('That was very nearly the best pick.')}"


def _score(attempt: Attempt) -> str:
    review = attempt.position.review
    parts = ["⛳ " + _("Par {turns}", turns=round(attempt.ground.best_play.par, 1))]
    if review.picks:
        parts.append(_("best picks {best}/{picks}", best=review.best_picks, picks=review.picks))
    if not attempt.position.throws:
        parts += runs.skill_of(review)
    return " · ".join(parts)


def _another_go(source: Source) -> tuple[Button, ...]:
    last_day = [source.day] if isinstance(source, PastDaily) else []
    return (
        Button(_("Another board"), ("practice", *last_day), ButtonStyle.primary, "🎯"),
        Button(_("Same board"), ("sameboard", _packed_source(source)), emoji="🔁"),
    )
