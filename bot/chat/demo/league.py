"""The demo's past: two weeks of daily races, run through the same services as a member's clicks."""

import asyncio
import calendar
import random
from collections.abc import Sequence

from simcord import ChannelHandle, MemberActor

from bot.chat.demo.avatars import address_of
from bot.chat.demo.real_time import RealTimeEnv
from bot.host.actor import Actor
from bot.host.runtime.bot_time import DAY
from bot.host.servers.game_choices import GameChoices
from bot.host.services import Services
from engine.run import game_after
from storage.model.race import Race

DAYS = 14
# How often a member finds the best pick. Otherwise they keep any throw.
_CARE = 0.8


async def play_league(
    env: RealTimeEnv, services: Services, cast: Sequence[MemberActor], news: ChannelHandle
) -> None:
    """Brings the clock from `DAYS` ago to the present. The first of the cast is the visitor."""

    def actor(member: MemberActor, *, manager: bool = False) -> Actor:
        return Actor(
            user_id=member.id,
            name=member.name,
            guild_id=member.guild.id,
            channel_id=news.id,
            interaction_id=env.backend.snowflake(),
            manager=manager,
        )

    others = cast[1:]
    for days_ago in range(DAYS, 0, -1):
        resting = others[days_ago % len(others)]
        await env.as_the_bot(
            _play_a_day(env, services, [actor(m) for m in cast if m is not resting])
        )
        # Pictures take time, so the news is on only for last night and the last week's end.
        posted = days_ago == 1 or (days_ago <= 7 and env.now().weekday() == calendar.SUNDAY)
        setting = {"news_channel": news.id if posted else None}
        manager = actor(cast[-1], manager=True)
        await env.as_the_bot(services.configuration.change(manager, GameChoices(), setting))
        await env.advance_time(DAY)
    # So that a new week or month already has a table. The visitor's run is left for them.
    await env.as_the_bot(_play_a_day(env, services, [actor(member) for member in others]))


async def _play_a_day(env: RealTimeEnv, services: Services, runners: Sequence[Actor]) -> None:
    """Meanwhile a worker makes the next day's board, which saves waiting for it."""
    for runner in runners:
        # A click would have told the bot this. It puts their face on the podium.
        if look := env.backend.get_user(runner.user_id).avatar:
            services.avatars.note(runner.guild_id, runner.user_id, address_of(runner.user_id, look))
    race = await services.races.daily(runners[0])
    assert race.day
    await asyncio.gather(
        services.boards.of_day(race.place.guild_id, race.day + 1),
        *(_run(services, runner, race) for runner in runners),
    )


async def _run(services: Services, runner: Actor, race: Race) -> None:
    best_play = await services.races.best_play(runner.guild_id, await services.races.course(race))
    progress = await services.runs.play(runner, race.id)
    while not progress.placing:
        run = progress.run
        game = game_after(progress.lobby, run.turns, run.throws)
        pick = best_play.best(game) if random.random() < _CARE else random.choice(game.picks)
        progress = await services.runs.pick(runner, race.id, len(run.turns), pick.roll.keep or 0)
