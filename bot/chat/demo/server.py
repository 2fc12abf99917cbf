"""A simulated server with a cast to act as, a league under way, and a duel to play."""

import asyncio
from collections.abc import Callable

import discord
from simcord import ChannelHandle, MemberActor

from bot.chat.demo import league
from bot.chat.demo.avatars import LOOKS, address_of, drawn
from bot.chat.demo.preview import LivePreview
from bot.chat.demo.real_time import RealTimeEnv
from bot.host.runtime.admission import COOLDOWN
from bot.host.runtime.bot_time import DAY
from bot.host.services import Services
from bot.picture.icon import draw_icon

NOT_DISCORD = "This is a demo, not Discord: it is simulated on this computer, and nothing is kept."
# Two lines on a phone, which leaves room for the board even once the turn's ping has come.
_HINT = "**Pick a throw.** Then try `/daily`, `/leaderboard` or `/help`."
_SPARE_HINT = (
    "Room for another game: try `/newgame` or `/race`. For a team event, view as Moderator and "
    "send `/tilerace create name: Book club starter: reading`. The name above changes channel."
)
_THROWS = 3
# Nobody can win on the classic board in so few.
_MOST_OPENING_TURNS = 5
_CAST = ("Player-1", "Player-2", "Player-3", "Moderator")


async def serve(
    client: discord.Client,
    services: Services,
    port: int | None,
    stop: asyncio.Event,
    announce: Callable[[str], None],
    *,
    with_league: bool,
) -> None:
    env = RealTimeEnv(client, COOLDOWN + (league.DAYS * DAY if with_league else 0))
    await env.start()
    try:
        preview = await _set_scene(env, services, port, with_league)
        async with preview:
            announce(preview.url)
            await preview.keep_up(stop)
    finally:
        await env.shutdown()


async def _set_scene(
    env: RealTimeEnv, services: Services, port: int | None, with_league: bool
) -> LivePreview:
    bot = env.backend.bot_user
    bot.avatar = "icon"
    env.backend.edit_bot_profile("Snakes and Ladders")
    guild = env.create_guild("Demo (not Discord)")
    channel = guild.create_text_channel("demo-not-discord", topic=NOT_DISCORD)
    powers = discord.Permissions(manage_messages=True, manage_guild=True, manage_roles=True)
    role = guild.create_role("Moderators", permissions=powers)
    cast = {
        look: env.create_user(name, avatar=look) for name, look in zip(_CAST, LOOKS, strict=True)
    }
    *users, in_charge = cast.values()
    players = [guild.add_member(user) for user in users]
    moderator = guild.add_member(in_charge, roles=[role])
    await env.settle()
    if with_league:
        news = guild.create_text_channel("league-news", topic=NOT_DISCORD)
        await league.play_league(env, services, (*players, moderator), news)
    spare = guild.create_text_channel("another-channel", topic=NOT_DISCORD)
    await moderator.send(spare, _SPARE_HINT)
    # The duel opens just long enough ago for the visitor to be free to use its commands again.
    await env.catch_up(seconds_ago=COOLDOWN)
    await _open_duel(players[0], channel)
    # Last, so that it is on screen with the duel's buttons however small the window.
    await moderator.send(channel, _HINT)
    avatars = {
        address_of(user.id, look): (f"{look}.png", drawn(look)) for look, user in cast.items()
    }
    avatars[address_of(bot.id, "icon")] = ("icon.png", draw_icon())
    return LivePreview(env, channel, (*players, moderator), port, avatars)


async def _open_duel(visitor: MemberActor, channel: ChannelHandle) -> None:
    """It has no timer. If the computer is drawn to go first, it moves at once."""
    await visitor.slash(channel, "newgame", pool=True, timer=0)
    await visitor.slash(channel, "addbot")
    await visitor.slash(channel, "start")
    # Equal throws share a button, so play on to a turn that shows three.
    for _ in range(_MOST_OPENING_TURNS):
        board = channel.last_message
        assert board is not None
        if len(throws := _buttons(board)) == _THROWS:
            return
        await visitor.click(board, custom_id=throws[0])


def _buttons(message: discord.Message) -> list[str]:
    rows = (row for row in message.components if isinstance(row, discord.ActionRow))
    return [button.custom_id for row in rows for button in row.children if button.custom_id]
