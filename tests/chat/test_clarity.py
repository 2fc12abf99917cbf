"""What a newcomer, or someone who cannot see the picture, is told."""

import discord
import pytest

from bot.text.events import tell
from engine import Roll, ScriptedRoller
from tests.chat.world import private, text
from tests.engine.positions import position


@pytest.mark.parametrize(
    ("squares", "face", "rules", "line"),
    [
        ((97, 0), 5, {}, "0 rolled 5: 97 → 100 ↩️ 98 🐍 78"),
        (
            (99, 0),
            4,
            {"finish": "exact"},
            "0 rolled 4: ✋ Too high for an exact finish, so stays put",
        ),
        ((2, 5), 3, {"bump": True}, "0 rolled 3: 2 → 5 · 💥 Bumps 1 from 5 back to the start"),
        ((0, 0), 6, {"bonus": True}, "0 rolled 6: 0 → 6 · 🔁 Rolls again"),
    ],
)
def test_a_move_reads_one_way(squares, face, rules, line):
    game = position(*squares, board="classic", **rules)
    _, happened = game.play(Roll(game.current.id), ScriptedRoller([face]))
    names = {player.id: str(place) for place, player in enumerate(game.players)}
    assert tell(happened, names.get, game) == line


async def test_landing_on_a_power_up_with_full_hands_says_so(world):
    await world.private(world.mod, "boards add", name="bare", file=("b.txt", b"size 40\n39 -> 38"))
    await world.game(board="bare", power_ups=True, dice="d20")
    at = 0
    for square, _ in (await world.match()).game.power_ups:
        assert "Hands are full" not in text(world.live)
        await world.roll(world.host, square - at)
        await world.roll(world.guest, 1)
        at = square
    assert "Hands are full" in text(world.live)


async def test_a_lobby_explains_each_rule_that_is_on(world):
    await world.run(world.host, "newgame", bump=True, power_ups=True)
    rules = world.live.embeds[0].description.splitlines()[1:-2]
    assert [line.split()[0] for line in rules] == ["💥", "🛡️", "⚡", "🎲"]


@pytest.mark.parametrize(
    ("die", "named", "needed"),
    [("d6", "One die ·", "a six"), ("d8", "One die with 8 sides", "the highest number")],
)
async def test_dice_are_named_as_people_name_them(world, die, named, needed):
    await world.game(dice=die, six_to_start=True)
    lobby = text(world.posts()[0])
    assert named in lobby and f"Roll {needed}" in lobby
    await world.roll(world.host, 2)
    assert f"Needs {needed} to start" in text(world.live)


async def test_the_board_can_be_known_without_the_picture(world):
    await world.game()
    await world.roll(world.host, 3)
    alt = "HOST is on square 3. GUEST is on square 0. GUEST rolls next."
    assert world.live.attachments[0].description == f"A board of 100 squares. {alt}"
    await world.run(world.host, "status")
    assert world.live.content.splitlines() == [
        "Within the next roll of HOST, from square 3:",
        "With a 1: a ladder from 4 up to 14.",
        "With a 6: a ladder from 9 up to 31.",
    ]
    card = (await world.third.slash(world.channel, "boards show", name="kids")).response
    shown = text((await world.third.click(card, label="Jumps and file")).response)
    assert "Snakes\n14 → 7, 19 → 3, 22 → 12\nLadders\n2 → 10, 8 → 16, 15 → 23" in shown


async def test_your_own_roll_is_still_there_after_anothers_bonus(world):
    await world.game(world.guest, world.third, bonus=True)
    for player, face in [(world.host, 2), (world.guest, 6), (world.guest, 1), (world.third, 3)]:
        await world.roll(player, face)
    assert "HOST rolled 2" in text(world.live)


async def test_rematch_does_not_join_a_different_game(world):
    await world.game()
    await world.run(world.mod, "endgame")
    end = world.live
    await world.run(world.guest, "newgame", bump=True)
    assert "already a game" in private(await world.click(world.host, "Rematch", end))


async def test_a_rematch_keeps_its_computers(world):
    await world.lobby()
    await world.run(world.host, "addbot")
    await world.run(world.host, "start")
    await world.run(world.mod, "endgame")
    await world.click(world.guest, "Rematch")
    assert "Players (2/6)** 🔺\u00a0GUEST 👑 🟦\u00a0Computer 1" in text(world.live)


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


async def test_a_game_in_a_thread_of_its_own_may_take_days(world):
    world.allow_threads()
    answer = await world.run(world.host, "newgame", thread=True, timer=86400)
    (thread,) = world.channel.threads
    (lobby,) = world.posts(thread)
    assert f"<#{thread.id}>" in answer and "24 hours a turn" in text(lobby)
    assert lobby.channel.type is discord.ChannelType.public_thread
    assert [user.id for user in lobby.mentions] == [world.host.id] and await world.match() is None
    await world.click(world.guest, "Join", lobby)
    await world.run(world.host, "start", thread)
    assert "only in a text channel" in await world.private(
        world.third, "newgame", thread, thread=True
    )


@pytest.mark.parametrize(("who", "words"), [("bot", "I need"), ("host", "you need")])
async def test_a_thread_names_the_permission_that_is_missing(world, who, words):
    world.allow_threads()
    world.deny(world.bot_id if who == "bot" else world.host.id, create_public_threads=True)
    refusal = await world.private(world.host, "newgame", thread=True)
    assert words in refusal and "Create Public Threads" in refusal and not world.channel.threads


async def test_a_refused_game_opens_no_thread(world):
    world.allow_threads()
    assert "no board" in await world.private(world.host, "newgame", thread=True, board="nope")
    world.env.inject_error("POST", "/channels/*/threads", status=400, code=160006)
    assert "too many active" in await world.private(world.host, "newgame", thread=True)
    assert not world.channel.threads
