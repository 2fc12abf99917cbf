"""Who is asking, where, and with what permissions at that moment."""

from dataclasses import dataclass

from bot.host.denial import Denied, Why
from storage.model.match import Place


@dataclass(frozen=True, slots=True, kw_only=True)
class Actor:
    """`moderator` applies to this channel, and `server_moderator` to the whole server.

    A `manager` has Manage Server. `may_write` says whether they may send messages here. `can_post`
    says whether the bot can, other than in answer to someone, and is None if that is not known.
    """

    user_id: int
    name: str | None = None
    guild_id: int
    channel_id: int
    parent_id: int | None = None
    in_private_thread: bool = False
    interaction_id: int | None = None
    moderator: bool = False
    server_moderator: bool = False
    manager: bool = False
    may_write: bool = True
    can_post: bool | None = None
    reason: str | None = None

    @property
    def place(self) -> Place:
        return Place(self.guild_id, self.channel_id, self.parent_id, self.in_private_thread)

    def asked_before(self, opened_id: int) -> bool:
        """Whether this request was made before the game or race with this id was opened.

        A game or race has the id of the interaction that opened it, and Discord's ids rise with
        time.
        """
        return self.interaction_id is not None and self.interaction_id < opened_id

    def require_moderator(self) -> None:
        if not self.moderator:
            raise Denied(Why.MODERATOR_ONLY)

    def require_server_moderator(self) -> None:
        if not self.server_moderator:
            raise Denied(Why.SERVER_MODERATOR_ONLY if self.moderator else Why.MODERATOR_ONLY)

    def require_manager(self) -> None:
        if not self.manager:
            raise Denied(Why.MANAGER_ONLY)
