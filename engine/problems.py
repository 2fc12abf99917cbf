"""What is wrong with a board, kept as a template so that it can be translated."""

from collections.abc import Iterable

from engine.board import Jump


class Problem:
    """`jumps` are the jumps at fault.

    `lines` are their line numbers, if the board came from a file.
    """

    def __init__(self, template: str, jumps: Iterable[Jump] = (), /, **values: object) -> None:
        self.template = template
        self.jumps = tuple(jumps)
        self.values = values
        self.lines: tuple[int, ...] = ()

    def on_lines(self, lines: Iterable[int]) -> "Problem":
        self.lines = tuple(sorted(set(lines)))
        return self

    def __str__(self) -> str:
        where = f"Line {', '.join(map(str, self.lines))}: " if self.lines else ""
        return where + self.template.format(**self.values)

    def __repr__(self) -> str:
        return f"Problem({str(self)!r})"


class BoardError(ValueError):
    """A board was refused. `problems` lists every cause."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))
