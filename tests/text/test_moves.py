"""How a move is told."""

import pytest

from bot.text.events import tell
from engine import Roll, ScriptedRoller
from tests.engine.positions import position


@pytest.mark.parametrize(
    ("squares", "face", "rules", "line"),
    [
        ((97, 0), 5, {}, "0 rolled 5: 97 → 100 ↩️ 98 🐍 78"),
        (
            (99, 0),
            4,
            {"finish": "exact"},
            "0 rolled 4: ✋ Too high for an exact finish, so stays put",
        ),
        ((2, 5), 3, {"bump": True}, "0 rolled 3: 2 → 5 · 💥 Bumps 1 from 5 back to the start"),
        ((0, 0), 6, {"bonus": True}, "0 rolled 6: 0 → 6 · 🔁 Rolls again"),
    ],
)
def test_a_move_reads_one_way(squares, face, rules, line):
    game = position(*squares, board="classic", **rules)
    _, happened = game.play(Roll(game.current.id), ScriptedRoller([face]))
    names = {player.id: str(place) for place, player in enumerate(game.players)}
    assert tell(happened, names.get, game) == line
