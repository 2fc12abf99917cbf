"""Sending a proof, and judging it."""

import logging
from functools import partial
from typing import Any, NamedTuple

import discord
from discord import app_commands

from bot.chat.cards.card import Upload
from bot.chat.cards.tiles import proofs as cards
from bot.chat.requests.dispatcher import served
from bot.chat.requests.request import Answer, InPlace, Request
from bot.chat.sending.trouble import TROUBLE, deadline_for
from bot.host.denial import Denied, Why
from bot.host.tiles import organising, teams
from bot.text.language import N_, _, speaking
from engine.tiles import Step
from storage.model.tiles import TileState

log = logging.getLogger(__name__)

MOST_BYTES = 10 * 2**20
# Each kind of picture, and what its file starts with.
_KINDS = {"png": b"\x89PNG", "jpeg": b"\xff\xd8\xff", "gif": b"GIF8", "webp": b"RIFF"}


class _Sent(NamedTuple):
    """A file that a member sent, which has not been downloaded."""

    url: str
    size: int
    content_type: str | None


@app_commands.command(description=N_("Send proof of your team's task in a tile race"))
@app_commands.describe(picture=N_("A photo or a screenshot"), note=N_("What you did, in words"))
@served(private=True)
async def submit(
    request: Request,
    picture: discord.Attachment | None = None,
    note: app_commands.Range[str, 1, teams.MAX_NOTE] | None = None,
) -> Answer:
    race = await request.services.tiles.judged_here(request.actor)
    sent = _Sent(picture.url, picture.size, picture.content_type) if picture else None
    return await _submit(request, race.id, sent, note, None)


async def open_form(request: Request, race_id: str, team: str, step: str) -> Answer:
    actor = request.actor
    state = await request.services.tiles.read(actor.guild_id, int(race_id), actor.user_id)
    teams.team_that_may(Step.SUBMIT, state, actor, (int(team), int(step)))
    with request.privately():
        return cards.proof_form("tileform", race_id, team, step, request.interaction.id)


async def form_sent(request: Request, race_id: str, team: str, step: str, _opening: str) -> Answer:
    data: Any = request.interaction.data
    files = data.get("resolved", {}).get("attachments", {}).values()
    sent = next(
        (_Sent(each["url"], each["size"], each.get("content_type")) for each in files), None
    )
    return await _submit(request, int(race_id), sent, _typed(request), (int(team), int(step)))


async def _submit(
    request: Request,
    race_id: int,
    sent: _Sent | None,
    note: str | None,
    button: tuple[int, int] | None,
) -> Answer:
    tiles, actor, note = (
        request.services.tiles,
        request.actor,
        (note or "").replace("\0", "").strip(),
    )
    state = await tiles.read(actor.guild_id, race_id, actor.user_id)
    team = teams.team_that_may(Step.SUBMIT, state, actor, button)
    if not sent and not note:
        raise Denied(Why.PROOF_IS_EMPTY)
    request.cool_down("submit")
    # The step is that of now, so that a slow download cannot become proof of a later task.
    action = partial(teams.submit, note=note or None, button=(team.number, team.step))
    if not sent:
        return await _post(request, await tiles.act(actor, race_id, action), None)
    _require_fit_to_post(request, sent)
    request.give_up_place()
    async with tiles.room_for_a_picture(actor.guild_id):
        try:
            picture = await _download(request, sent)
        except TROUBLE:
            request.lift_cooldowns()
            return _("I could not download that file. Attach it again.")
        return await _post(request, await tiles.act(actor, race_id, action), picture)


def _require_fit_to_post(request: Request, sent: _Sent) -> None:
    if (sent.content_type or "").partition(";")[0].removeprefix("image/") not in _KINDS:
        raise Denied(Why.NOT_A_PICTURE)
    if sent.size > (most := min(MOST_BYTES, request.interaction.filesize_limit)):
        raise Denied(Why.PICTURE_TOO_LARGE, most=most >> 20)


async def _download(request: Request, sent: _Sent) -> Upload:
    reading = request.interaction.client.http.get_from_cdn(sent.url)
    data = await request.ask_discord(reading, deadline_for(sent.size))
    for kind, start in _KINDS.items():
        if data.startswith(start):
            return Upload(f"proof.{kind}", data)
    raise Denied(Why.NOT_A_PICTURE)


async def _post(request: Request, state: TileState, picture: Upload | None) -> Answer:
    """The picture is uploaded again, because Discord's link to the member's own file expires."""
    proof = next(each for each in state.new_entries if each.interaction_id)
    verdict = next((each for each in state.new_entries if each.proof == proof.number), None)
    with speaking(request.settings.language):
        card = cards.proof_card(state, proof, verdict, picture)
    request.give_up_place()
    try:
        message_id = await request.live.post(
            state.race.proofs_go_to, card, f"proof:{request.interaction.id}"
        )
    except TROUBLE:
        request.lift_cooldowns()
        if verdict:
            return _("Your proof counts, but I could not post it.")
        return _("I could not post your proof, so no moderator can see it. Send it again.")
    try:
        await request.services.tiles.note_message(state.race, proof, message_id)
    except Exception:  # The proof is saved and can be judged, so this must not read as a refusal.
        log.exception("Could not note the message of a proof in tile race %s", state.race.id)
    return _("Your proof is posted: {link}", link=cards.link_to(state, message_id))


async def approve(request: Request, race_id: str, proof: str) -> Answer:
    return await _judge(request, int(race_id), int(proof), Step.APPROVE)


async def ask_why(request: Request, race_id: str, proof: str) -> Answer:
    actor = request.actor
    actor.require_moderator()
    state = await request.services.tiles.read(actor.guild_id, int(race_id), actor.user_id)
    if not organising.is_waiting(state, int(proof)):
        return await _redrawn(request, state, int(proof))
    organising.team_to_judge(state, actor, int(proof))
    with request.privately():
        return cards.rejection_form("tilewhy", race_id, proof, request.interaction.id)


async def reject(request: Request, race_id: str, proof: str, _opening: str) -> Answer:
    return await _judge(request, int(race_id), int(proof), Step.REJECT, _typed(request))


async def _judge(
    request: Request, race_id: int, proof: int, step: Step, reason: str | None = None
) -> Answer:
    tiles, actor = request.services.tiles, request.actor_in(None, reason)
    try:
        state = await tiles.moderate(
            actor, race_id, partial(organising.judge, proof=proof, step=step)
        )
    except Denied as refusal:
        if refusal.why not in (Why.PROOF_IS_SETTLED, Why.TILES_CLOSED):
            raise
        state = await tiles.read(actor.guild_id, race_id)
    return await _redrawn(request, state, proof)


async def _redrawn(request: Request, state: TileState, number: int) -> Answer:
    """The proof as it stands, so that a moderator who came second sees the first one's verdict."""
    proof, verdict = await request.services.tiles.proof_and_verdict(state.race, number)
    with speaking(request.settings.language):
        return InPlace(cards.proof_card(state, proof, verdict))


def _typed(request: Request) -> str | None:
    data: Any = request.interaction.data
    inputs = (label["component"] for label in data["components"] if "component" in label)
    return next((each.get("value") for each in inputs if each["custom_id"] == "text"), None)
