"""Writes who did what, and why, to a server's log channel."""

from collections.abc import Iterator

from bot.chat import markup
from bot.chat.cards import names
from bot.chat.cards.card import Card
from bot.chat.cards.settings import differences
from bot.chat.posts.poster import Post
from bot.host.runtime.bot_time import MINUTE
from bot.host.servers.log_entries import stored_deed
from bot.host.services import Services
from bot.text.language import N_, _
from storage.model.log_entry import Act, Deed
from storage.model.owed import Contents, Item
from storage.model.settings import ServerSettings

_WORDS = {
    Act.BAN: N_("{actor} banned {player} from playing."),
    Act.UNBAN: N_("{actor} let {player} play again."),
    Act.RESET: N_("{actor} removed {player}'s results."),
    Act.NEW_SEASON: N_("{actor} started season {season}."),
    Act.SETTINGS: N_("{actor} changed the settings."),
    Act.BOARD_ADDED: N_("{actor} added the board {board}."),
    Act.BOARD_EDITED: N_("{actor} edited the board {board}."),
    Act.BOARD_REMOVED: N_("{actor} removed the board {board}."),
    Act.GAME_PAUSED: N_("{actor} paused game {number} in {channel}."),
    Act.GAME_RESUMED: N_("{actor} resumed game {number} in {channel}."),
    Act.GAME_ENDED: N_("{actor} ended game {number} in {channel}."),
    Act.UNSEATED: N_("{actor} unseated {player} from game {number} in {channel}."),
    Act.RACE_PAUSED: N_("{actor} paused race {number} in {channel}."),
    Act.RACE_RESUMED: N_("{actor} resumed race {number} in {channel}."),
    Act.RACE_ENDED: N_("{actor} ended race {number} in {channel}."),
    Act.RUNNER_OUT: N_("{actor} took {player} out of race {number}."),
    Act.GAME_VOIDED: N_("{actor} voided game {number}."),
    Act.RACE_VOIDED: N_("{actor} voided race {number}."),
    Act.TILES_OPENED: N_("{actor} opened tile race {number} in {channel}."),
    Act.TILES_STARTED: N_("{actor} started tile race {number} in {channel}."),
    Act.TILES_EDITED: N_("{actor} edited tile race {number} in {channel}."),
    Act.TILES_EXPORTED: N_("{actor} exported tile race {number}."),
    Act.PLACED_IN_TEAM: N_("{actor} put {player} in the team {team} of tile race {number}."),
    Act.TEAM_MOVED: N_("{actor} moved the team {team} to square {square} in tile race {number}."),
    Act.NOT_POSTED: N_("I could not post a result or news in {channel}."),
    Act.NIGHT_SKIPPED: N_("Game night was skipped, as I cannot post in {channel}."),
    Act.NIGHT_STOPPED: N_("Game night is off, as its channel was deleted."),
    Act.NO_NIGHT_EVENT: N_("I could not update game night's Discord event."),
    Act.ROLE_NOT_PASSED_ON: N_("The champion's role was not passed on."),
    Act.ROLE_NOT_GIVEN: N_("I could not give the champion's role to {player}."),
    Act.ROLE_NOT_TAKEN: N_("I could not take the champion's role from {player}."),
}


class ModerationLog:
    def __init__(self, services: Services) -> None:
        self._date = services.time.calendar

    async def entry(self, _item: Item, entry: Contents, _settings: ServerSettings) -> Post | None:
        if not entry.channel_id or not (deed := stored_deed(entry)):
            return None
        lines = list(_lines(deed, entry))
        if self._date() > deed.at + MINUTE:
            # The message's own time would misdate the act.
            lines[0] += f" 🕓 {markup.relative(deed.at)}"
        return Post(entry.channel_id, Card(markup.fit(lines, markup.CONTENT_LIMIT)))


def _lines(deed: Deed, entry: Contents) -> Iterator[str]:
    computer = _("Computer {number}", number=deed.computer)
    for act in deed.acts:
        line = _(
            _WORDS[act],
            actor=_member(entry.user_id),
            player=computer if deed.computer else _member(entry.target_id),
            season=deed.number,
            number=deed.number,
            channel=markup.channel(deed.channel_id),
            board=markup.plain(deed.board),
            team=markup.plain(deed.team),
            square=deed.square,
        )
        yield f"⚠️ {line} {deed.cause}" if deed.cause else line
    if deed.until:
        yield names.ban_end(deed.until)
    if deed.settings:
        yield from differences(*deed.settings)
    if entry.reason:
        yield _("Reason: {reason}", reason=markup.plain(entry.reason))


def _member(user_id: int | None) -> str:
    return markup.user(user_id) if user_id else _("A former player")
