"""A tile race, as its organiser and its teams meet it."""

import csv
import io

import pytest

from storage.model.calendar import DAY
from tests.chat.world import labels, private, text

HOUR = 3600
SHEET = b"""square,task,to,stop,who wrote it
1,Say hello,,,Ann
2,,8,,
3,Read *a* poem @everyone,,,
4,,,,
5,=1+1,,,
8,Walk a mile,,,
9,,3,,
10,Draw a snake,,x,
12,Write a review,,,
"""
PICTURE = ("photo.png", b"\x89PNG" + bytes(100))


async def create(world, **options):
    options = {"name": "Book club", "file": ("tasks.csv", SHEET), **options}
    said = await world.private(world.mod, "tilerace create", **options)
    await world.wait(1)
    return said


async def begin(world, **options):
    """The host and the guest are the Reds, and the third member plays alone."""
    await create(world, **options)
    await world.run(world.host, "join", team="Reds")
    await world.run(world.guest, "join", team=" reds ")
    await world.run(world.third, "join")
    await world.run(world.mod, "start")


async def roll(world, member, face):
    await world.wait(4)
    world.dice.load(face)
    return await world.run(member, "roll")


async def submit(world, member, **options):
    await world.wait(4)
    said = await world.private(member, "submit", **(options or {"note": "Done"}))
    await world.wait(1)
    return said


def proofs(world, channel=None):
    return [post for post in world.posts(channel) if text(post).startswith("📸")]


async def approve(world, member=None):
    result = await world.click(member or world.mod, "Approve", proofs(world)[-1])
    await world.wait(1)
    return result


async def test_from_a_sheet_to_a_podium(world):
    said = await create(world)
    assert "A team does about" in said and "nine times in ten" in said and "who wrote it" in said
    (panel,) = world.posts()
    assert "Seed hash" in text(panel) and panel.attachments
    assert "has a tile race" in await world.private(world.host, "newgame")
    assert "joined **Reds**" in await world.run(world.host, "join", team="Reds")
    await world.run(world.guest, "join", team="reds")
    assert "has not started" in await world.private(world.host, "roll")
    assert "Only a moderator" in await world.private(world.host, "start")
    assert "The race is on" in await world.run(world.mod, "start")

    world.dice.load(2)
    moved = text((await world.click(world.host, "Roll")).response)
    assert "**Reds** rolled 2: 0 → 2 🪜 8" in moved and "Walk a mile" in moved
    assert "task to do first" in await world.private(world.guest, "roll")
    assert "is posted" in await submit(world, world.guest, picture=PICTURE)
    await approve(world)
    (proof,) = proofs(world)
    assert "MOD approved" in text(proof) and labels(proof) == []
    assert await proof.attachments[0].read() == PICTURE[1]
    assert world.live.content == f"<@{world.host.id}> <@{world.guest.id}>"
    assert labels(world.live) == ["Roll"]

    assert "8 → 10\n🛑" in await roll(world, world.guest, 6)
    await submit(world, world.host)
    await approve(world)
    assert "10 → 12" in await roll(world, world.host, 6)
    await submit(world, world.host)
    await approve(world)
    assert "The winner is Reds" in text(world.live) and world.live.attachments
    await world.run(world.host, "newgame")


async def test_a_proof_by_form_is_rejected_with_a_reason_and_replaced(world):
    await begin(world)
    await roll(world, world.host, 1)
    form = await world.click(world.guest, "Send proof")
    await world.guest.submit_modal(form, {"picture": PICTURE, "text": "See **this**"})
    assert "See \\*\\*this" in text(proofs(world)[0]) and proofs(world)[0].attachments
    assert "Only a moderator" in private(await world.click(world.third, "Reject", proofs(world)[0]))
    form = await world.click(world.mod, "Reject", proofs(world)[0])
    await world.mod.submit_modal(form, {"text": "Too dark"})
    await world.wait(1)
    assert "Too dark" in text(proofs(world)[0]) and proofs(world)[0].attachments
    assert "Reason: Too dark" in text(world.live) and labels(world.live) == ["Send proof"]
    for _ in range(2):
        await submit(world, world.host)
    assert [labels(each) for each in proofs(world)] == [[], [], ["Approve", "Reject"]]
    assert str(proofs(world)[-1].id) in await world.private(world.mod, "tilerace queue")


async def test_what_is_no_proof_is_refused_and_costs_nothing(world, monkeypatch):
    await begin(world)
    await roll(world, world.host, 1)
    monkeypatch.setattr("bot.chat.commands.tiles.proofs.MOST_BYTES", 50)
    for options, words in [
        ({}, "needs a picture, a note"),
        ({"note": " "}, "needs a picture, a note"),
        ({"picture": ("notes.pdf", b"%PDF")}, "not a picture"),
        ({"picture": ("renamed.png", b"%PDF")}, "not a picture"),
        ({"picture": PICTURE}, "is over"),
    ]:
        assert words in await world.private(world.host, "submit", **options)
    assert "no team" in await world.private(world.admin, "submit", note="Hi")
    assert proofs(world) == []


async def test_a_proof_whose_post_failed_can_be_sent_again(world):
    await begin(world)
    await roll(world, world.host, 1)
    world.env.inject_error("POST", f"/channels/{world.channel.id}/*", status=403, times=1)
    assert "Send it again" in await submit(world, world.host)
    assert "was not posted" in await world.private(world.mod, "tilerace queue")
    await submit(world, world.host)
    await approve(world)
    assert "Ready to roll" in text(world.live)


async def test_an_old_button_or_a_second_roll_changes_nothing(world):
    await begin(world, rerolls=1)
    world.dice.load(4)
    await world.run(world.host, "roll")
    ready = world.live
    assert "just rolled" in await world.private(world.guest, "roll")
    assert "another team's" in private(await world.click(world.third, "Roll", ready))
    world.dice.load(1, 4)
    await world.click(world.guest, "Roll", ready)
    first = world.live
    assert "out of date" in private(await world.click(world.host, "Roll", ready))
    rerolled = text((await world.click(world.host, "Reroll (1 left)", first)).response)
    assert "HOST spent a reroll" in rerolled and "4 → 8" in rerolled
    assert labels(world.live) == ["Send proof"]
    assert "out of date" in private(await world.click(world.guest, "Reroll (1 left)", first))


async def test_only_the_organiser_judges_their_own_team_and_that_is_said(world):
    await create(world)
    for member in (world.mod, world.admin):
        await world.run(member, "join", team="Staff")
    await world.run(world.mod, "start")
    await roll(world, world.admin, 1)
    await submit(world, world.admin)
    await world.run(world.admin, "leave")
    assert "your own team" in private(await approve(world, world.admin))
    move = {"team": "Staff", "square": 12, "reason": "Oops"}
    assert "your own team" in await world.private(world.admin, "tilerace move", **move)
    await approve(world)
    assert "The organiser is in this team" in text(world.live)
    await world.confirm(world.mod, "endgame")
    await world.wait(1)
    assert "judged by the organiser" in text(world.live)


async def test_a_moderators_acts_are_public_and_logged(world):
    log = world.guild.create_text_channel("log")
    await world.private(world.admin, "settings", log_channel=log)
    await begin(world, sign_up=True)
    assert "Only a moderator can put" in await world.private(world.admin, "join", team="Reds")
    assert "put THIRD in **Reds**" in await world.run(
        world.mod, "tilerace place", member=world.third, team="Reds"
    )
    moved = await world.run(world.mod, "tilerace move", team="reds", square=9, reason="Wrong die")
    assert "from 0 to 3" in moved and "Read \\*a\\* poem @\u200beveryone" in moved
    assert "Sing" in await world.run(world.mod, "tilerace edit", square=3, task="Sing", days=20)
    assert "Sing" in await world.private(world.host, "status")
    assert "cannot have a task" in await world.private(
        world.mod, "tilerace edit", square=2, task="x"
    )
    await world.run(world.mod, "unseat", player=world.third)
    await world.wait(4)
    assert "Only a moderator can put" in await world.private(world.third, "join")
    said = "\n".join(map(text, world.posts(log)))
    for words in (
        "opened tile race",
        "started",
        "in the team Reds",
        "to square 9",
        "edited",
        "took",
    ):
        assert words in said


async def test_the_panel_lists_everything_privately(world):
    await begin(world)
    panel = world.posts()[0]
    await roll(world, world.third, 4)
    assert "#1** THIRD · square 4" in private(await world.click(world.host, "Standings", panel))
    assert "**Reds**: HOST, GUEST" in private(await world.click(world.admin, "Teams", panel))
    assert "**10** 🛑 · Draw a snake" in private(await world.click(world.host, "Tasks", panel))
    own = (await world.click(world.host, "My team", panel)).response
    world.dice.load(1)
    await world.host.click(own, label="Roll")
    assert "**Reds** rolled 1" in text(world.live)


async def test_the_export_keeps_text_as_text(world):
    await begin(world, approval="honour")
    await roll(world, world.host, 5)
    await submit(world, world.host, note="@SUM(A1)")
    assert "approved automatically" in text(proofs(world)[0])
    answer = (await world.mod.slash(world.channel, "tilerace export")).response
    written = (await answer.attachments[0].read()).decode("utf-8-sig")
    _header, rolled, proof, verdict = csv.reader(io.StringIO(written))
    assert rolled[1:8] == ["Reds", "roll", "HOST", f"<@{world.host.id}>", "5", "0", "5"]
    assert proof[8:10] == ["'=1+1", "'@SUM(A1)"] and verdict[2] == "approved"


async def test_the_organiser_is_reminded_once_of_all_that_wait(world):
    checks = world.guild.create_text_channel("checks")
    await begin(world, proof_channel=checks)
    for member in (world.host, world.third):
        await roll(world, member, 1)
        await submit(world, member)
    await world.restart(HOUR)
    await world.wait(13 * HOUR)
    (reminder,) = [post for post in world.posts(checks) if post.content]
    assert reminder.content.startswith(f"<@{world.mod.id}> 2 proofs are waiting")
    assert "Reds" in await world.private(world.mod, "tilerace queue", where=checks)


async def test_a_pause_stops_the_clocks_of_auto_wait_and_the_deadline(world):
    await begin(world, approval="auto", wait=20, days=1)
    await roll(world, world.host, 1)
    await submit(world, world.host)
    await world.run(world.mod, "pause")
    await world.wait(3 * DAY)
    assert "is paused" in await world.private(world.third, "roll")
    await world.run(world.mod, "resume")
    await world.wait(11 * HOUR)
    assert labels(proofs(world)[0]) == ["Approve", "Reject"]
    await world.wait(HOUR)
    assert "approved automatically" in text(proofs(world)[0]) and "Roll again" in text(world.live)
    assert "can roll again" in await world.private(world.host, "roll")
    await world.wait(12 * HOUR)
    assert "The winner is Reds" in text(world.live)


@pytest.mark.parametrize("judged", [True, False])
async def test_proofs_that_wait_at_the_end_get_two_days_and_place_by_their_sending(world, judged):
    await begin(world)
    for team, member in (("#2", world.third), ("Reds", world.host)):
        await world.run(world.mod, "tilerace move", team=team, square=12, reason="Nearly there")
        await submit(world, member)
    await world.confirm(world.mod, "endgame")
    await world.wait(1)
    assert "The race has closed" in text(world.live)
    assert "has closed" in await world.private(world.guest, "submit", note="Late")
    await approve(world)
    if judged:
        await world.click(world.mod, "Approve", proofs(world)[0])
    await world.wait(1 if judged else 2 * DAY)
    assert "The winner is THIRD" in text(world.live) and "🥈 Reds" in text(world.live)


async def test_a_ban_and_forgetme_reach_rosters_and_proofs(world):
    await begin(world)
    await roll(world, world.third, 1)
    await submit(world, world.third, note="My secret")
    await world.private(world.mod, "snakesmod ban", member=world.guest)
    await world.confirm(world.third, "forgetme")
    await world.wait(4)
    assert "Only a moderator can put" in await world.private(world.third, "join")
    panel = world.posts()[0]
    assert "**Reds**: HOST\n" in private(await world.click(world.host, "Teams", panel)) + "\n"
    assert "A former player · out" in private(await world.click(world.host, "Standings", panel))
    answer = (await world.mod.slash(world.channel, "tilerace export")).response
    written = (await answer.attachments[0].read()).decode()
    assert not any(each in written for each in ("THIRD", "My secret", str(world.third.id)))


async def test_what_cannot_be_opened_is_refused_with_its_cause(world):
    assert "pick a `starter`" in await world.private(world.mod, "tilerace create", name="x")
    assert "CSV" in await create(world, file=("tasks.xlsx", b"PK\x03\x04"))
    await world.lobby()
    assert "wait until this channel is free" in await create(world)
    await world.run(world.host, "endgame")
    said = await world.private(world.mod, "tilerace create", name="Read", starter="reading")
    assert "A team does about" in said
    await world.wait(30 * DAY + 5)
    assert "with no result" in text(world.live)


async def test_a_moderator_has_no_way_round_to_judge_their_own_team(world):
    await create(world)
    other = world.admin
    await world.run(other, "join", team="Reds")
    await world.run(world.mod, "start")
    await roll(world, other, 1)
    await submit(world, other)
    assert "your own team" in await world.private(other, "tilerace place", member=other, team="B")
    assert "your own team" in await world.private(other, "tilerace edit", approval="honour")


async def test_someone_who_played_alone_and_left_is_put_back_on_their_square(world):
    await begin(world)
    await roll(world, world.third, 3)
    await world.run(world.third, "leave")
    refused = await world.private(world.mod, "tilerace place", member=world.host, team="#2")
    assert "cannot start with #" in refused
    await world.run(world.mod, "tilerace place", member=world.third, team="#2")
    assert "square 3" in await world.private(world.third, "status")


async def test_a_finisher_is_told_no_place_that_a_waiting_proof_could_take(world):
    await begin(world)
    for team, member in (("Reds", world.host), ("#2", world.third)):
        await world.run(world.mod, "tilerace move", team=team, square=12, reason="A test")
        await submit(world, member)
    await approve(world)
    assert "depends on a proof" in text(world.live)
    assert "has finished" in await world.private(world.third, "leave")


async def test_names_that_look_the_same_are_one_team(world):
    await create(world)
    await world.run(world.host, "join", team="Reds")
    for name in ("Re\u200dds", "Reds\ufe0f", "Reds\u3164"):
        await world.wait(5)
        assert "same team" in await world.private(world.host, "join", team=name)
    assert "can be seen" in await world.private(world.guest, "join", team="\u3164")


async def test_a_race_that_is_ended_before_any_roll_has_no_winner(world):
    await begin(world)
    await world.confirm(world.mod, "endgame", reason="Wrong sheet")
    await world.wait(1)
    said = " ".join(map(text, world.posts()))
    assert "MOD ended the race" in said and "Wrong sheet" in said and "no result" in said
