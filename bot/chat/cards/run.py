"""A runner's private message, and the public line that its Share button posts."""

from collections.abc import Iterator

from discord import ButtonStyle

from bot.chat.cards import names
from bot.chat.cards import race as cards
from bot.chat.cards.card import GOLD, GREEN, GREY, Button, Card, Upload, embed
from bot.host.games.story import MOST_JUMPS_TOLD
from bot.host.races.runs import Progress
from bot.text import events as event_words
from bot.text import picks
from bot.text.language import N_, _
from bot.text.review import review_lines
from bot.text.rules import turns_taken
from bot.text.tallies import days_in_a_row
from engine import Game
from engine.chains import shortened
from engine.events import Event
from engine.rollers import seed_hash

_SQUARES_SHOWN = 30


def run_card(
    progress: Progress, game: Game, move: tuple[Event, ...], picture: bytes, deadline: float | None
) -> Card:
    race, run = progress.race, progress.run
    alt = _(
        "You are on square {square} of {size}.", square=game.current.square, size=game.board.size
    )
    upload = Upload("board.png", picture, alt)
    lines = [_way(progress), _told(move, game)] if move else []
    fields: list[tuple[str, list[str]]] = []
    if progress.placing:
        lines = [*_ending(progress), *lines]
        colour, buttons = GOLD if progress.placing.finished else GREY, _share(progress)
        fields = [(_("Review"), list(review_lines(run.review)))]
        if race.day and not race.voided:
            fields.insert(
                0, (_("Standings"), list(cards.standings(progress.field, progress.placing)))
            )
    else:
        lines = lines or [_("Reach the last square in the fewest turns. Each button is a throw.")]
        colour, buttons = GREEN, tuple(_picks(progress, game))
        pick = N_("Turn {turn}: take one throw.")
        words = pick if len(buttons) > 1 else N_("Turn {turn}: the throws are all alike.")
        turn = _(words, turn=len(run.turns) + 1)
        lines += picks.lying_out(game)
        lines += [f"**{turn}**", f"⛳ {cards.par(race)} · {cards.clock_line(race, deadline)}"]
    # The seed and the start id decide every throw, so these are shown before the first pick.
    ids = (
        _("Seed hash: {hash}", hash=seed_hash(race.seed)),
        _("Start id: {start}", start=run.start_id),
    )
    footer = None if run.turns else "\n".join(ids)
    title = f"🏃 {cards.race_title(race)}"
    made = embed(title, lines, fields, colour=colour, footer=footer, image=upload, inline=False)
    return Card(embed=made, buttons=buttons, upload=upload, private=True)


def shared_line(progress: Progress) -> str:
    assert progress.placing
    who, how = cards.runner(progress.placing.runner), cards.score(progress.placing)
    parts = [
        who,
        cards.race_title(progress.race),
        how,
        cards.par(progress.race),
        *_streak(progress),
        *names.void_note(progress.race),
    ]
    return "🏃 " + " · ".join(parts)


def _picks(progress: Progress, game: Game) -> Iterator[Button]:
    run = progress.run
    for pick in game.picks:
        call = ("pick", run.race_id, len(run.turns), pick.roll.keep)
        yield Button(picks.label(game, pick), call, ButtonStyle.primary, "🎲")


def _way(progress: Progress) -> str:
    squares = ["0", *(str(turn.end) for turn in progress.run.turns)]
    cut = ["⋯"] if len(squares) > _SQUARES_SHOWN else []
    return "👣 " + " › ".join(cut + squares[-_SQUARES_SHOWN:])


def _told(move: tuple[Event, ...], game: Game) -> str:
    return event_words.tell(shortened(move, MOST_JUMPS_TOLD), lambda _runner: "🔺", game)


def _ending(progress: Progress) -> Iterator[str]:
    race, placing = progress.race, progress.placing
    assert placing
    if placing.finished:
        words = _("You finished in {turns}!", turns=turns_taken(placing.turns))
    else:
        words = _("Your run ended on square {square}.", square=placing.square)
    yield f"**{words}** ⛳ {cards.par(race)}"
    if race.voided:
        yield from names.void_note(race)
    elif race.stopped:
        yield cards.outcome(race, progress.field)
    elif race.live:
        yield _(
            "Your place so far: **{place}** of {runs}.", place=placing.place, runs=placing.out_of
        )
    else:
        yield _("Your place: **{place}** of {runs}.", place=placing.place, runs=placing.out_of)
    yield from _streak(progress)
    yield from cards.why_it_does_not_count(race) if race.day else ()


def _streak(progress: Progress) -> list[str]:
    return [days_in_a_row(progress.streak)] if progress.streak else []


def _share(progress: Progress) -> tuple[Button, ...]:
    button = Button(
        _("Share"), ("share", progress.race.id), emoji="📣", disabled=progress.run.shared
    )
    return (button,) if progress.race.day else ()
