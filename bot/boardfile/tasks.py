"""Reads a tile race's track from an organiser's file: a table of squares, or a list of tasks."""

from bot.boardfile import refusals, require_few_lines
from bot.boardfile.decoding import plain_text
from bot.boardfile.records import Entry
from bot.boardfile.refusals import quote, refuse
from bot.boardfile.sheets import Row, Sheet, find_sheet
from bot.boardfile.task_layout import MAX_LISTED, lay_out
from bot.boardfile.task_list import read_list
from bot.boardfile.task_words import Column, column_of, says
from engine.analysis.tasks import expected_tasks
from engine.analysis.validation import MAX_EXPECTED_ROLLS, check_board
from engine.board import MAX_SIZE, Board, Jump, JumpKind
from engine.problems import BoardError, Problem
from engine.tiles import MAX_TASK, RULES, Track

MAX_SHEET_BYTES = 256 * 1024
_MAX_COLUMNS = 50


def require_small_sheet(size: int) -> None:
    if size > MAX_SHEET_BYTES:
        most = MAX_SHEET_BYTES // 1024
        raise BoardError([Problem("A board file can be at most {most} kB.", most=most)])


def read_track(source: bytes) -> tuple[Track, tuple[str, ...]]:
    """The track, and what was ignored. Raises `BoardError` for what is broken or ambiguous."""
    require_small_sheet(len(source))
    text = plain_text(source)
    require_few_lines(text.split("\n"))
    sheet = find_sheet(text, _is_header)
    track, ignored = _Table(sheet).read() if sheet else _read_and_lay_out(text)
    return track, tuple(dict.fromkeys(filter(None, map(quote, ignored))))


def _is_header(cells: list[str]) -> bool:
    return {Column.SQUARE, Column.TASK} <= set(map(column_of, cells[:_MAX_COLUMNS]))


def _read_and_lay_out(text: str) -> tuple[Track, list[str]]:
    tasks, ignored = read_list(text)
    if not tasks:
        raise refuse(refusals.NO_TASKS)
    if len(tasks) > MAX_LISTED:
        raise BoardError([Problem("A list can have at most {most} tasks.", most=MAX_LISTED)])
    return lay_out([_short_enough(task) for task in tasks]), ignored


def _short_enough(task: Entry) -> str:
    if len(task.text) > MAX_TASK:
        problem = Problem("A task can have at most {most} characters.", most=MAX_TASK)
        raise BoardError([problem.on_lines([task.line])])
    return task.text


class _Table:
    """Collects a table's rows. The highest square that has a row is the last."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.columns = [column_of(name) for name in sheet.header.cells[:_MAX_COLUMNS]]
        self.lines: dict[int, int] = {}  # Each square's line in the file.
        self.tasks: dict[int, str] = {}
        self.jumps: list[Jump] = []
        self.stops: list[int] = []
        self.ignored = list(sheet.above)

    def read(self) -> tuple[Track, list[str]]:
        for row in self.sheet.rows:
            if row.cells != self.sheet.header.cells:
                self._read_row(row)
        if not self.tasks:
            raise refuse(refusals.NO_TASKS)
        board = Board(max(self.lines), tuple(self.jumps))
        try:
            check_board(board, RULES)
        except BoardError as error:
            raise BoardError(
                problem.on_lines(self.lines[jump.start] for jump in problem.jumps)
                for problem in error.problems
            ) from None
        track = Track(board, dict(sorted(self.tasks.items())), tuple(sorted(self.stops)))
        # Stops slow a team down, which checking the board alone does not see.
        if expected_tasks(track) > MAX_EXPECTED_ROLLS:
            endless = Problem("A team would do over {most} tasks.", most=MAX_EXPECTED_ROLLS)
            raise BoardError([endless])
        return track, self.ignored

    def _read_row(self, row: Row) -> None:
        self._ignore_other_columns(row)
        number, task, to, stop = (self._cell(row, column) for column in Column)
        # A start row, a section's heading or a total is no square of the board.
        is_remark = task.is_empty and to.is_empty and stop.is_empty and number.number is None
        if is_remark or (number.number == 0 and (to.is_empty or to.number == 0)):
            self.ignored.append(number.text if is_remark else task.text and f"0: {task.text}")
            return
        if number.is_empty:
            raise refuse(refusals.TASK_WITHOUT_SQUARE, row.line)
        square = _square(number)
        if self.lines.setdefault(square, row.line) != row.line:
            raise refuse(refusals.SQUARE_TWICE, row.line, square)
        end = square if to.is_empty else _square(to)
        if end != square:
            self.jumps.append(
                Jump(square, end, JumpKind.LADDER if end > square else JumpKind.SNAKE)
            )
            if not task.is_empty:
                self.ignored.append(f"{square}: {task.text}")
        elif not task.is_empty:
            self.tasks[square] = _short_enough(task)
        if _is_stop(stop):
            if square not in self.tasks:
                raise refuse(refusals.BAD_STOP, row.line)
            self.stops.append(square)

    def _cell(self, row: Row, column: Column) -> Entry:
        """A row may fill only one column of a kind, such as `snake to` and `ladder to`."""
        cells = zip(self.columns, row.cells, strict=False)
        entries = [Entry(row.line, column, cell) for kind, cell in cells if kind is column]
        filled = [entry for entry in entries if not entry.is_empty]
        if len({entry.text for entry in filled}) > 1:
            raise refuse(refusals.TWO_COLUMNS, row.line, " / ".join(e.text for e in filled))
        return filled[0] if filled else Entry(row.line, column, "")

    def _ignore_other_columns(self, row: Row) -> None:
        cells = zip(self.columns, self.sheet.header.cells, row.cells, strict=False)
        others = [name or cell for kind, name, cell in cells if cell and not kind]
        # A comma in an unquoted task pushes the rest of it into the next column.
        beyond = row.cells[len(self.columns) :]
        if any(beyond) or (beyond and others and len(self.sheet.header.cells) < len(row.cells)):
            raise refuse(refusals.TOO_MANY_CELLS, row.line, len(self.columns))
        self.ignored += others


def _square(cell: Entry) -> int:
    if cell.number is None or not 1 <= cell.number <= MAX_SIZE:
        raise refuse(refusals.NO_SQUARE, cell.line, cell.text)
    return cell.number


def _is_stop(cell: Entry) -> bool:
    if cell.is_empty or says(cell.text, "no") or cell.number == 0:
        return False
    if says(cell.text, "yes") or says(cell.text, "stop") or cell.number == 1:
        return True
    raise refuse(refusals.UNCLEAR_STOP, cell.line, cell.text)
