import asyncio
import time

from bot.chat.sending.pace import Pace
from tests.wire.virtual_time import in_virtual_time


@in_virtual_time
async def test_requests_that_wake_late_do_not_crowd_the_next_second():
    pace, sent = Pace(time.monotonic, 3), []

    async def request():
        await pace.turn()
        sent.append(time.monotonic())

    requests = asyncio.gather(*(request() for _ in range(9)))
    await asyncio.sleep(0.5)
    asyncio.get_running_loop()._clock.milliseconds += 1400  # The loop is held up.
    await requests
    assert all(later - first > 0.99 for first, later in zip(sent, sent[3:], strict=False))


@in_virtual_time
async def test_a_timer_waits_for_the_requests_that_are_booked_already():
    pace, began = Pace(time.monotonic, 3), time.monotonic()
    requests = asyncio.gather(*(pace.turn() for _ in range(9)))
    await asyncio.sleep(0)
    await pace.caught_up()
    assert time.monotonic() - began == 2
    await requests


async def test_requests_past_the_pace_wait_or_are_given_up():
    now = 0
    pace = Pace(lambda: now, 3)
    assert [await pace.turn(patience=0.5) for _ in range(4)] == [True, True, True, False]
    now = 1
    assert await pace.turn(patience=0)


async def send_news(pace):
    await pace.until_spare()
    await pace.turn()


@in_virtual_time
async def test_news_uses_the_spare_pace_and_games_do_not_wait_for_it():
    pace, began = Pace(time.monotonic, 40), time.monotonic()

    async def keep_sending():
        for _ in range(60):
            await send_news(pace)

    news = asyncio.gather(*(keep_sending() for _ in range(5)))
    await asyncio.sleep(0.5)
    assert all([await pace.turn(patience=0) for _ in range(10)])
    await news
    assert time.monotonic() - began < 11


@in_virtual_time
async def test_games_that_fill_the_pace_do_not_stop_the_news():
    pace = Pace(time.monotonic, 4)

    async def play():
        for _ in range(100):
            await pace.turn()

    games = asyncio.create_task(play())
    await asyncio.sleep(0)
    await send_news(pace)
    assert not games.done()
    await games
