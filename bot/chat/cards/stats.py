"""A player's statistics."""

from collections.abc import Iterator

from bot.chat.cards.card import GOLD, Button, Card, Menu, embed
from bot.chat.cards.leaderboard import RANKINGS
from bot.text import tallies
from bot.text.language import _, ngettext
from bot.text.rules import dice_words, turns_taken
from bot.text.tallies import days_in_a_row, tally
from engine import Dice
from storage.model.league import Ranking, Stats
from storage.model.race import RaceRecord
from storage.scoring import RUNS_IN_A_SKILL, RUNS_IN_A_TREND, whole_par

_BAR = 10


def _racing(record: RaceRecord, streak: int) -> Iterator[str]:
    if record.races:
        yield f"{tally(record.wins, record.races)[0]} · {tallies.races(record.races)}"
    if record.finals:
        yield "👑 " + _(
            "Finals: {reached} reached, {won} won", reached=record.finals, won=record.titles
        )
    if streak:
        yield days_in_a_row(streak)


def _skill(stats: Stats) -> Iterator[str]:
    if stats.skill is not None:
        yield _(
            "**{skill}/100**, from the latest runs (up to {runs})",
            skill=stats.skill,
            runs=RUNS_IN_A_SKILL,
        )
        if stats.earlier_skill is not None:
            yield _trend(stats.skill - stats.earlier_skill)
    elif stats.personal_best:
        yield _("Shown after three recent finishes in `/daily` or game nights.")
    if best := stats.personal_best:
        score = tallies.against_par(best.turns, whole_par(best))
        yield "⭐ " + _("Personal best: **{score}**", score=score)


def _trend(change: int) -> str:
    arrow = "↗️" if change > 0 else "↘️" if change < 0 else "➡️"
    signed = f"{change:+}" if change else "±0"
    return f"{arrow} " + _(
        "{change} over the last {runs} runs", change=signed, runs=RUNS_IN_A_TREND
    )


def _best_picks(stats: Stats) -> Iterator[str]:
    """Runs are also shown alone, so that weak picks in games cannot hide a solver's runs."""
    yield _fraction(stats.best_picks, stats.picks)
    if 0 < stats.racing.picks < stats.picks:
        yield _("In races: {share}", share=_fraction(stats.racing.best_picks, stats.racing.picks))


def _fraction(part: int, whole: int) -> str:
    return f"{part / whole:.0%} ({part}/{whole})"


def stats_card(stats: Stats, user_id: int, player: str, reader: str | None) -> Card:
    """`reader` names the member who asked. It is None if they asked about themselves."""
    fields = [("🏃 " + _("Races"), list(_racing(stats.racing, stats.daily_streak)))]
    fields.append(("🧠 " + _(RANKINGS[Ranking.SKILL]), list(_skill(stats))))
    if stats.computer_games:
        against = tally(stats.computer_wins, stats.computer_games)
        fields.append(("🤖 " + _("Against computers"), [" · ".join(against)]))
    if stats.picks:
        fields.append(("🎯 " + _("Best picks"), list(_best_picks(stats))))
    footer = _("On this server, in all seasons")
    title = "📊 " + _("Player record")
    made = embed(title, _record(stats, player, reader), fields, colour=GOLD, footer=footer)
    dice = Button(_("Dice"), ("dice", user_id), emoji="🎲")
    return Card(embed=made, buttons=(dice,) if stats.faces else ())


def dice_card(stats: Stats, user_id: int, sides: int | None) -> Card:
    """How often each face came up. It shows one kind of die, so that it fits a phone."""
    kinds = {str(each): dice_words(Dice(1, each)) for each in sorted(stats.faces)}
    if sides not in stats.faces:
        sides = max(stats.faces, key=lambda each: sum(stats.faces[each]))
    made = embed(f"🎲 {kinds[str(sides)]}", _faces(stats.faces[sides]), colour=GOLD)
    menus = (Menu(("dice", user_id), kinds, str(sides)),) if len(kinds) > 1 else ()
    return Card(embed=made, menus=menus, private=True)


def _record(stats: Stats, player: str, reader: str | None) -> Iterator[str]:
    standing = stats.standing
    if not standing.games and not standing.points:
        yield _("{player} has finished no ranked game here yet.", player=player)
        return
    yield f"{player} 🏅 **{tallies.points(standing.points)}**"
    if not standing.games:
        return
    yield f"{_('Ranked games:')} **{' · '.join(tally(standing.wins, standing.games))}**"
    yield "📈 " + _(
        "Wins in a row: {now} now, {best} at best", now=standing.streak, best=standing.best_streak
    )
    if standing.fastest:
        yield f"⚡ {_(RANKINGS[Ranking.FASTEST])}: {turns_taken(standing.fastest)}"
    snakes = ngettext("{count} snake", "{count} snakes", stats.snakes)
    ladders = ngettext("{count} ladder", "{count} ladders", stats.ladders)
    yield f"🐍 {snakes} · 🪜 {ladders}"
    if reader:
        yield "⚔️ " + _(
            "Against {player}: won {won}, lost {lost}",
            player=reader,
            won=stats.beat_reader,
            lost=stats.lost_to_reader,
        )


def _faces(counts: list[int]) -> list[str]:
    most = max(counts) or 1
    return [
        f"`{face:0{len(str(len(counts)))}}` {'▰' * round(_BAR * times / most):▱<{_BAR}} {times}"
        for face, times in enumerate(counts, 1)
    ]
