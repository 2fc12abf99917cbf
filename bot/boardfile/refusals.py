"""Why a file cannot be read. No message advises a comment, which could drop a jump."""

from engine.problems import BoardError, Problem

LONGEST_QUOTE = 80

NOT_TEXT = Problem("This is not a text file. Save the board as JSON, CSV or text.")
WORKBOOK = Problem(
    "A workbook cannot be read. In your spreadsheet, choose File, then Save As or Download, "
    "then CSV, and attach that file."
)
XML = Problem("XML cannot be read. Save the board as JSON, CSV or text.")
NO_JUMPS = Problem("No jumps were found. Write one on each line, as 16 -> 6.")
TWO_BOARDS = Problem(
    "The file holds two boards: a second starts on line {line}. Give each its own file."
)
BROKEN_DATA = Problem(
    "Line {line}: this is not valid JSON or YAML. Check its commas, colons and quotes."
)
OPEN_QUOTE = Problem("Line {line}: a quotation mark is never closed.")
TOO_DEEP = Problem("Line {line} has too many brackets open.")
GRID = Problem("Line {line}: a grid of squares cannot be read. Write each jump as 16 -> 6.")
ONE_NUMBER = Problem(
    "Line {line} has one number, {text}, where a jump needs two. Write a jump as 16 -> 6 "
    "and the size as size: 100."
)
UNCLEAR_OWN_SQUARES = Problem(
    "Line {line}: it is not clear which numbers in “{text}” are squares. List crocodiles and "
    "trampolines by their own squares alone, as crocodiles: 14, 20."
)
UNCLEAR = Problem(
    "Line {line}: it is not clear which numbers belong together. Write each jump as 16 -> 6."
)
NO_SQUARE = Problem("Line {line}: {text} is not a square.")
UNKNOWN_WORD = Problem(
    "Line {line}: “{text}” means nothing in a board. Remove it, or write the line as "
    "snake: 16 -> 6."
)
SIZE_WITHOUT_NUMBER = Problem("Line {line}: the size has no number.")
MAYBE_SIZE = Problem(
    "Line {line}: it is not clear whether “{text}” gives the size. Write the size as size: 100."
)
TWO_SIZES = Problem(
    "Line {line}: “{text}” disagrees with another size in the file. Give the number of squares "
    "once, as size: 100."
)
NOT_UNDERSTOOD = Problem(
    "Line {line}: “{text}” is not a size, a heading or jumps. Remove it, or write it like "
    "snakes: 27 -> 5, 21 -> 9."
)
NO_KIND = Problem(
    "Line {line}: this jump has no kind, though others do. Give each its kind, as snake: 27 -> 5."
)
UNKNOWN_HEADING = Problem(
    "Line {line}: it is not clear what “{text}” says about the jumps below it. Remove it, or give "
    "them a kind, as snakes: 27 -> 5."
)
MIXED = Problem(
    "Line {line}: a table starts here, below other jumps. Put every jump in the table, "
    "as snake,27,5 below type,from,to."
)

NO_TASKS = Problem("No tasks were found. Write one on each line.")
NO_TASK_HEADER = Problem(
    "Line {line}: “{text}” looks like part of a table. Give the table a header, as "
    "square,task,to,stop. If this is a list of tasks, start each line with a dash."
)
TASK_WITHOUT_SQUARE = Problem("Line {line} has no square. Give it a number, or remove it.")
SQUARE_TWICE = Problem("Line {line}: square {text} already has a row.")
TWO_COLUMNS = Problem("Line {line}: two columns of the same kind disagree: “{text}”. Remove one.")
TOO_MANY_CELLS = Problem(
    "Line {line} has more than {text} columns. If a task has a comma, put it in quotation marks."
)
UNCLEAR_STOP = Problem("Line {line}: “{text}” does not mark a stop. Write x, or leave it empty.")
BAD_STOP = Problem("Line {line}: a stop needs a task, and cannot start a snake or a ladder.")


def refuse(problem: Problem, line: int = 0, text: object = "") -> BoardError:
    return BoardError([Problem(problem.template, line=line, text=quote(str(text)))])


def quote(text: str) -> str:
    """A piece of the file, short and on one line."""
    return " ".join(text.split()).strip(",; ")[:LONGEST_QUOTE]
