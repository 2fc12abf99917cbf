"""Boards as moderators type them on a phone, or save them from a sheet."""

import pytest

from bot.boardfile import read_board, read_file
from engine import Board, BoardError

JUMPS = Board.of(snakes={27: 5, 21: 9}, ladders={3: 22})
CROCODILES = Board.of(crocodiles=[14, 20])


@pytest.mark.parametrize(
    ("text", "board"),
    [
        ("2 snakes: 27-5, 21-9\n1 ladder: 3-22", JUMPS),
        ("Snakes:\n1)27-5\n2)21-9\nLadders:\na) 3-22", JUMPS),
        ("27 👉 5\n21 ▶️ 9\n3 -> 22", JUMPS),
        ("# to, from\n5,27\n9,21\n22,3", JUMPS),
        ("# tail, head\n5,27", Board.of(snakes={27: 5})),
        ("# crocodile 14\n27-5\n21-9\n3-22", JUMPS),
        ("Víboras: 27-5, 21-9\nEscada: 3 pra 22", JUMPS),
        ("Tipo,Casilla inicial,Casilla final\nSerpiente,27,5\nVíbora,21,9\nEscalera,3,22", JUMPS),
        ("from,to,note\n27,5,a total disaster\n21,9,\n3,22,", JUMPS),
        ("2 crocodiles at 14 and 20", CROCODILES),
        (":crocodile: 14, 20", CROCODILES),
        ("Krokodilfelder\n14, 20", CROCODILES),
        ("Jacarés nas casas 14 e 20", CROCODILES),
        ("Crocodiles:\n#1 14\n#2 20", CROCODILES),
        ("from,to,\n14,12,🐊\n20,18,🐊", CROCODILES),
    ],
)
def test_it_is_read_as_its_author_meant(text, board):
    assert read_board(text.encode()) == board


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Crocodiles: #14 and 20", "Line 1: it is not clear which numbers"),
        ("Snakes:\n# 1 27 -> 5\n21 -> 9", "Line 2: it is not clear whether # starts a comment"),
        ("# Crocodiles (go back 2)\n14, 20", "what “Crocodiles (go back 2)” says"),
        ("# Crocodiles x2\n14, 20", "what “Crocodiles x2” says"),
        ("Crocodlies\n14, 20\n27-5", "what “Crocodlies” says"),
        ("3 snakes: 27-5, 21-9", "nor the right count"),
        ("what,from,to\nalligator,14,12\nsnake,27,5", "Line 2: “alligator”"),
        ("from,to,\n27,5,🐍\n14,20,🦈", "Line 3: “🦈”"),
        ("from,to,note\n27,5,\n3,22,\n30,27,Total", "Line 4: “Total”"),
        ("Nr,von,nach\n1,27,5\n2,3,22\nMittelwert,15,13", "Line 4: “Mittelwert”"),
    ],
)
def test_what_would_be_another_board_is_refused(text, words):
    with pytest.raises(BoardError) as refusal:
        read_board(text.encode())
    assert words in str(refusal.value)


@pytest.mark.parametrize(
    "line",
    [
        *("Rozmiar 42", "Размер 42", "Boxes 42", "Meta 42", "Win at 42"),
        *('title: "Picnic 7x7"', '{"name": "Picnic 7x7"}', "Note: the board has 42 squares"),
    ],
)
def test_a_line_that_may_give_the_size_is_ignored_only_beside_a_size(line):
    with pytest.raises(BoardError, match=r"Line 1: .* gives the size"):
        read_board(f"{line}\nsnake 27-5".encode())
    board, ignored = read_file(f"{line}\nsize: 49\nsnake 27-5".encode())
    assert (board, len(ignored)) == (Board.of(49, snakes={27: 5}), 1)
