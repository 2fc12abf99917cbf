"""A midnight that ends many days and weeks at once."""

import asyncio

from bot.host.runtime.owed import Duty
from bot.host.runtime.scheduler import Priority
from storage.model.owed import Item, Topic
from storage.servers.owed import owe
from tests.chat.test_prizes import titled, until_monday


async def test_a_member_is_looked_up_once_for_the_day_and_the_week(world):
    news = world.guild.create_text_channel("news")
    await world.private(world.admin, "settings", news_channel=news)
    await until_monday(world)
    await world.wait(6 * 24 * 3600)
    await world.daily(world.host)
    since = len(world.env.http_requests)
    await until_monday(world)
    assert titled(world, news, "daily") and titled(world, news, "The week")
    paths = [request.path for request in world.env.http_requests[since:]]
    assert sum(path.endswith(f"/members/{world.host.id}") for path in paths) == 1


async def test_days_go_before_weeks_and_months_that_were_due_earlier(world):
    owed, begun = world.bot.services.owed, []
    crowd, now = 3 * Priority.HOUSEKEEPING.value, world.env.now().timestamp()

    async def do(item, _contents):
        begun.append(item.kind)
        await asyncio.sleep(1)
        return []

    async with world.store.database.write() as connection:
        for topic, due_at in ((Topic.WEEK, now - 9), (Topic.MONTH, now - 9), (Topic.DAY, now)):
            owed.register(topic, Duty(do))
            for subject in range(crowd):
                await owe(connection, Item(world.guild.id, topic, subject), due_at)
    with world.env._bot_scope():
        owed.look_soon(world.guild.id)
    for _ in range(12):
        await world.wait(1)
    assert begun[:crowd] == [Topic.DAY] * crowd and len(begun) == 3 * crowd
