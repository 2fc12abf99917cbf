"""A long list, a page at a time."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from bot.chat.cards.card import BLUE, Button, Card, embed
from bot.text.language import _

T = TypeVar("T")

PAGE_SIZE = 10


def page_of(
    title: str,
    items: Sequence[T],
    number: int,
    call: tuple[object, ...],
    note: str = "",
    line: Callable[[T], str] = str,
    size: int = PAGE_SIZE,
) -> Card:
    pages = max(1, -(-len(items) // size))
    number = min(max(number, 1), pages)
    lines = list(map(line, items[(number - 1) * size :][:size]))
    return paged(title, lines, number, pages, call, note=note)


def paged(
    title: str,
    lines: Sequence[str],
    number: int,
    pages: int,
    call: tuple[object, ...],
    colour: int = BLUE,
    note: str = "",
) -> Card:
    """One page of a list. Previous and Next use `call`, with their page's number added."""
    if pages == 1:
        return Card(embed=embed(title, lines, colour=colour, footer=note))
    footer = f"{_('Page {page} of {pages}', page=number, pages=pages)}\n{note}".strip()
    buttons = (
        Button(_("Previous"), (*call, number - 1), disabled=number == 1),
        Button(_("Next"), (*call, number + 1), disabled=number == pages),
    )
    return Card(embed=embed(title, lines, colour=colour, footer=footer), buttons=buttons)
