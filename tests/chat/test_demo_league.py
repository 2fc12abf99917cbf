"""The demo's league, on the day when a table is most likely to be empty."""

import time
from datetime import UTC, datetime

from bot import app
from bot.chat.demo import league
from bot.chat.demo.real_time import RealTimeEnv
from bot.chat.gateway.client import Placement
from bot.host.runtime.bot_time import DAY
from storage.db.address import Address

MONDAY_THE_FIRST = datetime(2026, 6, 1, 0, 5, tzinfo=UTC).timestamp()


async def test_a_new_week_and_month_have_a_table_and_a_champion(tmp_path, monkeypatch):
    monkeypatch.setattr(league, "DAYS", 2)
    async with app.opened(Address.of_file(tmp_path / "demo.db")) as store:
        bot = app.build(store, Placement(shard_count=1))
        env = RealTimeEnv(bot.client, time.time() - MONDAY_THE_FIRST + league.DAYS * DAY)
        await env.start()
        try:
            guild = env.create_guild()
            news = guild.create_text_channel("news")
            cast = [guild.add_member(env.create_user(f"Player-{n}")) for n in (1, 2, 3)]
            await env.settle()
            await league.play_league(env, bot.services, cast, news)

            assert env.now().date().isoformat() == "2026-06-01"
            assert any("champion" in post.content.lower() for post in news.history())
            for reader, period in zip(cast, ("week", "month"), strict=False):
                table = (await reader.slash(news, "leaderboard", period=period)).response
                lines = table.embeds[0].description
                assert "Player-2" in lines and "Player-3" in lines
        finally:
            await env.shutdown()
