"""A proof, its verdict, and the list of those that wait."""

from collections.abc import Collection, Sequence
from typing import Any

import discord
from discord import ButtonStyle

from bot.chat import markup
from bot.chat.cards.card import AMBER, GREEN, GREY, Button, Card, Upload, custom_id, embed
from bot.chat.cards.pages import page_of
from bot.chat.cards.tiles import teams
from bot.host.tiles.draft import PROOF_HOURS
from bot.host.tiles.teams import MAX_NOTE
from bot.text.language import _, ngettext
from engine.tiles import Step
from storage.model.tiles import Entry, TileState

MAX_REASON = 200
_REMINDED_OF = 10


def proof_card(
    state: TileState, proof: Entry, verdict: Entry | None, picture: Upload | None = None
) -> Card:
    """The picture is a file beside the embed and not in it, so that it outlasts any edit."""
    team = state.teams[proof.team]
    lines = [
        teams.task_line(proof.end, proof.task or ""),
        _("From {player}, for **{team}**", player=teams.author(proof), team=teams.team_name(team)),
        *([f"💬 {markup.plain(proof.text)}"] if proof.text else []),
    ]
    buttons: tuple[Button, ...] = ()
    if verdict:
        colour = GREEN if verdict.step is Step.APPROVE else GREY
        lines += [_verdict_line(verdict), *teams.remarks_on(verdict)]
    elif team.proof == proof.number and state.race.live:
        colour, which = AMBER, (state.race.id, proof.number)
        buttons = (
            Button(_("Approve"), ("tileyes", *which), ButtonStyle.success),
            Button(_("Reject"), ("tileno", *which), ButtonStyle.danger),
        )
    else:
        colour = GREY
        lines.append(_("That proof is no longer waiting."))
    made = embed(teams.title(state.race, "📸"), lines, colour=colour)
    return Card(embed=made, buttons=buttons, file=picture, keeps_files=True)


def verdict_card(state: TileState, verdict: Entry, members: Collection[int], now: float) -> Card:
    team = state.teams[verdict.team]
    lines = [
        f"**{teams.team_name(team)}** · {_('square {square}', square=verdict.end)}",
        _verdict_line(verdict),
        *teams.remarks_on(verdict),
        *teams.what_next(state, team, now),
    ]
    colour = GREEN if verdict.step is Step.APPROVE else AMBER
    return Card(
        " ".join(map(markup.user, members)) or None,
        embed(teams.title(state.race), lines, colour=colour),
        teams.team_buttons(state.race, team),
        pings=tuple(members),
    )


def _verdict_line(verdict: Entry) -> str:
    if verdict.step is Step.REJECT:
        return "❌ " + _("{player} rejected the proof.", player=teams.author(verdict))
    if verdict.interaction_id:
        return "✅ " + _("{player} approved the proof.", player=teams.author(verdict))
    return "✅ " + _("The proof was approved automatically.")


def queue_card(state: TileState, proofs: Sequence[Entry], page: int) -> Card:
    lines = [_queue_line(state, each) for each in proofs] or [_("No proof is waiting.")]
    return page_of(teams.title(state.race, "📸"), lines, page, ("tilequeue", state.race.id))


def reminder_card(state: TileState, proofs: Sequence[Entry]) -> Card:
    organiser = state.race.organiser
    words = ngettext(
        "{count} proof is waiting, for {hours} hours or more. See `/tilerace queue`.",
        "{count} proofs are waiting, the oldest for {hours} hours or more. See `/tilerace queue`.",
        len(proofs),
        hours=PROOF_HOURS,
    )
    lines = [_queue_line(state, each) for each in proofs[:_REMINDED_OF]]
    return Card(
        f"{markup.user(organiser)} {words}" if organiser else words,
        embed(teams.title(state.race, "📸"), lines, colour=AMBER),
        pings=(organiser,) if organiser else (),
    )


def link_to(state: TileState, message_id: int) -> str:
    place = state.race.proofs_go_to
    return markup.link(place.guild_id, place.channel_id, message_id)


def _queue_line(state: TileState, proof: Entry) -> str:
    unposted = _("It was not posted. Ask them to send it again.")
    parts = (
        f"**{teams.team_name(state.teams[proof.team])}**",
        _("square {square}", square=proof.end),
        markup.relative(proof.at),
        link_to(state, proof.message_id) if proof.message_id else unposted,
    )
    return " · ".join(parts)


def proof_form(*call: object) -> discord.ui.Modal:
    picture = discord.ui.FileUpload[Any](custom_id="picture", required=False, max_values=1)
    return _form(
        _("Send proof"),
        call,
        {_("A picture"): picture, _("A note"): _box(MAX_NOTE, required=False)},
    )


def rejection_form(*call: object) -> discord.ui.Modal:
    return _form(
        _("Reject"), call, {_("What should the team do?"): _box(MAX_REASON, required=True)}
    )


def _box(most: int, required: bool) -> discord.ui.Item[Any]:
    style = discord.TextStyle.paragraph
    return discord.ui.TextInput(custom_id="text", style=style, max_length=most, required=required)


def _form(
    title: str, call: tuple[object, ...], inputs: dict[str, discord.ui.Item[Any]]
) -> discord.ui.Modal:
    form = discord.ui.Modal(title=title, custom_id=custom_id(*call))
    for label, component in inputs.items():
        form.add_item(discord.ui.Label(text=label, component=component))
    form.stop()  # Its answer is routed by its id, like a click.
    return form
