"""Why a file is refused."""

from engine.problems import BoardError, Problem

UNKNOWN_WORD = Problem(
    "Line {line}: “{text}” means nothing in a board. Remove it, or put # before a comment."
)
LONE_NUMBER = Problem(
    "Line {line} has one number, {text}, where a jump needs two. Write a jump as 16 -> 6 "
    "and the size as size: 100."
)
UNCLEAR = Problem(
    "Line {line}: it is not clear which numbers belong together. Write each jump as 16 -> 6."
)
MAYBE_SIZE = Problem(
    "Line {line}: it is not clear whether “{text}” gives the size. Write the size as size: 100."
)
NO_SQUARE = Problem("Line {line}: {text} is not a square.")
GRID = Problem("Line {line}: a grid of squares cannot be read. Write each jump as 16 -> 6.")
TWO_BOARDS = Problem(
    "The file holds two boards: a second starts on line {line}. Give each its own file."
)


def refuse(problem: Problem, line: int = 0, text: object = "") -> BoardError:
    return BoardError([Problem(problem.template, line=line, text=text)])
