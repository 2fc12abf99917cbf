"""A runner's private messages: the run under way, its result, and its review."""

from collections.abc import Iterator

from babel.dates import format_skeleton
from discord import ButtonStyle

from bot.chat import markup
from bot.chat.cards import names, share
from bot.chat.cards import race as cards
from bot.chat.cards.card import GOLD, GREEN, GREY, Button, Card, Upload, embed
from bot.chat.cards.leaderboard import place_in
from bot.host.games.story import MOST_JUMPS_TOLD
from bot.host.league.table import WeekPlace
from bot.host.races.runs import Progress
from bot.text import events as event_words
from bot.text import picks, position, tallies
from bot.text.language import ENGLISH, N_, _, current_language
from bot.text.review import listed_slips, review_lines
from bot.text.rules import turns_taken
from engine import Game
from engine.analysis.best_play import skill
from engine.chains import shortened
from engine.events import Event
from storage.model.calendar import date_of
from storage.model.race import DAILY, Field, Race
from storage.model.seats import Review
from storage.scoring import earns_points

_SQUARES_SHOWN = 12


def run_title(race: Race) -> str:
    if not race.day:
        return cards.race_title(race)
    language = current_language()
    locale = "en_GB" if language == ENGLISH else language  # Plain "en" puts the month first.
    return _("Daily · {date}", date=format_skeleton("MMMMd", date_of(race.day), locale=locale))


def run_card(
    progress: Progress, game: Game, move: tuple[Event, ...], picture: bytes, deadline: float | None
) -> Card:
    race, run = progress.race, progress.run
    story = [_way(progress), told(move, game)] if move else [aim(game)]
    notes = [
        f"⛳ {cards.par(race)} · {cards.clock_line(race, deadline)}",
        *(cards.why_it_does_not_count(race) if race.restored else ()),
    ]
    title, call = f"🏃 {run_title(race)}", ("pick", run.race_id, len(run.turns))
    return turn_card(title, game, picture, call, story, notes, GREEN)


def turn_card(
    title: str,
    game: Game,
    picture: bytes,
    call: tuple[object, ...],
    story: list[str],
    notes: list[str],
    colour: int,
) -> Card:
    """A turn of a run or of practice. Each throw's button adds its place to `call`."""
    buttons = tuple(
        Button(picks.label(game, pick), (*call, pick.roll.keep), ButtonStyle.primary, "🎲")
        for pick in game.picks
    )
    take_one = N_("Turn {turn}: take one throw.")
    words = take_one if len(buttons) > 1 else N_("Turn {turn}: the throws are all alike.")
    lines = [*story, *picks.lying_out(game), f"**{_(words, turn=game.rolls + 1)}**", *notes]
    upload = _board(game, picture)
    made = embed(title, lines, colour=colour, image=upload)
    return Card(embed=made, buttons=buttons, upload=upload, private=True)


def ended_card(progress: Progress, week: WeekPlace | None = None) -> Card:
    """It has no picture, so that it fits a phone with its buttons."""
    assert progress.placing
    colour = GOLD if progress.placing.finished else GREY
    made = embed(f"🏃 {run_title(progress.race)}", _ending(progress, week), colour=colour)
    return Card(embed=made, buttons=tuple(_afterwards(progress)), private=True)


def review_card(progress: Progress, game: Game, picture: bytes) -> Card:
    """It shows the board, as the review names its squares."""
    lines = review_lines(progress.run.review)
    upload = _board(game, picture)
    made = embed(f"🔍 {run_title(progress.race)}", lines, image=upload)
    return Card(embed=made, buttons=tuple(_try_again(progress)), upload=upload, private=True)


def practice_button() -> Button:
    return Button(_("Practice"), ("practice",), emoji="🎯")


def how_it_ended(finished: bool, turns: int, square: int) -> str:
    if finished:
        return f"**{_('You finished in {turns}!', turns=turns_taken(turns))}**"
    return f"**{_('Your run ended on square {square}.', square=square)}**"


def skill_of(review: Review) -> Iterator[str]:
    """Nothing if no pick mattered, or if the run is from before stakes were stored."""
    if (score := skill(review.turns_lost, review.stakes or 0)) is not None:
        yield _("Skill {skill}", skill=round(score))


def _try_again(progress: Progress) -> Iterator[Button]:
    if progress.lobby.rules.pool:  # Practice does not play the first races, which had `choice`.
        for slip in listed_slips(progress.run.review):
            label = _("Try again: turn {turn}", turn=slip.turn)
            yield Button(label, ("tryagain", progress.race.id, slip.turn), emoji="🎯")


def _board(game: Game, picture: bytes) -> Upload:
    square, size = game.current.square, game.board.size
    alt = _("You are on square {square} of {size}.", square=square, size=size)
    return Upload("board.png", picture, " ".join([alt, *position.on_offer(game)]))


def aim(game: Game) -> str:
    words = _("Reach the last square in the fewest turns. Each button is a throw.")
    if game.rules.pool:
        return words + " " + _("The two that you leave stay for your next turn, so plan ahead.")
    return words


def _way(progress: Progress) -> str:
    squares = ["0", *(str(turn.end) for turn in progress.run.turns)]
    cut = ["⋯"] if len(squares) > _SQUARES_SHOWN else []
    return "👣 " + " › ".join(cut + squares[-_SQUARES_SHOWN:])


def told(move: tuple[Event, ...], game: Game) -> str:
    return event_words.tell(shortened(move, MOST_JUMPS_TOLD), lambda _runner: "🔺", game)


def _in_the_week(week: WeekPlace) -> str:
    place = place_in(week.week, week.place)
    if not week.rival:
        return place
    if not week.points_apart:
        words = N_("{place}, level on points with {player}")
    elif week.place == 1:
        words = N_("{place}, {points} ahead of {player}")
    else:
        words = N_("{place}, {points} behind {player}")
    points = tallies.points(week.points_apart)
    return _(words, place=place, points=points, player=cards.runner(week.rival))


def _ending(progress: Progress, week: WeekPlace | None) -> Iterator[str]:
    race, placing = progress.race, progress.placing
    assert placing
    yield how_it_ended(placing.finished, placing.turns, placing.square)
    yield " · ".join([share.par_line(race, placing), *skill_of(progress.run.review)])
    if progress.points:
        yield "🏅 " + _(
            "**{points}** on `/leaderboard`", points=f"+{tallies.points(progress.points)}"
        )
    if week:
        yield f"📍 {_in_the_week(week)}"
    if progress.run.turns:
        yield share.emoji_row(progress)
    if race.voided:
        yield from names.void_note(race)
    elif race.stopped:
        yield cards.outcome(race, Field())
    elif placing.out_of == 1:
        yield _("Nobody else has run yet.") if race.live else _("Nobody else ran.")
    elif race.live:
        yield _(
            "Your place so far: **{place}** of {runs}.", place=placing.place, runs=placing.out_of
        )
    else:
        yield _("Your place: **{place}** of {runs}.", place=placing.place, runs=placing.out_of)
    if progress.streak:
        yield tallies.days_in_a_row(progress.streak)
    reasons = [] if race.kind.has_channel else list(cards.why_it_does_not_count(race))
    yield from reasons
    would_earn = placing.finished and earns_points(race) and not race.voided
    if progress.points and (reasons or race.stopped):
        yield _("Your points stand.")
    elif would_earn and not progress.points and (race.unranked or race.stopped):
        yield _("A moderator who ends a race, or takes someone out of it, earns no points from it.")
    if progress.next_opens_at:
        when = markup.relative(progress.next_opens_at)
        yield "⏳ " + _("The next daily opens {when}.", when=when)


def _afterwards(progress: Progress) -> Iterator[Button]:
    race, shared = progress.race, progress.run.shared
    if race.kind is DAILY:
        yield Button(_("Share"), ("share", race.id), ButtonStyle.primary, "📣", disabled=shared)
    yield Button(_("Review"), ("runreview", race.id), emoji="🔍")
    if race.kind is DAILY and not race.voided:
        yield Button(_("Standings"), ("standings", race.id), emoji="🏆")
    if race.kind is DAILY:
        yield practice_button()
    if race.kind is DAILY and not progress.next_opens_at:
        yield cards.play_today()
