"""Timers, sleep and outages, on SimCord's clock."""

import re

import pytest

from engine import Phase
from engine.events import EndCause, PauseCause
from tests.chat.world import labels, private, text

MINUTE, HOUR, DAY = 60, 3600, 86400


async def rolls(world):
    return (await world.match()).game.rolls


async def fall_asleep(world):
    await world.game()
    await world.wait(2 * (60 + 10) + 1)


async def test_the_board_shows_the_deadline(world):
    await world.game(timer=90)
    shown = int(re.search(r"<t:(\d+):R>", text(world.live))[1])
    assert shown == round(world.env.now().timestamp()) + 90


@pytest.mark.parametrize(("timer", "after"), [(60, 15), (20, 10), (0, 15)])
async def test_a_late_player_is_pinged_once_and_the_ping_goes_with_the_turn(world, timer, after):
    await world.game(timer=timer)
    await world.wait(after - 0.5)
    assert world.pings == []
    await world.wait(1)
    (ping,) = world.pings
    assert [user.id for user in ping.mentions] == [world.host.id]
    await world.wait(4)
    assert world.pings == [ping]
    await world.click(world.host, "Roll", ping)
    assert world.pings == [] and len(world.posts()) == 2 and await rolls(world) == 1


async def test_a_long_timer_pings_when_the_turn_starts_but_not_for_a_bonus(world):
    await world.private(world.admin, "settings", longest_timer=600)
    await world.game(timer=600, bonus=True)
    await world.wait(0.1)
    assert world.posts()[-1].content.startswith(f"🎲 {world.host.mention}")
    await world.roll(world.host, 6)
    assert world.pings == []
    await world.roll(world.host, 2)
    await world.wait(0.1)
    assert [[user.id for user in ping.mentions] for ping in world.pings] == [[world.guest.id]]


async def test_the_bot_rolls_a_whole_turn_at_the_deadline(world):
    await world.game(bonus=True)
    live = world.live.id
    world.dice.load(6, 2)
    await world.wait(59)
    assert await rolls(world) == 0
    await world.wait(2)
    assert await rolls(world) == 2 and world.live.id == live and world.pings == []
    assert f"Time ran out for {world.host.name}" in text(world.live)


async def test_three_missed_turns_in_a_row_forfeit_the_seat(world):
    await world.game()
    for missed in (True, True, False, True, True):
        await (world.wait(61) if missed else world.roll(world.host))
        await world.roll(world.guest)
    assert (await world.match()).live
    await world.wait(61)
    assert "missed three turns" in text(world.live) and "wins by forfeit" in text(world.live)
    board = await world.run(world.host, "leaderboard")
    assert f"{world.guest.name} **1 point**" in board
    assert "0 wins · 1 game" in await world.run(world.host, "stats")


async def test_an_absent_player_is_waited_for_ten_seconds_and_warned_before_they_are_out(world):
    await world.game()
    for seconds, warned in [(60, False), (10, False), (10, True)]:
        before = await rolls(world)
        await world.wait(seconds - 1)
        assert await rolls(world) == before
        assert ("Miss this turn and you are out" in world.pings[0].content) is warned
        await world.wait(1.1)
        if not warned:
            await world.roll(world.guest)
    assert "wins by forfeit" in text(world.live)


async def test_a_player_who_rolls_again_has_their_whole_time_back(world):
    await world.game()
    await world.wait(61)
    for player in (world.guest, world.host, world.guest):
        await world.roll(player)
    await world.wait(59)
    assert await rolls(world) == 4


async def test_a_slow_game_keeps_its_lobby_for_a_day_and_its_timer_after_a_miss(world):
    await world.private(world.admin, "settings", timer=600)
    assert "minutes of quick play" not in await world.run(world.host, "newgame")
    await world.wait(DAY - 10)
    await world.run(world.guest, "join")
    await world.run(world.host, "start")
    await world.wait(601)
    await world.roll(world.guest)
    await world.wait(590)
    assert await rolls(world) == 2
    await world.run(world.third, "newgame", place := world.thread())
    await world.wait(DAY + 1)
    assert not (await world.match(place)).live


async def test_an_empty_room_gets_one_message_and_then_silence(world):
    await fall_asleep(world)
    assert "gone to sleep" in text(world.live) and len(world.posts()) == 2
    before = len(world.requests())
    await world.wait(7 * DAY - 2)
    assert (await world.match()).game.pause_cause is PauseCause.SLEEP
    await world.wait(2)
    assert (await world.match()).game.end_cause is EndCause.IDLE
    assert world.requests(before) == []


async def test_a_lone_human_sleeps_and_never_forfeits(world):
    await world.run(world.host, "newgame")
    await world.run(world.host, "addbot")
    await world.run(world.host, "start")
    for _ in range(2):
        await world.wait(2 * MINUTE + 1)
        assert "gone to sleep" in text(world.live)
        await world.click(world.host, "Resume")
    assert await rolls(world) == 8


async def test_any_seated_player_wakes_the_game_with_a_clean_slate(world):
    await fall_asleep(world)
    assert "no seat" in private(await world.click(world.third, "Resume"))
    await world.click(world.guest, "Resume")
    await world.wait(2 * MINUTE + 15)
    assert (await world.match()).game.phase is Phase.PLAYING


async def test_a_new_game_replaces_one_that_slept_for_fifteen_minutes(world):
    await fall_asleep(world)
    await world.wait(15 * MINUTE - 10)
    assert "already a game" in await world.private(world.third, "newgame")
    await world.wait(10)
    await world.run(world.third, "newgame")
    assert "no result" in text(world.posts()[1]) and "Game 2" in text(world.live)


async def test_untimed_games(world):
    await world.game(timer=0)
    await world.wait(9 * MINUTE)
    assert "not your turn" in await world.private(world.guest, "roll")
    await world.wait(MINUTE)
    assert "no seat" in await world.private(world.third, "roll")
    assert f"{world.guest.name} rolled for {world.host.name}" in await world.run(
        world.guest, "roll"
    )
    await world.wait(HOUR - 10)
    assert "to roll" in text(world.live)
    await world.wait(11)
    assert "gone to sleep" in text(world.live) and await rolls(world) == 1


async def test_a_lobby_closes_when_idle(world):
    await world.lobby()
    await world.wait(15 * MINUTE - 10)
    assert (await world.match()).live
    await world.wait(11)
    assert "not started in time" in text(world.live) and labels(world.live) == []


async def test_a_busy_lobby_closes_after_an_hour(world):
    await world.lobby()
    for command in ("leave", "join", "leave", "join"):
        await world.wait(14 * MINUTE)
        await world.run(world.guest, command)
    await world.wait(4 * MINUTE + 1)
    assert not (await world.match()).live


async def test_a_pause_stops_the_clock(world):
    await world.game()
    await world.wait(40)
    await world.run(world.host, "pause")
    assert world.pings == []
    await world.wait(5 * MINUTE)
    await world.run(world.host, "resume")
    await world.wait(19)
    assert await rolls(world) == 0 and world.pings == []
    await world.wait(2)
    assert await rolls(world) == 1


async def test_a_host_has_two_pauses_and_each_turns_into_sleep(world):
    await world.game()
    for _ in range(2):
        await world.run(world.host, "pause")
        await world.wait(10 * MINUTE + 1)
        assert "gone to sleep" in text(world.live)
        await world.run(world.guest, "resume")
    assert "both of your pauses" in await world.private(world.host, "pause")


async def test_a_moderators_pause_lasts(world):
    await world.game()
    await world.run(world.mod, "pause")
    await world.wait(30 * DAY)
    assert "already a game" in await world.private(world.third, "newgame")
    assert (await world.match()).game.pause_cause is PauseCause.MODERATOR


async def test_the_game_ends_when_all_humans_ask(world):
    await world.game(world.guest, world.third)
    assert f"end the game: {world.host.name}" in await world.run(world.host, "endgame")
    await world.wait(4)
    assert "already asked" in await world.private(world.host, "endgame")
    await world.run(world.third, "leave")
    assert "Everyone agreed" in await world.run(world.guest, "endgame")


async def test_a_deadline_survives_a_restart_less_the_downtime(world):
    await world.game(timer=300)
    await world.wait(100)
    await world.restart(downtime=50, cleanly=True)
    await world.wait(199)
    assert await rolls(world) == 0
    await world.wait(2)
    assert await rolls(world) == 1


async def test_nobody_loses_a_turn_to_a_crash(world):
    await world.game()
    await world.wait(50)
    await world.restart(downtime=DAY)
    await world.wait(59)
    assert await rolls(world) == 0
    await world.wait(2)
    assert await rolls(world) == 1


async def test_nobody_loses_a_turn_to_a_lost_gateway(world):
    await world.game()
    shard = world.env.bot.get_shard(0)
    with world.env._bot_scope():
        await shard.disconnect()
    await world.wait(10 * MINUTE)
    with world.env._bot_scope():
        await shard.reconnect()
    await world.wait(59)
    assert await rolls(world) == 0
    await world.wait(2)
    assert await rolls(world) == 1


async def test_many_overdue_games_make_no_burst(world):
    for number in range(30):
        host, place = world.member(f"p{number}"), world.guild.create_text_channel(f"c{number}")
        for command in ("newgame", "addbot", "start"):
            await world.run(host, command, place)
    await world.restart(downtime=HOUR)
    counts = []
    for _ in range(50):
        before = len(world.requests())
        await world.wait(1)
        counts.append(len(world.requests(before)))
    assert sum(counts) == 30 and max(counts) <= 2


async def test_members_timers_have_a_limit_and_moderators_have_none(world):
    assert "up to 300 seconds" in await world.private(world.host, "newgame", timer=301)
    assert "24 hours a turn" in await world.run(world.mod, "newgame", timer=DAY)


async def test_downtime_does_not_count_against_a_lobbys_hour(world):
    await world.run(world.host, "newgame")
    await world.restart(downtime=2 * HOUR)
    await world.click(world.guest, "Join")
    await world.wait(14 * MINUTE)
    assert (await world.match()).live


async def test_nobody_loses_a_turn_to_a_failing_database(world, caplog):
    async def rename(old, new):
        async with world.store.database.write() as connection:
            await connection.exec_driver_sql(f"ALTER TABLE {old} RENAME TO {new}")

    await world.game()
    await world.wait(50)
    await rename("games", "elsewhere")
    assert "Sorry" in private(await world.roll(world.host))
    await world.wait(5 * MINUTE)
    await rename("elsewhere", "games")
    caplog.clear()
    await world.wait(59)
    assert await rolls(world) == 0
    await world.wait(12)
    assert await rolls(world) == 1
