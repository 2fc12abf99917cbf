import json
import random
import re
import subprocess
import sys
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.boardfile import read_board, read_file, write_board
from engine import Board, BoardError, Jump, JumpKind, new_game, preset
from tests.boardfile.samples import BROKEN, GUESSWORK, SAME, SMALL
from tests.needs import ROOT, SHARED


@pytest.mark.parametrize("text", SAME, ids=range(len(SAME)))
def test_a_board_as_people_write_it(text):
    for written in (text, text.upper(), text.replace("\n", "\r\n"), f"\n\n{text}\n\n"):
        assert read_board(written.encode()) == SMALL


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_encodings(encoding):
    assert read_board("Brücke\r\nsize 40\r\n31–9, 17–4, 3–22".encode(encoding)) == SMALL


@pytest.mark.parametrize(
    "encoding",
    ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"],
)
@pytest.mark.parametrize(
    "text",
    [
        "size\xa040\n31\xa09\n17\xa04\n3\xa022\n",
        "Grüße und Spaß\r\n5×8 board\r\n31 – 9\r\n17 – 4\r\n3 – 22\r\n",
        "# from Word\nsize\xa040\n31–9\n17–4\n3–22 # so… 5 15",
    ],
)
def test_what_word_processors_put_between_numbers(text, encoding):
    assert read_board(text.encode(encoding)) == SMALL
    assert read_board(f"{text} ".encode(encoding)) == SMALL


@pytest.mark.parametrize(
    ("title", "encoding"), [("Brücke", "cp850"), ("Très bien", "mac-roman"), ("Змеи", "cp1251")]
)
def test_a_title_in_another_code_page_does_no_harm(title, encoding):
    assert read_board(f"{title}\nsize 40\n31-9\n17-4\n3-22\n".encode(encoding)) == SMALL


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["16–6", "16\xa06\n", "size\xa040\n16,6", "5×8\n16–6"])
def test_a_very_short_file_reads_alike_in_every_encoding(text, encoding):
    assert read_board(text.encode(encoding)) == read_board(text.encode("utf-8-sig"))


@pytest.mark.parametrize("text", GUESSWORK + BROKEN, ids=range(len(GUESSWORK + BROKEN)))
def test_what_is_broken_or_needs_a_guess_is_refused(text):
    with pytest.raises(BoardError, match=r"[Ll]ine \d|XML|No jumps"):
        read_board(text.encode())


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("ladders: 3 -> 22 -> 36", "Line 1: “ladders: 3 -> 22 -> 36” is not a size"),
        ("size 50\nsnakes: 27 -> , 41 -> 19", "Line 2: .* write it like snakes: 27 -> 5"),
        ("4O -> 2\n3 -> 22", "Line 1: 4O is not a square"),
        ("Snake Pit 2\n27-5\n3-22", "Line 1: “Snake Pit 2” is not"),
        ("size 30\nRound 2\n27-5\n3-22", "Line 2: “Round 2” is not"),
        ("Jungle 4 to 14\n27-5\n3-22", "Line 1: “Jungle 4 to 14” is not"),
        ("Grandma 80\n27-5\n3-22", "“Grandma 80” gives the size"),
        ("27-5\n3-22 # 7x7", "“# 7x7” gives the size"),
        ("snakes: 27-5\n3-22", "Line 2: this jump has no kind"),
        ("type,from,to\nCrocodile,14,12\n,20,18", "Line 3: this jump has no kind"),
        ("# Ladders\n3-22\n# Alligators\n14, 20", "Line 4: this jump has no kind"),
        ("# Alligators\n14, 20", "Line 1: it is not clear what “# Alligators” says"),
        ("End square  Start square\n5 27\n22 3", "Line 1: it is not clear what"),
        ("Crocodiles\n14. 20", "Line 2"),
        ("Crocodile: 14, 20", "which numbers in “Crocodile: 14, 20” are squares"),
        ("Crocodiles (3) 14, 20, 30", "Line 1"),
        ("2 crocodiles\n14\n20", "Line 1"),
        ("size 30\nHave fun", "No jumps"),
        ("", "No jumps"),
        ("27-5\nfrom,to\n3,22", "Line 2: a table starts here"),
        ("tile,goes to\n1,\n4,13", "Line 2 has one number"),
        ('from,to,note\n16,6,"big\n4,14,', "Line 2: a quotation mark is never closed"),
        ("PK\x03\x04", "A workbook cannot be read"),
        ("\x89PNG\r\n\x1a\n\0", "not a text file"),
        pytest.param("a\n" * 5001, "at most 5000 lines", id="lines"),
        pytest.param("2 10\n" * 14_000, "at most 64 kB", id="bytes"),
        pytest.param("[" * 20 + "1" + "]" * 20, "too many brackets", id="depth"),
    ],
)
def test_a_refusal_names_its_cause(text, words):
    with pytest.raises(BoardError, match=words):
        read_board(text.encode())


@pytest.mark.parametrize(
    "text",
    [
        "crocodiles: 14, 56\ntrampoline 6",
        '{"crocodiles": [14, 56], "trampolines": [[6, 9]]}',
        "type,from,to\ncrocodile,14,12\ncroc,56,\ntrampoline,6,9",
        "name,from,to\nCrocodile,14,12\nCrocodile,56,54\nTrampoline,6,9",
        "🐊 14, 56\n🤸‍♂️ 6",
        "## Crocodiles (go back)\n14, 56\n# Trampolines\n6",
        "**Crocodiles**\n- 14\n- 56\n- Trampoline 6: 9",
        "Crocodiles,Trampolines\n14,6\n56,",
        '{"14": "crocodile", "56": {"type": "crocodile"}, "6": "trampoline"}',
        "Crocodiles:\n1. 14\n2. 56\nTrampolines:\n1. 6",
        "Crocodiles at 14 and 56\n6 🤸 9",
    ],
)
def test_crocodiles_and_trampolines(text):
    assert read_board(text.encode()) == Board.of(crocodiles=[14, 56], trampolines=[6])


@pytest.mark.parametrize(
    ("text", "ignored"),
    [
        ("size 40 # small\n31 9", ("# small",)),
        ("Round 2\nsnake 31 9\nHave fun!", ("Round 2", "Have fun!")),
        ("# 16-60\nsnake 31 9 // or 31 to 8", ("# 16-60", "// or 31 to 8")),
        ("Snakes:\n# the long ones\n31-9", ("# the long ones",)),
        ('{"version": 40, "snakes": {"31": 9}}', ("version: 40",)),
        ("from,to,colour\n31,9,red", ("colour: red",)),
        ("z" * 200 + "\nsnake 31 9", ("z" * 80,)),
    ],
)
def test_what_is_skipped_is_reported(text, ignored):
    board, skipped = read_file(text.encode())
    assert (board.jumps, skipped) == (Board.of(snakes={31: 9}).jumps, ignored)


def test_a_row_for_each_square_gives_the_size():
    rows = "".join(f"{n},Read,{ {3: 11, 9: 2}.get(n, '') }\n" for n in range(1, 13))
    read = read_file(f"Tile,Task,Goes to\n{rows}".encode())
    assert read == (Board.of(12, snakes={9: 2}, ladders={3: 11}), ("Task: Read",))


def test_one_changed_character_never_loses_a_number():
    chance = random.Random(1)
    for _ in range(4000):
        text = chance.choice(SAME)
        place = chance.randrange(len(text))
        sign = chance.choice(["", *'0123456789Oxs ,;:.->#/()[]{}|"\n'])
        text = text[:place] + sign + text[place + chance.randint(0, 1) :]
        try:
            board, ignored = read_file(text.encode())
        except BoardError:
            continue
        kept = {board.size, *(square for j in board.jumps for square in (j.start, j.end))}
        kept |= {int(number) for number in re.findall(r"\d+", " ".join(ignored))}
        text = re.sub(r"(?m)^\s*(\d+(\)|\.\s|\ufe0f?\u20e3)|#\d+[.:)]?\s)", "", text)
        text = re.sub(r"(?<=\d)\.00?\b|(?<=\d),00?\b", "", text)
        numbers = [int(number) for number in re.findall(r"\d+", text)]
        sides = (pair for pair in pairwise(numbers) if pair[0] * pair[1] == board.size)
        assert set(numbers) <= kept.union(*sides), text


def test_plain_text_needs_no_yaml():
    code = (
        "import sys, bot.boardfile as b; b.read_board(b'27-5'); print({'yaml'} & set(sys.modules))"
    )
    result = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, cwd=ROOT, check=True
    )
    assert result.stdout == "set()\n"


@pytest.mark.skipif(not (SHARED / "board-files").exists(), reason="no sample board files")
def test_the_sample_files():
    samples = SHARED / "board-files"
    for path in (samples / "same").iterdir():
        board = read_board(path.read_bytes())
        assert (board.size, board.jumps) == (25, preset("kids").jumps), path
    named = {
        "loop.txt": "50→85→50",
        "snake-goes-up.json": "12→40 goes up",
        "twice.json": "Square 16",
        "wall.txt": "end cannot be reached",
        "half-a-pair.csv": "Line 3 has one number",
        "two-boards.json": "two boards",
        "three-squares.txt": "Line 2",
        "no-tail.txt": "Line 2",
        "letter-for-zero.txt": "Line 2",
        "../wild/error-cell.csv": "Line 2",
    }
    for name, words in named.items():
        with pytest.raises(BoardError, match=words):
            new_game(read_board((samples / "refused" / name).read_bytes()))


@pytest.mark.skipif(not (SHARED / "board-files/wild").exists(), reason="no sample board files")
@pytest.mark.parametrize("folder", ["wild", "written"])
def test_found_files_are_read_rightly_or_refused(folder):
    found = SHARED / "board-files" / folder
    for name, right in json.loads((found / "expected.json").read_text()).items():
        try:
            board = read_board((found / name).read_bytes())
        except BoardError:
            assert not right["must_read"], name
            continue
        jumps = [Jump(*pair, kind) for kind in JumpKind for pair in right.get(f"{kind}s", ())]
        assert board == Board(right["size"], tuple(jumps)), name


def test_a_written_board_loads_again():
    for seed in range(200):
        chance = random.Random(seed)
        size = chance.randint(10, 400)
        # Jumps start on every fourth square and end between them, so they form no loop.
        starts = chance.sample(range(4, size - 3, 4), chance.randint(0, (size - 4) // 4))
        snakes, ladders, crocodiles, trampolines = (starts[n::4] for n in range(4))
        board = Board.of(
            size,
            snakes={start: chance.randrange(1, start, 2) for start in snakes},
            ladders={start: chance.randrange(start + 1, size, 2) for start in ladders},
            crocodiles=crocodiles,
            trampolines=trampolines,
        )
        assert read_file(write_board(board)) == (board, ()), seed


PIECES = "snakes ladder crocodiles from to head top type size jumps -> - : , ; ( ) [ ] { } \" ' . x"
MORE_PIECES = [
    *"\n\n\n\t=|🐊🦈",
    "\n- ",
    "\n  ",
    "name",
    "note",
    "and",
    "de",
    "से",
    "total",
    "square",
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from([*PIECES.split(), *MORE_PIECES, *[None] * 14]), max_size=14))
def test_fuzz_reports_every_number_that_it_does_not_use(pieces):
    numbers = iter(range(11, 99, 5))
    pieces = ["size 99\n", *(piece or str(next(numbers)) for piece in pieces)]
    try:
        board, ignored = read_file(" ".join(pieces).encode())
    except BoardError:
        return
    squares = {str(square) for jump in board.jumps for square in (jump.start, jump.end)}
    for piece in filter(str.isdigit, pieces):
        assert piece in squares or piece in " ".join(ignored)


@settings(max_examples=500)
@given(
    st.sampled_from(SAME),
    st.integers(0, 150),
    st.integers(0, 5),
    st.binary(max_size=5) | st.text(max_size=5).map(str.encode),
)
def test_fuzz_gives_a_board_or_a_refusal(text, place, cut, noise):
    source = text.encode()
    try:
        assert 10 <= read_board(source[:place] + noise + source[place + cut :]).size <= 400
    except BoardError as refusal:
        assert refusal.problems and all(map(str, refusal.problems))


@pytest.mark.parametrize(
    "text",
    [
        "Crocodiles:\n14\n20\n\n27 5\n3 22",
        "crocodiles: 14, 12, 20, 18",
        "size: 10²\n27 -> 5",
        "3 -> 22¹",
        "Jumps (end first):\n5 27\n22 3",
        "# size: 30, 2 players\nsnakes: 27-5",
        "# squares 1-30\nsnakes: 27-5",
        '{"size": {"x": 5, "y": 6}, "snakes": [[27, 5]]}',
        "from,to,squares\n27,5,30",
        "Snake head,Snake tail,Ladder low,Ladder high\n27,5,3,22",
        "from,to,from2,to2\n27,5,3,22",
    ],
)
def test_what_could_be_read_as_another_board_is_refused(text):
    with pytest.raises(BoardError):
        read_board(text.encode())


def test_a_row_for_each_square_may_repeat_a_plain_square_and_name_a_kind_in_any_column():
    rows = {square: f"{square},{square}," for square in range(1, 21)}
    rows |= {3: "3,12,ladder", 14: "14,,crocodile"}
    board = read_board("\n".join(["square,to,effect", *rows.values()]).encode())
    assert board == Board.of(20, ladders={3: 12}, crocodiles=[14])
