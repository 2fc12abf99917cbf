import pytest

from bot.boardfile import read_board
from bot.chat.commands import ALL
from bot.chat.commands.boards import boards
from engine import PRESET_NAMES, Board, analyse, preset
from tests.chat.world import private, text

SOURCE = b"size: 30\nsnakes: 21->3, 23->4, 25->5, 27->6\nladders: 2->12\n"


async def add(world, name="Ours", source=SOURCE):
    return await world.private(world.mod, "boards add", name=name, file=("board.txt", source))


async def test_a_board_is_added_shown_played_and_removed(world):
    added = await add(world, "Our_own_one")
    assert "30 squares · 🐍 4 · 🪜 1" in added and "More than three snakes" in added
    assert "Our\\_own\\_one" in await world.private(world.guest, "boards list")
    shown = await world.guest.slash(world.channel, "boards show", name="our_own_one", dice="2d6")
    assert "Fewest rolls to win: 3" in private(shown) and shown.response.attachments
    offered = await world.host.autocomplete(world.channel, "newgame", "board", "OWN")
    assert [choice["value"] for choice in offered] == ["our_own_one"]
    await world.private(world.admin, "settings", board="our_own_one")
    await world.game()
    removed = await world.confirm(world.mod, "boards remove", name="OUR_own_one")
    assert "Removed" in removed and "was this server's default" in removed
    await world.roll(world.host, 2)
    assert "0 → 2 🪜 12" in text(world.live)
    assert "classic" in await world.run(world.guest, "newgame", world.thread())


async def test_a_board_is_pasted_into_a_form_even_across_a_restart(world):
    form = await world.mod.slash(world.channel, "boards add", name="pasted")
    await world.restart()
    assert "Added" in private(await world.mod.submit_modal(form, {"board": SOURCE.decode()}))


async def test_a_refused_form_gives_the_typing_back(world):
    form = await world.mod.slash(world.channel, "boards add", name="pasted")
    result = await world.mod.submit_modal(form, {"board": "4 -> 14\n30"})
    assert "Line 2 has one number" in private(result)
    assert await result.response.attachments[0].read() == b"4 -> 14\n30"


def typed_in(form):
    return form.modal["components"][0]["component"]["value"]


async def test_edit_reopens_the_form_after_a_refusal_and_after_a_restart(world):
    form = await world.mod.slash(world.channel, "boards add", name="ours")
    refused = await world.mod.submit_modal(form, {"board": "4 → 14\n30"})
    await world.restart()
    form = await world.mod.click(refused.response, label="Edit")
    assert typed_in(form) == "4 → 14\n30"
    added = await world.mod.submit_modal(form, {"board": "Our *first* board\nladder 4 → 14"})
    assert "Ignored in the file\n• Our \\*first\\* board" in private(added)
    assert "Ladders\n4 → 14" in private(added)
    form = await world.mod.click(added.response, label="Edit")
    assert typed_in(form) == "Our *first* board\nladder 4 → 14"
    await world.mod.submit_modal(form, {"board": "size 50\n4 → 15"})
    assert [board.size for board in await world.store.boards.all(world.guild.id)] == [50]


async def test_a_shown_board_comes_as_a_file_that_loads_again(world):
    shown = await world.guest.slash(world.channel, "boards show", name="jungle")
    (file,) = (await world.guest.click(shown.response, label="Jumps and file")).response.attachments
    assert read_board(await file.read()).jumps == preset("jungle").jumps


async def test_a_random_board_that_was_shown_is_the_one_in_its_file(world):
    shown = (await world.guest.slash(world.channel, "boards show", name="random")).response
    (file,) = (await world.guest.click(shown, label="Jumps and file")).response.attachments
    path = analyse(read_board(await file.read())).shortest_path
    assert f"({' → '.join(map(str, path))})" in text(shown)


async def test_removing_a_board_asks_first(world):
    await add(world)
    await world.private(world.admin, "settings", board="ours")
    assert "server's default" in await world.private(world.mod, "boards remove", name="ours")
    assert await world.store.boards.names(world.guild.id) == ["ours"]


@pytest.mark.parametrize(
    ("name", "source", "why"),
    [
        ("classic", SOURCE, "already has that name"),
        ("@everyone", SOURCE, "letters, digits"),
        ("big", b" " * 70_000, "at most 64 kB"),
        ("loop", b"50 85\n85 50", "50→85→50"),
        ("wall", b"51-1 52-2 53-3 54-4 55-5 56-6", "cannot be reached"),
        ("many", b"500 -> 600\n".join(b"%d -> 0\n" % n for n in range(300)), "more"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_refusals(world, name, source, why):
    assert why in await add(world, name, source)
    assert await world.store.boards.names(world.guild.id) == []


async def test_only_moderators_change_the_shelf_and_it_holds_25(world):
    for command in ("boards add", "boards remove"):
        assert "Only a moderator" in await world.private(world.guest, command, name="x")
    for number in range(25):
        await add(world, f"board {number}")
    assert "already has that name" in await add(world, "BOARD  3")
    assert "can keep 25" in await add(world, "one more")
    assert len(await world.host.autocomplete(world.channel, "newgame", "board", "")) == 25


async def edit(world, answer, source):
    form = await world.mod.click(answer.response, label="Edit")
    return await world.mod.submit_modal(form, {"board": source})


async def paste(world, name, source):
    form = await world.mod.slash(world.channel, "boards add", name=name)
    return await world.mod.submit_modal(form, {"board": source})


async def sizes(world):
    return [board.size for board in await world.store.boards.all(world.guild.id)]


@pytest.mark.parametrize("first_try", ["4 → 14", "4 →"], ids=["added", "refused"])
async def test_edit_on_an_earlier_answer_warns_and_then_replaces_the_newer_board(world, first_try):
    first = await paste(world, "ours", first_try)
    await edit(world, first, "size 50\n4 → 15")
    warned = await edit(world, first, "size 60\n4 → 15")
    assert "a newer board has that name" in private(warned) and await sizes(world) == [50]
    form = await world.mod.click(warned.response, label="Edit")
    assert typed_in(form) == "size 60\n4 → 15"
    assert "Changed." in private(await world.mod.submit_modal(form, {"board": typed_in(form)}))
    assert await sizes(world) == [60]


async def test_the_default_board_must_stay_playable_by_the_servers_rules(world):
    added, other = [await paste(world, name, "size 50\n4 → 15") for name in ("Ours", "other")]
    await world.private(world.admin, "settings", board="ours", dice="d20")
    refused = await edit(world, added, "size 16\n4 → 15")
    assert "d20 can roll 20, which is more than the board's 16 squares" in private(refused)
    await world.lobby()
    assert (await world.match()).game.board.size == 50
    assert "Changed." in private(await edit(world, refused, "size 60\n4 → 15"))
    assert "Changed." in private(await edit(world, other, "size 16\n4 → 15"))


async def test_a_rematch_plays_a_board_as_it_is_now_or_as_it_was_if_it_is_gone(world):
    added = await paste(world, "Ours", "size 50\n4 → 15")
    await world.game(board="ours")
    await edit(world, added, "size 60\n4 → 16")
    assert (await world.match()).game.board.size == 50
    await world.run(world.mod, "endgame")
    await world.click(world.host, "Rematch")
    edited = Board.of(60, ladders={4: 16}, name="Ours")
    assert (await world.match()).game.board == edited
    await world.wait(5)  # Past the cooldowns of the commands that come again.
    await world.click(world.guest, "Join")
    await world.run(world.host, "start")
    await world.run(world.mod, "endgame")
    await world.confirm(world.mod, "boards remove", name="ours")
    await world.click(world.guest, "Rematch")
    match = await world.match()
    assert match.live and match.game.board == edited


async def test_members_are_told_which_commands_are_for_moderators(world):
    for command in boards.commands:
        is_for_moderators = command.name in ("add", "remove")
        assert command.description.startswith("Moderators only") == is_for_moderators
        if is_for_moderators:
            said = await world.private(world.guest, f"boards {command.name}", name="x")
            assert "Manage Messages" in said and "Anyone can use `/boards list`" in said


async def test_boards_are_offered_before_a_letter_is_typed(world):
    await add(world)
    offered = await world.guest.autocomplete(world.channel, "boards show", "name", "")
    assert [choice["value"] for choice in offered] == [*PRESET_NAMES, "ours"]
    # Discord asks for no suggestions while the text is shorter than an option's least length.
    commands = [each for top in ALL for each in getattr(top, "commands", [top])]
    options = [option for command in commands for option in command.parameters]
    assert {option.min_value for option in options if option.autocomplete} == {None}
