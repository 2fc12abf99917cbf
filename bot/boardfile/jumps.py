"""Reads the jumps of one line or cell. Each of its numbers becomes a square, or it is refused."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, takewhile

from bot.boardfile import refusals
from bot.boardfile.draft import Quote, Written
from bot.boardfile.refusals import refuse
from bot.boardfile.tokens import Mark, Token, essentials, has_digit, is_jumps, tokens_in
from bot.boardfile.words import ENDS, LABELS, STARTS, Label, Meaning, one_label
from engine.board import Jump, JumpKind

_GOING_DOWN = (JumpKind.SNAKE, JumpKind.CROCODILE)
_OPPOSITES = (
    {Meaning.FROM, Meaning.TO},
    {Meaning.START, Meaning.TO},
    {Meaning.HEAD, Meaning.TAIL},
    {Meaning.BOTTOM, Meaning.TOP},
)
_BETWEEN_LISTS = (Mark.OPEN, Mark.CLOSE, Mark.AND)


@dataclass(frozen=True)
class Square:
    number: int
    end: Meaning | None = None


@dataclass(frozen=True)
class Heading:
    """The kind of some jumps, and the order of their ends if it is named."""

    label: Label | None = None
    ends: tuple[Meaning, ...] = ()


def split_heading(text: str) -> tuple[Heading, list[Token]]:
    """The heading that the text starts with, which may be empty, and the tokens that follow it."""
    tokens, ends = _without_gloss(tokens_in(text))
    tokens = essentials(tokens)
    if len(tokens) > 1 and tokens[0].type is Mark.OPEN and tokens[1].type in LABELS:  # [snakes]
        tokens = tokens[1:]
    words = list(takewhile(lambda token: token.type in LABELS, tokens))
    label = one_label([LABELS[Meaning(word.type)] for word in words])
    if not label:
        return Heading(), tokens
    rest = tokens[len(words) :]
    if all(token.type in ENDS for token in rest) and (named := _order_of_ends(rest)):
        return Heading(label, named), []
    return Heading(label, ends), rest


def _without_gloss(tokens: list[Token]) -> tuple[list[Token], tuple[Meaning, ...]]:
    """Takes out the words in brackets after a kind, and gives the ends if they name them."""
    types = [token.type for token in tokens]
    if Mark.OPEN not in types or Mark.CLOSE not in types[types.index(Mark.OPEN) :]:
        return tokens, ()
    first = types.index(Mark.OPEN)
    last = types.index(Mark.CLOSE, first)
    follows_kind = first > 0 and types[first - 1] in LABELS
    if not follows_kind or any(has_digit(token.text) for token in tokens[:last]):
        return tokens, ()
    ends, label = _order_of_ends(tokens[first:last]), LABELS[Meaning(types[first - 1])]
    if not (ends or label.kind) and not ENDS.isdisjoint(types[first:last]):
        return tokens, ()  # In `Jumps (end first)`, nothing else would show the order.
    return tokens[:first] + tokens[last + 1 :], ends


def _order_of_ends(tokens: list[Token]) -> tuple[Meaning, ...]:
    ends = [Meaning(token.type) for token in tokens if token.type in ENDS]
    if len(ends) > 2 and ends[-2] is Meaning.TO:  # from head to tail
        ends = [ends[-3], ends[-1]]
    return tuple(ends) if len(ends) == 2 and set(ends) in _OPPOSITES else ()


def read_jumps(where: Quote, above: Heading) -> list[Written]:
    """`above` is the heading that applies if the text has no label of its own."""
    own, tokens = split_heading(where.text)
    if not is_jumps(tokens):
        raise refuse(refusals.NOT_UNDERSTOOD, where.line, where.text)
    if own.label and [token.text for token in tokens[:3:2]] == ["(", ")"]:  # Crocodiles (2)
        raise refuse(refusals.NOT_UNDERSTOOD, where.line, where.text)
    if not own.label:
        own, tokens = _split_last_label(tokens)
    heading = own if own.label else above
    if own.label and above.label and own.label.kind == above.label.kind:
        heading = replace(own, ends=own.ends or above.ends)
    lists = _split(tokens, _BETWEEN_LISTS)
    return [jump for each in lists for jump in _read_list(each, heading, where)]


def _split_last_label(tokens: list[Token]) -> tuple[Heading, list[Token]]:
    """As in `27 -> 5 (snake)`. After one number, as in `2 crocodiles`, a kind is no label."""
    *rest, last = [token for token in tokens if token.type is not Mark.CLOSE]
    if last.type in LABELS and sum(token.type is Mark.NUMBER for token in rest) == 2:
        return Heading(LABELS[Meaning(last.type)]), rest
    return Heading(), tokens


def _split(tokens: list[Token], separators: tuple[Mark, ...]) -> list[list[Token]]:
    runs = groupby(tokens, key=lambda token: token.type in separators)
    return [list(run) for is_separator, run in runs if not is_separator]


def _read_list(tokens: list[Token], heading: Heading, where: Quote) -> list[Written]:
    """Reads `27-5, 21-9`, or `27 5, 21 9`, or `27, 5`."""
    pairs: list[Written] = []
    loose: list[list[Square]] = []
    for item in _split(tokens, (Mark.COMMA,)):
        linked, unlinked = _read_item(item, heading, where)
        pairs += linked
        loose += [unlinked] if unlinked else []
    if any(len(squares) != 2 for squares in loose):
        loose = [[square for squares in loose for square in squares]]
        if pairs and len(loose[0]) > 1:  # 4, 16-6, 14
            raise refuse(refusals.UNCLEAR, where.line)
    return [*pairs, *(jump for each in loose for jump in loose_jumps(each, heading, where))]


def _read_item(
    tokens: list[Token], heading: Heading, where: Quote
) -> tuple[list[Written], list[Square]]:
    """What stands between two commas: pairs that a link joins, or else squares with no link."""
    pairs: list[Written] = []
    squares: list[Square] = []
    end: Meaning | None = None
    link: Token | None = None
    for token in tokens:
        if token.type in ENDS:
            end = Meaning(token.type)  # `to the top 22` names the top.
        elif token.type is Mark.NUMBER:
            squares.append(Square(token.number, end))
            if link or (end and len(squares) == 2):
                if link and link.type in LABELS:  # 16 🐍 6
                    own = Heading(LABELS[Meaning(link.type)])
                    pairs.append(one_jump(squares, own, where.line))
                else:
                    pairs.append(one_jump(squares, heading, where.line))
                squares = []
            end = link = None
        elif len(squares) == 1 and not link and (token.type is Mark.LINK or token.is_emoji):
            link = token
        else:
            raise refuse(refusals.NOT_UNDERSTOOD, where.line, where.text)
    if (link or end) and len(squares) == 1:
        raise refuse(refusals.ONE_NUMBER, where.line, squares[0].number)
    if end or (pairs and squares):
        raise refuse(refusals.UNCLEAR, where.line)
    return pairs, squares


def loose_jumps(squares: list[Square], heading: Heading, where: Quote) -> Iterator[Written]:
    """Squares that nothing links are one jump, or each a crocodile or a trampoline."""
    label = heading.label
    if not (label and label.step) or any(square.end for square in squares[1:]):
        yield one_jump(squares, heading, where.line)
        return
    starts, ends = squares[::2], squares[1::2]
    could_be_pairs = [each.number + label.step for each in starts] == [each.number for each in ends]
    if could_be_pairs and not label.is_plural:
        yield one_jump(squares, heading, where.line)
    elif could_be_pairs or (len(squares) > 1 and (heading.ends or not label.is_plural)):
        raise refuse(refusals.UNCLEAR_OWN_SQUARES, where.line, where.text)
    else:
        yield from (one_jump([square], heading, where.line) for square in squares)


def one_jump(squares: list[Square], heading: Heading, line: int) -> Written:
    """Without a label, the names of the ends give the kind. Without those, the direction does."""
    label = heading.label
    kind = label.kind if label else None
    match squares:
        case [Square(start, None | Meaning.FROM | Meaning.START)] if kind and label and label.step:
            return Written(line, Jump(start, start + label.step, kind), label)
        case [only]:
            raise refuse(refusals.ONE_NUMBER, line, only.number)
        case [Square(one, None), Square(other, None)] if heading.ends:
            first, second = map(Square, (one, other), heading.ends)
        case [first, second] if second.end or first.end is not Meaning.TO:
            pass
        case _:
            raise refuse(refusals.UNCLEAR, line)

    names = {first.end, second.end}
    if kind is None and names & {Meaning.HEAD, Meaning.TAIL}:
        kind = JumpKind.SNAKE
    elif kind is None and names & {Meaning.BOTTOM, Meaning.TOP}:
        kind = JumpKind.LADDER
    starts = {*STARTS, Meaning.HEAD, Meaning.TOP if kind in _GOING_DOWN else Meaning.BOTTOM}
    if first.end and second.end and (first.end in starts) == (second.end in starts):
        raise refuse(refusals.UNCLEAR, line)
    is_backwards = second.end in starts or (first.end is not None and first.end not in starts)
    start, end = (second.number, first.number) if is_backwards else (first.number, second.number)
    by_direction = JumpKind.SNAKE if end < start else JumpKind.LADDER
    return Written(line, Jump(start, end, kind or by_direction), Label(kind) if kind else label)
