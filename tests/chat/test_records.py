"""Leaderboards, statistics, history, replays and checking the dice."""

import io
import json
import re

import discord
import pytest
from PIL import Image

from bot.host.archive import game_record
from bot.text.language import LANGUAGES
from tests.chat.world import labels, private, text
from tests.storage.matches import store_win


async def test_the_leaderboard_pages_and_shows_your_own_rank(world):
    for rival in range(1, 13):
        await store_win(world.store, rival, world.guest.id, guild_id=world.guild.id)
    await store_win(world.store, world.guest.id, 99, guild_id=world.guild.id)
    first = await world.run(world.guest, "leaderboard", by="wins")
    assert first.split("⋯")[0].count("**#1**") == 10 and "Page 1 of 2" in first
    assert f"⋯\n**#1** 🥇 {world.guest.name} **1 win** · 13 games" in first
    assert "is not on this list" in private(await world.click(world.third, "Next"))
    assert "Page 1 of 2" in text(world.live)
    await world.click(world.guest, "Next")
    assert (
        text(world.live).count("**#1** 🥇") == 3
        and "0 wins" not in text(world.live)
        and "⋯" not in text(world.live)
    )


async def test_other_rankings_and_periods(world):
    await world.host_wins()
    assert "**7 turns**" in await world.run(world.host, "leaderboard", by="fastest", period="week")
    assert "**1 in a row**" in await world.run(world.guest, "leaderboard", by="streak")
    assert "five ranked games" in await world.run(world.third, "leaderboard", by="rate")
    await world.wait(7 * 86400)
    assert "Nobody" in await world.run(world.host, "leaderboard", period="week")
    assert "1 win" in await world.run(world.guest, "leaderboard", period="month")


async def test_stats(world):
    assert "no ranked game" in await world.private(world.host, "stats")
    await world.host_wins()
    stats = await world.run(world.guest, "stats", player=world.host)
    assert "1 win · 1 game · 100%" in stats and "0 snakes · 🪜 3 ladders" in stats
    assert f"Against {world.guest.name}: won 1, lost 0" in stats
    faces = private(await world.click(world.third, "Dice"))
    assert "▰" not in stats and "One die" in faces
    assert re.findall(r"(?m)^`\d` [▰▱]{10} (\d+)$", faces) == ["3", "0", "0", "0", "0", "4"]


async def test_history_hides_channels_that_the_member_cannot_view(world):
    hidden = world.guild.create_text_channel("hidden")
    world.deny(world.third.id, hidden, view_channel=True)
    await world.host_wins()
    await world.host_wins(hidden)
    await world.lobby()
    assert (await world.private(world.guest, "history")).count(f"🏆 {world.host.name}") == 2
    assert "Game 2" not in await world.private(world.third, "history")
    for command in ("replay", "verify"):
        assert "No finished game" in await world.private(world.third, command, game=2)
        assert "not over yet" in await world.private(world.host, command, game=3)
        assert "No finished game" in await world.private(world.host, command, game=4)


async def test_a_replay_is_an_animation_and_is_rate_limited(world):
    assert "No game has finished" in await world.private(world.host, "replay")
    await world.host_wins()
    await world.wait(60)
    await world.click(world.third, "Replay")
    film = Image.open(io.BytesIO(await world.live.attachments[0].read()))
    assert film.format == "GIF" and film.n_frames > 30
    assert "Try again in" in await world.private(world.third, "replay")


@pytest.mark.parametrize("dice", [None])
async def test_real_dice_are_committed_to_revealed_and_verified(world):
    await world.lobby(board="kids", power_ups=True, bump=True)
    await world.run(world.host, "addbot")
    await world.run(world.host, "start")
    await world.run(world.host, "pause")
    await world.run(world.host, "resume")
    while (match := await world.match()).live:
        assert match.seed not in json.dumps([r.json for r in world.env.http_requests[-3:]])
        member = (world.host, world.guest)[match.game.current.id]
        await world.click(member, labels(world.live)[-1])
    published = re.search("Seed hash: (.+)", text(world.posts()[0]))[1]
    result = await world.third.slash(world.channel, "verify")
    assert "✅" in private(result) and published in private(result)
    assert f"Seed: `{match.seed}`" in private(result) and match.seed not in text(world.live)
    written = await result.response.attachments[0].read()
    assert game_record.verify(written, published).rolls == match.game.rolls
    assert str(world.host.id).encode() not in written


@pytest.mark.parametrize("language", [code for code in LANGUAGES if code != "en"])
async def test_a_server_plays_in_its_own_language(world, language):
    world.set_locale("ja")
    assert "Settings" not in await world.private(world.admin, "settings", language=language)
    assert "There is no game" not in await world.private(world.host, "roll")
    await world.game(bonus=True, six_to_start=True, bump=True, power_ups=True)
    await world.wait(16)
    assert "your turn" not in world.pings[0].content
    await world.wait(45)
    assert "Time ran out" not in text(world.live) and "to roll" not in text(world.live)
    assert (await world.mod.slash(world.channel, "boards add", name="x")).modal
    for command in ("help", "forgetme", "boards list", "snakesmod games"):
        await world.private(world.mod, command)
    roll = next(c for c in world.env.backend.commands[None].values() if c["name"] == "roll")
    locale = {"es": "es-ES", "pt_BR": "pt-BR"}.get(language, language)
    assert roll["description_localizations"][locale] != roll["description"]
    assert not roll.get("name_localizations")


async def test_a_hidden_channels_game_is_replayed_elsewhere_only_in_private(world):
    closed = {world.guild.default_role: discord.PermissionOverwrite(view_channel=False)}
    insiders = (world.host, world.guest, world.guild.me)
    closed |= dict.fromkeys(insiders, discord.PermissionOverwrite(view_channel=True))
    await world.host_wins(world.guild.create_text_channel("staff", overwrites=closed))
    await world.wait(60)
    result = await world.host.slash(world.channel, "replay", game=1)
    assert (result.followups or [result.response])[0].attachments and world.posts() == []


async def test_a_voided_game_is_not_shown_as_a_win(world):
    await world.host_wins()
    await world.confirm(world.admin, "snakesmod void", game=1)
    replayed = await world.run(world.guest, "replay")
    assert "voided" in replayed and "🏆" not in replayed
    assert "voided" in await world.private(world.guest, "verify")


async def test_the_number_of_a_game_in_play_is_not_called_unknown(world):
    await world.game()
    for command in ("replay", "verify", "snakesmod void"):
        assert "not over yet" in await world.private(world.mod, command, game=1)
    world.deny(world.third.id, view_channel=True)
    other = world.guild.create_text_channel("other")
    assert "No finished game" in await world.private(world.third, "verify", other, game=1)
