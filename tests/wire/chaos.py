"""`make chaos`: games played through every fault, and then audited. Linux only."""

import argparse
import asyncio
import random
import sqlite3
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

import psutil

from storage.address import Address
from storage.store import Store
from tests.wire import payloads
from tests.wire.audit import Audit
from tests.wire.loopback import Fault, Loopback
from tests.wire.players import Pair, buttons, squares, words
from tests.wire.process import Process, until

FAULT_RATE = 0.06
REPEAT_RATE = 0.05


class Chaos:
    """`seed` fixes the schedule of faults. Where each lands still depends on timing."""

    def __init__(self, folder, kills, channels, seed, longest_lock):
        self.folder, self.kills, self.longest_lock = folder, kills, longest_lock
        self.random = random.Random(seed)
        self.address = Address.of_file(Path(folder, "data", "snakes.db"))
        self.discord = Loopback()
        self.audit = Audit(self.discord)
        self.pairs = [
            Pair(self.discord, n % 3, board="kids", timer=0, choice=n % 2 == 1)
            for n in range(channels)
        ]
        self.done = Counter()
        self.past = []
        self.storm = True
        self.kill_the_winner = False

    async def run(self):
        async with self.discord.serving():
            self.bot = Process.bot(self.folder, self.discord)
            async with self.bot.running():
                await self.discord.connected(self.pairs[0].channel)
                self.discord.fault = self._fault
                async with asyncio.TaskGroup() as group:
                    for pair in self.pairs:
                        group.create_task(self._play(pair))
                    await self._rage()
                    self.storm = False
                await self._afterwards()
        assert payloads.TOKEN not in self.bot.log and "interaction-token" not in self.bot.log
        return {**await self.audit.check(self.address), **self.done}

    async def _rage(self):
        troubles = [self._drop_gateway, self._fill_disk, self._lock_database, None]
        for kill in range(self.kills):
            await asyncio.sleep(self.random.uniform(0.3, 1))
            if trouble := troubles[kill % 10] if kill % 10 < len(troubles) else None:
                self.done[trouble.__name__.strip("_").replace("_", " ")] += 1
                await trouble()
            await asyncio.sleep(self.random.uniform(0, 0.7))
            if kill % 10 == 3:
                self.kill_the_winner = True
                await until(lambda: not self.bot.alive, patience=120)
            else:
                assert self.bot.alive, self.bot.log[-3000:]
            await self.bot.kill()
            self.done["kills"] += 1
            if self.done["kills"] % 10 == 0:
                print(f"{self.done['kills']} of {self.kills} kills", flush=True)
            await self._restart()

    async def _restart(self):
        identifies = len(self.discord.gateway.identifies)
        await self.bot.start()
        await until(lambda: len(self.discord.gateway.identifies) > identifies, patience=60)

    def _fault(self, method, path, body):
        if self.kill_the_winner and " wins in " in str(body):
            self.kill_the_winner = False
            self.done["kills between a win's commit and its message"] += 1
            self.bot.strike()
            return Fault.DROPPED_BEFORE
        in_game = path.startswith(("/interactions", "/webhooks", "/channels"))
        if self.storm and in_game and self.random.random() < FAULT_RATE:
            fault = self.random.choice(list(Fault))
            self.done[fault.name.lower().replace("_", " ")] += 1
            return fault
        return None

    async def _drop_gateway(self):
        resumes = self.discord.gateway.resumes
        self.discord.gateway.drop()
        await until(lambda: self.discord.gateway.resumes > resumes)

    async def _fill_disk(self):
        """No file may grow or be written past its first byte, which fails as a full disk does."""
        before = self.bot.system.rlimit(psutil.RLIMIT_FSIZE)
        self.bot.system.rlimit(psutil.RLIMIT_FSIZE, (1, before[1]))
        await asyncio.sleep(0.7)
        self.bot.system.rlimit(psutil.RLIMIT_FSIZE, before)

    async def _lock_database(self):
        with closing(sqlite3.connect(self.address.path, check_same_thread=False)) as other:
            await asyncio.to_thread(other.execute, "BEGIN IMMEDIATE")
            await asyncio.sleep(self.random.uniform(0.3, 1) * self.longest_lock)

    async def _play(self, pair):
        while self.storm:
            await self.discord.connected(pair.channel)
            interaction = await pair.act()
            self.past = [*self.past[-500:], interaction]
            if self.random.random() < REPEAT_RATE:
                self.done["repeated or late events"] += 1
                await self.discord.deliver(
                    self.random.choice([interaction, self.random.choice(self.past)])
                )
            if self.random.random() < REPEAT_RATE:
                self.done["double clicks"] += 1
                await pair.act()
            answer = asyncio.create_task(interaction.answer())
            await asyncio.wait([answer], timeout=0.6)
            await asyncio.sleep(self.random.uniform(0.02, 0.15))

    async def _afterwards(self):
        """With the faults gone, one interaction shows the true board, and every game plays out."""
        await self.bot.healthy()
        store = Store(self.address)
        try:
            await asyncio.gather(*(self._recover(pair, store) for pair in self.pairs))
        finally:
            await store.database.close()

    async def _recover(self, pair, store):
        interaction = await pair.step()
        try:
            async with asyncio.timeout(30):
                while not _shows(pair.board, await store.games.latest(pair.channel)):
                    await asyncio.sleep(0.1)
        except TimeoutError:
            last = self.discord.messages(pair.channel)[-4:]
            raise AssertionError(
                f"After {interaction.payload['data']}, answered by {interaction.said},\n"
                f"the channel ends with {[(m['id'], words(m), buttons(m)) for m in last]},\n"
                f"but the game is {await store.games.latest(pair.channel)}"
            ) from None
        await pair.play_until("Rematch")


def _shows(board, match):
    if board is None:
        return False
    offers, game = buttons(board), match.game
    if not match.started:
        return offers.get("Join") == f"join:{match.id}"
    roll = f"keep:{match.id}:{game.step}:0:0" if game.throws else f"roll:{match.id}:{game.step}"
    wanted = roll if match.live else f"rematch:{match.id}"
    return wanted in offers.values() and squares(board) == {
        match.seats.users[p.id]: p.square for p in game.players
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        report = asyncio.run(Chaos(folder, options.kills, 20, options.seed, longest_lock=8).run())
    print("\n".join(f"{name}: {count}" for name, count in report.items()))
    print("Every check held.")
