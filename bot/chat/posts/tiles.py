"""Writes the posts that a tile race makes unasked: its panel, verdicts, reminders and result."""

from contextlib import suppress

from bot.chat.cards.card import Card
from bot.chat.cards.tiles import event, proofs, teams
from bot.chat.posts.poster import Post
from bot.chat.sending.channels import Channels
from bot.chat.sending.trouble import TROUBLE
from bot.host.denial import Denied
from bot.host.services import Services
from bot.host.tiles.draft import waiting
from bot.text.language import _
from storage.model.owed import Contents, Item
from storage.model.settings import ServerSettings
from storage.model.tiles import Entry, News, TileState


class TileNews:
    def __init__(self, services: Services, channels: Channels) -> None:
        self._services = services
        self._tiles = services.tiles
        self._channels = channels

    async def write(self, item: Item, owed: Contents, _settings: ServerSettings) -> Post | None:
        race_id, news, entry = self._tiles.owed_notice(owed)
        try:
            state = await self._tiles.read(item.guild_id, race_id)
        except Denied:
            return None
        card = await self._card(state, news, entry)
        place = state.race.proofs_go_to if news is News.REMINDER else state.race.place
        return Post(place.channel_id, card) if card else None

    async def _card(self, state: TileState, news: News, number: int) -> Card | None:
        race, pictures, now = state.race, self._services.pictures, self._services.time.calendar()
        match news:
            case News.PANEL:
                return event.panel_card(state, await pictures.of_tiles(state, []))
            case News.VERDICT:
                (verdict,) = await self._tiles.entries(race, [number])
                await self._settle_proof(state, verdict.proof or 0, verdict)
                members = await self._tiles.roster(race, verdict.team)
                return proofs.verdict_card(state, verdict, members, now)
            case News.DROPPED:
                await self._settle_proof(state, number, None)
                return None
            case News.REMINDER:
                late = await self._tiles.proofs_of(race, waiting(state))
                return proofs.reminder_card(state, late) if late else None
            case News.CLOSED:
                return event.news_card(state, teams.stage_line(race)) if race.live else None
            case News.RESULT:
                tokens = range(len(event.on_the_podium(state)))
                podium = await pictures.podium(race.place.guild_id, tokens, {}) if tokens else None
                return event.result_card(state, podium)
            case News.RESTORED:
                words = _(
                    "My records were restored from a backup, so the latest rolls, proofs and "
                    "verdicts may be undone. The race goes on from there. `/status` shows where "
                    "your team stands."
                )
                return event.news_card(state, f"⚠️ {words}")

    async def _settle_proof(self, state: TileState, number: int, verdict: Entry | None) -> None:
        """Takes the buttons off a proof. If this fails, the next click on one does it."""
        (proof,) = await self._tiles.entries(state.race, [number])
        # A moderator's click has redrawn it already, and on honour it was posted as approved.
        is_redrawn = verdict and (verdict.interaction_id or verdict.at == proof.at)
        if proof.message_id and not is_redrawn:
            with suppress(*TROUBLE):
                card = proofs.proof_card(state, proof, verdict)
                await self._channels.edit(state.race.proofs_go_to, proof.message_id, card)
