"""Detects a click on a message that shows a game or move that the database does not have.

Moves are saved before they are shown, so this happens only after a backup was restored or data was
deleted.
"""

from enum import Enum
from functools import partial

from bot.chat.cards import names
from bot.chat.cards.card import Card
from bot.chat.requests.request import Request
from bot.host.denial import Why
from bot.host.next_steps import NextSteps
from bot.text.advice import advice
from bot.text.language import N_, _

# Buttons' names, grouped by when they are shown. Each one's first argument is a game's or race's
# id.
_WITH_A_STEP = ("roll", "keep", "double")
_AFTER_THE_END = ("rematch", "replay", "review", "highlights")
_OF_A_LOBBY = ("join", "leave", "addbot", "start", "decline", "mode", "lobbyboard")
_OF_A_GAME = (*_OF_A_LOBBY, "resume", *_WITH_A_STEP, *_AFTER_THE_END)
_OF_A_RACE = ("run", "pick")


class Lost(Enum):
    MOVES = N_(
        "That message was ahead of my records, as happens when a backup is restored. The game "
        "goes on from the last move that I have."
    )
    GAME = N_("That game is no longer in my records, so it cannot be played or replayed.")
    RACE = N_("That race is no longer in my records, so it cannot be played.")


async def what_is_lost(request: Request) -> Lost | None:
    """What the clicked message shows that the database lacks, if anything.

    If moves are lost, this also sets `request.game_id`, so that the game's board gets redrawn.
    """
    services, message = request.services, request.interaction.message
    name, *arguments = str(dict(request.interaction.data or {}).get("custom_id", "")).split(":")
    if not message or not arguments:
        return None
    if name in _OF_A_RACE:
        return None if await services.races.get(int(arguments[0])) else Lost.RACE
    if name not in _OF_A_GAME:
        return None
    if not (match := await services.games.find(request.actor, int(arguments[0]))):
        return Lost.GAME
    further = name in _WITH_A_STEP and (not match.started or int(arguments[1]) > match.game.step)
    if match.live and (further or name in _AFTER_THE_END):
        request.game_id = match.id
        return Lost.MOVES
    return None


def lost_card(lost: Lost, steps: NextSteps | None = None) -> Card:
    name = partial(names.who, steps.match) if steps and steps.match else str
    advised = advice(Why.OLD_BUTTON, steps, name) if steps and lost is Lost.GAME else ()
    return Card(" ".join([_(lost.value), *advised]))
