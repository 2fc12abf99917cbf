"""What a process leaves in the database for its next run, and for the bot's other processes."""

import asyncio
from collections.abc import Callable

from storage.db.notes import Notes
from storage.model.scope import Shard

IDENTIFY_GAP = 5.5


def _wait(seconds: float) -> float:
    """The wait, or 0 if it is negative or implausibly long.

    A wait of 100 turns or more means that the last turn was booked before a clock was set back.
    """
    return seconds if 0 < seconds < 100 * IDENTIFY_GAP else 0


class Processes:
    def __init__(self, notes: Notes, now: Callable[[], float]) -> None:
        self._notes = notes
        self._now = now

    async def wait_to_identify(self, application_id: int | None) -> None:
        turn = await self._notes.change(
            f"identify:{application_id}",
            lambda last: str(self._now() + _wait(float(last or 0) + IDENTIFY_GAP - self._now())),
        )
        await asyncio.sleep(float(turn) - self._now())

    async def stopped_at(self, shard: Shard) -> float:
        return float(await self._notes.get(f"stopped:{shard.id}/{shard.count}") or 0)

    async def note_stop(self, shard: Shard) -> None:
        await self._notes.put(f"stopped:{shard.id}/{shard.count}", str(self._now()))

    async def synced_commands(self, scope: str) -> str:
        return await self._notes.get(f"commands:{scope}")

    async def note_commands(self, scope: str, digest: str) -> None:
        await self._notes.put(f"commands:{scope}", digest)
