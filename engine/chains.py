"""A chain can run through hundreds of jumps. Whoever shows or keeps a move needs only its ends."""

from collections.abc import Iterable
from itertools import groupby

from engine.events import Event, Hop
from engine.movement import JUMP_EVENTS

_JUMPS = frozenset(JUMP_EVENTS.values())


def shortened(happened: Iterable[Event], most: int) -> tuple[Event, ...]:
    """Without the middle of any chain of more than `most` jumps. Every event left is true."""
    kept: list[Event] = []
    for is_chain, group in groupby(happened, key=lambda event: type(event) in _JUMPS):
        run = list(group)
        kept += [*run[: most - 1], run[-1]] if is_chain and len(run) > most else run
    return tuple(kept)


def skipped_to(before: Event, event: Event) -> int | None:
    """The square that left-out jumps led to, if there were any between these two events."""
    if isinstance(before, Hop) and isinstance(event, Hop) and type(event) in _JUMPS:
        return event.start if event.start != before.end else None
    return None
