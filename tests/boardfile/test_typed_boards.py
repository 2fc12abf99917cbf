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
        ("Snakes,,Ladders,\n27,5,3,22\n21,9,,", JUMPS),
        ("Snakes,,Ladders\n27,5,3,22\n21,9", JUMPS),
        ("Snakes,,Ladders,\n27-5,,3-22,\n21-9,,,", JUMPS),
        ("type,from,to\n,27,5\n,21,9\n,3,22", JUMPS),
        ("Snakes,27,5\n,21,9\nLadders,3,22", JUMPS),
        ("# down\n27-5\n21-9\n# up\n3-22", JUMPS),
        ("```text\n27-5\n```", Board.of(snakes={27: 5})),
        ("from: 27 # 1st\n# ouch\nto: 5", Board.of(snakes={27: 5})),
        ("1 crocodile 14", Board.of(crocodiles=[14])),
        ("1 🪜 22\n3 ladder 24\n6 trampoline 9", Board.of(ladders={1: 22, 3: 24}, trampolines=[6])),
        ("27 साँप 5", Board.of(snakes={27: 5})),
        ("from,to\n14,12,🐊\n20,18,🐊", CROCODILES),
        ("2 🐊\n14\n20", CROCODILES),
        ("Tablero 42\n27-5", Board.of(42, snakes={27: 5})),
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
        ("# Alligators\n14, 20", "Line 1: it is not clear what “# Alligators” says"),
        ("# 🦈\n14, 20", "Line 1: it is not clear what “# 🦈” says"),
        (
            "size 40\n// Alligators\n\nfrom,to\n14,20",
            "Line 2: it is not clear what “// Alligators”",
        ),
        ("# Ladders\n3-22\n# Alligators\n14, 20", "Line 3: it is not clear what “# Alligators”"),
        ("# 42\n27-5", "“# 42” gives the size"),
        ("# Tablero 42\n27-5", "“# Tablero 42” gives the size"),
        ("type,from,to\nCrocodile,14,12\n,20,18", "Line 3: this row has no kind"),
        ("type,from,to\nS,27,5\nL,3,42\n\n,30,47", "Line 5: this row has no kind"),
        ("type,from,to\n,20,18\n\nCrocodile,14,12", "Line 2: this row has no kind"),
        ("name,from,to\nCrocodile,14,12\n,20,18", "Line 3: this row has no kind"),
        ("from,to,\n14,12,🐊\n20,18", "Line 3: this row has no kind"),
        ("Crocodile,14,12\n,20,18", "Line 2: this row has no kind"),
        ("1 ladder 22", "whether 1 is a count or a square"),
        ("2 ladders 22", "whether 2 is a count or a square"),
        ("1 trampoline 4", "whether 1 is a count or a square"),
        ("14 🐊", "“14 🐊” reads as a count"),
        ("Crocodile: 14, 20", "which numbers in “Crocodile: 14, 20” are squares"),
        ("Crocodile 1: 14", "which numbers in “Crocodile 1: 14” are squares"),
        ("Crocodile 14 -> 20", "must go back two squares"),
        ("27 ⬇️ 5", "“⬇” may be followed by a square or by a distance"),
        ("🤸 6 ⬆️ 3", "“⬆” may be followed by a square or by a distance"),
        ("27 down 5", "“down” may be followed by a square or by a distance"),
        ("Snakes,,Ladders,\n27,,3,22", "Line 2: “Snakes: 27” is neither a whole jump"),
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


@pytest.mark.parametrize(
    ("text", "ignored"),
    [
        ("# Jungle\n27-5\n3-22", ("# Jungle",)),
        ("# Jungle board\n27-5", ("# Jungle board",)),
        ("Snakes:\n# the long ones\n27-5", ("# the long ones",)),
        ("14, 20 # alligators", ("# alligators",)),
        ("jumps:\n  # Alligators\n  - [14, 20]", ("# Alligators",)),
        ("size 50\n# 42\n27-5", ("# 42",)),
        ("Crocodiles\n# 14\n20", ("# 14",)),
        ("# title: Jungle\n27-5", ()),
        ("# Jungle\nsnake 27-5 # ouch", ()),
        ("27-5 3-22 # the direction decides", ()),
    ],
)
def test_a_comment_is_reported_where_it_may_matter(text, ignored):
    assert read_file(text.encode())[1] == ignored


@pytest.mark.parametrize("title", ["Tabellone 42", "# Tabellone 42", "title: Tabellone 42", "#42"])
def test_the_report_says_that_a_titles_number_is_not_the_size(title):
    board, (reported, note) = read_file(f"{title}\n27-5".encode())
    assert (board.size, reported) == (100, title)
    assert "has 100 squares" in note and "size: 42" in note
    assert read_file(f"{title}\nsize: 42\n27-5".encode())[1] == (title,)
    assert read_file(f"{title}\n47-5".encode())[1] == (title,)
