"""`/challenge`: getting a friend into a duel, and not pestering them."""

import discord

from bot.host.games.challenges import MOST_UNACCEPTED
from bot.host.games.time_limits import PING_AFTER
from bot.host.runtime.bot_time import DAY, HOUR, MINUTE
from engine import Rules
from engine.rollers import seed_hash
from tests.chat.world import labels, picks, private, text

PAST_COOLDOWN = 11


async def challenge(world, rival=None, by=None, **options):
    await world.wait(PAST_COOLDOWN)
    by, rival = by or world.host, rival or world.guest
    return await by.slash(world.channel, "challenge", player=rival, **options)


def pinged(world, since=0):
    """The users whom the bot's requests have allowed Discord to notify."""
    bodies = [request.json or {} for request in world.env.http_requests[since:]]
    messages = [body.get("data") or body for body in bodies if isinstance(body, dict)]
    allowed = [each.get("allowed_mentions") or {} for each in messages]
    return [int(user) for each in allowed for user in each.get("users", ())]


async def test_accept_starts_the_duel_with_the_seed_that_was_shown(world):
    card = (await challenge(world, mode="tactics")).response
    assert pinged(world) == [world.guest.id] and labels(card) == ["Accept", "Decline"]
    shown = text(card)
    await world.restart()
    await world.click(world.guest, "Accept")
    match = await world.match()
    assert match.started and match.ranked and match.game.rules.pool
    assert {*match.seats.played.values()} == {world.host.id, world.guest.id}
    assert seed_hash(match.seed) in shown
    assert "GUEST accepted the challenge" in text(world.live)


async def test_nobody_else_can_take_the_seat_or_start_it(world):
    await challenge(world)
    for label in ("Accept", "Decline"):
        assert "for someone else" in private(await world.click(world.third, label))
    assert "for someone else" in await world.private(world.third, "join")
    assert "when your rival accepts" in private(await world.click(world.host, "Accept"))
    assert "when your rival accepts" in await world.private(world.mod, "start")
    assert "accepts" in await world.private(world.host, "addbot")
    match = await world.match()
    assert match.live and not match.started and len(match.seated) == 2


async def test_a_declined_challenge_is_one_line_and_frees_the_channel(world):
    await challenge(world)
    await world.click(world.guest, "Decline")
    assert [text(post) for post in world.posts()] == ["⚔️ HOST's challenge is off."]
    assert "Players (1/6)" in await world.run(world.third, "newgame")


async def test_a_challenge_ends_with_either_player(world):
    await challenge(world)
    await world.run(world.host, "leave")
    assert not (await world.match()).live
    await challenge(world, by=world.third)
    await world.private(world.mod, "snakesmod ban", member=world.guest)
    assert not (await world.match()).live


async def test_it_lapses_quietly(world):
    card = (await challenge(world)).response
    await world.wait(9 * MINUTE)
    await world.host.select(card, ["party"])
    await world.wait(MINUTE - 5)
    assert (await world.match()).live
    last = world.posts()[-1].id
    await world.wait(10)
    assert [(p.id, text(p)) for p in world.posts()] == [(last, "⚔️ HOST's challenge lapsed.")]
    assert labels(world.posts()[-1]) == []


async def test_showing_it_again_pings_nobody(world):
    await challenge(world)
    for mode in ("party", "classic"):
        await world.wait(2 * MINUTE)
        await world.host.select(world.live, [mode])
        await world.run(world.host, "status")
    assert pinged(world) == [world.guest.id]


async def test_a_late_change_of_mode_keeps_the_message_that_pinged(world):
    card = (await challenge(world)).response
    await world.wait(2 * MINUTE)
    await world.host.select(card, ["party"])
    assert [post.id for post in world.posts()] == [card.id] and "Party" in text(world.live)


async def test_one_member_is_asked_once_an_hour_unless_they_accept(world):
    await challenge(world)
    await world.click(world.guest, "Decline")
    assert "less than an hour ago" in private(await challenge(world))
    await world.wait(HOUR)
    await challenge(world)
    await world.click(world.guest, "Accept")
    await world.run(world.mod, "endgame")
    assert not (await challenge(world)).ephemeral


async def test_one_cannot_pester_many_nor_many_one(world):
    crowd = [world.member(f"m{number}") for number in range(MOST_UNACCEPTED)]
    for member in crowd:
        await challenge(world, member)
        await world.click(member, "Decline")
        await challenge(world, by=member)
        await world.click(world.guest, "Decline")
    assert "were not accepted" in private(await challenge(world, world.third))
    assert "enough challenges" in private(await challenge(world, by=world.third))


async def test_a_rival_must_be_another_member_who_can_play_here(world):
    assert "another person" in private(await challenge(world, world.host))
    await world.private(world.mod, "snakesmod ban", member=world.third)
    assert "cannot play in this channel" in private(await challenge(world, world.third))

    def as_discord_sends_a_member_who_cannot_see(event, payload):
        if event == "INTERACTION_CREATE":
            for member in payload["data"]["resolved"]["members"].values():
                member["permissions"] = str(discord.Permissions(send_messages=True).value)

    world.env.backend.subscribers.insert(0, as_discord_sends_a_member_who_cannot_see)
    assert "cannot play in this channel" in private(await challenge(world))
    assert await world.match() is None


async def test_a_channel_with_a_game_gets_a_thread(world):
    await world.game()
    await world.wait(PING_AFTER)  # So that the game's own ping is not counted below.
    world.deny(world.admin.id, create_public_threads=True)
    assert "already a game" in private(await challenge(world, world.mod, by=world.admin))
    await world.wait(20)  # Past the ping for that game's first turn.
    since = len(world.env.http_requests)
    notice = (await challenge(world, world.mod, by=world.third)).response
    (thread,) = world.channel.threads
    assert f"<#{thread.id}>" in text(notice)
    assert sorted(pinged(world, since)) == sorted([world.mod.id, world.third.id])
    await world.click(world.mod, "Accept", world.posts(thread)[-1])
    assert (await world.match(thread)).started


async def test_it_is_on_a_members_context_menu(world):
    result = await world.host.context_menu(world.channel, "Challenge to a game", world.guest)
    assert labels(result.response) == ["Accept", "Decline"]


async def test_help_leads_to_a_challenge(world):
    guide = (await world.host.slash(world.channel, "help")).response
    asked = (await world.host.click(guide, label="Challenge a friend")).response
    await world.host.select(asked, [world.guest])
    assert pinged(world) == [world.guest.id] and world.live.reference is None
    await world.click(world.guest, "Accept")
    assert (await world.match()).started


async def test_no_name_is_stored_for_a_rival_who_never_answers(world):
    await challenge(world)
    assert list((await world.match()).seats.names.values()) == ["HOST"]


async def test_it_opens_in_tactics_unless_the_server_has_rules_of_its_own(world):
    await challenge(world)
    await world.click(world.guest, "Accept")
    assert "classic · Tactics" in text(world.live) and "go to your rival" in text(world.live)
    for member in (world.host, world.guest):
        await member.click(world.live, label=picks(world.live)[0])
    assert "GUEST took" in text(world.live) and "go to your rival" not in text(world.live)
    await world.run(world.mod, "endgame")
    await world.admin.slash(world.channel, "settings", bonus=True)
    await challenge(world)
    assert (await world.match()).game.rules == Rules(bonus=True, max_players=2)


async def test_calling_it_off_leaves_one_more_try_in_the_hour(world):
    for _ in range(2):
        assert not (await challenge(world)).ephemeral
        await world.click(world.host, "Decline")
    assert "less than an hour ago" in private(await challenge(world))


async def test_challenges_that_were_called_off_count_towards_the_limit(world):
    for number in range(MOST_UNACCEPTED):
        await challenge(world, world.member(f"m{number}"))
        await world.run(world.host, "leave")
    assert "were not accepted" in private(await challenge(world))


async def test_a_slow_duel_has_a_thread_a_day_to_accept_and_a_day_a_move(world):
    await challenge(world, pace="slow")
    (thread,) = world.channel.threads
    assert await world.match() is None and "lapses in a day" in text(world.posts(thread)[-1])
    await world.wait(DAY - MINUTE)
    await world.click(world.guest, "Accept", world.posts(thread)[-1])
    await world.wait(DAY - MINUTE)
    assert (await world.match(thread)).game.rolls == 0
    await world.wait(2 * MINUTE)
    assert (await world.match(thread)).game.rolls == 1


async def test_a_slow_lobby_pings_its_host_once_for_each_newcomer(world):
    await world.run(world.mod, "newgame", timer=HOUR)
    await world.run(world.mod, "addbot")
    for label in ("Join", "Leave", "Join"):
        await world.click(world.guest, label)
    assert pinged(world) == [world.mod.id] and "has joined" in text(*world.pings)
    await world.click(world.third, "Join")
    assert pinged(world) == [world.mod.id] * 2 and len(world.pings) == 1
    await world.click(world.mod, "Start")
    assert not any("has joined" in text(post) for post in world.posts())


async def test_a_quick_lobby_pings_nobody(world):
    await world.lobby()
    assert pinged(world) == []
