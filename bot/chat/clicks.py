"""Routes buttons and forms by their ids, so that they work in any message, after any restart."""

from collections.abc import Awaitable, Callable
from functools import partial

import discord

from bot.chat.commands import boards, history, lobby, moderation, play, privacy, records
from bot.chat.visit import Visit
from bot.host import actions
from bot.host.denial import Denied, Why

KINDS = (discord.InteractionType.component, discord.InteractionType.modal_submit)

Click = Callable[..., Awaitable[None]]

# These names sit in messages that outlive any release, so they never change.
_ON_THE_BOARD: dict[str, Click] = {
    "join": lobby.take_seat,
    "leave": partial(play.act, action=actions.leave),
    "addbot": partial(play.act, action=actions.add_computer),
    "start": partial(play.act, action=actions.start),
    "resume": partial(play.act, action=actions.resume),
    "roll": play.roll_click,
    "double": partial(play.roll_click, double=True),
}
_ELSEWHERE: dict[str, Click] = {
    "rematch": lobby.rematch,
    "replay": history.replay_click,
    "page": records.turn_page,
    "board": boards.pasted,
    "reset": moderation.reset_confirmed,
    "season": moderation.season_confirmed,
    "forget": privacy.forget_confirmed,
    "cancel": privacy.cancelled,
}


async def route(visit: Visit) -> None:
    data = dict(visit.interaction.data or {})
    name, *arguments = str(data.get("custom_id", "")).split(":")
    if name in _ELSEWHERE:
        await _ELSEWHERE[name](visit, *arguments)
    elif name in _ON_THE_BOARD and arguments and visit.interaction.message:
        visit.game_id, visit.board_id = int(arguments[0]), visit.interaction.message.id
        await _ON_THE_BOARD[name](visit, *arguments[1:])
    else:
        raise Denied(Why.OLD_BUTTON)
