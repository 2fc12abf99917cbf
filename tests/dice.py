"""Dice that a test can load as it goes."""

from collections import deque

from bot.host.games.chance import Chance
from engine import SeededRoller

# From square 0 on the classic board, with one d6.
QUICKEST_WIN = (1, 1, 6, 6, 1, 6, 6)


class LoadedDice:
    """Keeps the order of joining. Once the queue is empty, rolls are seeded."""

    def __init__(self):
        self.queue = deque()
        self.chance = Chance(roller=lambda seed, salt: self)

    def load(self, *rolls):
        self.queue.extend(rolls)

    def roll(self, dice, number):
        if not self.queue:
            return SeededRoller("loaded").roll(dice, number)
        faces = self.queue.popleft()
        return faces if isinstance(faces, tuple) else (faces,)

    def order(self, players):
        return range(players)
