"""Shortens chains of jumps for showing and storing, since one chain can have hundreds."""

from collections.abc import Iterable
from itertools import groupby

from engine.events import Event, Hop
from engine.movement import JUMP_EVENTS

_JUMPS = frozenset(JUMP_EVENTS.values())


def shortened(happened: Iterable[Event], most: int) -> tuple[Event, ...]:
    """The events, with each chain of jumps cut to at most `most`.

    Jumps are dropped from the middle of the chain, and the events that remain are unchanged.
    """
    kept: list[Event] = []
    for is_chain, group in groupby(happened, key=lambda event: type(event) in _JUMPS):
        run = list(group)
        kept += [*run[: most - 1], run[-1]] if is_chain and len(run) > most else run
    return tuple(kept)


def skipped_to(before: Event, event: Event) -> int | None:
    """If `shortened` dropped jumps between these two events, the square that they led to."""
    if isinstance(before, Hop) and isinstance(event, Hop) and type(event) in _JUMPS:
        return event.start if event.start != before.end else None
    return None
