"""Renders replays in a short-lived process, which shares no interpreter lock with the games."""

import os
import pickle
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from bot import picture
from engine import Game
from storage.codec import decode_events

_PATIENCE = 120


def render_apart(game: Game, moves: Sequence[bytes]) -> bytes:
    """Blocks until the GIF is ready."""
    done = subprocess.run(
        [sys.executable, "-m", __name__],
        input=pickle.dumps((game, moves)),
        capture_output=True,
        timeout=_PATIENCE,
        cwd=Path(__file__).parent.parent,
    )
    if done.returncode:
        raise RuntimeError(f"The replay failed:\n{done.stderr.decode(errors='replace')}")
    return done.stdout


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(10)
    game, moves = pickle.load(sys.stdin.buffer)
    happened = [event for move in moves for event in decode_events(move)]
    sys.stdout.buffer.write(picture.replay(game, happened))
