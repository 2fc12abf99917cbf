"""Duels with a computer, and the series that a duel's rematches make."""

import json

from simcord import MemberActor, UserHandle

from bot.host.games.time_limits import POSTED_CHECK, POSTED_WITHIN
from engine.rollers import seed_hash
from storage import codec, schema
from tests.chat.world import labels, picks, private, text

PAST_COOLDOWN = 11


def the_bot(world):
    user = UserHandle(world.env, world.env.backend.get_user(world.bot_id))
    return MemberActor(world.env, world.guild, user)


async def challenge_the_bot(world, **options):
    return await world.host.slash(world.channel, "challenge", player=the_bot(world), **options)


async def test_a_duel_with_the_bot_starts_from_the_message_that_showed_its_hash(world):
    lobby = (await challenge_the_bot(world, level="hard")).response
    assert labels(lobby) == [] and not (await world.match()).started
    await world.restart()
    await world.wait(2 * POSTED_CHECK)
    match = await world.match()
    assert match.start_id == lobby.id and seed_hash(match.seed) in text(world.posts()[0])
    assert "Owl Bot (hard)" in text(world.live) and picks(world.live)


async def test_it_never_starts_if_its_hash_could_not_be_posted(world):
    with world.discord_down():
        await challenge_the_bot(world)
        await world.wait(2 * POSTED_WITHIN)
    match = await world.match()
    assert not match.started and not match.live


async def test_the_bot_can_be_challenged_from_its_context_menu(world):
    await world.host.context_menu(world.channel, "Challenge to a game", the_bot(world))
    await world.wait(POSTED_CHECK)
    assert "Fox Bot (normal)" in text(world.live) and picks(world.live)


async def test_a_person_has_no_level(world):
    said = await world.private(world.host, "challenge", player=world.guest, level="easy")
    assert "Only a computer" in said and await world.match() is None


async def test_a_rematch_with_a_computer_just_starts_and_keeps_the_score(world):
    await challenge_the_bot(world, level="easy")
    winners = []
    for _ in range(2):
        await world.wait(POSTED_CHECK)
        while picks(world.live):
            await world.pick(world.host, world.live)
        winners.append((await world.match()).winner)
        ending = text(world.live)
        await world.wait(PAST_COOLDOWN)
        await world.click(world.host, "Rematch")
    assert "Snail Bot" in ending and ("**2–0**" if len({*winners}) == 1 else "**1–1**") in ending


async def test_a_rematch_keeps_the_rivals_seat_and_the_score_follows_the_players(world):
    await world.game(max_players=2)
    await world.run(world.guest, "leave")
    end = world.live
    assert "Series: HOST **1–0** GUEST" in text(end)
    await world.click(world.guest, "Rematch")
    assert "for someone else" in await world.private(world.third, "join")
    await world.restart()
    assert "joined the rematch" in private(await world.click(world.host, "Rematch", end))
    await world.run(world.guest, "leave")
    assert "Series: HOST **2–0** GUEST" in text(world.live)


async def test_history_tells_computers_apart(world):
    await world.run(world.host, "newgame")
    menu = f"addbot:{(await world.match()).id}"
    for level in ("hard", "easy", "hard"):
        await world.host.select(world.live, [level], custom_id=menu)
    await world.run(world.host, "start")
    await world.run(world.mod, "endgame")
    listed = text((await world.host.slash(world.channel, "history")).response)
    assert "Owl Bot, Snail Bot, Owl Bot 2" in listed


async def test_history_claims_no_level_for_a_game_that_an_earlier_release_listed(world):
    await challenge_the_bot(world, level="hard")
    await world.wait(POSTED_CHECK)
    await world.run(world.mod, "endgame")
    summary = json.loads(codec.encode_summary(await world.match()))
    del summary["levels"]
    as_released = schema.games.update().values(summary=json.dumps(summary).encode())
    await world.store.database.change(as_released)
    assert "Computer 1" in text((await world.host.slash(world.channel, "history")).response)
