"""Puts the picture on a card, without holding up the event loop for a new board."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from bot import picture
from bot.chat.cards.card import Card, Upload
from bot.chat.cards.lobby import lobby_card
from bot.chat.cards.play import closed_lobby_card, play_card
from bot.host.change import Change
from bot.text.language import _
from engine import Game
from engine.events import Event


class Painter:
    def __init__(self) -> None:
        # One new board at a time: games that share it then find it ready. And always in the same
        # thread, because the C allocator keeps each thread's largest canvas for that thread.
        self._easel = ThreadPoolExecutor(1, "painter")

    async def picture(self, game: Game, last_move: Sequence[Event] = ()) -> Upload:
        if picture.is_prepared(game):
            data = picture.draw(game, last_move)
        else:
            loop = asyncio.get_running_loop()
            data = await loop.run_in_executor(self._easel, picture.draw, game, last_move)
        return Upload("board.png", data, _("The board. The text says where everyone stands."))

    async def card(self, change: Change) -> Card:
        match = change.match
        if match.started:
            fresh = match.story.recent[-match.story.fresh :] or ((),)
            # The trail is of the player's own move, unless a later one ended the game.
            trail = fresh[0] if match.live else fresh[-1]
            return play_card(change, await self.picture(match.game, trail))
        if match.live:
            return lobby_card(match, await self.picture(match.game))
        return closed_lobby_card(change)
