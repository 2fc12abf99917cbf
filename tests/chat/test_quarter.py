"""A quarter of a year in Los Angeles, in which nobody does anything after Set up but play.

What is expected is worked out from the players' own cards, and without the bot's calendar.
TRANSCRIPT=file keeps everything that the bot posted.
"""

import os
import re
from collections import Counter, defaultdict
from datetime import date, datetime, time, timedelta
from itertools import pairwise
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from tests.chat.test_game_night import events
from tests.chat.test_news import may_ping
from tests.chat.test_prizes import holders
from tests.chat.test_set_up import add_bot, made_roles, set_up
from tests.chat.world import labels, picks, private, text

ZONE = ZoneInfo("America/Los_Angeles")
FIRST_DAY, CLOCK_CHANGE = date(2026, 1, 5), date(2026, 3, 8)
DAY, WEEK, HOUR = timedelta(days=1), timedelta(weeks=1), timedelta(hours=1)
DAYS = [FIRST_DAY + n * DAY for n in range(13 * 7)]
MONDAYS, FRIDAYS = DAYS[::7], DAYS[4::7]

# Who plays the daily, and when. Evenings there are the next day in UTC.
DAILIES = {
    date(2026, 1, 18): [("23:50", "bob")],  # The last minutes of a week,
    date(2026, 1, 19): [("00:10", "cat")],  # and the first of the next.
    date(2026, 1, 31): [("23:50", "cat")],
    date(2026, 2, 1): [("00:10", "ann")],
    date(2026, 3, 6): [("23:30", "ann")],
    date(2026, 3, 7): [("00:30", "ann"), ("23:30", "bob")],
    CLOCK_CHANGE: [("23:30", "ann")],
    date(2026, 3, 9): [("00:30", "ann"), ("00:40", "bob")],  # Still Sunday by winter time.
    date(2026, 3, 31): [("23:50", "cat")],
}
# Who runs on game night, and who of them comes to the final.
NIGHTS = {
    date(2026, 1, 9): (["ann", "bob"], ["ann", "bob"]),
    date(2026, 2, 13): (["cat"], []),
    date(2026, 3, 13): (["bob", "cat"], ["cat"]),
}
# When the bot goes down, and for how many minutes.
RESTARTS = {
    date(2026, 1, 9): ("19:30", 1),  # Between a notice and its night.
    date(2026, 1, 18): ("23:58", 0),
    date(2026, 1, 19): ("00:04", 0),  # Just after a week's post.
    date(2026, 1, 23): ("20:02", 1),  # During a night.
    date(2026, 2, 3): ("12:00", 2 * 24 * 60),
    CLOCK_CHANGE: ("01:30", 60),
    date(2026, 3, 20): ("18:59", 0.5),
    date(2026, 3, 31): ("23:59", 3),  # Over the end of a day and a month.
}


@pytest.fixture
def dice():
    return None


def at(day, clock="00:00"):
    return datetime.combine(day, time.fromisoformat(clock), ZONE)


def is_soon_after(post, moment, minutes):
    # A message's id rounds its time down to the millisecond.
    return -0.002 < post.created_at.timestamp() - moment.timestamp() <= minutes * 60


def keep(path, *said):
    Path(path).write_text("\n\n".join(said), encoding="utf-8")


class Quarter:
    """Plays the plan, and keeps what the players were told."""

    def __init__(self, world):
        self.world = world
        self.members = {name: world.member(name) for name in ("ann", "bob", "cat")}
        self.earned = []  # (day, user's id, points), oldest first.
        self.finals = []  # (day, winner's id)
        self.turns = defaultdict(dict)
        self.streaks = {}
        self.night_champions = {}
        self.role_holders = {}

    async def play(self, panel, role):
        self.panel, self.role = panel, role
        steps = [
            *((at(d, t), self.daily, name) for d, runs in DAILIES.items() for t, name in runs),
            *((at(d, "20:01"), self.night, who) for d, who in NIGHTS.items()),
            *((at(d, t), self.restart, minutes) for d, (t, minutes) in RESTARTS.items()),
            *((at(d + WEEK, "06:00"), self.look_at_the_role, d) for d in MONDAYS),
        ]
        for moment, step, detail in sorted(steps, key=lambda each: each[0]):
            await self.world.wait(moment.timestamp() - self.world.env.now().timestamp())
            await step(moment.date(), detail)

    async def restart(self, day, minutes):
        await self.world.restart(minutes * 60, cleanly=day.day % 2 == 0)

    async def look_at_the_role(self, _day, monday):
        self.role_holders[monday] = holders(self.world, self.role)

    async def run(self, day, member, card, label):
        run = (await member.click(card, label=label)).response
        said = text(await self.world.finish(member, run))
        self.earned.append((day, member.id, int(re.search(r"\+(\d) point", said)[1])))
        return said

    async def daily(self, day, name):
        member = self.members[name]
        said = await self.run(day, member, self.panel, "Play today's race")
        assert f"Daily · {day.day} {day:%B}" in said
        self.turns[day][member.id] = int(re.search(r"finished in (\d+)", said)[1])
        self.streaks[name, day] = int(re.search(r"(\d+) days? in a row", said)[1])

    async def night(self, day, who):
        world = self.world
        runners, comers = ([self.members[name] for name in names] for names in who)
        card = next(post for post in reversed(world.posts()) if "Play" in labels(post))
        for member in runners:
            await self.run(day, member, card, "Play")
        await world.wait(4 * 60 + 15)
        for member in comers:
            await world.click(member, "Join")
        if len(comers) > 1:
            await self.final(day, *comers)
        else:
            self.night_champions[day] = (comers or runners)[0]
            await world.wait(3 * 60)

    async def final(self, day, *finalists):
        world, by_id = self.world, {member.id: member for member in finalists}
        while picks(world.live):
            match = await world.match()
            await world.pick(by_id[match.seats.users[match.game.current.id]], world.live)
        name, points = re.search(r"(\w+) earns (\d+) point", text(world.live)).groups()
        winner = self.night_champions[day] = self.members[name.lower()]
        self.earned.append((day, winner.id, int(points)))
        self.finals.append((day, winner.id))

    def champion(self, first, end):
        """Most points, then a win in a final, then whoever had their total first."""
        points, reached = Counter(), {}
        for order, (day, user_id, earned) in enumerate(self.earned):
            if first <= day < end:
                points[user_id] += earned
                reached[user_id] = order
        won = {user_id for day, user_id in self.finals if first <= day < end}
        best = max(points, key=lambda u: (points[u], u in won, -reached[u]), default=None)
        return best, points[best]

    def posts(self, title):
        return [p for p in self.world.posts() if p.embeds and re.search(title, p.embeds[0].title)]


async def test_a_quarter_runs_itself(world):
    await world.wait(at(FIRST_DAY, "09:00").timestamp() - world.env.now().timestamp())
    world.guild, world.channel = add_bot(world, "general")
    manager = world.member("manager", manage_guild=True, manage_roles=True)
    quarter = Quarter(world)
    await world.wait(1)
    form = await world.click(manager, "Set up")
    outcome = await set_up(world, manager, form, time_zone="Los Angeles", role=True)
    assert "All set up" in text(outcome)
    (role,), panel = made_roles(world), world.live
    await quarter.play(panel, role)
    table = await world.click(manager, "Leaderboard", panel)
    past = private(await manager.click(table.response, label="Past champions"))
    page = (await manager.slash(world.channel, "history")).response
    history = text(page)
    while not re.search(r"Page (\d+) of \1\n", history):
        page = (await manager.click(page, label="Next")).response
        history += "\n" + text(page)
    if path := os.environ.get("TRANSCRIPT"):
        said = [
            f"[{post.created_at.astimezone(ZONE):%a %F %T}] {labels(post)}\n{text(post)}"
            for post in world.posts()
        ]
        keep(path, text(outcome), *said, private(table), past, history)

    check_nights(quarter)
    check_days(quarter)
    check_periods(quarter)
    assert len(quarter.posts("Snakes and Ladders")) == 2  # The hello and the panel.
    weekend = [CLOCK_CHANGE + n * DAY for n in (-2, -1, 0, 1)]
    assert [quarter.streaks["ann", day] for day in weekend] == [1, 2, 3, 4]
    assert quarter.streaks["bob", CLOCK_CHANGE + DAY] == 2  # One missed day is forgiven.
    for day, champion in quarter.night_champions.items():
        assert re.search(f"Game night · {day}.*👑 {champion.name}", history)


def check_nights(quarter):
    notices = quarter.posts("^🌙")
    # A night's card is edited as it goes, and ends with a flag.
    openings = quarter.posts("^🏁 Game night")
    for friday, notice, opening in zip(FRIDAYS, notices, openings, strict=True):
        start = at(friday, "20:00")
        assert is_soon_after(notice, start - HOUR, 1) and is_soon_after(opening, start, 1)
        assert f"It starts here <t:{start.timestamp():.0f}:R>" in text(notice)
        assert str(friday) in opening.embeds[0].title
    starts = [datetime.fromisoformat(each.scheduled_start_time) for each in events(quarter.world)]
    assert starts == [at(friday, "20:00") for friday in (*FRIDAYS, FRIDAYS[-1] + WEEK)]
    everything = "\n".join(map(text, quarter.world.posts()))
    assert re.findall(r"(\w+) is the champion of Game night · ([\d-]+)", everything) == [
        (champion.name, str(day)) for day, champion in quarter.night_champions.items()
    ]


def check_days(quarter):
    in_a_row = Counter()
    for day, post in zip(DAILIES, quarter.posts("daily"), strict=True):
        in_a_row[day] = in_a_row[day - DAY] + 1
        assert str(day) in post.embeds[0].title and is_soon_after(post, at(day + DAY), 5)
        assert f"🔥 This server has played {in_a_row[day]} day" in text(post)
        (winner,), turns = may_ping(quarter.world, post), quarter.turns[day]
        assert turns[winner] == min(turns.values())
        result = "wins" if len(turns) > 1 else "is the only finisher"
        assert f"<@{winner}> {result}" in post.content


def check_periods(quarter):
    firsts = [date(2026, month, 1) for month in (1, 2, 3, 4)]
    weeks = [(monday, monday + WEEK) for monday in MONDAYS]
    for title, periods in (("The week", weeks), ("Final table", pairwise(firsts))):
        played = [(first, end) for first, end in periods if quarter.champion(first, end)[0]]
        for (first, end), post in zip(played, quarter.posts(title), strict=True):
            champion, points = quarter.champion(first, end)
            assert is_soon_after(post, at(end), 5) and f"{first:%B}" in post.embeds[0].title
            assert may_ping(quarter.world, post) == [champion] and post.attachments
            assert f"**{points} point" in post.embeds[0].description.splitlines()[0]
    assert quarter.role_holders == {
        first: {quarter.champion(first, end)[0]} - {None} for first, end in weeks
    }
