"""Whole games, and how they sit in the channel."""

import io

import pytest
from PIL import Image

from bot.picture import TOKEN_SYMBOLS
from engine import Phase
from engine.analysis.odds import Odds
from tests.chat.world import labels, private, text
from tests.dice import QUICKEST_WIN


async def test_a_game_by_slash_commands_reaches_the_leaderboard(world):
    await world.host_wins()
    lobby, end = world.posts()
    assert "Seed hash" in text(lobby) and labels(lobby) == []
    assert f"{world.host.name} wins in 7 turns!" in text(end)
    assert labels(end) == ["Rematch", "Replay", "Highlights"]
    board = await world.run(world.guest, "leaderboard")
    assert f"**#1** 🥇 {world.host.name} **1 point** · 1 win · 100%" in board
    assert f"{world.guest.name} is not on this list yet" in board
    assert "0 wins · 1 game · 0%" in await world.run(world.guest, "stats")


async def test_a_game_by_buttons_survives_a_restart_at_every_stage(world):
    await world.run(world.host, "newgame")
    await world.restart()
    await world.click(world.guest, "Join")
    await world.click(world.host, "Start")
    assert f"{world.host.name} started the game." in text(world.live)
    await world.run(world.host, "pause")
    await world.restart()
    await world.click(world.host, "Resume")
    for face in QUICKEST_WIN[:-1]:
        await world.roll(world.host, face)
        await world.roll(world.guest, 2)
    await world.restart()
    await world.roll(world.host, QUICKEST_WIN[-1])
    await world.restart()
    assert "**1 point** · 1 win" in await world.run(world.host, "leaderboard")
    await world.click(world.guest, "Rematch", world.posts()[1])
    assert (await world.match()).game.phase is Phase.WAITING


async def test_a_roll_shows_its_hops_the_earlier_moves_the_standings_and_the_board(world):
    await world.game()
    await world.roll(world.host, 2)
    await world.roll(world.guest, 4)
    words = text(world.live)
    host, guest = (f"{TOKEN_SYMBOLS[n]} {m.name}" for n, m in enumerate((world.host, world.guest)))
    assert f"{host} rolled 2: 0 → 2\n{guest} rolled 4: 0 → 4 🪜 14" in words
    assert f"**{host} to roll** ⏳ auto-roll <t:" in words
    game = (await world.match()).game
    odds = Odds(game.board, game.rules).chances(game)
    assert f"Turn order, and chance to win\n{host} · square **2** · {odds[0]:.0%}\n" in words
    assert words.endswith(f"{guest} · square **14** · {odds[1]:.0%}")
    (upload,) = world.live.attachments
    picture = await upload.read()
    assert Image.open(io.BytesIO(picture)).size == (800, 600) and len(picture) <= 100_000
    assert world.live.embeds[0].image.url


async def test_a_click_costs_one_request_and_edits_in_place(world):
    await world.game()
    live, before = world.live.id, len(world.requests())
    result = await world.roll(world.host, 2)
    assert world.requests(before) == [("POST", "interactions")]
    assert not result.deferred and world.live.id == live


@pytest.mark.parametrize("how", ["command", "old click", "status"])
async def test_a_buried_board_is_posted_again_and_the_old_one_removed(world, how):
    await world.game(timer=0)
    old = world.live.id
    if how == "old click":
        await world.wait(61)
        await world.click(world.host, "Roll")
    else:
        await world.run(world.host, "roll" if how == "command" else "status")
    assert len(world.posts()) == 2 and world.live.id > old


async def test_a_spectator_sees_the_board_privately(world):
    await world.game()
    live = world.live.id
    assert "to roll" in await world.private(world.third, "status")
    assert world.live.id == live


async def test_each_announcement_is_a_new_message_that_says_who(world):
    await world.game()
    for command, words in [("pause", "paused"), ("start", "resumed"), ("endgame", "ended")]:
        old = world.live.id
        assert f"{world.mod.name} {words} the game." in await world.run(world.mod, command)
        assert len(world.posts()) == 2 and world.live.id > old
    assert "no result" in text(world.live)
    assert "Nobody has earned a point" in await world.run(world.host, "leaderboard")


async def test_a_rematch_keeps_the_rules_and_pings_the_others_once(world):
    await world.game(world.guest, world.third, board="kids", dice="d4", bump=True, timer=30)
    await world.run(world.mod, "endgame")
    old, end = await world.match(), world.live
    assert "Only its players" in private(await world.click(world.mod, "Rematch", end))
    await world.click(world.guest, "Rematch", end)
    new = await world.match()
    assert (new.game.board, new.game.rules, new.clock.timer) == (old.game.board, old.game.rules, 30)
    assert new.seats.users == {0: world.guest.id} and new.seed != old.seed
    assert {user.id for user in world.live.mentions} == {world.host.id, world.third.id}
    lobby = world.live.id
    assert "joined the rematch" in private(await world.click(world.host, "Rematch", end))
    assert world.live.id == lobby and "Players (2/6)" in text(world.live)
    await world.run(world.guest, "endgame")
    await world.click(world.third, "Rematch", end)
    assert world.live.content == ""


async def test_a_rematch_on_the_random_board_draws_a_new_one(world):
    await world.game(board="random")
    await world.run(world.mod, "endgame")
    old = await world.match()
    await world.click(world.host, "Rematch")
    assert (await world.match()).game.board != old.game.board


async def test_the_next_player_hosts_and_an_empty_lobby_closes(world):
    await world.lobby()
    await world.click(world.host, "Leave")
    assert f"{world.guest.name} 👑" in text(world.live)
    assert "everyone left" in await world.run(world.guest, "leave")
    assert len(world.posts()) == 1
    await world.run(world.third, "newgame")


async def test_the_lobby_says_how_long_and_whether_ranked(world):
    lobby = await world.run(world.host, "newgame", dice="2d6", finish="exact", max_players=3)
    assert "About 3 minutes" in lobby and "until a second person joins" in lobby
    assert "Two dice" in lobby and "exact roll" in lobby and "Players (1/3)" in lobby
    assert "Ranked: it counts" in await world.run(world.guest, "join")
    quick = await world.run(world.guest, "newgame", world.thread(), board="kids", finish="any")
    assert "Not ranked: a player needs only 8.6 rolls" in quick


async def test_threads_and_forum_posts_each_hold_their_own_game(world):
    places = [world.channel, world.thread(), world.thread(world.guild.create_forum_channel("f"))]
    for place in places:
        await world.game(where=place)
    await world.run(world.host, "roll", places[2])
    assert [(await world.match(place)).game.rolls for place in places] == [0, 0, 1]


async def test_a_held_double_is_shown_and_has_a_button_and_an_option(world):
    await world.game(board="jungle", power_ups=True)
    for host, guest in [(3, 3), (1, 1)]:
        await world.roll(world.host, host)
        await world.roll(world.guest, guest)
    assert labels(world.live) == ["Roll"]
    assert "no Double" in await world.private(world.host, "roll", double=True)
    await world.roll(world.host, 6)
    assert "Picks up a Double" in text(world.live) and "square **29** ⚡" in text(world.live)
    assert "%" not in text(world.live)
    await world.roll(world.guest, 6)
    world.dice.load(2, 3)
    await world.click(world.host, "Roll and double it")
    assert "HOST rolled 2: 29 → 33 · ⚡ Doubles the roll" in text(world.live)
    assert "GUEST rolled 3: 29 → 35" in await world.run(world.guest, "roll", double=True)


async def test_computers_move_with_the_human_at_no_extra_request(world):
    await world.run(world.host, "newgame")
    await world.run(world.host, "addbot")
    await world.host.select(world.live, ["normal"], custom_id=f"addbot:{(await world.match()).id}")
    await world.click(world.host, "Start")
    before = len(world.requests())
    await world.roll(world.host, 2, 4, 3)
    assert world.requests(before) == [("POST", "interactions")]
    assert "Fox Bot rolled 4: 0 → 4 🪜 14" in text(world.live)
    assert "Fox Bot 2 rolled 3: 0 → 3" in text(world.live)
    assert "Nobody is left" in await world.run(world.host, "leave")


async def test_a_game_against_a_computer_plays_out_and_does_not_count(world):
    await world.run(world.host, "newgame", board="kids", bonus=True)
    await world.run(world.host, "addbot")
    await world.run(world.host, "start")
    while (await world.match()).live:
        await world.roll(world.host)
    assert "wins in" in text(world.live) and "does not count" in text(world.live)


async def test_the_end_leads_with_the_winner_and_the_winning_move_is_no_swing(world):
    await world.host_wins()
    end, swing = world.live.embeds[0], (await world.match()).story.swing
    assert end.description.startswith("**🔺 HOST wins in 7 turns!**\n🔺 HOST rolled 6: 74 → 80")
    assert end.footer.text is None and len(text(world.live).splitlines()) <= 7
    highlights = private(await world.click(world.third, "Highlights"))
    assert f"HOST went 45 → 67, and from {swing.before:.0%} to {swing.after:.0%}" in highlights
    assert "lowest odds" not in highlights


async def test_the_end_leaves_out_a_trivial_swing(world):
    await world.game()
    await world.roll(world.host, 2)
    await world.run(world.guest, "leave")
    assert "Highlights" not in labels(world.live)
    assert (await world.match()).story.swing


async def test_the_end_names_a_comeback(world):
    await world.game()
    for host, guest in [(2, 1), (1, 1), (2, 6), (1, 6), (1, 1), (5, 6), (6, 1), (4, 1), (6, 1)]:
        await world.roll(world.host, host)
        await world.roll(world.guest, guest)
    await world.run(world.guest, "leave")
    match = await world.match()
    lowest = match.seats[0].lowest_chance
    highlights = private(await world.click(world.host, "Highlights"))
    assert f"lowest odds were {lowest:.0%}" in highlights and lowest < 0.25


async def test_help_is_private_and_short(world):
    words = await world.private(world.third, "help")
    assert "/newgame" in words and len(words.splitlines()) <= 6 and len(words) < 350


async def test_help_has_pages(world):
    shown = (await world.third.slash(world.channel, "help")).response
    pages = {"rules": "Tactics", "house": "`six_to_start`", "symbols": "🐊", "odds": "exact chance"}
    for page, words in pages.items():
        assert words in text((await world.third.select(shown, [page])).response)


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
