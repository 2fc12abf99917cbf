"""How players and games are named."""

from bot.chat import markup
from bot.picture import TOKEN_SYMBOLS
from bot.text import picks
from bot.text.language import N_, _
from engine.events import PlayerId
from engine.strategy import Level
from storage.model.match import Match
from storage.model.race import Race
from storage.model.summary import Summary

_COMPUTERS = {Level.EASY: N_("Snail Bot"), Level.NORMAL: N_("Fox Bot"), Level.HARD: N_("Owl Bot")}


def people(*matches: Match | Summary) -> set[tuple[int | None, str | None]]:
    """Everyone who has had a seat in these games."""
    tables = [match.seats for match in matches]
    return {(user, seats.names.get(seat)) for seats in tables for seat, user in seats.users.items()}


def who(
    match: Match | Summary, player: PlayerId, among: markup.People = (), *, mention: bool = False
) -> str:
    """`among` is for a list of several games, and has the people of them all."""
    seat, seats = int(player), match.seats
    if seats[seat].computer:
        return _computer(match, seat)
    if seat not in seats.users:
        return _("A former player")
    name = None if mention else seats.names.get(seat)
    return markup.name(seats.users[seat], name, among or people(match))


def _computer(match: Match | Summary, seat: int) -> str:
    """The second computer of a level is numbered, and so are any after it."""
    level = match.seats[seat].level
    number = sum(each.computer and each.level is level for each in match.seats.all[: seat + 1])
    if isinstance(match, Summary) and not match.has_levels:
        return _("Computer {number}", number=number)
    return _(_COMPUTERS[level]) + (f" {number}" if number > 1 else "")


def of_level(level: Level) -> str:
    return f"{_(_COMPUTERS[level])} ({picks.level(level)})"


def spoken(match: Match, player: PlayerId) -> str:
    """The player's name as plain text, for a picture's alt text."""
    seat, seats = int(player), match.seats
    if seat not in seats.users:
        return who(match, player)
    if not markup.readable(name := seats.names.get(seat)):
        return _("Player {number}", number=seat + 1)
    return f"{name} {markup.id_tag(seats.users[seat], name, people(match))}".rstrip()


def _token(match: Match, player: PlayerId) -> str:
    """Empty for a player who has left."""
    return next((TOKEN_SYMBOLS[p.token] for p in match.game.players if p.id == player), "")


def with_level(match: Match, player: PlayerId) -> str:
    """The player's token and name, and a computer's level."""
    seat, name = match.seats[player], with_token(match, player)
    return f"{name} ({picks.level(seat.level)})" if seat.computer else name


def with_token(match: Match, player: PlayerId) -> str:
    return f"{_token(match, player)} {who(match, player)}".lstrip()


def ban_end(until: float | None) -> str:
    if until is None:
        return _("The ban lasts until it is lifted.")
    return _("The ban ends {when}.", when=markup.relative(until))


def night_points(earned: bool) -> str:
    if earned:
        return "🏅 " + _("Every finished run earns points.")
    return _("This one earns no points, as its week has had a game night.")


def champion(player: str, race: int, title: str | None = None) -> str:
    if title:
        words = _("{player} is the champion of {night}!", player=player, night=markup.plain(title))
        return f"👑 **{words}**"
    return f"👑 **{_('{player} is the champion of race {race}!', player=player, race=race)}**"


def void_note(played: Match | Race) -> list[str]:
    words = _("A moderator voided this result, so it does not count.")
    return [f"🚫 **{words}**"] if played.voided else []


def game_title(match: Match | Summary) -> str:
    if match.title:
        return _("{night} · final", night=markup.plain(match.title))
    if match.final_of:
        return _("Game {number} · final of race {race}", number=match.number, race=match.final_of)
    return _("Game {number} · {board}", number=match.number, board=markup.plain(match.board_name))
