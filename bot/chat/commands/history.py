"""Finished games: listing, replaying and checking them."""

import asyncio

from discord import app_commands

from bot import record
from bot.chat import markup, permissions
from bot.chat.cards import names
from bot.chat.cards.card import AMBER, GREEN, Card, Upload, embed
from bot.chat.commands import options
from bot.chat.reception import served
from bot.chat.visit import Visit
from bot.host.denial import Denied, Why
from bot.text.language import N_, _, ngettext
from storage.model.match import Match

REPLAY_COOLDOWN = 30
_LISTED = 10
_SEARCHED = 100
_describe_game = app_commands.describe(
    game=N_("The game's number, if it is not this channel's last")
)


@app_commands.command(description=N_("List this server's recent games"))
@served(private=True)
async def history(visit: Visit) -> None:
    finished = await visit.host.store.games.finished(visit.guild_id, _SEARCHED)
    seen = [match for match in finished if permissions.can_see(visit.interaction, match)]
    lines = [_line(match) for match in seen[:_LISTED]] or [_("No game has finished here yet.")]
    footer = _("/replay and /verify take a game's number.")
    await visit.reply.send(Card(embed=embed(_("Recent games"), lines, footer=footer)), private=True)


def _line(match: Match) -> str:
    where = f"{markup.channel(match.place.channel_id)} {markup.relative(match.clock.ended_at or 0)}"
    return f"**{names.game_title(match)}** · {_result(match)} · {where}"


def _result(match: Match) -> str:
    winner = match.game.winner
    return _("no result") if winner is None else f"🏆 {names.who(match, winner)}"


async def _finished(visit: Visit, number: int | None) -> Match:
    games = visit.host.store.games
    if number is None:
        last = await games.finished(visit.guild_id, 1, visit.actor.channel_id)
        if not last:
            raise Denied(Why.NO_FINISHED_GAME)
        return last[0]
    return _checked(visit, await games.by_number(visit.guild_id, number))


def _checked(visit: Visit, match: Match | None) -> Match:
    if match and match.started and not match.live and permissions.can_see(visit.interaction, match):
        return match
    raise Denied(Why.NO_SUCH_GAME)


@app_commands.command(description=N_("Watch a finished game again"))
@_describe_game
@served()
async def replay(visit: Visit, game: options.Number | None = None) -> None:
    await _replay(visit, await _finished(visit, game))


async def replay_click(visit: Visit, game_id: str) -> None:
    match = await visit.host.store.games.by_id(visit.guild_id, int(game_id))
    await _replay(visit, _checked(visit, match))


async def _replay(visit: Visit, match: Match) -> None:
    replays = visit.client.replays
    with visit.cooldown("replay", REPLAY_COOLDOWN), replays.place_in_queue():
        film = await replays.render(match.game, await visit.host.store.games.events(match.id))
    upload = Upload("replay.gif", film, _("The game, played again move by move."))
    players = " ".join(names.with_token(match, seat) for seat in match.seated)
    made = embed(f"🎞️ {names.game_title(match)}", [players, _result(match)], image=upload)
    here = match.place.channel_id == visit.actor.channel_id
    secret = not here and not permissions.is_public(visit.interaction.guild, match)
    await visit.reply.send(Card(embed=made, upload=upload), private=secret)


@app_commands.command(description=N_("Check a finished game's dice, and get its record"))
@_describe_game
@served(private=True)
async def verify(visit: Visit, game: options.Number | None = None) -> None:
    match = await _finished(visit, game)
    with visit.cooldown("verify"):
        moves = await visit.host.store.games.events(match.id)
        written = await asyncio.to_thread(record.write_record, match, moves)
    upload = Upload(f"game-{match.number}.json", written)
    try:
        checked = await asyncio.to_thread(record.verify, written)
    except record.Unverified as fault:
        made = embed(f"❌ {names.game_title(match)}", [markup.plain(str(fault))], colour=AMBER)
    else:
        lines = [
            ngettext(
                "The turn order and {count} roll follow from the seed.",
                "The turn order and all {count} rolls follow from the seed.",
                checked.rolls,
            ),
            _("Seed hash: {hash}", hash=f"`{checked.seed_hash}`"),
            _("Compare that with the lobby's footer. To check it yourself, run:"),
            f"`snakes verify {upload.name} --hash HASH`",
        ]
        made = embed(f"✅ {names.game_title(match)}", lines, colour=GREEN)
    await visit.reply.send(Card(embed=made, upload=upload), private=True)
