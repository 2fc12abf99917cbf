"""`/practice`, and its buttons."""

from discord import app_commands

from bot.chat.cards.card import Card
from bot.chat.cards.practice import ended_card, practice_card, unpacked, unpacked_source
from bot.chat.requests.dispatcher import served
from bot.chat.requests.request import Answer, InPlace, Request
from bot.host.races.practice import Attempt
from bot.text.language import N_


@app_commands.command(description=N_("Play a private run, and learn how good each pick was"))
@served(private=True)
async def practice(request: Request) -> Answer:
    return await new_board(request)


async def new_board(request: Request, last_day: str | None = None) -> Answer:
    day = int(last_day) if last_day else None
    return await _card(request, await request.services.practice.on_a_new_board(request.actor, day))


async def same_board(request: Request, source: str) -> Answer:
    practice = request.services.practice
    attempt = await practice.on_the_same_board(request.actor, unpacked_source(source))
    return await _card(request, attempt)


async def try_again(request: Request, race_id: str, turn: str) -> Answer:
    attempt = await request.services.practice.try_again(request.actor, int(race_id), int(turn))
    return await _card(request, attempt)


async def pick(request: Request, *parts: str) -> Answer:
    *position, keep = parts
    attempt = await request.services.practice.pick(request.actor, unpacked(*position), int(keep))
    return InPlace(await _card(request, attempt))


async def _card(request: Request, attempt: Attempt) -> Card:
    if not attempt.position.throws:
        return ended_card(attempt)
    actor, pictures = request.actor, request.services.pictures
    picture = await pictures.of_run(actor.guild_id, attempt.game, actor.user_id)
    return practice_card(attempt, picture)
