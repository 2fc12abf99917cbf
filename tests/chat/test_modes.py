"""Getting to the game that one wants: the lobby's menus, and a thread if the channel is taken."""

import discord
import pytest

from engine import Dice, Finish, Rules
from engine.rollers import seed_hash
from tests.chat.world import PAST_COOLDOWN, labels, private, text


def menus(message):
    parts = [part for row in message.components for part in row.children]
    return [part for part in parts if isinstance(part, discord.SelectMenu)]


async def pick(world, member, menu, value):
    return await member.select(world.live, [value], custom_id=menus(world.live)[menu].custom_id)


def chosen(world):
    return [each.value for menu in menus(world.live) for each in menu.options if each.default]


@pytest.mark.parametrize(
    ("mode", "switches"),
    [
        ("classic", {}),
        ("pick one", {"choice": True}),
        ("tactics", {"pool": True}),
        ("party", {"pool": True, "bump": True, "power_ups": True}),
    ],
)
async def test_a_mode_sets_its_house_rules_and_leaves_the_rest(world, mode, switches):
    await world.lobby(dice="2d6", bonus=True, bump=True, choice=True)
    assert chosen(world) == ["classic"]  # That is the board. This mix is no mode.
    await pick(world, world.host, 0, mode)
    game = (await world.match()).game
    assert game.rules == Rules(dice=Dice(2), bonus=True, **switches)
    assert bool(game.power_ups) == (mode == "party") and len(game.players) == 2
    assert chosen(world) == [mode, "classic"]


@pytest.mark.parametrize("dice", [None])
async def test_a_game_on_a_picked_board_and_mode_verifies_with_the_first_hash(world):
    await world.lobby(timer=0)
    first = await world.match()
    await pick(world, world.host, 1, "kids")
    await pick(world, world.host, 0, "pick one")
    assert len(world.posts()) == 1 and seed_hash(first.seed) in text(world.live)
    await world.restart()
    await world.click(world.host, "Start")
    while (match := await world.match()).live:
        await world.click((world.host, world.guest)[match.game.current.id], labels(world.live)[0])
    assert match.board_name == "kids" and match.game.rules.choice
    verdict = await world.private(world.host, "verify")
    assert "✅" in verdict and seed_hash(first.seed) in verdict and first.seed in verdict
    assert all(first.seed not in text(post) for post in world.posts())


async def test_only_the_host_picks_and_only_before_the_start(world):
    await world.lobby()
    assert "Only the host" in private(await pick(world, world.guest, 0, "party"))
    await world.click(world.host, "Start")
    assert menus(world.posts()[0]) == []
    assert (await world.match()).game.rules == Rules()


async def test_every_board_of_the_server_is_offered(world):
    for number in range(25):
        await world.private(
            world.mod, "boards add", name=f"B{number:02}", file=("b.txt", b"4 -> 14")
        )
    await world.lobby()
    assert [len(menu.options) for menu in menus(world.live)] == [4, 25, 6, 3]
    await pick(world, world.host, 2, "b24")
    assert (await world.match()).board_name == "B24" and chosen(world) == ["classic", "b24"]
    await world.confirm(world.mod, "boards remove", name="b23")
    assert "no board of that name" in private(await pick(world, world.host, 2, "b23"))


async def test_a_refused_newgame_offers_a_thread_with_the_same_options(world):
    await world.game()
    world.deny(world.guest.id, create_public_threads=True)
    assert labels((await world.guest.slash(world.channel, "newgame")).response) == []
    options = {"board": "kids", "dice": "2d6", "finish": "any", "max_players": 3, "timer": 0}
    refused = await world.third.slash(world.channel, "newgame", bump=True, pool=False, **options)
    await world.restart()
    answer = await world.third.click(refused.response, label="Open it in a thread")
    (thread,) = world.channel.threads
    assert f"<#{thread.id}>" in text(answer.response) and labels(answer.response) == []
    match = await world.match(thread)
    assert match.game.rules == Rules(dice=Dice(2), finish=Finish.ANY, max_players=3, bump=True)
    assert (match.board_name, match.clock.timer) == ("kids", 0)
    assert "Join" in labels(world.posts(thread)[-1])


async def test_the_host_of_a_ready_lobby_is_told_to_start_it(world):
    await world.lobby()
    await world.wait(PAST_COOLDOWN)
    refused = await world.host.slash(world.channel, "newgame")
    assert "Start it with `/start`" in private(refused) and labels(refused.response) == []
    assert labels((await world.mod.slash(world.channel, "newgame")).response) != []


async def test_help_opens_a_game_that_is_no_reply_to_a_private_message(world):
    guide = (await world.host.slash(world.channel, "help")).response
    assert labels(guide) == ["New game", "Challenge a friend", "Play today's race"]
    await world.host.click(guide, label="New game")
    assert "Join" in labels(world.live) and world.live.reference is None
