"""A tile race as a whole: its panel, its lists, its result and its export."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from itertools import zip_longest
from typing import TypeVar

from discord import ButtonStyle

from bot.chat import markup
from bot.chat.cards.card import GOLD, GREY, Button, Card, Upload, embed
from bot.chat.cards.pages import PAGE_SIZE, page_of
from bot.chat.cards.race import MEDALS
from bot.chat.cards.spreadsheet import as_text, csv_file
from bot.chat.cards.tiles import teams
from bot.host.tiles.draft import PROOF_HOURS, in_order
from bot.host.tiles.sheet_job import Reading
from bot.host.tiles.teams import MAX_NAME
from bot.picture import TOKEN_SYMBOLS
from bot.text.language import N_, _, ngettext
from engine.rollers import seed_hash
from engine.rules import MAX_PLAYERS
from engine.tiles import Gate, Step
from storage.model.tiles import Approval, Entry, Member, Team, Terms, TileRace, TileState

T = TypeVar("T")

_APPROVALS = {
    Approval.MODERATOR: N_("A moderator approves each proof."),
    Approval.AUTO: N_("A proof is approved after {hours} hours, unless a moderator rejects it."),
    Approval.HONOUR: N_("Proofs are taken on your honour, at once."),
}
_STEPS = {
    Step.ROLL: N_("roll"),
    Step.REROLL: N_("reroll"),
    Step.SUBMIT: N_("proof"),
    Step.APPROVE: N_("approved"),
    Step.REJECT: N_("rejected"),
    Step.MOVE: N_("moved"),
}
_COLUMNS = (
    *(N_("Time (UTC)"), N_("Team"), N_("What"), N_("Player"), N_("Mention"), N_("Die")),
    *(N_("From"), N_("To"), N_("Task"), N_("Note or reason"), N_("Own team")),
)
# A task or a roster can take many lines, so a page then has fewer of them.
_CHARACTERS_A_PAGE = 2000


def terms_lines(terms: Terms) -> Iterator[str]:
    yield "📅 " + ngettext(
        "It lasts {count} day from its start.", "It lasts {count} days from its start.", terms.days
    )
    yield "✅ " + _(_APPROVALS[terms.approval], hours=PROOF_HOURS)
    if terms.rerolls:
        yield "🔄 " + _("Rerolls for each team: {count}", count=terms.rerolls)
    if terms.wait:
        yield "⏱️ " + _("Hours between a team's rolls: {count}", count=terms.wait)


def preview_card(state: TileState, reading: Reading, picture: bytes) -> Card:
    track, (mean, low, high) = reading.track, reading.forecast
    forecast = _(
        "A team does about {mean} tasks, and {low} to {high} nine times in ten.",
        mean=round(mean),
        low=low,
        high=high,
    )
    counts = {"size": track.board.size, "tasks": len(track.tasks), "stops": len(track.stops)}
    lines = [
        f"**{forecast}**",
        _("Squares: {size} · Tasks: {tasks} · Stops: {stops}", **counts),
        *(teams.task_line(*first) for first in sorted(track.tasks.items())[:1]),
        "",
        _("I am posting a panel here. Pin it, and use `/start` when the teams are ready."),
    ]
    ignored = [(_("Ignored"), map(markup.plain, reading.ignored))]
    upload = teams.board_upload(state, picture)
    made = embed(teams.title(state.race), lines, ignored, image=upload, inline=False)
    return Card(embed=made, upload=upload, private=True)


def panel_card(state: TileState, picture: bytes) -> Card:
    """It is never edited, so it holds nothing that can change."""
    race, upload = state.race, teams.board_upload(state, picture)
    lines = [
        _(
            "A tile race! Your team rolls, does the task where it lands, and sends proof. Once "
            "that is approved, it rolls again. The first team to finish wins."
        ),
        "",
        "👥 " + teams.how_to_join(race),
        "🎲 " + _("Use `/roll` and `/submit`, or the buttons."),
    ]
    footer = _("Seed hash: {hash}", hash=seed_hash(race.seed))
    own = Button(_("My team"), ("tilestatus", race.id), ButtonStyle.primary, "📍")
    made = embed(teams.title(race), lines, colour=GOLD, footer=footer, image=upload)
    return Card(embed=made, upload=upload, buttons=(own, *teams.list_buttons(race)))


def started_card(state: TileState) -> Card:
    race = state.race
    lines = [f"**{_('The race is on!')}**", *terms_lines(race.terms), teams.stage_line(race)]
    footer = _("Start id: {start}", start=race.start_id)
    roll = Button(_("Roll"), ("tilefirst", race.id), ButtonStyle.primary, "🎲")
    return Card(embed=embed(teams.title(race), lines, colour=GOLD, footer=footer), buttons=(roll,))


def standings_card(state: TileState, own: Team | None, page: int) -> Card:
    ordered = list(enumerate(in_order(state), 1))
    lines = [_place_line(state.race, *each) for each in ordered] or [_("Nobody has joined yet.")]
    note = _("A square counts once its task is approved.")
    if own:
        place = next(place for place, team in ordered if team == own)
        note = f"{_('Your team is #{place}.', place=place)} {note}"
    return _list_card(state, "standings", lines, page, note)


def rosters_card(state: TileState, members: Mapping[int, Member], page: int) -> Card:
    """Only this page's names are written out, as a race can have thousands."""

    def line(team: Team) -> str:
        names = (markup.name(user, m.name) for user, m in members.items() if m.team == team.number)
        return f"**{teams.team_name(team)}**: {', '.join(names)}"

    if not (playing := sorted(team for team in state.teams.values() if team.members)):
        return _list_card(state, "teams", [_("Nobody has joined yet.")], page)
    longest = MAX_NAME + max(team.members for team in playing) * (markup.NAME_LIMIT + len(", "))
    return _page(state, "teams", playing, line, longest, page)


def tasks_card(state: TileState, page: int) -> Card:
    track = state.track
    lines = [
        f"**{square}**{' 🛑' if square in track.stops else ''} · {markup.plain(task)}"
        for square, task in sorted(track.tasks.items())
    ]
    note = "\n".join(terms_lines(state.race.terms))
    return _list_card(state, "tasks", lines, page, note)


def _list_card(state: TileState, which: str, lines: list[str], page: int, note: str = "") -> Card:
    return _page(state, which, lines, str, max(map(len, lines)), page, note)


def _page(
    state: TileState,
    which: str,
    items: Sequence[T],
    line: Callable[[T], str],
    longest: int,
    page: int,
    note: str = "",
) -> Card:
    call = "tilelist", state.race.id, which
    symbol, name = teams.LISTS[which]
    title = f"{teams.title(state.race, symbol)} · {_(name)}"
    size = min(PAGE_SIZE, max(1, _CHARACTERS_A_PAGE // longest))
    return replace(page_of(title, items, page, call, note, line, size), private=True)


def _place_line(race: TileRace, place: int, team: Team) -> str:
    medal = MEDALS.get(place) if team.members and team.gate is Gate.FINISHED else None
    mark = f" ⚖️ {_('judged by the organiser, who is in it')}" if team.self_judged else ""
    where = teams.whereabouts(race, team)
    return f"{medal or f'**#{place}**'} {teams.team_name(team)} · {where}{mark}"


def on_the_podium(state: TileState) -> list[Team]:
    return [team for team in in_order(state) if team.members and state.race.entries][:MAX_PLAYERS]


def result_card(state: TileState, podium: bytes | None) -> Card:
    """With no podium, nobody ever rolled, or no team was left in it."""
    race = state.race
    if not podium:
        lines = [_("The race was ended, with no result.")]
        return Card(embed=embed(teams.title(race, "🏁"), lines, colour=GREY))
    ordered, tokens = in_order(state), TOKEN_SYMBOLS[: len(on_the_podium(state))]
    lines = [
        f"**{_('The winner is {team}!', team=teams.team_name(ordered[0]))}**",
        *([_("This race went on from a backup.")] if race.restored else []),
        *(
            f"{token or ''} {_place_line(race, place, team)}".strip()
            for place, (team, token) in enumerate(zip_longest(ordered, tokens), 1)
        ),
    ]
    upload = Upload("podium.png", podium, _("A podium, with the winner crowned on its top step."))
    footer = _("/verify {number} checks its dice.", number=race.number)
    replay = Button(_("Replay"), ("racereplay", race.number), emoji="🎞️")
    made = embed(teams.title(race, "🏆"), lines, colour=GOLD, footer=footer, image=upload)
    return Card(embed=made, upload=upload, buttons=(teams.list_buttons(race)[0], replay))


def news_card(state: TileState, *lines: str) -> Card:
    return Card(embed=embed(teams.title(state.race), lines))


def export_card(state: TileState, entries: Sequence[Entry], locale: str) -> Card:
    def row(entry: Entry) -> list[object]:
        team = state.teams[entry.team]
        return [
            f"{datetime.fromtimestamp(entry.at, UTC):%Y-%m-%d %H:%M:%S}",
            as_text(team.name or team.player_name or f"#{team.number}"),
            _(_STEPS[entry.step]),
            as_text(entry.name or ""),
            markup.user(entry.user_id) if entry.user_id else "",
            *(entry.face, entry.start, entry.end),
            *(as_text(each or "") for each in (entry.task, entry.text)),
            "x" if entry.own_team else "",
        ]

    rows: list[Sequence[object]] = [list(map(_, _COLUMNS)), *map(row, entries)]
    file = csv_file(f"tile-race-{state.race.number}", rows, locale)
    return Card(teams.title(state.race), file=file, private=True)
