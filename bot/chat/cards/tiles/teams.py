"""What a team sees: its move, its task, and where it stands."""

from collections.abc import Iterator
from dataclasses import replace

from discord import ButtonStyle

from bot.chat import markup
from bot.chat.cards.card import GOLD, GREEN, Button, Card, Upload, embed
from bot.chat.cards.race import runner
from bot.host.tiles.draft import ends_at, in_order, may_be_passed, next_roll_at, standing
from bot.host.tiles.teams import may_reroll
from bot.picture import TOKEN_SYMBOLS
from bot.text import events as event_words
from bot.text.language import N_, _
from engine import Game
from engine.chains import shortened
from engine.tiles import RULES, Gate, Step
from storage.model.race import Runner
from storage.model.tiles import Entry, Stage, Team, TileRace, TileState

LISTS = {
    "standings": ("🏆", N_("Standings")),
    "teams": ("👥", N_("Teams")),
    "tasks": ("📝", N_("Tasks")),
}
_LEADERS = 5
_JOINABLE = (Stage.SIGN_UP, Stage.RUNNING)
_MOST_JUMPS_TOLD = 6
_GATE_SYMBOLS = {Gate.READY: "🎲", Gate.WORKING: "📝", Gate.WAITING: "⏳", Gate.FINISHED: "🏁"}
_STAGES = {
    Stage.SIGN_UP: N_("Sign-up is open. A moderator starts the race with `/start`."),
    Stage.RUNNING: N_("The race ends {when}."),
    Stage.JUDGING: N_("The race has closed. Proofs that still wait are approved {when}."),
    Stage.OVER: N_("The race is over."),
}


def title(race: TileRace, symbol: str = "🗺️") -> str:
    return f"{symbol} {markup.plain(race.name)}"


def team_name(team: Team) -> str:
    return markup.plain(team.name) if team.name else runner(Runner(team.player, team.player_name))


def author(entry: Entry) -> str:
    return runner(Runner(entry.user_id, entry.name))


def stage_line(race: TileRace) -> str:
    if race.paused_at is not None:
        return "⏸️ " + _("Paused until a moderator resumes it.")
    symbol = "📅" if race.live else "🏁"
    return f"{symbol} {_(_STAGES[race.stage], when=markup.relative(ends_at(race)))}"


def whereabouts(race: TileRace, team: Team) -> str:
    if not team.members:
        return _("out")
    if team.gate is Gate.FINISHED:
        return f"🏁 {_('finished')}"
    if not race.live:
        return _("square {square}", square=standing(team)[0])
    return f"{_('square {square}', square=team.square)} {_GATE_SYMBOLS[team.gate]}"


def task_line(square: int, task: str) -> str:
    return f"📝 **{_('Square {square}:', square=square)}** {markup.plain(task)}"


def with_tokens(state: TileState, team: Team | None) -> list[Team]:
    """The teams that a picture shows as tokens: the leaders, and this one."""
    leaders = [each for each in in_order(state) if each.members][:_LEADERS]
    return leaders if not team or team in leaders else [*leaders, team]


def board_upload(state: TileState, picture: bytes) -> Upload:
    return Upload(
        "board.png", picture, _("A board of {size} squares.", size=state.track.board.size)
    )


def move_card(state: TileState, entry: Entry, picture: bytes, now: float) -> Card:
    """For a roll, a reroll or a moderator's move."""
    team = state.teams[entry.team]
    if entry.face:
        happened = shortened(state.track.roll(entry.start, entry.face), _MOST_JUMPS_TOLD)
        name, game = f"**{team_name(team)}**", Game(state.track.board, RULES)
        lines = [event_words.tell(happened, lambda _team: name, game)]
        if any(entry.start < stop < entry.start + entry.face for stop in state.track.stops):
            lines.append("🛑 " + _("Every team stops on this square."))
    else:
        words = N_("{player} moved **{team}** from {start} to {end}.")
        values = {"start": entry.start, "end": entry.end}
        lines = [_(words, player=author(entry), team=team_name(team), **values)]
        lines += remarks_on(entry)
    if entry.step is Step.REROLL:
        lines.insert(0, "🔄 " + _("{player} spent a reroll.", player=author(entry)))
    return _team_card(state, team, lines, picture, now)


def status_card(state: TileState, team: Team | None, picture: bytes, now: float) -> Card:
    if team:
        lines = [f"**{team_name(team)}** · {whereabouts(state.race, team)}", stage_line(state.race)]
    else:
        lines = [_("You have no team in this race."), stage_line(state.race)]
        lines += [how_to_join(state.race)] if state.race.stage in _JOINABLE else []
    card = _team_card(state, team, lines, picture, now)
    return replace(card, buttons=(*card.buttons, *list_buttons(state.race)), private=True)


def how_to_join(race: TileRace) -> str:
    if not race.terms.sign_up:
        return _("A moderator puts you in a team.")
    if race.stage is Stage.SIGN_UP:
        return _("`/join team:` joins a team or founds one. With no team, you play alone.")
    return _("You can still begin alone, with `/join`.")


def remarks_on(entry: Entry) -> Iterator[str]:
    """What a moderator's verdict or move comes with."""
    if entry.text:
        yield _("Reason: {reason}", reason=markup.plain(entry.text))
    if entry.own_team:
        yield "⚖️ " + _("The organiser is in this team.")


def what_next(state: TileState, team: Team, now: float) -> Iterator[str]:
    race = state.race
    if team.gate is Gate.FINISHED:
        words = N_("**{team}** has finished, and is **#{place}**!")
        if may_be_passed(state, team):
            words = N_("**{team}** has finished! Its place depends on a proof that still waits.")
        yield "🏁 " + _(words, team=team_name(team), place=in_order(state).index(team) + 1)
    elif race.stage is not Stage.RUNNING:
        return
    elif team.gate is Gate.READY:
        moment = next_roll_at(race, team)
        when = markup.relative(moment)
        yield "🎲 " + (_("Roll again {when}.", when=when) if moment > now else _("Ready to roll."))
    else:
        yield task_line(team.square, state.track.tasks[team.square])
        if team.gate is Gate.WAITING:
            yield "⏳ " + _("The proof is waiting for a verdict.")


def team_buttons(race: TileRace, team: Team) -> tuple[Button, ...]:
    which = race.id, team.number, team.step
    if race.stage is not Stage.RUNNING or team.gate is Gate.FINISHED:
        return ()
    if team.gate is Gate.READY:
        return (Button(_("Roll"), ("tileroll", *which), ButtonStyle.primary, "🎲"),)
    label = _("Send proof") if team.gate is Gate.WORKING else _("Replace proof")
    buttons = [Button(label, ("tileproof", *which), ButtonStyle.success, "📸")]
    if may_reroll(race, team):
        left = _("Reroll ({count} left)", count=race.terms.rerolls - team.rerolls)
        buttons.append(Button(left, ("tilereroll", *which), emoji="🔄"))
    return tuple(buttons)


def list_buttons(race: TileRace) -> tuple[Button, ...]:
    return tuple(
        Button(_(name), ("tilelist", race.id, which), emoji=symbol)
        for which, (symbol, name) in LISTS.items()
    )


def _team_card(
    state: TileState, team: Team | None, lines: list[str], picture: bytes, now: float
) -> Card:
    places = {each.number: place for place, each in enumerate(in_order(state), 1)}
    legend = [
        f"{token} **#{places[each.number]}** {team_name(each)} · {whereabouts(state.race, each)}"
        for token, each in zip(TOKEN_SYMBOLS, with_tokens(state, team), strict=False)
    ]
    upload = board_upload(state, picture)
    made = embed(
        title(state.race),
        [*lines, *(what_next(state, team, now) if team else ())],
        [(_("Leaders"), legend)],
        colour=GOLD if team and team.gate is Gate.FINISHED else GREEN,
        image=upload,
        inline=False,
    )
    return Card(embed=made, upload=upload, buttons=team_buttons(state.race, team) if team else ())
