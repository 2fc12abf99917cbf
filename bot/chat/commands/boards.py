"""`/boards`: the boards that a server can play, its own among them."""

import asyncio
from dataclasses import replace
from typing import Any

import discord
from discord import app_commands

from bot.boardfile import require_small
from bot.chat import markup
from bot.chat.cards.card import Card, Upload, custom_id, embed
from bot.chat.cards.refusal import refusal_card
from bot.chat.commands import options
from bot.chat.reception import served
from bot.chat.reply import TROUBLE
from bot.chat.visit import Visit
from bot.host.denial import Denied, Why
from bot.host.shelf import checked_name, tidy
from bot.text import refusals
from bot.text.language import N_, _
from bot.text.rules import board_line, figures_lines, rules_lines
from engine import PRESET_NAMES, Board, BoardError, Rules, analyse, board_warnings, new_game, preset
from engine.presets import RANDOM
from storage.model.settings import ServerSettings

_FORM_LIMIT = 4000
_NAME = N_("The board's name")

boards = app_commands.Group(name="boards", description=N_("See and manage the boards"))


@boards.command(description=N_("Add a board to this server (moderator)"))
@app_commands.describe(
    name=_NAME, file=N_("JSON, CSV or text, up to 64 kB. Leave it out to paste the board instead")
)
@served(private=True)
async def add(
    visit: Visit, name: options.BoardName, file: discord.Attachment | None = None
) -> None:
    visit.require_moderator()
    await visit.host.shelf.check_room(visit.guild_id, name)
    if file is None:
        if not await visit.reply.ask(_form(checked_name(name))):
            raise Denied(Why.BUSY)
        return
    require_small(file.size)
    try:
        source = await file.read()
    except TROUBLE:
        await visit.tell(_("I could not download that file. Attach it again."))
        return
    await _add(visit, name, source)


def _form(name: str) -> discord.ui.Modal:
    form = discord.ui.Modal(title=_("Add a board"), custom_id=custom_id("board", name))
    box = discord.ui.TextInput[Any](
        custom_id="board",
        style=discord.TextStyle.paragraph,
        max_length=_FORM_LIMIT,
        placeholder="size: 100\nsnakes: 16 -> 6, 47 -> 26\nladders: 4 -> 14, 9 -> 31",
    )
    form.add_item(discord.ui.Label(text=_("The board, as JSON, CSV or text"), component=box))
    form.stop()  # Its answer is routed by its id, like a click.
    return form


async def pasted(visit: Visit, name: str) -> None:
    visit.require_moderator()
    data: Any = visit.interaction.data
    source = data["components"][0]["component"]["value"].encode(errors="replace")
    try:
        await _add(visit, name, source)
    except (BoardError, Denied) as no:
        # The form is gone once it is sent, and the typing must not go with it.
        words = refusal_card(no)
        await visit.reply.send(replace(words, upload=Upload("board.txt", source)), private=True)


async def _add(visit: Visit, name: str, source: bytes) -> None:
    board = await visit.host.shelf.add(visit.guild_id, name, source)
    card = await _board_card(visit, board, Rules())
    added = _("Added. Play it with `/newgame board`.")
    await visit.reply.send(replace(card, content=added), private=True)


@boards.command(description=N_("Remove one of this server's boards (moderator)"))
@app_commands.describe(name=_NAME)
@app_commands.autocomplete(name=options.own_boards)
@served(private=True)
async def remove(visit: Visit, name: options.BoardName) -> None:
    visit.require_moderator()
    await visit.host.shelf.remove(visit.guild_id, name)
    if visit.settings.board.casefold() == tidy(name).casefold():
        usual = ServerSettings().board
        await visit.host.settings.change(visit.guild_id, lambda old: replace(old, board=usual))
    await visit.tell(_("Removed. Games that use it play on."))


@boards.command(name="list", description=N_("List the boards"))
@served(private=True)
async def listing(visit: Visit) -> None:
    def line(board: Board) -> str:
        return f"**{markup.plain(board.name)}** · {board_line(board)}"

    own = await visit.host.store.boards.all(visit.guild_id)
    lines = [
        *(line(preset(name)) for name in PRESET_NAMES if name != RANDOM),
        f"**{RANDOM}** · {_('A new board for each game')}",
        "",
        *(
            map(line, own)
            if own
            else [_("Moderators can add this server's own with `/boards add`.")]
        ),
    ]
    await visit.reply.send(Card(embed=embed(_("Boards"), lines)), private=True)


@boards.command(description=N_("See a board and what it is like to play"))
@app_commands.describe(name=_NAME, dice=options.DICE, finish=options.FINISH)
@app_commands.autocomplete(name=options.any_board)
@served(private=True)
async def show(
    visit: Visit,
    name: options.BoardName,
    dice: options.DiceName | None = None,
    finish: options.FinishName | None = None,
) -> None:
    board = await visit.host.shelf.find(visit.actor, name)
    rules = options.rules_with(Rules(), dice, finish=finish)
    await visit.reply.send(await _board_card(visit, board, rules), private=True)


async def _board_card(visit: Visit, board: Board, rules: Rules) -> Card:
    figures, warnings, game = await asyncio.to_thread(
        lambda: (analyse(board, rules), board_warnings(board), new_game(board, rules))
    )
    picture = await visit.client.painter.picture(game)
    lines = [board_line(board), " · ".join(rules_lines(rules)), "", *figures_lines(figures)]
    odd = [f"⚠️ {refusals.problem(warning)}" for warning in warnings]
    made = embed(markup.plain(board.name), lines, [(_("Warnings"), odd)], image=picture)
    return Card(embed=made, upload=picture)
