"""The workers' job for a new tile race. A worker imports this, so it imports no database."""

from typing import NamedTuple

from bot.boardfile.tasks import read_track
from engine.analysis.tasks import TaskForecast, forecast
from engine.tiles import Track


class Reading(NamedTuple):
    track: Track
    ignored: tuple[str, ...]
    forecast: TaskForecast


def read_sheet(source: bytes) -> Reading:
    track, ignored = read_track(source)
    return Reading(track, ignored, forecast(track))
