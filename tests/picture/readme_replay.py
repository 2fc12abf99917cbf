"""Renews the README's replay: `python -m tests.picture.readme_replay`."""

from pathlib import Path

from bot.picture import replay
from engine import new_game
from tests.bench.picture import outcomes

# A short game with ladders and a snake in it.
SEED, PLAYERS = "363", 2
TARGET = Path(__file__).parents[2] / "docs" / "replay.gif"

if __name__ == "__main__":
    steps = list(outcomes(new_game(), PLAYERS, SEED))
    TARGET.write_bytes(replay(steps[-1].game, [event for step in steps for event in step.events]))
