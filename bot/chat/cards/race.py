"""A race in public: its card and its result."""

from collections.abc import Iterator

from discord import ButtonStyle

from bot.chat import markup
from bot.chat.cards import names
from bot.chat.cards.card import AMBER, BLUE, GOLD, GREY, Button, Card, Upload, embed
from bot.chat.cards.headline import pause_lines
from bot.host.races import finals
from bot.host.runtime.bot_time import MINUTE
from bot.picture import TOKEN_SYMBOLS
from bot.text.language import N_, _, ngettext
from bot.text.modes import unusual_finish
from bot.text.rules import dice_words, explain, turns_taken
from engine import Game, Rules
from engine.house_rules import house_rules
from engine.rollers import seed_hash
from storage.model.calendar import date_of
from storage.model.race import NIGHT, Field, Placing, Race, Runner
from storage.scoring import may_count, whole_par

MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


def race_title(race: Race) -> str:
    if race.title:
        return markup.plain(race.title)
    if race.day:
        date = date_of(race.day)
        return _("Race {number} · daily, {date}", number=race.number, date=date)
    return _("Race {number} · {board}", number=race.number, board=markup.plain(race.board_name))


def runner(who: Runner, among: markup.People = ()) -> str:
    return markup.name(who.user_id, who.name, among) if who.user_id else _("A former player")


def _runners(field: Field, *others: Placing) -> list[Runner]:
    return [placing.runner for placing in (*field.leaders, *others)]


def par(race: Race) -> str:
    return _("Par {turns}", turns=whole_par(race))


def clock_line(race: Race, deadline: float | None) -> str:
    if race.paused_at is not None:
        return "⏸️ " + _("Paused until a moderator resumes it.")
    if deadline is None:
        return "⏳ " + _("Time is up. Runs under way can still finish, if they keep moving.")
    return "⏳ " + _("Closes {when}.", when=markup.relative(deadline))


def score(placing: Placing, field: Field) -> str:
    """Turns lost are shown only where they explain a place: behind someone with the same turns."""
    if not placing.finished:
        return _("square {square}", square=placing.square)
    turns, lost = f"**{turns_taken(placing.turns)}**", round(placing.turns_lost, 1)
    tied = (other for other in field.leaders if other.finished and other.turns == placing.turns)
    if any(round(other.turns_lost, 1) < lost for other in tied):
        return f"{turns} · " + _("{turns} lost to weaker picks", turns=lost)
    return turns


def standings(field: Field, own: Placing | None = None) -> Iterator[str]:
    below = [own] if own and own.place > len(field.leaders) else []
    for placing in (*field.leaders, *below):
        medal = MEDALS.get(placing.place) if placing.finished else None
        who = runner(placing.runner, _runners(field, *below))
        yield f"{medal or f'**#{placing.place}**'} {who} · {score(placing, field)}"


def with_tokens(field: Field) -> Iterator[str]:
    """A line for each leader, with the token that stands for them in the picture."""
    for token, placing in zip(TOKEN_SYMBOLS, field.leaders, strict=False):
        yield f"{token} {runner(placing.runner, _runners(field))} · {score(placing, field)}"


def race_card(race: Race, lobby: Game, field: Field, deadline: float | None) -> Card:
    """The race's public card, without its picture.

    The caller draws that only if the text has changed.
    """
    hashed = _("Seed hash: {hash}", hash=seed_hash(race.seed))
    if not race.live:
        made = embed(f"🏁 {race_title(race)}", [outcome(race, field)], colour=GREY, footer=hashed)
        return Card(embed=made, buttons=result_buttons(race) if field.entered else ())
    lines = [
        *_opening(race),
        f"**{clock_line(race, deadline)}**",
        *pause_lines(race.pause, N_("{player} paused the race.")),
        f"⛳ {par(race)} · 🏃 "
        + _(
            "{running} running, {finished} finished", running=field.running, finished=field.finished
        ),
        *(["👑 " + _("The best six finishers play a final.")] if race.final else ()),
        *why_it_does_not_count(race),
    ]
    fields = [
        (_("Leaders"), list(with_tokens(field))),
        (_("Rules"), [] if field.entered else _rules(lobby.rules)),
    ]
    colour = BLUE if race.paused_at is None else AMBER
    made = embed(
        f"🏃 {race_title(race)}", lines, fields, colour=colour, footer=hashed, inline=False
    )
    return Card(
        embed=made, buttons=(Button(_("Play"), ("run", race.id), ButtonStyle.success, "🎲"),)
    )


def _rules(rules: Rules) -> list[str]:
    house = (line for piece in house_rules(rules) for line in explain(piece.switch, rules.dice))
    return [*house, *unusual_finish(rules), f"🎲 {dice_words(rules.dice)}"]


def _opening(race: Race) -> Iterator[str]:
    if race.kind.has_host:
        yield _(
            "{player} opened a race. Press **Play**: fewest turns wins.", player=runner(race.host)
        )
        return
    yield _("Game night is on. Press **Play**: fewest turns wins.")
    yield _("Board: {board}", board=markup.plain(race.board_name))
    if not race.restored:
        yield names.night_points(race.night is not None)


def outcome(race: Race, field: Field) -> str:
    if race.stopped:
        return _("The race was ended, with no result.")
    if not field.entered:
        return _("The race closed with nobody in it.")
    if race.winner is None:
        return _("The race closed before anybody finished.")
    player = runner(race.winner, _runners(field))
    if field.finished == 1:
        return only_finisher(player)
    return _("{player} wins the race!", player=player)


def only_finisher(player: str) -> str:
    """It takes two finishers to make a win in `/stats`, so this is not called one."""
    return _("{player} is the only finisher.", player=player)


def turnout(race: Race, field: Field) -> str:
    ran = ngettext(
        "{count} ran, and {finished} finished.",
        "{count} ran, and {finished} finished.",
        field.entered,
        finished=field.finished,
    )
    return f"{ran} ⛳ {par(race)}"


def why_it_does_not_count(race: Race) -> Iterator[str]:
    if race.restored:
        yield _("This race does not count, as it was restored from a backup.")
    elif race.unranked:
        yield _("This race does not count, as a moderator who ran kept others from finishing.")
    elif race.too_short:
        yield _("This race does not count, as its board and dice make too short a game.")


def result_card(race: Race, field: Field) -> Card:
    lines = [f"**{outcome(race, field)}**", turnout(race, field)]
    if race.winner and race.final and field.finished == 1 and may_count(race):
        lines.append(names.champion(runner(race.winner, _runners(field)), race.number, race.title))
    if race.kind is NIGHT and race.holds:
        words = _(
            "The final is next. If a game is on here, it waits up to {minutes} minutes for that.",
            minutes=finals.LONGEST_WAIT // MINUTE,
        )
        lines.append(f"👑 {words}")
    # A lone finisher of a game night has earned points, which this would seem to deny.
    if field.finished == 1 and not race.scheduled_day:
        lines.append(_("A race counts on the leaderboard only when two or more finish."))
    if race.winner and not race.counted:
        lines += why_it_does_not_count(race)
    made = embed(
        f"🏆 {race_title(race)}",
        [*lines, "", *standings(field)],
        colour=GOLD if race.winner else GREY,
    )
    return Card(embed=made, buttons=result_buttons(race))


def play_today() -> Button:
    return Button(_("Play today's race"), ("daily",), ButtonStyle.success, "🎲")


def standings_card(race: Race, field: Field, own: Placing | None) -> Card:
    lines = names.void_note(race) or [f"⛳ {par(race)}", *standings(field, own)]
    return Card(embed=embed(f"🏆 {race_title(race)}", lines), private=True)


def replay_card(race: Race, field: Field, film: bytes) -> Card:
    upload = Upload("replay.gif", film, _("The first six runs, played against each other."))
    lines = [*names.void_note(race), *with_tokens(field)]
    made = embed(f"🎞️ {race_title(race)}", lines, image=upload)
    return Card(embed=made, upload=upload)


def result_buttons(race: Race) -> tuple[Button, ...]:
    return (
        Button(_("My result"), ("myrun", race.id), emoji="🔍"),
        Button(_("Replay"), ("racereplay", race.number), emoji="🎞️"),
    )
