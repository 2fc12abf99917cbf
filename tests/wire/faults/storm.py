"""What the fault run does to the bot: failed requests, trouble on its machine, and kills.

A life is the time from one start of the bot to the next kill.
"""

import asyncio
import itertools
import sqlite3
import time
from collections import Counter
from contextlib import closing, suppress

import psutil

from storage.db.database import SLOW
from tests.wire.faults.deadlines import Deadlines
from tests.wire.limits import Refusal
from tests.wire.loopback import OUTLASTING, UPLOADS, Fault
from tests.wire.process import until

FAULT_RATE = 0.06
LATENCY = (0.1, 0.4)
# The seconds of play in a life, counted from its first answer.
_PLAY = (0.3, 1)
_COLD_EVERY = 50
# The two long faults take the place of a quiet life, once in this many lives each.
_LONG_EVERY = 50
# Seconds. The limit outlasts the bot's deadline for a request, and the outage outlasts the race.
_LONG_LIMIT, _RACE_LEFT, _LONG_OUTAGE = 8, 7, 8
# The weight of each fault. Hangs are rarer, because one usually blocks its channel until the next
# kill.
_FAULTS = {fault: 1 if fault in OUTLASTING else 2 for fault in Fault}

# The moments that a kill can aim at, each recognised by words in its first message. The bot is
# killed as it sends that message, which may or may not arrive.
WIN, TIME_OUT, RESULT, PICK = "a win", "a time-out", "a race's result", "a pick"
_AIMS = {WIN: " wins in ", TIME_OUT: "Time ran out", RESULT: "🏆 Race", PICK: "👣"}


class Storm:
    """`patience` is how many seconds a kill waits for the message that it aims at."""

    def __init__(self, bot, discord, path, random, longest_lock, patience):
        self.done = Counter()
        self.aim = None
        self._bot, self._discord, self._path, self._random = bot, discord, path, random
        self._longest_lock, self._patience = longest_lock, patience
        self._deadlines = Deadlines(path)
        self._armed = self._answered = False
        self._start_takes = 0.5

    async def rage(self, kills):
        """Starts and kills the bot `kills` times. Then the faults stop, and the bot stays dead."""
        lives = [self._drop_gateway, self._fill_disk, self._lock_database, WIN, TIME_OUT, RESULT]
        lives += [PICK, None, None, None]
        self._discord.fault, self._discord.latency = self._fault, self._latency
        outage_due = False
        for kill, usual in enumerate(itertools.islice(itertools.cycle(lives), kills), 1):
            life = self._long_rate_limit if kill % _LONG_EVERY == 8 else usual
            outage_due |= kill % _LONG_EVERY == 9
            self.aim = life if life in _AIMS else None
            self._armed = life == RESULT
            if kill > 1:
                # A cold life runs the plain command, on the database and its write-ahead log
                # exactly as the kill left them.
                if not (cold := kill % _COLD_EVERY == 0):
                    self._hurry()
                    # The outage waits for a quiet life in which a race is running.
                    if outage_due and not life and self._deadlines.of_running_races(_RACE_LEFT):
                        life, outage_due = self._database_outage, False
                await self.restart(cold)
            await self._live(life)
            await self._bot.kill()
            self.done["kills"] += 1
            if kill % 50 == 0:
                print(f"{kill} of {kills} kills", flush=True)
        self.aim = None
        self._discord.fault, self._discord.latency = lambda *request: None, lambda path: 0
        self._discord.let_go.set()

    async def restart(self, cold=False):
        identifies, began = self._discord.gateway.identifies, time.monotonic()
        before, self._answered = len(identifies), False
        await self._bot.start(cold)
        await until(lambda: len(identifies) > before or not self._bot.alive, patience=60)
        self._start_takes = self._start_takes if cold else time.monotonic() - began
        assert self._bot.alive or (self.aim and not self._armed), self._bot.log[-3000:]

    def close_everything(self):
        self._deadlines.of_races(finishers=0)
        self._deadlines.of_day()
        self._deadlines.of_news()

    def _hurry(self):
        soon, deadlines = self._start_takes + self._random.uniform(0.3, 0.8), self._deadlines
        if self.aim == TIME_OUT or self._random.random() < 0.5:
            deadlines.of_turns(soon)
        if self._random.random() < 0.2:
            deadlines.of_finals(soon)
        deadlines.of_races(finishers=2 if self.aim == RESULT else self._random.randint(2, 6))
        if self.aim == RESULT:
            deadlines.of_day()
        deadlines.of_news()

    async def _live(self, life):
        bot = self._bot
        if not self._armed:
            await until(lambda: self._answered or not bot.alive, patience=60)
            await asyncio.sleep(self._random.uniform(*_PLAY) * (life != TIME_OUT))
            assert bot.alive, bot.log[-3000:]
        if self.aim:
            self._armed |= bot.alive
            with suppress(TimeoutError):
                await until(lambda: not bot.alive, self._patience)
            assert bot.alive or not self._armed, bot.log[-3000:]
            self._armed = False
        elif life:
            self.done[life.__name__.strip("_").replace("_", " ")] += 1
            await life()
            await asyncio.sleep(self._random.uniform(0, 0.7))
            assert bot.alive, bot.log[-3000:]

    def _fault(self, method, path, body):
        if not _in_play(path):
            return None
        if self._armed and _AIMS[self.aim] in str(body):
            self._armed = False
            self.done[f"kills between {self.aim} and its message"] += 1
            self._bot.strike()
            return self._random.choice([Fault.DROPPED_BEFORE, Fault.DROPPED_AFTER])
        self._answered = self._answered or (self._bot.alive and "keep:" in str(body))
        self.done["requests"] += 1
        if self._random.random() >= FAULT_RATE:
            return None
        (fault,) = self._random.choices(list(_FAULTS), _FAULTS.values())
        self.done[fault.name.lower().replace("_", " ")] += 1
        return fault

    def _latency(self, path):
        return self._random.uniform(*LATENCY) if _in_play(path) else 0

    async def _drop_gateway(self):
        gateway = self._discord.gateway
        resumes = gateway.resumes
        gateway.drop()
        await until(lambda: gateway.resumes > resumes)

    async def _fill_disk(self):
        """No file may grow or be written past its first byte, which fails as a full disk does."""
        system = self._bot.system
        before = system.rlimit(psutil.RLIMIT_FSIZE)
        system.rlimit(psutil.RLIMIT_FSIZE, (1, before[1]))
        await asyncio.sleep(0.7)
        system.rlimit(psutil.RLIMIT_FSIZE, before)

    async def _lock_database(self):
        with closing(sqlite3.connect(self._path, timeout=60, check_same_thread=False)) as other:
            await asyncio.to_thread(other.execute, "BEGIN IMMEDIATE")
            await asyncio.sleep(self._random.uniform(0.1, 1) * self._longest_lock)

    async def _long_rate_limit(self):
        """The bot must send nothing that would be rejected, and must post again afterwards."""
        limits, usual, paths = self._discord.limits, self._discord.fault, []
        before = limits.rejected
        limits.refuse(Refusal.GLOBAL, _LONG_LIMIT)
        with suppress(TimeoutError):
            await until(lambda: limits.rejected > before, _LONG_LIMIT - 2)
        await asyncio.sleep(1.5)  # For the requests that were already on their way.
        rejected = limits.rejected
        await asyncio.sleep(_LONG_LIMIT)
        assert limits.rejected == rejected, "the bot went on sending during a rate limit"
        self.done["requests rejected in long rate limits"] += rejected - before
        self._discord.fault = lambda *request: paths.append(request[1]) or usual(*request)
        await until(lambda: any(path.startswith("/channels") for path in paths), patience=60)
        self._discord.fault = usual

    async def _database_outage(self):
        """A race whose time would run out during the outage must get that time back."""
        with closing(sqlite3.connect(self._path, timeout=60, check_same_thread=False)) as other:
            await asyncio.to_thread(other.execute, "BEGIN IMMEDIATE")
            # One that is about to close may do so before the bot takes a wait for an outage.
            running = "SELECT id FROM races WHERE ended_at IS NULL AND paused_at IS NULL"
            soon = time.time() + SLOW + 1, time.time() + _LONG_OUTAGE
            at_risk = other.execute(f"{running} AND closes_at BETWEEN ? AND ?", soon).fetchall()
            await asyncio.sleep(_LONG_OUTAGE)
            other.rollback()
            back_at = time.time()

            def outcome(race):
                query = "SELECT closes_at > ? OR stopped OR paused_at, ended_at FROM races"
                return other.execute(f"{query} WHERE id = ?", (back_at, *race)).fetchone()

            await until(lambda: all(any(outcome(race)) for race in at_risk), patience=60)
            for race in at_risk:
                row = other.execute("SELECT closes_at, saved_at FROM races WHERE id = ?", race)
                times = [each - back_at for each in row.fetchone()]
                assert outcome(race)[0], f"{race} closed in an outage: due and saved at {times}"
            self.done["races through a database outage"] += len(at_risk)


def _in_play(path):
    return path.startswith(("/interactions", "/webhooks", "/channels", UPLOADS))
