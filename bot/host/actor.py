"""Who is asking, where, and with what standing at that moment."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class Actor:
    """`can_post` says whether the bot may post in the channel unasked; None if not known."""

    user_id: int
    guild_id: int
    channel_id: int
    parent_id: int | None = None
    interaction_id: int | None = None
    moderator: bool = False
    can_post: bool | None = None
    reason: str | None = None
