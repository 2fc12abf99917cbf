from dataclasses import replace

from bot.text.position import outlook, position
from engine import Board, Dice, Finish, Game, Phase, Player, Rules

POOL = Game(
    Board.of(ladders={15: 60, 31: 70}),
    Rules(pool=True),
    phase=Phase.PLAYING,
    players=(Player("Ann", 0, 10), Player("Bo", 1, 30)),
    rolls=4,
    throws=((3,), (5,), (3,)),
)
CHOICE = replace(POOL, rules=Rules(choice=True), throws=((3,), (5,)))
ON_OFFER = [
    "Throws on offer: 3 ends on 13, 5 ends on 60, 3 ends on 13.",
    "Left over: 3 and 5. New: 3.",
]


def test_the_alt_text_tells_every_throw_where_it_ends_and_which_is_new():
    assert position(POOL, str).endswith(" ".join(["Ann rolls next.", *ON_OFFER]))


def test_nothing_is_left_over_on_the_first_roll_or_with_choice():
    assert position(replace(POOL, rolls=0), str).endswith(ON_OFFER[0])
    assert position(CHOICE, str).endswith("Throws on offer: 3 ends on 13, 5 ends on 60.")


def test_the_outlook_of_the_player_on_turn_has_only_the_throws_on_offer():
    assert outlook(POOL, "Ann", str)[1:] == ["With a 5: a ladder from 15 up to 60.", *ON_OFFER]


def test_a_waiting_player_is_told_every_total_and_the_throws_that_may_stay():
    ladder = "With a 1: a ladder from 31 up to 70."
    assert outlook(POOL, "Bo", str)[1:] == [
        ladder,
        "On offer now: 3, 5, 3. Ann picks first, so this can change.",
    ]
    assert outlook(CHOICE, "Bo", str)[1:] == [ladder]


def test_a_waiting_player_next_to_the_finish_is_told_of_throws_of_all_the_dice():
    game = replace(
        POOL,
        rules=Rules(dice=Dice(2), finish=Finish.EXACT, pool=True),
        players=(Player("Ann", 0, 10), Player("Bo", 1, 99)),
        throws=((1, 2),) * 3,
    )
    assert outlook(game, "Bo", str)[1:-1] == [f"With a {n}: the win." for n in range(2, 13)]
