"""Set up: its button opens one form, and the form's answer posts the panel."""

from dataclasses import replace
from typing import Any

import discord

from bot.chat import markup, permissions
from bot.chat.cards.setup import Draft, night_notes, outcome_card, panel_card, setup_form
from bot.chat.commands import obstacles
from bot.chat.posts import roles
from bot.chat.posts.poster import discords_answer
from bot.chat.requests.request import Answer, Request
from bot.chat.sending.trouble import TROUBLE
from bot.host.denial import Denied, Why
from bot.host.league.champion_role import objection_to
from bot.host.league.night_times import OFF
from bot.host.league.set_up import Answers, Question
from bot.host.runtime.owed import TryAgain
from bot.host.servers.access import is_allowed
from bot.text.language import _, speaking
from storage.model.match import Place

_THREADS = {discord.ChannelType[f"{kind}_thread"].value for kind in ("public", "private", "news")}


async def open_form(request: Request, panel_in: str = "0", *typed: str) -> Answer:
    """`typed` is what the last form held, if some of it was refused."""
    request.actor.require_manager()
    draft = Draft.unpacked(typed, request.settings) if typed else Draft.of(request.settings)
    if not request.member.guild.get_channel_or_thread(draft.channel_id):
        draft = draft._replace(channel_id=request.actor.channel_id)
    with request.privately():
        return setup_form(draft, int(panel_in), request.interaction.id)


async def submitted(request: Request, panel_in: str, _opening: str = "") -> Answer:
    """Correcting the form posts no second panel in `panel_in`, the channel that has one."""
    services, actor, posted = request.services, request.actor, int(panel_in)
    answers, server = _answers(request.interaction.data), _Server(request)
    refused = await services.set_up.apply(actor, answers, server)
    request.settings = settings = await services.settings.get(actor.guild_id)
    notes = []
    if Question.CHANNEL not in refused:
        if posted != answers.channel_id:
            note, went_out = await _post_panel(request, answers.channel_id)
            notes.append(note)
            posted = answers.channel_id if went_out else posted
        there = replace(actor, channel_id=answers.channel_id, parent_id=answers.parent_id)
        if not is_allowed(there, settings):
            words = _(
                "Games are not allowed in {channel}. Change that with `/settings allow_channel`.",
                channel=markup.channel(answers.channel_id),
            )
            notes.append(f"⚠️ {words}")
    if settings.game_night and (night := await services.game_nights.next(actor.guild_id)):
        notes += night_notes(settings.game_night, night)
    if settings.game_night and not request.bot_is_absent:
        granted = request.member.guild.me.guild_permissions
        if lacking := permissions.lacking(granted, permissions.FOR_GAME_NIGHT):
            words = _(
                "For game night's Discord event I need: {permissions}. "
                "[This link]({link}) grants that.",
                permissions=", ".join(_(name) for name in lacking),
                link=server.link(),
            )
            notes.append(f"💡 {words}")
    warnings = [warning async for warning in obstacles.to_game_night(request)]
    if Question.ROLE not in refused:
        warnings += [warning async for warning in obstacles.to_the_role(request)]
    elif not server.has_role(settings.champion_role):
        settings = replace(settings, champion_role=None)
    return outcome_card(settings, answers, refused, warnings, notes, posted)


def _answers(data: Any) -> Answers:
    inputs = (label["component"] for label in data["components"] if "component" in label)
    given = {each["custom_id"]: each for each in inputs}
    (channel_id,), (day,) = given["channel"]["values"], given["day"]["values"]
    channel = data["resolved"]["channels"][channel_id]
    return Answers(
        channel_id=int(channel_id),
        # The parent of any other channel is its category.
        parent_id=int(channel["parent_id"]) if channel["type"] in _THREADS else None,
        time_zone=given["time_zone"]["value"],
        weekday=None if day == OFF else int(day),
        time=given["time"].get("value") or "",
        wants_role=bool(given["role"].get("value")),
    )


async def _post_panel(request: Request, channel_id: int) -> tuple[str, bool]:
    """Returns what to tell the manager, and whether the panel went out."""
    request.give_up_place()
    with speaking(request.settings.language):
        place, panel = Place(request.actor.guild_id, channel_id), panel_card()
    try:
        message_id = await request.live.post(place, panel, f"panel:{request.interaction.id}")
    except TROUBLE as trouble:
        words = _("I could not post the panel. Send the form again to retry.")
        return f"⚠️ {words} {discords_answer(trouble)}", False
    link = markup.link(request.actor.guild_id, channel_id, message_id)
    words = _("I posted [the panel]({link}). Pin it, so that all can find it.", link=link)
    return f"📌 {words}", True


class _Server:
    """What set-up needs to know of, and do in, the server in Discord."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._guild = request.member.guild
        with speaking(request.settings.language):
            self._role_name = _("Snakes and Ladders champion")

    def link(self, *more: str) -> str:
        return permissions.grant_link(self._request.interaction.application_id, self._guild, *more)

    def require_posts_in(self, channel_id: int, parent_id: int | None) -> None:
        self._require_bot()
        guild = self._guild
        if lacking := permissions.lacking_to_post(guild, channel_id, parent_id, pictures=True):
            # A link grants permissions on the whole server, which a channel's own override.
            link_helps = permissions.missing(guild.me.guild_permissions, bool(parent_id))
            raise Denied(
                Why.BOT_LACKS_ON_THE_SERVER if link_helps else Why.BOT_LACKS_IN_THE_CHANNEL,
                permissions=", ".join(_(name) for name in link_helps or lacking),
                channel=markup.channel(channel_id),
                link=self.link(),
            )

    def has_role(self, role_id: int | None) -> bool:
        return self._guild.get_role(role_id or 0) is not None

    async def role_can_be_given(self) -> bool:
        self._request.give_up_place()
        try:
            return await self._request.services.champion_role.objection(self._guild.id) is None
        except TryAgain:
            return False

    def require_may_choose(self, role_id: int) -> None:
        self._require_powers()
        self._require_no_objection(role_id, self._request.settings.made_role)

    def spare_role(self, made: int | None) -> int | None:
        """The role from an earlier try, also one whose creation Discord never confirmed."""
        self._require_powers()
        guild = self._guild
        role = guild.get_role(made or 0) or discord.utils.find(self._is_as_new, guild.roles)
        if role:
            self._require_no_objection(role.id, made_role=role.id)
        return role.id if role else None

    async def make_role(self) -> int:
        # With `permissions` left out, Discord would copy those of @everyone.
        making = self._guild.create_role(
            name=self._role_name, permissions=discord.Permissions.none()
        )
        try:
            return (await self._request.ask_discord(making)).id
        except TROUBLE as trouble:
            raise Denied(Why.ROLE_NOT_MADE, answer=discords_answer(trouble)) from None

    def _is_as_new(self, role: discord.Role) -> bool:
        return (
            role.name == self._role_name
            and not role.permissions.value
            and all(channel.overwrites_for(role).is_empty() for channel in self._guild.channels)
        )

    def _require_no_objection(self, role_id: int, made_role: int | None) -> None:
        facts = roles.role_facts(self._guild, role_id, self._request.member)
        if no := objection_to(facts, made_role):
            raise no

    def _require_bot(self) -> None:
        if self._request.bot_is_absent:
            raise Denied(Why.BOT_NOT_ADDED, link=self.link())

    def _require_powers(self) -> None:
        """What each week's handover will check, so that no role is made in vain."""
        self._require_bot()
        member = self._request.member
        outranks = member.guild_permissions.manage_roles and not member.top_role.is_default()
        if not outranks and member.id != self._guild.owner_id:
            raise Denied(Why.ROLE_ABOVE_CHOOSER)
        if lacking := permissions.lacking(self._guild.me.guild_permissions, ["manage_roles"]):
            raise Denied(
                Why.BOT_LACKS_ON_THE_SERVER,
                permissions=_(lacking[0]),
                link=self.link("manage_roles"),
            )
