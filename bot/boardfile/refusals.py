"""Why a file cannot be read. No message advises a comment, which could drop a jump."""

from engine.problems import BoardError, Problem

LONGEST_QUOTE = 80

NOT_TEXT = Problem("This is not a text file. Save the board as JSON, CSV or text.")
XML = Problem("XML cannot be read. Save the board as JSON, CSV or text.")
NO_JUMPS = Problem("No jumps were found. Write one on each line, as 16 -> 6.")
TWO_BOARDS = Problem(
    "The file holds two boards: a second starts on line {line}. Give each its own file."
)
SOURCE_CODE = Problem(
    "Line {line}: a program's code cannot be read, only a plain list or map. "
    "Write it as snakes = [[16, 6], [47, 26]]."
)
BROKEN_DATA = Problem(
    "Line {line}: this is not valid JSON or YAML. Check its commas, colons and quotes."
)
UNMATCHED = Problem("Line {line}: the bracket {text} has no partner.")
OPEN_QUOTE = Problem("Line {line}: a quotation mark is never closed.")
TOO_DEEP = Problem("Line {line} has too many brackets open.")
GRID = Problem("Line {line}: a grid of squares cannot be read. Write each jump as 16 -> 6.")
ONE_NUMBER = Problem(
    "Line {line} has one number, {text}, where a jump needs two. Write a jump as 16 -> 6 "
    "and the size as size: 100."
)
WRONG_COUNT = Problem(
    "Line {line}: “{text}” is neither a whole jump nor the right count. Correct it, or remove it."
)
COUNT_OR_SQUARE = Problem(
    "Line {line}: it is not clear whether {text} is a count or a square. Write the kind first, "
    "as ladder: 1 -> 22."
)
WRONG_SHORT_COUNT = Problem(
    "Line {line}: “{text}” reads as a count, which does not match the file. Correct it, or write "
    "a square after its kind, as crocodiles: 14."
)
UNCLEAR_OWN_SQUARES = Problem(
    "Line {line}: it is not clear which numbers in “{text}” are squares. List crocodiles and "
    "trampolines by their own squares alone, as crocodiles: 14, 20."
)
SQUARE_OR_DISTANCE = Problem(
    "Line {line}: “{text}” may be followed by a square or by a distance. Write both squares, "
    "as 16 -> 6."
)
BLANK_KIND = Problem(
    "Line {line}: this row has no kind, though others do. Write the kind in every row, without "
    "merged cells, and remove any row of totals."
)
UNCLEAR = Problem(
    "Line {line}: it is not clear which numbers belong together. Write each jump as 16 -> 6."
)
UNCLEAR_HASH = Problem(
    "Line {line}: it is not clear whether # starts a comment. Remove each # to keep the jumps, "
    "or remove the line."
)
NO_SQUARE = Problem("Line {line}: {text} is not a square.")
UNKNOWN_WORD = Problem(
    "Line {line}: “{text}” means nothing in a board. Remove it, or write the line as "
    "snake: 16 -> 6."
)
UNKNOWN_HEADING = Problem(
    "Line {line}: it is not clear what “{text}” says about the jumps below it. Call them snakes, "
    "ladders, crocodiles or trampolines. If it is a title, write title: before it."
)
SIZE_WITHOUT_NUMBER = Problem("Line {line}: the size has no number.")
MAYBE_SIZE = Problem(
    "Line {line}: it is not clear whether “{text}” gives the size. Write the size as size: 100."
)
TWO_SIZES = Problem(
    "Line {line}: “{text}” disagrees with another size in the file. Give the number of squares "
    "once, as size: 100."
)

# This refuses nothing. It follows what was ignored, if a number there could have been the size.
NO_SIZE_NOTE = Problem(
    "No line gives the size, so the board has 100 squares. To set it, add a line such as size: 42."
)


def refuse(problem: Problem, line: int = 0, text: object = "") -> BoardError:
    return BoardError([Problem(problem.template, line=line, text=quote(str(text)))])


def quote(text: str) -> str:
    """A piece of the file, short and on one line."""
    return " ".join(text.split()).strip(",; ")[:LONGEST_QUOTE]
