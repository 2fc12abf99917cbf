"""Writes closed races straight into the tables, for tests that need many with known figures."""

from storage import schema
from storage.model.calendar import DAY
from tests.storage.matches import NOW

TODAY = int(NOW // DAY)


def a_run(user, lost, **other):
    who = {"user_id": user, "number": user, "start_id": 1, "saved_at": NOW, "play": b""}
    went = {"state": "finished", "square": 100, "turns": 12, "turns_lost": lost, "stakes": 4}
    return who | went | other


async def store_race(store, on, *runs, **other):
    """The daily of the day `on`, unless `other` makes it something else."""
    which = {"id": on, "number": on, "day": on, "result_day": on, "guild_id": 1, "channel_id": 0}
    course = {"board_name": "", "par": 10.5, "seed": "", "course": b"", "entered": len(runs)}
    race = which | course | dict.fromkeys(("closes_at", "saved_at", "ended_at"), NOW) | other
    async with store.database.write() as connection:
        await connection.execute(schema.races.insert(), race)
        await connection.execute(schema.runs.insert().values(race_id=race["id"]), list(runs))
