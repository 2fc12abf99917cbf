"""The post that closes a day. It is silent, because it comes at midnight."""

from collections.abc import Iterator

from bot.chat import markup
from bot.chat.cards import names
from bot.chat.cards import race as races
from bot.chat.cards.card import GOLD, GREY, Card, Upload, embed
from bot.text import tallies
from bot.text.language import _, ngettext
from bot.text.rules import turns_taken
from storage.model.day_report import DayReport, Feat, Headline
from storage.model.race import Field, Race
from storage.scoring import whole_par


def day_card(
    race: Race, field: Field, report: DayReport, streak: int, ping: int | None, board: bytes | None
) -> Card:
    """`ping` is the best finisher, if they are still a member. They are then named in the message's
    content, because a mention in an embed pings nobody."""
    people = [placing.runner for placing in field.leaders] + [who for who, _points in report.week]
    played = ngettext(
        "This server has played {count} day in a row.",
        "This server has played {count} days in a row.",
        streak,
    )
    lines = [races.turnout(race, field), f"🔥 {played}"]
    if not report.best:
        lines[:0] = names.void_note(race) or [f"**{races.outcome(race, field)}**"]
    else:
        lines += races.why_it_does_not_count(race)
        if not ping:
            lines.insert(0, _result(races.runner(report.best, people), field, report))
    if report.headline:
        lines += ["", f"📰 **{_news(race, field, report, report.headline, people)}**"]
    upload = None
    if board:
        upload = Upload("day.png", board, _("The day's board, with the path of the best run."))
    made = embed(
        f"🏆 {races.race_title(race)}",
        lines,
        [(_("The week's top three"), _week(report, people))],
        colour=GOLD if report.best else GREY,
        image=upload,
    )
    return Card(
        content=_result(markup.user(ping), field, report) if ping else None,
        embed=made,
        buttons=(races.play_today(), *races.result_buttons(race)),
        upload=upload,
        pings=(ping,) if ping else (),
        silent=True,
    )


def _result(player: str, field: Field, report: DayReport) -> str:
    turns = turns_taken(len(report.path))
    if field.finished == 1:
        return f"🏁 **{races.only_finisher(player)}** ({turns})"
    return f"🏆 **{_('{player} wins the daily race!', player=player)}** ({turns})"


def _week(report: DayReport, people: markup.People) -> Iterator[str]:
    for place, (member, points) in enumerate(report.week, 1):
        yield f"{races.MEDALS[place]} {races.runner(member, people)} · **{tallies.points(points)}**"


def _news(
    race: Race, field: Field, report: DayReport, news: Headline, people: markup.People
) -> str:
    has_won = news.member == report.best and field.finished > 1
    player = _("The winner") if has_won else races.runner(news.member, people)
    match news.feat:
        case Feat.STREAK:
            return _("{player} reaches a streak of {days} days.", player=player, days=news.number)
        case Feat.NEW_LEADER:
            return _("{player} takes the lead in the week.", player=player)
        case Feat.NEWCOMER:
            return _("{player} is new to the daily race. Welcome!", player=player)
        case Feat.FIRST_WIN:
            return _("It is their first win in a race here!")
        case Feat.PERSONAL_BEST:
            score = tallies.against_par(news.number, whole_par(race))
            return _("{player} sets a personal best: {score}.", player=player, score=score)
