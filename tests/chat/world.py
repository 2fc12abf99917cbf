"""How to play in SimCord: `World` is a simulated server with the real bot in it."""

from contextlib import contextmanager

import discord
import simcord
from simcord.backend.models import Overwrite

from bot.app import build
from bot.chat.demo.real_time import RealTimeEnv
from bot.chat.gateway.client import Placement
from tests.dice import QUICKEST_WIN

PAST_COOLDOWN = 3.5
LONG_AGO = "2020-01-01T00:00:00+00:00"


class StillEnv(simcord.Env):
    """Timers fire only when the test moves time on.

    Plain SimCord would really wait for any timer that is due soon.
    """

    def __init__(self, client):
        super().__init__(client, settle_timeout=60)

    _schedule_timer = RealTimeEnv._schedule_timer


class World:
    """`host`, `guest` and `third` are members; `mod` has Manage Messages, `admin` Manage Server.

    Beside `channel` there are `rules`, where nobody may write, and `staff`, which is hidden from
    the bot. It has only the one overwrite that Discord may tell a bot of such a channel.
    """

    def __init__(self, env, bot, store, dice):
        self.bot = bot
        self.env, self.store, self.dice = env, store, dice
        store.database.on_owed = self._wake_the_bot
        # The bot says hello only to the servers with these names.
        self.newcomers = set()
        env.backend.subscribers.insert(0, self._backdate_joining)
        self.guild = env.create_guild()
        self.channel = self.guild.create_text_channel("games")
        self.rules = self._channel_without("rules", send_messages=True)
        self.staff = self._channel_without("staff", view_channel=True)
        self.host, self.guest, self.third = map(self.member, ("host", "guest", "third"))
        self.mod = self.member("mod", manage_messages=True)
        self.admin = self.member("admin", manage_guild=True, manage_messages=True)

    def _wake_the_bot(self, guild_id):
        """A test may write to the store itself, and only the bot's scope has SimCord's clock."""
        with self.env._bot_scope():
            self.bot.services.owed.look_soon(guild_id)

    def _backdate_joining(self, event, payload):
        """Other servers have had the bot for years, so that no hello is among their posts."""
        if event == "GUILD_CREATE" and payload.get("name") not in {None, *self.newcomers}:
            self.env.backend.get_guild(int(payload["id"])).members[self.bot_id].joined_at = LONG_AGO
            for member in payload["members"]:
                member["joined_at"] = LONG_AGO

    def _channel_without(self, name, **permissions):
        channel = self.guild.create_text_channel(name)
        denied = discord.Permissions(**permissions).value
        self.env.backend.set_overwrite(channel.id, Overwrite(self.guild.id, 0, 0, denied))
        return channel

    def show_staff_to_bot(self):
        """A role that a manager picks can be the champion's only after this."""
        view = discord.Permissions(view_channel=True).value
        self.env.backend.set_overwrite(self.staff.id, Overwrite(self.bot_id, 1, view, 0))

    def member(self, name, **permissions):
        granted = discord.Permissions(**permissions)
        roles = [self.guild.create_role(name, permissions=granted)] if permissions else []
        return self.guild.add_member(self.env.create_user(name.upper()), roles=roles)

    def thread(self, parent=None, **kind):
        made = self.env.backend.create_thread(
            (parent or self.channel).id, "t", self.host.id, **kind
        )
        return next(t for t in (parent or self.channel).threads if t.id == made.id)

    def deny(self, target_id, channel=None, **permissions):
        denied = discord.Permissions(**permissions).value
        overwrite = Overwrite(target_id=target_id, type=1, allow=0, deny=denied)
        self.env.backend.set_overwrite((channel or self.channel).id, overwrite)

    def set_locale(self, locale):
        """Sets every member's own Discord language. SimCord itself offers only en-US."""

        def localise(event, payload):
            if event == "INTERACTION_CREATE":
                payload["locale"] = locale

        self.env.backend.subscribers.insert(0, localise)

    def allow_threads(self):
        allowed = discord.Permissions(create_public_threads=True, send_messages_in_threads=True)
        overwrite = Overwrite(target_id=self.guild.id, type=0, allow=allowed.value, deny=0)
        self.env.backend.set_overwrite(self.channel.id, overwrite)

    @property
    def bot_id(self):
        return self.env.bot.user.id

    def posts(self, channel=None):
        """The bot's public messages, oldest first."""
        history = (channel or self.channel).history()
        return [m for m in history if m.author.bot and not m.flags.ephemeral]

    @property
    def live(self):
        return [message for message in self.posts() if message.embeds][-1]

    @property
    def pings(self):
        return [message for message in self.posts() if not message.embeds]

    @property
    def card(self):
        """The newest race's public card."""
        return [m for m in self.posts() if "🏃 Race" in text(m) or "🏁 Race" in text(m)][-1]

    async def match(self, channel=None):
        return await self.store.games.latest((channel or self.channel).id)

    async def run(self, member, command, /, where=None, **options):
        """Sends a slash command, checks that the answer is public, and returns its text."""
        result = await member.slash(where or self.channel, command, **options)
        assert result.acknowledged and not result.ephemeral, text(result.response)
        return text(result.response)

    async def private(self, member, command, /, where=None, **options):
        return private(await member.slash(where or self.channel, command, **options))

    async def click(self, member, label, message=None):
        return await member.click(message or self.live, label=label)

    async def confirm(self, member, command, label="Confirm", /, **options):
        """Sends a command that asks "Are you sure", presses `label`, and returns the answer."""
        asked = await member.slash(self.channel, command, **options)
        assert "Are you sure" in private(asked)
        return text((await member.click(asked.response, label=label)).response)

    async def lobby(self, *guests, where=None, **options):
        self.bot.services.cooldowns._until.clear()
        await self.run(self.host, "newgame", where, **options)
        for guest in guests or (self.guest,):
            await self.run(guest, "join", where)

    async def game(self, *guests, where=None, **options):
        """Opens and starts a game. The host is then on turn."""
        await self.lobby(*guests, where=where, **options)
        await self.run(self.host, "start", where)

    async def roll(self, member, *faces):
        self.dice.load(*faces)
        return await self.click(member, "Roll")

    async def host_wins(self, where=None):
        """Plays a classic game that the host wins. The guest always rolls a two."""
        await self.game(where=where)
        for turn, face in enumerate(QUICKEST_WIN):
            self.dice.load(face)
            await self.run(self.host, "roll", where)
            if turn < len(QUICKEST_WIN) - 1:
                self.dice.load(2)
                await self.run(self.guest, "roll", where)

    async def enter(self, member):
        """Presses Play on the race's card, and returns the private message of the member's run."""
        result = await self.click(member, "Play", self.card)
        assert "**Turn " in private(result)
        return result.response

    async def pick(self, member, run, choose=max):
        """Keeps the throw that ends furthest, or with `min` the one that ends nearest."""
        label = choose(picks(run), key=lambda label: int(label.split()[-1]))
        return (await member.click(run, label=label)).response

    async def finish(self, member, run=None):
        """Picks to the end of the run. With no run given, the member first enters the race."""
        run = run or await self.enter(member)
        while picks(run):
            run = await self.pick(member, run)
        return run

    async def daily(self, member):
        """Plays today's daily race to the end."""
        return await self.finish(member, (await member.slash(self.channel, "daily")).response)

    async def run_race(self, *members, **options):
        """Opens a race on the smallest board, has the members finish, and waits for its close."""
        await self.run(self.host, "race", board="kids", minutes=1, **options)
        runs = [await self.finish(member) for member in members]
        await self.wait(61)
        return runs

    async def wait(self, seconds):
        await self.env.advance_time(seconds)

    async def restart(self, downtime=0, cleanly=False):
        """Replaces the bot with a new one. Without `cleanly`, the old one ends as in a crash."""
        old = self.bot
        if cleanly:
            with self.env._bot_scope():
                await old.finish()
        old.services.scheduler.stop()
        await self.wait(downtime)
        self.bot = new_bot(self.store, self.dice)
        self.store.database.on_owed = self._wake_the_bot
        await self.env.restart_bot(self.bot.client)

    @contextmanager
    def discord_down(self):
        self.env.inject_error("*", "/*", status=500, times=None)
        yield
        self.env.backend.faults.clear()

    def requests(self, since=0):
        return [(r.method, r.path.split("/")[1]) for r in self.env.http_requests[since:]]


def new_bot(store, dice):
    return build(store, Placement(shard_count=1), dice.chance if dice else None)


def text(message):
    parts = [message.content]
    for embed in message.embeds:
        parts += [embed.title, embed.description, embed.footer.text]
        parts += [f"{field.name}\n{field.value}" for field in embed.fields]
    return "\n".join(filter(None, parts))


def private(result):
    assert result.acknowledged and result.ephemeral, text(result.response)
    return text(result.response)


def labels(message):
    message = getattr(message, "message", message)
    parts = [part for row in message.components for part in row.children]
    return [part.label for part in parts if isinstance(part, discord.Button)]


def picks(message):
    """The labels of the buttons that offer a throw."""
    return [label for label in labels(message) if "→" in label]
