from random import Random

import numpy as np
import pytest

from bot.picture import Step, draw_chances
from bot.picture.canvas.colours import GREEN, INK, RED, TOKEN_COLOURS
from tests.picture.test_still import coloured

EVEN = Step(True, 0.5, 0.5)


def duel(length, seed=1):
    """Made-up steps, with the reader's three costliest picks labelled."""
    random, chance, steps = Random(seed), 0.5, []
    for n in range(length):
        offered = min(0.97, max(0.03, random.gauss(chance, 0.5 / length**0.5)))
        cost = random.random() ** 3 * 0.25 * (random.random() < 0.5)
        own = n % 2 == 0
        chance = offered * (1 - cost) if own else offered + (1 - offered) * cost
        steps.append(Step(own, offered, chance))
    for n in sorted(range(0, length, 2), key=lambda n: -steps[n].cost)[:3]:
        steps[n] = steps[n]._replace(label=n // 2 + 1)
    return steps


@pytest.fixture
def graph(rgb):
    """The picture without its scale and tokens."""
    return lambda *steps: rgb(draw_chances(steps, 1, 2))[:, 120:]


def rows(pixels, colour):
    return np.nonzero(coloured(pixels, colour))[0]


@pytest.mark.parametrize("length", [1, 3, 40, 5000])
def test_a_duel_of_any_length_is_a_small_wide_picture(length, rgb):
    file = draw_chances(duel(length), 0, 1)
    assert rgb(file).shape == (420, 800, 3) and len(file) < 60_000


def test_luck_is_not_marked_and_a_better_chance_lies_higher(graph):
    lucky, unlucky = (graph(EVEN, Step(False, end, end), Step(True, end, end)) for end in (1, 0))
    assert rows(lucky, INK).max() < 215 and rows(unlucky, INK).min() > 205
    assert not coloured(lucky, GREEN.main).any() and not coloured(unlucky, RED).any()


def test_the_readers_mistake_falls_in_red_and_the_rivals_rises_in_green(graph):
    pixels = graph(EVEN, Step(True, 0.5, 0.2), Step(False, 0.5, 0.8), EVEN)
    assert rows(pixels, RED).min() > 200 and rows(pixels, RED).max() > 310
    assert rows(pixels, GREEN.main).max() < 220 and rows(pixels, GREEN.main).min() < 110


def test_one_mistake_shows_in_the_longest_game(graph):
    assert coloured(graph(*[EVEN] * 2501, Step(True, 0.5, 0.4), *[EVEN] * 2498), RED).any()


@pytest.mark.parametrize("chance", [0, 0.5, 1])
def test_no_label_hides_another(chance, graph):
    def labelled(*labels):
        return graph(*[EVEN] * 200, *(Step(True, chance, chance, label) for label in labels))

    changed = [
        (labelled(*other) != labelled(8, 8, 8)).any(axis=-1).sum()
        for other in np.eye(3, dtype=int) + 8
    ]
    assert min(changed) > 0.8 * max(changed) > 0


def test_the_readers_token_is_at_the_top(rgb):
    pixels = rgb(draw_chances([EVEN] * 3, 4, 5))
    assert rows(pixels, TOKEN_COLOURS[4]).max() < 100 < 320 < rows(pixels, TOKEN_COLOURS[5]).min()
