from collections import Counter
from itertools import permutations

import pytest

from engine import Dice, Rules, ScriptedRoller, SeededRoller
from engine.dice import throws


def test_fair_and_weighted_faces_come_up_in_proportion():
    roller = SeededRoller("seed", "1")
    for dice in (Dice(), Dice(1, 4, (1, 0, 2, 5))):
        seen = Counter(roller.roll(dice, number)[0] for number in range(1, 8001))
        for face, weight in enumerate(dice.face_weights, 1):
            assert seen[face] / 8000 == pytest.approx(weight / sum(dice.face_weights), rel=0.1)


def test_there_is_no_modulo_bias():
    # With this limit, a plain remainder would land in the first third half of the time.
    limit, roller = 3 * 2**62, SeededRoller("seed")
    low = sum(roller.below(limit, str(n)) < 2**62 for n in range(3000))
    assert low / 3000 == pytest.approx(1 / 3, abs=0.03)


def test_every_turn_order_is_as_likely():
    seen = Counter(tuple(SeededRoller("seed", str(salt)).order(3)) for salt in range(3000))
    assert seen.keys() == set(permutations(range(3)))
    assert all(count == pytest.approx(500, rel=0.15) for count in seen.values())


def test_the_scheme_never_changes():
    roller = SeededRoller("0" * 64, "1234")
    assert [roller.roll(Dice(2, 6), number) for number in (1, 2, 3)] == [(2, 6), (3, 3), (4, 5)]
    assert "000" not in repr(roller)


def test_many_dice_are_counted_exactly():
    kinds = throws(Dice(10, 6))
    assert sum(chance for _, chance in kinds) == pytest.approx(1)
    assert sum(sum(faces) * chance for faces, chance in kinds) == pytest.approx(35)


@pytest.mark.parametrize(
    "make",
    [
        lambda: Dice.parse("six"),
        lambda: Dice.parse("0d6"),
        lambda: Dice(1, 101),
        lambda: Dice(1, 2, (0, 0)),
        lambda: Dice(1, 3, (1, 1)),
        lambda: Rules(max_players=7),
        lambda: Rules(finish="near"),
        lambda: ScriptedRoller([7]).roll(Dice(), 1),
        lambda: ScriptedRoller([]).roll(Dice(), 1),
    ],
)
def test_nonsense_is_refused(make):
    with pytest.raises(ValueError, match=r"\w+"):
        make()
