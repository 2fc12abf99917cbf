import pytest

from bot.boardfile.task_layout import MAX_LISTED, lay_out
from bot.boardfile.tasks import MAX_SHEET_BYTES, read_track
from bot.host.tiles.starters import STARTERS, starter_tasks
from bot.picture.canvas.grid import grid_for
from bot.text.language import LANGUAGES
from engine import Board, BoardError
from engine.analysis.tasks import forecast
from engine.analysis.validation import check_board
from engine.tiles import RULES, Track

TRACK = Track(Board.of(12, ladders={3: 9}, snakes={11: 2}), {1: "Read", 5: "Run", 12: "Sing"}, (5,))
TASKS = ["Read, then rest", "10 push-ups", "Walk 10,000 steps", "Sing"]


def read(text):
    return read_track(text.encode())


@pytest.mark.parametrize(
    "text",
    [
        "square,task,to,stop\n1,Read,,\n3,,9,\n5,Run,,x\n11,,2,\n12,Sing,,",
        "Stop?\tGoes to\tTask description\tTile #\nFALSE\t1\tRead\t1\n\t\t\t\nTRUE\t-\tRun\t5\n\t9\t\t3\n\t2\t-\t11\n0\t\tSing\t12.0",
        "| **Tile** | Task | Snake to | Ladder to | Stop |\n|--|--|--|--|--|\n|1|Read|\n|3|||9|\n|5|Run|||✅|\n|11||2|\n|12|Sing|||no|",
        ",#,Task,To,Stop\n,0,,0,\n,1,Read\n,3,,9\n,#,Task,To,Stop\n,5,Run,,1\n,11,,2\n,12,Sing",
        "sep=;\nFeld;Aufgabe;Führt zu;Stopp\n1;Read;;nein\n3;;9;\n5;Run;;WAHR\n11;;2;\n12;Sing;;FALSCH",
        "Casilla,Tarea,Va a,Parada\n1,Read,,no\n3,,9,\n5,Run,,Sí\n11,,2,\n12,Sing,,",
        "Case;Tâche;Vers;Arrêt\n1;Read;;non\n3;;9;\n5;Run;;oui\n11;;2;\n12;Sing;;",
        "Casa,Tarefa,Vai para,Parada\n1,Read,,não\n3,,9,\n5,Run,,sim\n11,,2,\n12,Sing,,",
        "खाना,काम,तक,पड़ाव\n१,Read,,नहीं\n3,,9,\n5,Run,,हाँ\n11,,2,\n१२,Sing,,",
    ],
    ids=range(9),
)
def test_a_table_as_organisers_write_it(text):
    assert read(text) == (TRACK, ())
    assert read_track(text.replace("\n", "\r\n").encode("utf-16")) == (TRACK, ())


def test_what_a_table_leaves_out_is_reported():
    text = "Summer race,,\n\ntile,task,to,stop,Points\n0,Start\n1,Read,,,5\n3,Climb,9\nWeek 2\n5,Run,,x,2\n11,,2\n12,Sing\nTotal,,,,7"
    assert read(text) == (
        TRACK,
        ("Summer race", "0: Start", "Points", "3: Climb", "Week 2", "Total"),
    )


def test_a_column_of_targets_is_not_read_as_jumps():
    track, ignored = read("tile,task,target\n1,Push-ups,10\n12,Sing,")
    assert (track.board.jumps, ignored) == ((), ("target",))


@pytest.mark.parametrize("above", ["square,task\n10,", "Task\n", ""])
def test_a_task_is_kept_as_typed(above):
    track, _ = read(f'{above}"Run 5 km², ½ of it\n\n""ﬁne"" @everyone"')
    assert list(track.tasks.values()) == ['Run 5 km², ½ of it\n\n"ﬁne" @everyone']


@pytest.mark.parametrize(
    ("text", "ignored"),
    [
        ("{}\n{}\n{}\n{}\n", ()),
        ("{}\n\n{}\n\n{}\n\n{}", ()),
        ("1. {}\n2) {}\n3 - {}\n4.{}", ()),
        ("Our race\n- {}\n* {}\n## Hard\n• {}\n- [ ] {}", ("Our race", "## Hard")),
        ("Our race\n\n{}\n{}\n{}\n{}", ("Our race",)),
        ('Our race,\nAufgabe,\n"{}",\n{},\n,\n"{}",\n{},', ("Our race",)),
    ],
)
def test_a_list_as_organisers_write_it(text, ignored):
    assert read(text.format(*TASKS)) == (lay_out(TASKS), ignored)


def test_an_indented_line_goes_on_with_its_bullet():
    assert read("- Read\n  a book\n- Run\n  far") == (lay_out(["Read\na book", "Run\nfar"]), ())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "No tasks"),
        ("square,task\n10,", "No tasks"),
        ("Level,Quest\n1,Read\n2,Run", "Line 1: .* part of a table"),
        ("Title\n\n1, Read\n2, Run, fast", "Line 3: .* part of a table"),
        ("Task, Who\nRead", "Line 1: .* part of a table"),
        ("What\tWho\nRead\tAll", "Line 1: .* part of a table"),
        ("What, Who\nRead, All\nRun, One", "Line 1: .* part of a table"),
        ('Quest,Who\n"Read, then rest","All"', "Line 1: .* part of a table"),
        ("1.\tRead\t9\n2.\tRun", "Line 1: .* part of a table"),
        ("1. Read\n7. Run", "Line 2: .* part of a table"),
        ("Read\nsnake: 27 -> 5", "Line 2: .* part of a table"),
        ('{"1": "Read"}', "Line 1: .* part of a table"),
        ("square,task\n10,Read, then rest", "Line 2 has more than 2 columns"),
        ("square,task,notes\n10,Read, then rest,", "Line 2 has more than 3 columns"),
        ("square,task,to\n10,Read, then rest", "Line 2: then rest is not a square"),
        ("square,task\n,Read", "Line 2 has no square"),
        ("square,task\n401,Read", "Line 2: 401 is not a square"),
        ("square,task\n9,Read", "10 to 400 squares, not 9"),
        ("square,task\n10,Read\n10,Run", "Line 3: square 10 already"),
        ("square,task,task\n10,Read,Run", "Line 2: two columns"),
        ('square,task\n9,"Read\n10,Run', "Line 2: a quotation mark"),
        ("square,task,stop\n10,Read,maybe", "Line 2: “maybe”"),
        ("square,task,stop\n4,,x\n10,Read", "Line 2: a stop needs"),
        ("square,task,to,stop\n4,Run,8,x\n10,Read", "Line 2: a stop needs"),
        ("square,task,to\n4,,11\n10,Read", "Line 2: The jump 4→11"),
        ("square,task,to\n4,,6\n6,,4\n10,Read", "Line 2, 3: .* loop"),
        pytest.param("Read\n" + "a" * 301, "Line 2: .* 300 characters", id="long in a list"),
        pytest.param("tile,task\n10," + "a" * 301, "Line 2: .* 300 characters", id="long in a row"),
        pytest.param("Read\n" * 361, "at most 360 tasks", id="many"),
        pytest.param("a" * (MAX_SHEET_BYTES + 1), "256 kB", id="large"),
        ("PK\x03\x04", "workbook"),
    ],
)
def test_a_refusal_names_the_cause(text, cause):
    with pytest.raises(BoardError, match=cause):
        read(text)


def test_stops_that_make_a_track_nearly_endless_are_refused():
    def sheet(mark):
        rows = "".join(f"{square},Run,,{mark}\n" for square in range(1, 398))
        return f"square,task,to,stop\n{rows}398,,1\n399,,2\n400,Sing"

    assert read(sheet(""))[0].board.size == 400
    with pytest.raises(BoardError, match="over 500 tasks"):
        read(sheet("x"))


def test_a_list_of_any_length_is_laid_out_in_order():
    boards = set()
    for length in range(1, MAX_LISTED + 1):
        tasks = [f"Task {n}" for n in range(length)]
        track = lay_out(tasks)
        assert [track.tasks[square] for square in sorted(track.tasks)] == tasks
        assert max(track.tasks) == track.board.size
        assert not any(map(track.board.starts_jump, track.tasks))
        boards.add(track.board)
    for board in boards:
        check_board(board, RULES)
        assert board.size % grid_for(board.size).columns == 0
        ends = [square for jump in board.jumps for square in (jump.start, jump.end)]
        assert len(set(ends)) == len(ends) > 2


@pytest.mark.parametrize("name", STARTERS)
def test_each_starter_fills_a_board_in_each_language(name):
    lists = {starter_tasks(name, language) for language in LANGUAGES}
    assert len(lists) == len(LANGUAGES)
    assert starter_tasks(name, "xx") == starter_tasks(name, "en")
    for source in lists:
        track, ignored = read_track(source)
        assert (list(track.tasks.values()), ignored) == (source.decode().splitlines(), ())
        assert (len(track.tasks), track.board.size) == (24, 30)
        assert 8 < forecast(track).mean < 13


def test_a_column_called_move_to_makes_jumps():
    track, ignored = read_track(b"square,task,move to\n2,,8\n10,Read,")
    assert track.board.starts_jump(2) and not ignored
