"""Detects a click on a message that shows a game or move that the database does not have.

Moves are saved before they are shown, so this happens only after a backup was restored or data was
deleted.
"""

from enum import Enum
from functools import partial

from bot.chat.cards import names
from bot.chat.cards.card import Card
from bot.chat.requests.request import Request, Shown
from bot.host.denial import Why
from bot.host.next_steps import NextSteps
from bot.text.advice import advice
from bot.text.language import N_, _


class Missing(Enum):
    MOVES = N_(
        "That message was ahead of my records, as happens when a backup is restored. The game "
        "goes on from the last move that I have."
    )
    GAME = N_("That game is no longer in my records, so it cannot be played or replayed.")
    RACE = N_("That race is no longer in my records, so it cannot be played.")


async def what_is_missing(request: Request) -> Missing | None:
    """What the clicked message shows that the database lacks, if anything.

    If moves are lost, this also sets `request.game_id`, so that the game's board gets redrawn.
    """
    if not request.click:
        return None
    services, (shown, its_id, step) = request.services, request.click
    if shown is Shown.ON_A_RACE:
        return None if await services.races.get(its_id) else Missing.RACE
    if not (match := await services.games.find(request.actor, its_id)):
        return Missing.GAME
    further = step is not None and (not match.started or step > match.game.step)
    if match.live and (further or shown is Shown.AFTER_THE_END):
        request.game_id = match.id
        return Missing.MOVES
    return None


def missing_card(missing: Missing, steps: NextSteps | None = None) -> Card:
    name = partial(names.who, steps.match) if steps and steps.match else str
    advised = advice(Why.OLD_BUTTON, steps, name) if steps and missing is Missing.GAME else ()
    return Card(" ".join([_(missing.value), *advised]))
