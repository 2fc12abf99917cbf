"""A server's weekly game night."""

from bot.host.actor import Actor
from bot.host.denial import Denied
from bot.host.servers.configuration import Configuration
from bot.host.servers.game_choices import GameChoices
from storage.model.settings import GameNight, ServerSettings


class GameNights:
    def __init__(self, configuration: Configuration) -> None:
        self._configuration = configuration

    async def schedule(
        self, actor: Actor, night: GameNight | None, objection: Denied | None = None
    ) -> ServerSettings:
        """None stops it. `objection` is as for `Configuration.change`."""
        return await self._configuration.change(
            actor, GameChoices(), {"game_night": night}, objection=objection
        )
