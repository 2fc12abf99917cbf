"""A run as others may see it. It names no square, as they may still have the board to play."""

from collections.abc import Iterator

from discord import ButtonStyle

from bot.chat.cards import names
from bot.chat.cards import race as cards
from bot.chat.cards.card import Button, Card
from bot.host.races.runs import Progress
from bot.text.events import symbol
from bot.text.language import _
from bot.text.rules import turns_taken
from bot.text.tallies import against_par, days_in_a_row
from engine import events
from engine.run import game_after, last_move
from storage.model.race import Placing, Race
from storage.scoring import whole_par

BEST, WEAK, NO_VERDICT = "🟩", "🟨", "⬜"
_TURNS_SHOWN = 40


def shared_card(progress: Progress) -> Card:
    """Plain text, so that it needs no Embed Links and can be copied."""
    race, placing = progress.race, progress.placing
    assert placing
    result = turns_taken(placing.turns) if placing.finished else _("Did not finish")
    lines = [
        f"🏃 {cards.runner(placing.runner)} · {cards.race_title(race)}",
        emoji_row(progress),
        f"**{result}** · {par_line(race, placing)}",
        *([days_in_a_row(progress.streak)] if progress.streak else []),
        *names.void_note(race),
    ]
    play = Button(_("Play"), ("daily",), ButtonStyle.success, "🎲")
    return Card("\n".join(filter(None, lines)), buttons=(play,))


def par_line(race: Race, placing: Placing) -> str:
    line = f"⛳ {cards.par(race)}"
    if not placing.finished:
        return line
    return f"{line} · **{against_par(placing.turns, whole_par(race))}**"


def emoji_row(progress: Progress) -> str:
    """A tile for each turn's pick, followed by the last jump of that turn, if it had one."""
    cut = "⋯" if len(progress.run.turns) > _TURNS_SHOWN else ""
    return "".join(_tiles(progress)) + cut


def _tiles(progress: Progress) -> Iterator[str]:
    lobby, turns, review = progress.lobby, progress.run.turns, progress.run.review
    # The first release with races stored only the three costliest of the weak picks. If there were
    # more, any other turn may have been one.
    weak = {*review.weak_turns, *(slip.turn for slip in review.costliest)}
    others_were_best = len(weak) >= review.picks - review.best_picks
    for number, turn in enumerate(turns[:_TURNS_SHOWN], 1):
        had_a_pick = len(game_after(lobby, turns[: number - 1], turn.throws).picks) > 1
        if number in weak:
            yield WEAK
        else:
            yield BEST if had_a_pick and others_were_best else NO_VERDICT
        jumps = [
            event
            for event in last_move(lobby, turns[:number])
            if isinstance(event, events.Hop)
            and not isinstance(event, events.PlayerMoved | events.Bounced)
        ]
        if jumps:
            yield symbol(type(jumps[-1]))
