"""A tile race that is over: in the history, replayed, and checked."""

import json
from io import BytesIO

import discord
import pytest
from PIL import Image
from typer.testing import CliRunner

from bot.cli import cli
from bot.host.archive import replay
from bot.host.archive.game_record import Unverified, verify
from bot.host.archive.tile_record import RecordedTeam, TeamMove
from bot.picture.timeline import scenes_of
from engine import Board, SeededRoller
from engine.tiles import Step, Track
from tests.chat.test_tile_races import begin, create
from tests.chat.world import private, text

SHEET = b"square,task,to,stop\n1,A,,\n2,B,,\n3,C,,\n4,D,,\n5,E,,x\n9,,20,\n30,Ask Ann,,\n"


async def end(world):
    await world.confirm(world.mod, "endgame")
    await world.wait(1)


@pytest.fixture
async def played(world, monkeypatch):
    """With the seed's own dice. The Reds roll and reroll, are moved to 20, and roll again."""
    monkeypatch.setitem(vars(world.dice.chance), "roller", SeededRoller)
    await begin(world, rerolls=1, file=("tasks.csv", SHEET))
    await world.run(world.host, "roll")
    await world.click(world.host, "Reroll (1 left)")
    await world.run(world.mod, "tilerace move", team="Reds", square=9, reason="Ann said so")
    await world.wait(4)
    await world.run(world.guest, "roll")
    await world.run(world.third, "roll")
    await end(world)
    return world


async def record_of(world):
    checked = (await world.host.slash(world.channel, "verify")).response
    assert "rolls follow from the seed" in text(checked)
    return await checked.attachments[0].read()


async def test_it_is_listed_and_replayed_but_not_voided(played):
    world = played
    film = await world.click(world.guest, "Replay")
    assert "🔺 Reds" in private(film)
    assert Image.open(BytesIO(await film.response.attachments[0].read())).n_frames > 20
    line = "**Tile race 1 · Book club** · 🏆 Reds · 2 teams"
    assert line in await world.private(world.host, "history")
    assert line in await world.private(world.host, "history", player=world.third)
    assert "finished no game" in await world.private(world.host, "history", player=world.mod)
    assert "nothing to void" in await world.private(world.admin, "snakesmod void", game=1)


async def test_the_record_names_nobody_and_passes_offline(played, tmp_path):
    record = await record_of(played)
    for word in ("Reds", "Ann", "Book club", "tasks", played.host.id, played.third.id):
        assert str(word).encode() not in record
    (file := tmp_path / "race-1.json").write_bytes(record)
    said = CliRunner().invoke(cli, ["verify", str(file)]).stdout
    assert "all 4 rolls follow" in said and "Stops: 5\nMoves by moderators: 1" in said


async def test_any_altered_move_fails(played):
    record = await record_of(played)
    moves = json.loads(record)["teams"][0]["moves"]
    assert [move[0] for move in moves] == ["roll", "reroll", "move", "roll"]
    for index, part, value in [
        (0, 0, "reroll"),
        (0, 0, "approve"),
        (0, 1, moves[0][1] % 6 + 1),
        (1, 2, 6),
        (2, 2, 9),
        (2, 2, 31),
        (3, 0, "reroll"),
    ]:
        data = json.loads(record)
        data["teams"][0]["moves"][index][part] = value
        with pytest.raises(Unverified, match=f"Move {index + 1} of team 1 "):
            verify(json.dumps(data).encode())


async def test_one_that_is_live_or_never_started_shows_nothing(world):
    await create(world)
    for command in ("verify", "replay"):
        assert "not over yet" in await world.private(world.host, command, game=1)
    await end(world)
    assert "No game has finished" in await world.private(world.host, "history")
    for command in ("verify", "replay"):
        unknown = await world.private(world.host, command, game=99)
        assert await world.private(world.host, command, game=1) == unknown


async def test_one_in_a_hidden_channel_is_known_only_to_those_who_see_it(world):
    closed = {world.guild.default_role: discord.PermissionOverwrite(view_channel=False)}
    insiders = (world.mod, world.host, world.guild.me)
    closed |= dict.fromkeys(insiders, discord.PermissionOverwrite(view_channel=True))
    lounge, world.channel = world.channel, world.guild.create_text_channel("x", overwrites=closed)
    await create(world)
    await world.run(world.host, "join")
    await world.run(world.mod, "start")
    await end(world)
    world.channel = lounge
    assert "Book club" in await world.private(world.host, "history")
    assert "Book club" not in await world.private(world.guest, "history")
    for command in ("verify", "replay"):
        unknown = await world.private(world.guest, command, game=99)
        assert await world.private(world.guest, command, game=1) == unknown
    result = await world.host.slash(lounge, "replay", game=1)
    assert (result.followups or [result.response])[0].attachments and world.posts() == []


def test_in_a_replay_teams_take_turns_and_no_token_skips(monkeypatch):
    monkeypatch.setattr("bot.picture.replay", lambda game, events, **_: (game, scenes_of(events)))
    first = TeamMove(Step.ROLL, 2, 2), TeamMove(Step.REROLL, 6, 4), TeamMove(Step.MOVE, None, 12)
    teams = [RecordedTeam(7, first), RecordedTeam(3, (TeamMove(Step.ROLL, 1, 1),))]
    game, scenes = replay.render_tiles(Track(Board(12), stops=(4,)), teams, has_finisher=False)
    assert [(s.token, s.hop.start, s.hop.end, s.throw.faces) for s in scenes] == [
        (0, 0, 2, (2,)),
        (1, 0, 1, (1,)),
        (0, 2, 0, ()),
        (0, 0, 4, (6,)),
        (0, 4, 12, ()),
    ]
    assert game.winner is None
