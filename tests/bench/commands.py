"""Every command, button, menu, form and autocomplete, and each `snakes` command, on two servers.

Members go through them a few times, one at a time, against the real process. `SEED` decides the
server's past, who asks, and what they choose. The tile race has a benchmark of its own, `tiles`.
"""

import asyncio
import itertools
import os
import random
import resource
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import typer
from discord.app_commands import Group

from bot.chat import commands
from bot.chat.commands import buttons
from bot.cli import cli
from engine import PRESET_NAMES
from tests.bench.crowd import noting_theft
from tests.bench.history import History, Size
from tests.bench.stopwatch import Discord, Stopwatch, Timings, cpu_with_workers
from tests.postgres import Postgres
from tests.wire import payloads
from tests.wire.payloads import Member
from tests.wire.players import Channel, new_user
from tests.wire.process import Process, snakes, until

SEED, ROUNDS = int(os.environ.get("SEED", "1")), 3
SIZES = {"usual": Size(members=25, days=42), "ten times": Size(members=100, days=105)}
# More than fit on one page of their lists.
LOBBIES = BANS = 12
DICE, ZONES = ("d6", "2d6", "d8"), ("Paris", "New York", "Kolkata", "Sao Paulo", "Europe/Berlin")


def offered(message, route):
    """The buttons and menus of this route that can be used."""
    parts = (part for row in message["components"] for part in row["components"])
    return [p for p in parts if p["custom_id"].split(":")[0] == route and not p.get("disabled")]


def resolved(picked):
    """What Discord tells of a member or a channel that was picked from a menu."""
    return payloads.command("", {"picked": picked})["data"]["resolved"]


def a_board(choose, size):
    """As someone would type it. No jump ends where another starts."""
    ends = iter(choose.sample(range(2, size), size // 3 // 2 * 2))
    return "\n".join([f"size: {size}", *(f"{start} -> {next(ends)}" for start in ends)])


class Server:
    """Its members go on errands, in which nothing may be refused."""

    def __init__(self, discord, size):
        self.discord, self.choose = discord, random.Random(SEED)
        self.members = [new_user() for _ in range(size.members)]
        # They take turns, so that no cooldown applies.
        self.member = itertools.cycle(self.choose.sample(self.members, size.members)).__next__
        self.home, *self._unused = (Channel(discord) for _ in range(LOBBIES + 12 * ROUNDS))
        self.history = History(size, self.home, self.members, self.choose)
        self.channel, self.timed = self.home, None

    def move_on(self):
        self.channel = self._unused.pop()

    async def send(self, row, what, user=None, clicked=None):
        """With no `user`, a new manager sends it."""
        sending = self.discord.send(self.channel.id, user or new_user(), what, not user, clicked)
        return await self.timed(row, sending)

    async def command(self, name, user=None, case="", /, **options):
        asked = await self.send(f"/{name} {case}", payloads.command(name, options), user)
        return asked.original or asked

    async def press(self, route, message, user=None):
        """Takes any of the route's buttons, or any option of its menu."""
        part = self.choose.choice(offered(message, route))
        picked = self.choose.choice(part["options"])["value"] if "options" in part else None
        return await self.click(part["custom_id"], message, user, picked)

    async def click(self, custom_id, message, user=None, picked=None):
        row = f"{'menu' if picked else 'button'} {custom_id.split(':')[0]} "
        asked = await self.send(row, payloads.click(message, custom_id, picked), user, message)
        return asked if asked.form else asked.original

    async def suggest(self, name, option, typed):
        what = payloads.command(name, {option: typed}) | {"type": 4}
        given = what["data"]["options"][0]
        given.get("options", [given])[0]["focused"] = True
        await self.send(f"autocomplete /{name} {option} ", what)

    async def crowd(self):
        """Live games and bans to list, and a tile race whose teams can be suggested."""
        for _ in range(LOBBIES):
            self.move_on()
            await self.command("newgame", new_user())
        for _ in range(BANS):
            await self.command("snakesmod ban", member=Member(new_user()))
        self.move_on()
        tasks = "\n".join(["square,task", *(f"{n},Task {n}" for n in range(1, 31))])
        sheet = self.discord.upload("tasks.csv", tasks.encode())
        await self.command("tilerace create", name="Tiles", file=sheet)
        for team in range(len(self.members) // 4):
            await self.command("join", new_user(), "a team", team=f"Team {team}")
        for _ in range(ROUNDS):
            for name in ("join", "tilerace place", "tilerace move"):
                await self.suggest(name, "team", str(self.choose.randrange(10)))

    async def lobby(self):
        self.move_on()
        host, guest, third = self.member(), self.member(), self.member()
        board, dice = self.choose.choice(PRESET_NAMES), self.choose.choice(DICE)
        lobby = await self.command("newgame", host, "with options", board=board, dice=dice)
        for route, user in (("mode", host), ("lobbyboard", host), ("addbot", host)):
            await self.press(route, lobby, user)
        await self.press("join", lobby, guest)
        await self.press("leave", lobby, guest)
        await self.command("addbot", host)
        await self.command("join", guest)
        await self.command("unseat", player=Member(guest))
        await self.command("join", third)
        await self.command("start", host)
        await self.command("status", host)
        await self.command("pause")
        await self.command("resume")
        await self.command("pause")
        await self.press("resume", await until(self._paused_board))
        await self.command("leave", third)
        await self.command("endgame")

    def _paused_board(self):
        return self.channel.board if "Resume" in self.channel.offers else None

    async def game(self):
        self.move_on()
        host, guest = self.member(), self.member()
        lobby = await self.command("newgame", host, "with options", power_ups=True, finish="any")
        await self.press("join", lobby, guest)
        await self.press("start", lobby, host)
        await self.command("roll", self.channel.on_turn)
        board = await self._play_out("double", "roll")
        await self.press("replay", board, new_user())
        await self.command("replay", None, "a game")
        await self.command("verify", None, "a game")
        await self.press("rematch", board, host)
        await self.command("endgame")

    async def duel(self):
        self.move_on()
        host, rival = self.member(), self.member()
        challenge = await self.command("challenge", host, player=Member(rival))
        await self.press("join", challenge, rival)
        review = await self.press("review", await self._play_out("keep"), host)
        if offered(review, "review"):
            await self.press("review", review, host)

    async def _play_out(self, *routes):
        while "Rematch" not in self.channel.offers:
            board = self.channel.board
            route = next(route for route in routes if offered(board, route))
            await self.press(route, board, self.channel.on_turn)
        if offered(board := self.channel.board, "highlights"):
            await self.press("highlights", board, new_user())
        return board

    async def guide(self):
        self.move_on()
        user, rival = new_user(), self.member()
        await self.press("help", await self.command("help", user), user)
        guide = await self.command("help", user)
        menu = await self.press("whom", guide, user)
        what = payloads.click(menu, "challenge", str(rival))
        what["data"] |= {"component_type": 5, "resolved": resolved(Member(rival))}
        await self.send("menu challenge ", what, user, menu)
        challenge = await until(lambda: self.channel.board)
        await self.press("decline", challenge, rival)
        name = commands.ON_A_MEMBER[0].name
        what = payloads.command("", {"player": Member(rival)})
        what["data"] |= {"name": name, "type": 2, "target_id": str(rival), "options": []}
        await self.send(f"on a member: {name} ", what, new_user())
        await self.command("endgame")
        await self.press("newgame", guide, user)
        await self.click("threadgame", await self.command("help", user), new_user())
        await self.command("endgame")

    async def _run(self, run, user, route="pick"):
        while offered(run, route):
            run = await self.press(route, run, user)
        return run

    async def daily(self):
        self.channel, user = self.home, self.member()
        run = await self._run(await self.command("daily", user), user)
        review = await self.press("runreview", run, user)
        if offered(review, "tryagain"):
            await self.press("tryagain", review, user)
        for route in ("standings", "share", "practice"):
            await self.press(route, run, user)
        await self.press("daily", await self.command("help", user), self.member())
        practice = await self._run(await self.command("practice", user), user, "try")
        await self.press("sameboard", practice, user)

    async def race(self):
        self.move_on()
        board, user = self.choose.choice(PRESET_NAMES), self.member()
        card = await self.command("race", self.member(), board=board)
        await self.press("pick", await self.press("run", card, user), user)
        await self.command("endgame")

    async def records(self):
        self.channel, user = self.home, self.member()
        for by in ("skill", "daily", "wins"):
            await self.command("leaderboard", self.member(), f"by {by}", by=by)
        await self.command("leaderboard", self.member())
        for route in ("ranking", "period", "page", "csv"):
            table = await self.command("leaderboard", None, "of all time", period="all")
            await self.press(route, table)
        await self.press("champions", table, user)
        await self.press("dice", await self.command("stats", user), user)
        await self.command("history", user, "of a member", player=Member(self.member()))
        listed = await self.press("history", await self.command("history", user), user)
        # A past daily's post and the pinned panel would carry these.
        race, runners = self.choose.choice(self.history.dailies)
        await self.click(f"myrun:{race.id}", listed, self.choose.choice(runners))
        await self.click(f"racereplay:{race.number}", listed, new_user())
        await self.click("table", listed, user)
        race, _ = self.choose.choice(self.history.dailies)
        await self.command("replay", None, "a daily", game=race.number)
        await self.command("verify", None, "a daily", game=race.number)

    async def boards(self):
        name, size = f"own{self.choose.randrange(10**6)}", self.choose.choice((64, 100, 144))
        file = self.discord.upload("board.txt", a_board(self.choose, size).encode())
        added = await self.command("boards add", name=name, file=file)
        # The loopback keeps no file that the bot posts, so the form opens empty.
        opened = await self.press("editboard", added | {"attachments": []})
        typed = {"board": a_board(self.choose, size)}
        what = payloads.filled_in(added, opened.form, typed)
        await self.send("form board ", what, clicked=added)
        await self.command("boards list")
        shown = await self.command("boards show", name=name, dice=self.choose.choice(DICE))
        await self.press("jumps", shown)
        for command in ("newgame", "race", "settings"):
            await self.suggest(command, "board", self.choose.choice("aeiou"))
        for command in ("boards show", "boards remove"):
            await self.suggest(command, "name", self.choose.choice("aeiou"))
        await self.press("removeboard", await self.command("boards remove", name=name))

    async def moderating(self):
        await self.press("games", await self.command("snakesmod games"))
        await self.press("bans", await self.command("snakesmod bans"))
        member = Member(self.member())
        await self.command("snakesmod ban", member=member)
        await self.command("snakesmod unban", member=member)

    async def setting_up(self):
        zone, day = self.choose.choice(ZONES), self.choose.randrange(7)
        await self.suggest("settings", "time_zone", zone[: self.choose.randint(1, 5)])
        shown = await self.command("settings")
        await self.command("settings", None, "time_zone", time_zone=zone)
        await self.command("snakesmod gamenight", day="wednesday", time="8pm")
        opened = await self.click("setup", shown)
        what = payloads.filled_in(shown, opened.form, {"time_zone": zone, "time": "20:00"})
        picked = {"channel": [str(self.home.id)], "day": [str(day)]}
        for label in what["data"]["components"]:
            label["component"]["values"] = picked.get(label["component"]["custom_id"], [])
        what["data"]["resolved"] = resolved(payloads.Channel(self.home.id))
        await self.send("form setupform ", what, clicked=shown)

    async def erasing(self):
        race, _ = self.history.dailies.pop(self.choose.randrange(len(self.history.dailies)))
        question = await self.command("snakesmod void", game=race.number)
        await self.press("cancel", dict(question))
        await self.press("void", question)
        await self.click(f"void:{race.number + 1}", question)
        question = await self.command("snakesmod reset", member=Member(self.member()))
        await self.press("reset", question)
        user = self.member()
        await self.press("forget", await self.command("forgetme", user), user)

    async def new_season(self):
        await self.press("season", await self.command("snakesmod season"))

    async def errands(self):
        await self.crowd()
        playing = self.records, self.lobby, self.game, self.duel, self.guide, self.daily, self.race
        managing = self.boards, self.moderating, self.setting_up, self.erasing, self.new_season
        for errand in (*playing, *managing):
            for _ in range(ROUNDS):
                await errand()


@contextmanager
def timing(timings, row):
    """For processes that have ended by the end of the block."""

    def cpu():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    used, began = cpu(), time.perf_counter()
    yield
    timings[row].append((time.perf_counter() - began, cpu() - used))


async def in_a_terminal(folder, server, timings, postgres):
    Path(folder, "race.json").write_bytes(server.history.record)
    Path(folder, "board.txt").write_text(a_board(server.choose, 100))
    lines = {
        "--version": "",
        "wants-demo": "",
        "board check": "board.txt --pool",
        "board draw": "board.txt -o board.png",
        "play": f"--auto --seed {SEED}",
        "verify": "race.json",
        "stats": "",
        "doctor": "",
        "backup": "backup.db",
        "restore": "backup.db",
        "copy-db": f"data/snakes.db {postgres.new_database()}",
    }
    for name, arguments in lines.items():
        settings = server.discord.settings if name == "doctor" else {}
        with timing(timings, f"snakes {name} "):
            code, printed = await snakes(folder, *name.split(), *arguments.split(), **settings)
        assert code == 0, printed
    demo, began = Process(folder, "demo"), time.perf_counter()
    async with demo.running():
        await until(lambda: "Open http" in demo.log)
        note_ready(timings, "demo", demo, began)
        await demo.terminate()


def note_ready(timings, name, process, began):
    took = time.perf_counter() - began, sum(cpu_with_workers(process).values())
    timings[f"snakes {name} until ready"].append(took)


async def measure(size, postgres):
    timings = Timings()
    with tempfile.TemporaryDirectory() as folder:
        async with Discord().serving() as discord:
            server = Server(discord, size)
            await server.history.store(folder)
            bot, began = Process.bot(folder, discord), time.perf_counter()
            async with bot.running():
                await bot.healthy()
                note_ready(timings, "run", bot, began)
                server.timed = Stopwatch(bot, timings)
                await server.errands()
                assert "Traceback" not in bot.log, bot.log
                await bot.terminate()
            await in_a_terminal(folder, server, timings, postgres)
    return timings


def everything():
    """How the row of each thing that the bot offers would begin."""
    for top in commands.ALL:
        for command in top.commands if isinstance(top, Group) else [top]:
            yield f"/{command.qualified_name} "
            suggesting = (each.name for each in command.parameters if each.autocomplete)
            yield from (f"autocomplete /{command.qualified_name} {name} " for name in suggesting)
    yield from (f"on a member: {menu.name} " for menu in commands.ON_A_MEMBER)
    yield from (f"{route} " for route in itertools.chain(*buttons._IN_PLAY.values()))
    yield from (f"{route} " for route in buttons._ELSEWHERE)
    for name, command in typer.main.get_command(cli).commands.items():
        for under in getattr(command, "commands", [""]):
            yield f"snakes {name} {under}"


def report(usual, large):
    print("In ms: the median wait, the slowest, and the mean CPU with the workers'.\n")
    heads = [f"{what}, {name}" for name in SIZES for what in ("Median", "Slowest", "CPU")]
    print(f"| What | Times | {' | '.join(heads)} |\n{'|---' * 8}|")
    rows = sorted({*usual, *large}, key=lambda row: max(large.get(row) or usual[row]), reverse=True)
    for row in rows:
        cells = [c for each in (usual, large) for c in (each.cells(row) if row in each else "---")]
        print(f"| {row.strip()} | {len(large.get(row, ()))} | {' | '.join(cells)} |")
    controls = ("button ", "menu ", "form ")
    reached = [row.split(" ", 1)[1] if row.startswith(controls) else row for row in rows]
    left = [each.strip() for each in everything() if not any(r.startswith(each) for r in reached)]
    tiles = [each for each in left if each.lstrip("/").startswith(("tile", "submit"))]
    print(f"\nLeft to `tiles`: {', '.join(tiles)}")
    print(f"Not reached: {', '.join(each for each in left if each not in tiles) or 'nothing'}")


if __name__ == "__main__":
    print(f"Seed {SEED}.", *(f"{name.capitalize()}: {size}." for name, size in SIZES.items()))
    with Postgres.running() as postgres, noting_theft():
        report(*(asyncio.run(measure(size, postgres)) for size in SIZES.values()))
