"""Brings stored deadlines nearer while the bot is dead.

The bot extends each deadline by the time that it was down, and here it lives only a few seconds
between kills. Without this, it would never reach a deadline.
"""

import sqlite3
import time
from contextlib import closing

from bot.host.runtime.bot_time import DAY


class Deadlines:
    def __init__(self, path):
        self._path = path

    def of_turns(self, seconds):
        """Makes each timed turn's next alarm due in `seconds`.

        If that alarm is the ping, the time-out follows soon after it.
        """
        self._change(
            "UPDATE games SET due_at = :due, since = :due - (CASE"
            "  WHEN due_at - since < timers.seconds - 0.1 THEN timers.seconds - 0.3"
            "  ELSE timers.seconds END)"
            " FROM (SELECT id, json_extract(CAST(snapshot AS TEXT), '$.timer') AS seconds"
            "  FROM games WHERE phase = 'playing') AS timers"
            " WHERE games.id = timers.id AND timers.seconds > 0 AND due_at > :due",
            due=time.time() + seconds,
        )

    def of_finals(self, seconds):
        self._change(
            "UPDATE games SET due_at = min(due_at, :due)"
            " WHERE phase = 'waiting' AND id IN (SELECT id FROM races)",
            due=time.time() + seconds,
        )

    def of_races(self, finishers):
        """Makes races with this many finishers close once their clock runs. Returns how many."""
        return self._change(
            "UPDATE races SET closes_at = coalesce(paused_at, saved_at) - 120"
            " WHERE ended_at IS NULL AND day IS NULL AND :finishers <="
            "  (SELECT count(*) FROM runs WHERE race_id = races.id AND state = 'finished')",
            finishers=finishers,
        )

    def of_running_races(self, seconds):
        """Leaves each running race with this many seconds. Returns how many there are."""
        return self._change(
            "UPDATE races SET closes_at = saved_at + :seconds"
            " WHERE ended_at IS NULL AND day IS NULL AND paused_at IS NULL",
            seconds=seconds,
        )

    def of_day(self):
        """Moves today's daily race to a past day that had none. Returns how many were moved."""
        past = "(SELECT min(day) - 2 FROM races)"
        return self._change(
            f"UPDATE races SET day = {past}, closes_at = ({past} + 1) * {DAY}"
            " WHERE ended_at IS NULL AND day >= :today",
            today=time.time() // DAY,
        )

    def of_news(self):
        """Makes results and verdicts due at once, even any that the dead bot had begun to post."""
        self._change(
            "UPDATE news SET due_at = 0 WHERE subject IN (SELECT id FROM races) OR kind = 'tiles'"
        )

    def _change(self, statement, **values):
        with closing(sqlite3.connect(self._path)) as connection, connection:
            return connection.execute(statement, values).rowcount
