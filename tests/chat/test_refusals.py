"""Every refusal is private, says why, and changes nothing."""

import logging

import pytest

from tests.chat.world import PAST_COOLDOWN, labels, private, text

STAGES = {
    "none": [],
    "alone": [("host", "newgame")],
    "lobby": [("host", "newgame"), ("guest", "join")],
    "playing": [("host", "newgame"), ("guest", "join"), ("host", "start")],
}
STAGES["paused"] = [*STAGES["playing"], ("host", "pause")]
STAGES["held"] = [*STAGES["playing"], ("mod", "pause")]
STAGES["over"] = [*STAGES["playing"], ("mod", "endgame")]
NO_GAME = [
    ("mod", command, "no game in this channel")
    for command in [
        "join",
        "leave",
        "start",
        "roll",
        "pause",
        "resume",
        "endgame",
        "status",
        "addbot",
    ]
]
REFUSED = {
    "none": NO_GAME,
    "over": NO_GAME,
    "alone": [("host", "start", "at least two players"), ("host", "join", "already have a seat")],
    "lobby": [
        ("third", "newgame", "already a game"),
        ("guest", "start", "Only the host"),
        ("guest", "endgame", "Only the host"),
        ("guest", "addbot", "Only the host"),
        ("third", "leave", "no seat"),
        ("host", "roll", "not started"),
        ("host", "pause", "not started"),
        ("host", "resume", "not started"),
    ],
    "playing": [
        ("third", "join", "already started"),
        ("host", "start", "already started"),
        ("host", "addbot", "already started"),
        ("guest", "roll", "not your turn"),
        ("third", "roll", "no seat"),
        ("guest", "pause", "Only the host"),
        ("host", "resume", "not paused"),
        ("third", "endgame", "Only a moderator"),
    ],
    "paused": [
        ("host", "roll", "is paused"),
        ("host", "pause", "is paused"),
        ("third", "join", "already started"),
        ("guest", "resume", "Only the host"),
    ],
    "held": [("host", "resume", "only a moderator can"), ("host", "start", "only a moderator can")],
}


@pytest.mark.parametrize("stage", REFUSED)
async def test_commands_at_the_wrong_time_or_from_the_wrong_member(world, stage):
    for who, command in STAGES[stage]:
        await world.run(getattr(world, who), command)
    await world.wait(PAST_COOLDOWN)
    before, posts = await world.match(), [(m.id, m.edited_at) for m in world.posts()]
    for who, command, why in REFUSED[stage]:
        assert why in await world.private(getattr(world, who), command), (who, command)
    assert await world.match() == before
    assert [(m.id, m.edited_at) for m in world.posts()] == posts


async def test_a_full_lobby(world):
    await world.lobby(max_players=2)
    assert "lobby is full" in await world.private(world.third, "join")
    assert world.live.components[0].children[0].disabled


async def test_an_old_button_makes_no_move(world):
    await world.game()
    first = world.live
    world.env.inject_error("DELETE", "/channels/*/messages/*", status=403, times=None)
    await world.run(world.host, "roll")
    await world.run(world.guest, "roll")
    assert "button is old" in private(await world.click(world.host, "Roll", first))
    assert (await world.match()).game.rolls == 2
    await world.run(world.mod, "endgame")
    await world.game()
    assert "button is old" in private(await world.click(world.host, "Roll", first))
    assert (await world.match()).game.rolls == 0


async def test_a_board_and_rules_that_cannot_be_finished(world):
    await world.private(world.mod, "boards add", name="tiny", file=("b.txt", b"size 10\n2 5"))
    refusal = await world.private(world.host, "newgame", board="tiny", dice="d12")
    assert "d12 can roll 12" in refusal
    assert "no board of that name" in await world.private(world.host, "newgame", board="nope")
    assert "10 to 86400" in await world.private(world.host, "newgame", timer=5)
    assert await world.match() is None


async def test_public_commands_cool_down_but_rolls_and_moderation_do_not(world):
    await world.game()
    await world.run(world.host, "status")
    assert "Try again in 3 s" in await world.private(world.host, "status")
    await world.run(world.guest, "status")
    for command in ["pause", "resume"] * 3:
        await world.run(world.mod, command)
    await world.wait(PAST_COOLDOWN)
    await world.run(world.host, "status")


async def test_a_member_hosts_three_games_at_most(world):
    for _ in range(3):
        await world.lobby(where=(last := world.thread()))
    await world.wait(PAST_COOLDOWN)
    assert "already host 3" in await world.private(world.host, "newgame")
    await world.run(world.host, "leave", last)
    await world.run(world.host, "newgame")


async def test_a_fault_gets_an_apology_and_a_traceback_and_loses_nothing(world, caplog):
    await world.game()
    async with world.store.database.write() as connection:
        await connection.exec_driver_sql("ALTER TABLE moves RENAME TO elsewhere")
    assert "Sorry" in private(await world.roll(world.host, 2))
    assert "Traceback" in caplog.text and (await world.match()).seed not in caplog.text
    caplog.clear()
    async with world.store.database.write() as connection:
        await connection.exec_driver_sql("ALTER TABLE elsewhere RENAME TO moves")
    await world.roll(world.host, 2)
    assert (await world.match()).game.rolls == 1


async def test_a_damaged_game_is_set_aside_and_frees_its_channel(world, caplog):
    await world.game()
    async with world.store.database.write() as connection:
        await connection.exec_driver_sql("UPDATE games SET snapshot = x'ff7b'")
    await world.restart()
    assert "set aside" in private(await world.click(world.host, "Roll"))
    assert [r.levelno for r in caplog.records if "Set aside" in r.message] == [logging.ERROR]
    caplog.clear()
    await world.run(world.host, "newgame")
    assert "Game 2" in text(world.live) and "Join" in labels(world.live)
    async with world.store.database.read() as connection:
        kept = await connection.exec_driver_sql("SELECT snapshot FROM games WHERE number = 1")
        assert kept.scalar() == b"\xff{"


async def test_commands_are_for_servers_only(world):
    commands = world.env.backend.commands[None].values()
    assert all(c["contexts"] == [0] and c["integration_types"] == [0] for c in commands)
    assert world.env.bot.intents.value == 1


async def test_refusals_name_whom_the_reader_is_waiting_for(world):
    await world.game()
    assert "not your turn. HOST rolls next." in private(await world.click(world.guest, "Roll"))
    assert "/leave" not in await world.private(world.third, "pause")
    await world.run(world.host, "pause")
    assert "HOST or a moderator can resume it." in await world.private(world.guest, "roll")
    assert "`/resume`" in await world.private(world.host, "roll")


@pytest.mark.parametrize(
    ("locale", "words"), [("fr", "pas de partie"), ("en-GB", "no game"), ("ja", "kein")]
)
async def test_a_private_answer_is_in_the_readers_language_or_else_the_servers(
    world, locale, words
):
    await world.private(world.admin, "settings", language="de")
    world.set_locale(locale)
    assert words in await world.private(world.host, "roll")
    assert "Mit dabei" in await world.run(world.host, "newgame")
