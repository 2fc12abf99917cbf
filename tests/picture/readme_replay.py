"""Renews the README's replay: `python -m tests.picture.readme_replay`."""

from pathlib import Path

from bot.chat.demo.avatars import LOOKS, drawn
from bot.picture import read_face, replay
from engine import new_game
from tests.bench.picture import outcomes

# A short game with ladders and a snake in it.
SEED, PLAYERS = "363", 2
TARGET = Path(__file__).parents[2] / "docs" / "replay.gif"

if __name__ == "__main__":
    steps = list(outcomes(new_game(), PLAYERS, SEED))
    events = [event for step in steps for event in step.events]
    faces = {token: read_face(drawn(look)) for token, look in enumerate(LOOKS)}
    TARGET.write_bytes(replay(steps[-1].game, events, faces))
