"""What `snakes stats` shows. It only reads, and takes no lock, so it works while the bot runs."""

import time
from typing import Any

from storage.admin.usage import present, usage
from storage.db.address import Address, StorageError
from storage.db.database import Database
from storage.db.migrate import explaining, is_current
from storage.db.time_limits import UNHURRIED
from storage.model.calendar import DAY, date_of, week_of


async def count(address: Address, days: int, weeks: int) -> dict[str, Any]:
    database, now = Database(address, UNHURRIED), time.time()

    async def periods(newest: int, length: int, number: int) -> list[dict[str, Any]]:
        return [
            {
                "date": str(date_of(day)),
                **(await usage(database, range(day, day + length)))._asdict(),
            }
            for day in range(newest, newest - number * length, -length)
        ]

    try:
        with explaining(address):
            if not await is_current(database):
                raise StorageError(f"{address} is not migrated yet. Start the bot once first.")
            return {
                "now": (await present(database))._asdict(),
                "total": (await usage(database))._asdict(),
                "days": await periods(int(now // DAY), 1, days),
                "weeks": await periods(week_of(int(now // DAY)), 7, weeks),
            }
    finally:
        await database.close()


def table(counts: dict[str, Any]) -> str:
    def row(label: str, *cells: object) -> str:
        return f"{label:<10}" + "".join(f"{cell:>10}" for cell in cells)

    lines = [
        "Now: servers {servers}, open games {games}, open races {races}".format(**counts["now"])
    ]
    for title, periods in (
        ("Day (UTC)", counts["days"]),
        ("Week from", counts["weeks"]),
        ("", [{"date": "All time", **counts["total"]}]),
    ):
        if periods:
            lines += ["", row(title, *counts["total"]), *(row(*each.values()) for each in periods)]
    return "\n".join(lines)
