"""`/boards`: the boards that a server can play, its own among them."""

from dataclasses import replace
from typing import Any

import discord
from discord import app_commands

from bot.boardfile import as_text, require_small, write_board
from bot.chat import markup
from bot.chat.cards.card import Button, Card, Upload, custom_id, embed
from bot.chat.cards.confirmation import confirmation
from bot.chat.cards.refusal import refusal_card
from bot.chat.commands import options
from bot.chat.requests.dispatcher import served
from bot.chat.requests.request import Answer, InPlace, Request
from bot.chat.sending.trouble import TROUBLE
from bot.host.denial import Denied, Why
from bot.host.servers.boards import Preview, checked_name, fingerprint, tidy
from bot.text import position, refusals
from bot.text.language import N_, _
from bot.text.rules import board_line, figures_lines, par_line, rules_lines
from engine import PRESET_NAMES, Board, BoardError, Rules, preset
from engine.random_boards import RANDOM

_FORM_LIMIT = 4000
_FILE = "board.txt"
_TIME_TO_DOWNLOAD = 1.5  # A form cannot follow a defer.
_NAME = N_("The board's name")

boards = app_commands.Group(name="boards", description=N_("See and manage the boards"))


@boards.command(description=N_("Moderators only: add a board to this server"))
@app_commands.describe(
    name=_NAME, file=N_("JSON, CSV or text, up to 64 kB. Leave it out to paste the board instead")
)
@served(private=True)
async def add(
    request: Request, name: options.BoardName, file: discord.Attachment | None = None
) -> Answer:
    await request.services.boards.require_may_add(request.actor, name)
    if file is None:
        return _form(checked_name(name))
    require_small(file.size)
    try:
        source = await request.ask_discord(file.read())
    except TROUBLE:
        return _("I could not download that file. Attach it again.")
    return await _add(request, checked_name(name), source)


async def edit(request: Request, name: str, *overwrite: str) -> Answer:
    """The text comes back from the answer's own attachment, so nothing waits in memory for it."""
    attachments = request.interaction.message.attachments if request.interaction.message else []
    typed = next((each for each in attachments if each.filename == _FILE), None)
    try:
        source = await request.ask_discord(typed.read(), _TIME_TO_DOWNLOAD) if typed else b""
    except TROUBLE:
        return _("I could not download that file. Attach it again.")
    return _form(name, *overwrite, text=as_text(source))


def _form(name: str, *overwrite: str, text: str = "") -> discord.ui.Modal:
    form = discord.ui.Modal(title=_("Add a board"), custom_id=custom_id("board", name, *overwrite))
    box = discord.ui.TextInput[Any](
        custom_id="board",
        style=discord.TextStyle.paragraph,
        max_length=_FORM_LIMIT,
        default=text or None,
        placeholder="size: 100\nsnakes: 16 -> 6, 47 -> 26\nladders: 4 -> 14, 9 -> 31",
    )
    form.add_item(discord.ui.Label(text=_("The board, as JSON, CSV or text"), component=box))
    form.stop()  # Its answer is routed by its id, like a click.
    return form


async def pasted(request: Request, name: str, *overwrite: str) -> Answer:
    data: Any = request.interaction.data
    source = data["components"][0]["component"]["value"].encode(errors="replace")
    return await _add(request, name, source, *overwrite)


async def _add(request: Request, name: str, source: bytes, *overwrite: str) -> Card:
    try:
        preview = await request.services.boards.add(request.actor, name, source, *overwrite[:1])
    except (BoardError, Denied) as no:
        if isinstance(no, Denied) and no.why is Why.BOARD_CHANGED:
            overwrite = (str(no.values["fingerprint"]),)  # Now that they know, they may replace it.
        # A form is gone once it is sent, and the typing must not go with it.
        return _editable(refusal_card(no), source, name, *overwrite)
    done = _("Changed.") if overwrite else _("Added. Play it with `/newgame board`.")
    typed = source if _fits_a_form(source) else preview.file
    card = replace(_preview_card(preview), content=done)
    return _editable(card, typed, name, fingerprint(preview.board))


def _editable(card: Card, source: bytes, *call: str) -> Card:
    buttons = (Button(_("Edit"), ("editboard", *call), emoji="✏️"),) if _fits_a_form(source) else ()
    return replace(card, buttons=buttons, file=Upload(_FILE, source) if source else None)


def _fits_a_form(source: bytes) -> bool:
    text = as_text(source)
    return len(text.encode("utf-16-le")) <= 2 * _FORM_LIMIT and "\0" not in text


@boards.command(description=N_("Moderators only: remove one of this server's boards"))
@app_commands.describe(name=_NAME)
@app_commands.autocomplete(name=options.own_boards)
@served(private=True)
async def remove(request: Request, name: options.BoardName) -> Answer:
    is_default = await request.services.boards.require_may_remove(request.actor, name)
    question = _("Remove the board {board}? This cannot be undone.", board=markup.plain(name))
    default = _("It is this server's default, so new games would use `classic`.")
    return confirmation(
        f"{question} {default}" if is_default else question, ("removeboard", tidy(name))
    )


async def remove_confirmed(request: Request, name: str) -> Answer:
    was_default = await request.services.boards.remove(request.actor, name)
    words = _("Removed. Games that use it play on.")
    default = _("It was this server's default, which is now `classic`.")
    return InPlace(Card(f"{words} {default}" if was_default else words))


@boards.command(name="list", description=N_("List the boards"))
@served(private=True)
async def listing(request: Request) -> Answer:
    def line(board: Board) -> str:
        return f"**{markup.plain(board.name)}** · {board_line(board)}"

    own = await request.services.boards.own(request.actor.guild_id)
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
    return Card(embed=embed(_("Boards"), lines))


@boards.command(description=N_("See a board and what it is like to play"))
@app_commands.describe(name=_NAME, dice=options.DICE, finish=options.FINISH)
@app_commands.autocomplete(name=options.any_board)
@served(private=True)
async def show(
    request: Request,
    name: options.BoardName,
    dice: options.DiceName | None = None,
    finish: options.FinishName | None = None,
) -> Answer:
    rules = Rules(**options.choices(dice=dice, finish=finish).rules)
    preview = await request.services.boards.preview(request.actor, name, rules)
    # A `random` board comes from the interaction's id, so with that the button finds it again.
    jumps = Button(_("Jumps and file"), ("jumps", request.interaction.id, preview.board.name))
    return replace(_preview_card(preview, with_jumps=False), buttons=(jumps,))


async def jumps_click(request: Request, shown_by: str, name: str) -> Answer:
    asker = replace(request.actor, interaction_id=int(shown_by))
    board = await request.services.boards.find(asker, name)
    made = embed(markup.plain(board.name), [board_line(board)], position.jumps(board), inline=False)
    return Card(embed=made, file=Upload(_FILE, write_board(board)), private=True)


def _preview_card(preview: Preview, with_jumps: bool = True) -> Card:
    """A board that was just read shows its jumps, so that they can be checked against the file."""
    board, rules, figures, warnings, drawn, par, file, ignored = preview
    alt = _("The board. The text lists its jumps.") if with_jumps else board_line(board)
    picture = Upload("board.png", drawn, alt)
    lines = [
        board_line(board),
        " · ".join(rules_lines(rules)),
        "",
        *figures_lines(figures),
        par_line(par),
    ]
    odd = [f"⚠️ {refusals.problem(warning)}" for warning in warnings]
    skipped = [f"• {markup.plain(each)}" for each in ignored]
    fields = [(_("Ignored in the file"), skipped), (_("Warnings"), odd)]
    fields += position.jumps(board) if with_jumps else []
    made = embed(markup.plain(board.name), lines, fields, image=picture, inline=False)
    return Card(embed=made, upload=picture, file=Upload(_FILE, file) if with_jumps else None)
