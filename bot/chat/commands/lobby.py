"""Opening a game and filling its seats."""

from collections.abc import Awaitable

from discord import app_commands

from bot.chat import markup
from bot.chat.commands import options, play
from bot.chat.reception import served
from bot.chat.visit import Visit
from bot.host import actions
from bot.host.change import Change
from bot.host.denial import Denied, Why
from bot.text.language import N_, _
from storage.model.match import Match


@app_commands.command(description=N_("Open a game of Snakes and Ladders in this channel"))
@options.describe_rules
@app_commands.autocomplete(board=options.any_board)
@served()
async def newgame(
    visit: Visit,
    board: options.BoardName | None = None,
    dice: options.DiceName | None = None,
    finish: options.FinishName | None = None,
    bonus: bool | None = None,
    max_players: options.Players | None = None,
    six_to_start: bool | None = None,
    bump: bool | None = None,
    power_ups: bool | None = None,
    timer: options.Seconds | None = None,
) -> None:
    usual = visit.settings
    rules = options.rules_with(
        usual.rules,
        dice,
        finish=finish,
        bonus=bonus,
        max_players=max_players,
        six_to_start=six_to_start,
        bump=bump,
        power_ups=power_ups,
    )
    seconds = usual.timer if timer is None else timer
    with visit.cooldown("newgame"):
        last = await _last_game(visit)
        opening = visit.host.lobbies.open(visit.actor, usual, board or usual.board, rules, seconds)
        await _show_lobby(visit, opening, last)


async def rematch(visit: Visit, game_id: str) -> None:
    old = await visit.host.store.games.by_id(visit.guild_id, int(game_id))
    if old is None:
        raise Denied(Why.OLD_BUTTON)
    with visit.cooldown("rematch"):
        last = await _last_game(visit)
        others = tuple(user for user in old.seats.played.values() if user != visit.member.id)
        # Once any game has followed it, this button has had its one ping.
        pings = others if last and last.id == old.id else ()
        opening = visit.host.lobbies.rematch(visit.actor, visit.settings, old)
        await _show_lobby(visit, opening, last, pings)


async def _last_game(visit: Visit) -> Match | None:
    try:
        return await visit.host.matches.latest(visit.actor.channel_id)
    except Denied:
        return None  # It was damaged, and has just been set aside.


async def _show_lobby(
    visit: Visit, opening: Awaitable[Change], last: Match | None, pings: tuple[int, ...] = ()
) -> None:
    lines = [_("{players}, a rematch?", players=" ".join(map(markup.user, pings)))] if pings else []
    if visit.missing:
        # On the lobby itself, because a follow-up could need the very permission that is missing.
        lines.append(
            _(
                "I am missing these permissions here, so this game has no timer: {permissions}. "
                "Commands and buttons still work.",
                permissions=", ".join(_(name) for name in visit.missing),
            )
        )
    await visit.client.delivery.show(await opening, visit, above="\n".join(lines), pings=pings)
    if last:
        visit.host.tasks.spawn(visit.client.delivery.close_quietly(last))


async def take_seat(visit: Visit) -> None:
    await visit.host.lobbies.require_welcome(visit.actor)
    await play.act(visit, action=actions.join)


@app_commands.command(description=N_("Take a seat in this channel's lobby"))
@served()
async def join(visit: Visit) -> None:
    with visit.cooldown("join"):
        await take_seat(visit)


@app_commands.command(description=N_("Give up your seat"))
@served()
async def leave(visit: Visit) -> None:
    with visit.cooldown("leave"):
        await play.act(visit, action=actions.leave)


@app_commands.command(description=N_("Seat a computer player in the lobby"))
@served()
async def addbot(visit: Visit) -> None:
    with visit.cooldown("addbot"):
        await play.act(visit, action=actions.add_computer)
