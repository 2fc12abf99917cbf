"""Races and their finals, as a crowd and its moderators meet them."""

import json
import re

import pytest

from bot.host.archive import game_record
from bot.host.games.chance import Chance
from engine import Board, SeededRoller
from storage import schema
from storage.model.owed import Item, Topic
from storage.servers.owed import owe
from tests.chat.world import labels, picks, private, text

LONG = Board.of(400, name="long")


class SameDice:
    """Every run is dealt the same throws, and begins with a 1 and two 2s."""

    def roll(self, dice, number):
        return (min(number, 2),) if number <= 3 else SeededRoller("b").roll(dice, number)

    def order(self, players):
        return range(players)


@pytest.fixture
def dice(request):
    """With `SameDice`, two who pick alike tie, and whoever finished first is ahead."""
    same = SameDice()
    real = request.node.name.endswith("real_dice")
    same.chance = Chance() if real else Chance(roller=lambda seed, salt: same)
    return same


async def test_a_whole_race(world):
    opened = await world.run(world.host, "race", board="kids")
    assert re.search(r"Closes <t:\d+:R>.*Par 5 · 🏃 0 running.*Seed hash: \w{64}", opened, re.S)
    assert labels(world.card) == ["Play"] and world.card.embeds[0].image.url
    guest, third, mod = [await world.enter(m) for m in (world.guest, world.third, world.mod)]
    assert picks(guest) == ["1 → 1", "2 → 🪜 10"]
    before = len(world.requests())
    guest = await world.pick(world.guest, guest)
    assert world.requests(before).count(("POST", "interactions")) == 1
    assert "0 › 10" in text(guest) and "Turn 2" in text(guest) and guest.flags.ephemeral
    third = await world.finish(world.third, await world.pick(world.third, third, min))
    assert "Your place so far: **1** of 3" in text(third)
    assert "Better was **2 → 🪜 10**" in private(await world.click(world.third, "Review", third))
    assert "Your place so far: **1** of 3" in text(await world.finish(world.guest, guest))
    await world.wait(4)
    assert re.search(r"1 running, 2 finished.*🔺 GUEST.*🟦 THIRD.*⭐ MOD", text(world.card), re.S)

    await world.wait(180)
    closed, result = world.posts()
    assert "Play" not in labels(closed) and "GUEST wins the race!" in text(closed)
    assert re.search(
        r"GUEST wins.*3 ran, and 2 finished.*🥇 GUEST.*🥈 THIRD.*MOD · square 0$",
        text(result),
        re.S,
    )
    assert "Your place: **2** of 3" in private(await world.click(world.third, "My result", result))
    assert "did not run" in private(await world.click(world.host, "My result", result))
    late = await world.pick(world.mod, mod)
    assert "Your run ended on square 0" in text(late) and not picks(late)
    assert "GUEST **1 win** · 1 race" in await world.run(world.host, "leaderboard", by="races")
    assert "GUEST" not in await world.run(world.guest, "leaderboard")
    assert "Races\n1 win · 1 race" in await world.run(world.guest, "stats")
    assert "**Race 1 · kids** · 🏆 GUEST" in await world.private(world.host, "history")


async def test_a_race_is_replayed_and_verified_with_real_dice(world):
    await world.run_race(world.guest, world.third)
    film = (await world.click(world.host, "Replay")).response
    assert film.flags.ephemeral and (await film.attachments[0].read()).startswith(b"GIF89a")
    checked = (await world.host.slash(world.channel, "verify")).response
    assert "✅ Race 1" in text(checked)
    written = await checked.attachments[0].read()
    assert game_record.verify(written, re.search(r"hash: (\w+)", text(world.card))[1]).runs == 2
    data = json.loads(written)
    first, second = data["runs"]
    assert first["start_id"] != second["start_id"]
    for runs, fault in (
        ([{**first, "start_id": "1"}, second], "of run 1 is not what the seed"),
        ([{**first, "turns": [*first["turns"], first["turns"][0]]}], "of run 1 is not"),
        ([{**first, "turns": first["turns"][:1]}, second], "Run 2 is placed behind"),
    ):
        with pytest.raises(game_record.Unverified, match=fault):
            game_record.verify(json.dumps({**data, "runs": runs}).encode())


async def test_the_card_is_edited_at_most_once_in_three_seconds_and_only_after_a_change(world):
    await world.run(world.host, "race")
    runs = {member: await world.enter(member) for member in (world.guest, world.third)}
    await world.wait(4)
    before, began = len(world.requests()), world.env.now()
    for _ in range(6):
        for member in runs:
            runs[member] = await world.pick(member, runs[member])
        await world.wait(1)
    await world.wait(3)
    edits = world.requests(before).count(("PATCH", "channels"))
    assert 2 <= edits <= 1 + (world.env.now() - began).total_seconds() // 3
    before = len(world.requests())
    await world.wait(100)
    assert world.requests(before) == []


async def test_a_run_comes_back_and_downtime_is_given_back(world):
    await world.run(world.host, "race", minutes=1)
    old = await world.enter(world.guest)
    run = await world.pick(world.guest, old)
    await world.wait(20)
    await world.restart(downtime=600, cleanly=True)
    for again in (
        await world.enter(world.guest),
        (await world.guest.slash(world.channel, "roll")).response,
    ):
        assert picks(again) == picks(run) and "Turn 2" in text(again) and again.flags.ephemeral
    await world.pick(world.guest, run)
    assert "Turn 3" in text(await world.pick(world.guest, again))  # Its buttons were a turn behind.
    await world.wait(30)
    assert len(world.posts()) == 1
    await world.wait(15)
    assert "closed before anybody finished" in text(world.posts()[1])


async def test_a_race_that_nobody_entered_closes_in_place(world):
    await world.run_race()
    (closed,) = world.posts()
    assert "nobody in it" in text(closed) and not labels(closed)
    assert "No game has finished" in await world.private(world.host, "history")


async def test_a_deleted_card_is_posted_again(world):
    await world.run(world.host, "race")
    run = await world.enter(world.guest)
    await world.wait(4)
    world.env.backend.delete_message(world.channel.id, world.card.id)
    await world.pick(world.guest, run)
    await world.wait(4)
    assert "GUEST · square 38" in text(world.card)


async def test_a_race_runs_beside_a_game_and_moderators_choose_between_them(world):
    log = world.guild.create_text_channel("log")
    await world.private(world.admin, "settings", log_channel=log)
    await world.run(world.third, "race", minutes=1)
    await world.game()
    assert "already a race" in await world.private(world.guest, "race")
    assert "HOST rolled" in await world.run(world.host, "roll")
    run = (await world.third.slash(world.channel, "roll")).response
    listed = await world.private(world.mod, "snakesmod games")
    assert "Race 1 · classic" in listed and "Game 2 · classic" in listed
    assert "Only a moderator" in await world.private(world.third, "pause", race=True)
    assert "only a moderator can end it" in await world.private(world.third, "endgame", race=True)
    assert "MOD paused the race" in await world.run(world.mod, "pause", race=True, reason="tea")
    assert "race is paused" in private(await world.third.click(run, label=picks(run)[0]))
    await world.run(world.mod, "endgame")
    await world.wait(600)
    assert "Paused until" in text(world.card) and "Reason: tea" in text(world.card)
    assert "MOD resumed the race" in await world.run(world.mod, "resume")
    await world.wait(40)
    assert "Turn 2" in text(await world.pick(world.third, run))
    assert "took THIRD out" in await world.run(world.mod, "unseat", player=world.third)
    assert "taken out of this race" in private(await world.click(world.third, "Play", world.card))
    await world.enter(world.guest)
    await world.private(world.mod, "snakesmod ban", member=world.guest)
    await world.wait(4)
    assert "0 running" in text(world.card)
    await world.run(world.mod, "endgame")
    await world.wait(60)
    assert "no result" in text(world.card) and "ended the race" in text(world.posts()[-1])
    logged = " ".join(map(text, world.posts(log)))
    assert all(f"{act} race 1" in logged for act in ("paused", "resumed", "out of", "ended"))


async def test_who_may_open_a_race_and_on_what(world):
    await world.run(world.host, "race")
    await world.run(world.host, "endgame")
    places = [world.guild.create_text_channel(f"c{n}") for n in range(4)]
    for place, command in zip(places, ("race", "newgame", "race"), strict=False):
        await world.wait(4)
        await world.run(world.host, command, place)
    await world.wait(4)
    for command in ("race", "newgame"):
        assert "already host 3" in await world.private(world.host, command)
    assert "it has a game" in await world.private(world.guest, "race", places[1], final=True)
    await world.bot.services.boards._boards.add(world.guild.id, LONG, False)
    assert "the limit is 40" in await world.private(world.guest, "race", board="long")
    world.deny(world.bot_id, embed_links=True)
    assert "Embed Links" in await world.private(world.guest, "race")
    await world.private(world.admin, "settings", disallow_channel=places[3])
    for command in ("race", "daily"):
        assert "not allowed" in await world.private(world.guest, command, places[3])


async def test_a_final_starts_when_all_have_joined_and_names_its_champion(world):
    crowd = [world.member(f"r{n}") for n in range(7)]
    await world.run(world.host, "race", board="kids", minutes=1, final=True)
    assert "kept for the final" in await world.private(world.guest, "newgame")
    for member in crowd:
        await world.finish(member)
    await world.wait(61)
    _, result, lobby = world.posts()
    assert "R0 wins the race" in text(result) and "final of race 1" in text(lobby)
    assert [user.id for user in lobby.mentions] == [member.id for member in crowd[:6]]
    for outsider in (crowd[6], world.host):
        assert "only for the best six" in private(await world.click(outsider, "Join"))
    for command in ("start", "endgame"):
        assert "Only a moderator" in await world.private(crowd[0], command)
    for member in crowd[:6]:
        await world.click(member, "Join")
    turn = 0
    while picks(world.live):
        await world.pick(crowd[turn % 6], world.live, max if turn % 6 == 1 else min)
        turn += 1
    assert "R1 is the champion of race 1!" in text(world.live)
    assert "Finals: 1 reached, 1 won" in await world.run(crowd[1], "stats")
    assert "Finals: 1 reached, 0 won" in await world.run(crowd[0], "stats")
    await world.run(world.guest, "newgame")


async def test_a_final_starts_after_two_minutes_with_those_who_came_with_real_dice(world):
    await world.run_race(world.host, world.guest, world.third, final=True)
    for member in (world.guest, world.third):
        await world.click(member, "Join")
    await world.restart()
    await world.wait(125)
    match = await world.match()
    assert sorted(match.seats.played.values()) == sorted([world.guest.id, world.third.id])
    assert picks(world.live) and match.start_id == match.messages.lobby_id
    await world.run(world.guest, "leave")
    assert "THIRD is the champion" in text(world.live)
    assert "✅ Game 2" in await world.private(world.host, "verify")


async def test_a_finalist_who_came_is_not_passed_over_for_one_who_did_not(world):
    await world.run_race(world.guest, world.third, final=True)
    await world.click(world.third, "Join")
    await world.wait(125)
    assert "THIRD is the champion of race 1!**\nNo other finalist came." in text(world.posts()[-1])
    assert "Finals: 1 reached, 1 won" in await world.run(world.third, "stats")
    assert "Finals: 1 reached, 0 won" in await world.run(world.guest, "stats")
    assert "🏆 GUEST · 👑 THIRD" in await world.private(world.host, "history")


async def test_with_too_few_for_a_final_the_races_winner_is_champion(world):
    await world.run_race(world.guest, world.third, final=True)
    await world.wait(125)
    assert "GUEST is the champion of race 1!" in text(world.posts()[-1])
    assert "Finals: 1 reached, 1 won" in await world.run(world.guest, "stats")
    await world.run_race(world.third, final=True)
    assert "THIRD is the champion of race 3!" in text(world.posts()[-1])
    await world.run(world.guest, "newgame")


@pytest.mark.parametrize("outage", [30, 400])
async def test_an_outage_at_the_close_loses_neither_the_result_nor_the_final(world, outage):
    await world.run(world.host, "race", board="kids", minutes=1, final=True)
    for member in (world.guest, world.third):
        await world.finish(member)
    await world.wait(55)
    world.env.inject_error("*", "/channels/*", status=503, times=None)
    await world.wait(outage)
    world.env.backend.faults.clear()
    await world.wait(30)
    _, result, lobby = world.posts()
    assert "GUEST wins the race" in text(result) and labels(lobby) == ["Join"]
    await world.wait(outage)
    assert "Play" not in labels(world.card)


async def test_a_finals_two_minutes_begin_when_its_lobby_is_posted(world):
    await world.run(world.host, "race", board="kids", minutes=1, final=True)
    for member in (world.guest, world.third):
        await world.finish(member)
    world.env.inject_error("POST", "/channels/*", status=503, times=None)
    faults = world.env.backend.faults
    fault = faults.pop()  # Until the final opens.
    stop = world.bot.services.games.changes.subscribe(lambda _change: faults.append(fault))
    await world.wait(300)
    stop()
    world.env.backend.faults.clear()
    await world.wait(100)
    assert labels(world.live) == ["Join"] and len(world.posts()) == 3


async def test_a_result_that_landed_before_a_crash_is_posted_again_rather_than_never(world):
    await world.run_race(world.guest)
    async with world.store.database.write() as connection:
        race = await world.store.races.by_number(world.guild.id, 1)
        await owe(connection, item := Item(world.guild.id, Topic.RACE, race.id), 0)
    await world.store.owed.claim(item, race.ended_at, lambda _tried_for: 0)
    await world.restart(downtime=600)
    await world.wait(20)
    assert len(world.posts()) == 3 and await world.store.owed.owed(world.guild.id) == []


async def test_a_moderator_who_runs_cannot_unseat_their_way_to_a_win(world):
    await world.run(world.host, "race", board="kids", minutes=1)
    assert "A race is on" in await world.private(world.third, "join")
    await world.enter(world.guest)
    assert "Turn 2" in await world.private(world.guest, "roll", keep=2)
    for member in (world.mod, world.third):
        await world.finish(member)
    assert "out of Race 1" in await world.run(world.mod, "unseat", player=world.guest)
    await world.wait(61)
    assert "does not count" in text(world.live)
    assert "Nobody" in await world.run(world.host, "leaderboard", by="races")


async def test_forgetme_gives_no_second_run_and_leaves_no_trace(world):
    await world.run(world.guest, "race", board="kids", minutes=1)
    for member in (world.guest, world.third):
        await world.finish(member)
    await world.wait(61)
    await world.guest.slash(world.channel, "daily")
    asked = await world.guest.slash(world.channel, "forgetme")
    await world.guest.click(asked.response, label="Confirm")
    assert "cannot enter it again" in await world.private(world.guest, "daily")
    await world.wait(2 * 86_400)
    runs = await world.store.database.rows(schema.runs.select())
    assert {run.user_id for run in runs} == {None, world.third.id}
    assert "🏆 A former player" in await world.private(world.host, "history")
    for table in schema.metadata.sorted_tables:
        stored = str(await world.store.database.rows(table.select()))
        assert str(world.guest.id) not in stored and "GUEST" not in stored, table


async def test_a_resume_that_lands_but_reports_a_failure_still_closes_the_race(
    world, monkeypatch, caplog
):
    await world.run(world.host, "race", minutes=1)
    await world.run(world.mod, "pause")
    await world.wait(100)
    save = world.store.races.save_clock

    async def save_then_fail(*args, **options):
        monkeypatch.setattr(world.store.races, "save_clock", save)
        await save(*args, **options)
        raise OSError

    monkeypatch.setattr(world.store.races, "save_clock", save_then_fail)
    assert "went wrong" in await world.private(world.mod, "resume")
    caplog.clear()
    await world.wait(61)
    assert await world.store.races.live(world.guild.id) == []
