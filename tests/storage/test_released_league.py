"""What 2.0.0 stored and posted must work in every later release.

`schema-0012.sql` is one server's database, 20 seconds into its second game night. The server's ids,
and each message that had buttons at that moment, are in `messages-0012.json`.
"""

import json
import logging
import sqlite3
from contextlib import closing
from unittest.mock import patch

import discord
import pytest
import sqlalchemy as sa

from bot.app import opened
from bot.host.archive import game_record
from storage import schema
from storage.admin.transfer import copy_database
from storage.model.calendar import DAY
from storage.model.league import Ranking
from tests.chat.world import StillEnv, World, labels, new_bot, picks, private, text
from tests.storage.test_released import RELEASED, holds, restore

POSTED = json.loads((RELEASED / "messages-0012.json").read_bytes())
SERVER, STORED_AT = POSTED["server"], POSTED["stored_at"]
CHANNELS, MEMBERS, ROLES = POSTED["channels"], POSTED["members"], POSTED["roles"]
CHAMPION = ROLES["Snakes and Ladders champion"]


class OldServer(World):
    """The server as the release left it, with every id as it was."""

    def __init__(self, env, bot, store):
        self.env, self.bot, self.store, self.dice = env, bot, store, None
        self.guild = env.create_guild(id=SERVER)
        self.channels, self.members = {}, {}
        for name, channel_id in CHANNELS.items():
            with self._next_id(channel_id):
                self.channels[name] = self.guild.create_text_channel(name)
        roles = {}
        for name, role_id in ROLES.items():
            if name not in ("@everyone", "TestBot"):
                granted = discord.Permissions(manage_guild=name in ("admin", "manager"))
                granted.manage_roles = name == "manager"
                with self._next_id(role_id):
                    roles[name] = self.guild.create_role(name, permissions=granted)
        for name, user_id in MEMBERS.items():
            with self._next_id(user_id):
                user = env.create_user(name.upper())
            self.members[name] = self.guild.add_member(
                user, roles=[roles[name]] if name in roles else []
            )
        self.channel = self.channels["games"]
        self.host, self.guest, self.third = map(self.members.get, ("host", "guest", "third"))

    def _next_id(self, wanted):
        return patch.object(self.env.backend, "snowflake", return_value=wanted)

    def put_messages_back(self):
        for each in POSTED["messages"]:
            with self._next_id(each["id"]):
                self.env.backend.create_message(
                    CHANNELS[each["channel"]],
                    self.env.backend.bot_user.id,
                    "From before the upgrade",
                    components=each["components"],
                    broadcast=False,
                )

    def old(self, custom_id, member=None):
        """The newest old message with a button or menu whose id starts like this."""
        *_, found = (
            each
            for each in POSTED["messages"]
            if each.get("for") == member and any(i.startswith(custom_id) for i in ids_on(each))
        )
        return self.message(found)

    def message(self, posted):
        return next(m for m in self.channels[posted["channel"]].history() if m.id == posted["id"])

    async def play_out(self, name):
        channel, by_id = self.channels[name], {each.id: each for each in self.members.values()}
        while (match := await self.match(channel)).live:
            board = [post for post in self.posts(channel) if picks(post)][-1]
            await self.pick(by_id[match.seats.users[match.game.current.id]], board)
        return match

    async def verifies(self, played):
        _, checked = await self.bot.services.history.verify(played)
        return isinstance(checked, game_record.Verified)


def parts_of(posted):
    return [part for row in posted["components"] for part in row["components"]]


def ids_on(posted):
    return [part["custom_id"] for part in parts_of(posted)]


@pytest.fixture
async def upgraded(sqlite_address, address):
    restore("schema-0012.sql", sqlite_address)
    if address != sqlite_address:
        await copy_database(sqlite_address, address)
    async with opened(address) as store:
        yield store


@pytest.fixture
async def server(upgraded, caplog):
    bot = new_bot(upgraded, None)
    env = StillEnv(bot.client)
    env.backend.advance_clock(STORED_AT - env.now().timestamp() + 10)
    server = OldServer(env, bot, upgraded)
    server.put_messages_back()
    await env.start()
    await server.wait(1)
    yield server
    await env.shutdown()
    env.raise_errors()
    assert [r.getMessage() for r in caplog.get_records("call") if r.levelno >= logging.ERROR] == []


async def test_every_row_is_still_there(upgraded):
    with closing(sqlite3.connect(":memory:")) as old:
        old.executescript((RELEASED / "schema-0012.sql").read_text(encoding="utf-8"))
        names = {name for (name,) in old.execute("SELECT tbl_name FROM sqlite_master")}
        for name in names - {"alembic_version"}:
            stored = old.execute(f"SELECT * FROM {name}")
            columns = schema.metadata.tables[name].c[tuple(c[0] for c in stored.description)]
            kept = set(map(tuple, await upgraded.database.rows(sa.select(*columns))))
            assert set() < set(stored) <= kept, name


async def test_the_settings_and_the_league_open(upgraded):
    settings = await upgraded.servers.settings(SERVER)
    assert (settings.calendar.zone, settings.damaged) == ("Europe/London", ())
    assert (settings.champion_role, settings.made_role) == (CHAMPION, CHAMPION)
    night = settings.game_night
    assert (night.weekday, night.minutes, night.ping_role) == (4, 20 * 60, ROLES["players"])
    assert await upgraded.nights.next(SERVER) == (20469, 20469 * DAY + 20 * 3600)
    assert (await upgraded.boards.get(SERVER, "ours")).size == 50
    assert await upgraded.servers.is_banned(SERVER, MEMBERS["banned"], STORED_AT)
    assert await upgraded.champions.holders(SERVER) == [(MEMBERS["third"], CHAMPION)]
    table = await upgraded.standings.page(SERVER, "all", Ranking.POINTS, 1, 1)
    points = {each.user_id: each.points for _, each in table.lines}
    assert points == {MEMBERS["third"]: 9, MEMBERS["guest"]: 7, MEMBERS["host"]: 5}


async def test_what_was_owed_is_done(server):
    await server.wait(60)
    assert "Lunch" in text(server.posts(server.channels["log"])[0])
    assert any("GUEST" in text(post) and "Par" in text(post) for post in server.posts())
    await server.wait(3 * DAY)
    assert f"<@{server.guest.id}> is the champion of the week" in "".join(map(text, server.posts()))
    assert await server.store.champions.holders(SERVER) == [(server.guest.id, CHAMPION)]
    await server.wait(20469 * DAY + 20 * 3600 + 5 - server.env.now().timestamp())
    notice, card = server.posts()[-2:]
    assert "It starts here" in text(notice) and "Friday Ladders · 2026-01-16" in text(card)


async def test_games_play_on_from_their_old_messages_and_verify(server):
    await server.click(server.guest, "Accept", server.old("decline"))
    await server.click(server.members["mod"], "Resume", server.old("resume"))
    lobby = server.old("start")
    await server.host.select(lobby, ["kids"], custom_id=lobby.components[2].children[0].custom_id)
    await server.click(server.third, "Join", lobby)
    await server.click(server.host, "Start", lobby)
    match = await server.match(server.channels["lobby"])
    assert match.started and len(match.seated) == 3 and match.game.board.name == "kids"
    for name in ("tactics", "duel", "paused"):
        assert await server.verifies(await server.play_out(name))


async def test_the_open_night_and_daily_run_on_and_verify(server):
    await server.finish(server.third, server.old("pick", "third"))
    await server.finish(server.host, server.old("pick", "host"))
    assert "**Turn 1" in private(await server.click(server.third, "Play", server.old("run:")))
    await server.wait(400)
    assert "Friday Ladders · 2026-01-09 · final" in text(server.live)
    await server.wait(DAY)
    for number in (8, 9):
        race = await server.store.races.by_number(SERVER, number)
        assert race.winner and await server.verifies(race)


async def test_old_reviews_and_results_show(server):
    review = private(await server.click(server.host, "Review", server.old("review")))
    assert "best picks 6/8 · turns lost 0.9 · luck +8.0" in review
    assert "Turn 3, on 18: you took **1 → 19**. Better was" in review
    assert "reach of the ladder on 28" in review and "1 more weak pick cost less" in review
    for name, best, told in (
        ("third", "12/14", "None of your picks cost enough to matter"),
        ("host", "22/27", "Better was"),
    ):
        run = server.old("runreview", name)
        review = private(await server.click(server.members[name], "Review", run))
        assert f"best picks {best}" in review and told in review
    champions = await server.click(server.guest, "Past champions", server.old("champions", "guest"))
    assert text(champions.response).count("THIRD") == 2


async def test_the_other_old_buttons_answer(server):
    def cool_down():
        server.bot.services.cooldowns._until.clear()

    for custom_id, owner, label, expected in (
        ("daily", None, "Play today's race", "Daily · 9 January"),
        ("table", None, "Leaderboard", "GUEST"),
        ("myrun", None, "My result", "Friday Ladders"),
        ("standings", "guest", "Standings", "GUEST"),
        ("highlights", None, "Highlights", "Game 3"),
        ("history", "guest", "Next", "Game 1"),
        ("dice", "guest", "Dice", "One die"),
        ("whom", "guest", "Challenge a friend", "Pick your rival"),
        ("replay", None, "Replay", "Game 7"),
        ("racereplay", None, "Replay", "Friday Ladders"),
    ):
        cool_down()
        result = await server.click(server.guest, label, server.old(custom_id, owner))
        assert expected in text(result.response), custom_id
    for custom_id, owner, label in (("setup", "manager", "Set up"), ("editboard", "mod", "Edit")):
        result = await server.click(server.members[owner], label, server.old(custom_id, owner))
        assert result.modal, custom_id
    await server.click(server.guest, "Decline", server.old("decline"))
    await server.click(server.third, "Rematch", server.old("review"))
    assert "Start" in labels(server.posts(server.channels["duel"])[-1])


@pytest.mark.parametrize(("name", "number"), [("record-5.json", 1), ("record-6.json", 4)])
async def test_a_record_verifies_and_is_written_again_with_the_same_values(server, name, number):
    released = (RELEASED / name).read_bytes()
    checked = game_record.verify(released)
    assert checked.runs == 3 if number == 4 else checked.rolls == 37
    answer = (await server.host.slash(server.channel, "verify", game=number)).response
    again, before = json.loads(await answer.attachments[0].read()), json.loads(released)
    assert holds(again | {"format": before["format"]}, before)
