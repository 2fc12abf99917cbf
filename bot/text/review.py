"""The review of a player's picks: what each slip cost, and why another pick was better."""

from collections.abc import Iterator

from bot.text.events import dice
from bot.text.language import N_, _, ngettext
from bot.text.picks import way
from engine import JumpKind
from engine.analysis.lessons import Lesson, Point
from engine.dice import Faces
from engine.events import SnakeHit
from storage.model.seats import Review, Slip

_JUMPS = {
    JumpKind.SNAKE: N_("the snake on {square}"),
    JumpKind.LADDER: N_("the ladder on {square}"),
    JumpKind.CROCODILE: N_("the crocodile on {square}"),
    JumpKind.TRAMPOLINE: N_("the trampoline on {square}"),
}
_PLANS = (
    N_("The {first}"),
    N_("The {first} and then the {second}"),
    N_("The {first}, the {second} and then the {third}"),
)
_REASONS = {
    Point.WIN: N_("{plan} would have finished"),
    Point.LADDER: N_("{plan} would have reached {jump}"),
    Point.SNAKE: N_("The {kept} ran into {jump}. {plan} would have missed it"),
    Point.LADDER_AHEAD: N_("{plan} would have stopped within reach of {jump}"),
    Point.SNAKE_AHEAD: N_("The {kept} stopped within reach of {jump}. {plan} was safer"),
    Point.FURTHER: N_("{plan} would have gone further"),
    Point.BETTER_THROWS: N_("{plan} would have saved better throws for the next turns"),
    Point.BETTER_PLACE: N_("{plan} would have led to better chances from there"),
}
_AFTER_PASSING = {
    Point.LADDER: N_("The {kept} took you past {jump}. {plan} would have reached it"),
    Point.LADDER_AHEAD: N_("The {kept} took you past {jump}. {plan} would have kept it in reach"),
}
# By whether the chance is the rival's, and whether the jump goes down.
_CHANCES = {
    (False, False): N_("If you took the {throw}, your chance of reaching {jump} was {chance}"),
    (False, True): N_("If you took the {throw}, your chance of running into {jump} was {chance}"),
    (True, False): N_(
        "If you took the {throw}, your rival's chance of reaching {jump} was {chance}"
    ),
    (True, True): N_(
        "If you took the {throw}, your rival's chance of running into {jump} was {chance}"
    ),
}
# A slip that cost fewer turns than this is counted, but not listed.
_WORTH_TELLING = 0.15
_HARDLY_EVER = 0.05


def review_line(review: Review) -> str:
    lost = round(review.turns_lost, 1)
    parts = [
        _("best picks {best}/{picks}", best=review.best_picks, picks=review.picks),
        *([_("turns lost {lost}", lost=lost)] if lost else []),
        _("luck {luck}", luck=f"{round(review.luck, 1) + 0:+.1f}"),
    ]
    return " · ".join(parts)


def review_lines(review: Review) -> Iterator[str]:
    yield f"**{review_line(review)}**"
    listed = listed_slips(review)
    for slip in listed:
        yield from slip_lines(slip)
    if review.costliest and not listed:
        yield _("None of your picks cost enough to matter.")
    elif (untold := review.picks - review.best_picks - len(listed)) > 0:
        yield ngettext(
            "{count} more weak pick cost less.", "{count} more weak picks cost less.", untold
        )
    if not review.picks:
        yield _("You made no pick in this game.")
    elif not review.costliest:
        yield ngettext(
            "Your {count} pick was the best.",
            "All {count} of your picks were the best.",
            review.picks,
        )
    yield _luck(round(review.luck))


def listed_slips(review: Review) -> list[Slip]:
    """The costliest that matter, in the order of play."""
    slips = (slip for slip in review.costliest if slip.turns_lost >= _WORTH_TELLING)
    return sorted(slips, key=lambda slip: slip.turn)


def slip_lines(slip: Slip) -> Iterator[str]:
    yield "🔸 " + _(
        "Turn {turn}, on {square}: you took **{kept}**. Better was **{best}**.",
        turn=slip.turn,
        square=slip.square,
        kept=way(slip.kept, slip.marks, slip.end),
        best=way(slip.best, slip.best_marks, slip.best_end),
    )
    why = reason(slip.kept, slip.best, slip.lesson or Lesson(Point.BETTER_PLACE))
    told = f"{why} {_cost(slip.turns_lost)}"
    # Advice to take a snake looks like a mistake, unless it is said to be meant.
    on_purpose = SnakeHit.__name__ in {*slip.best_marks} - {*slip.marks}
    yield f"{_('Yes, down the snake!')} {told}" if on_purpose else told


def reason(kept: Faces, best: Faces, lesson: Lesson) -> str:
    """Why `best` was the better pick, as whole sentences."""
    return " ".join(_("{sentence}.", sentence=each) for each in _sentences(kept, best, lesson))


def _luck(turns: int) -> str:
    if not turns:
        return _("Your throws were about average.")
    if turns > 0:
        return ngettext(
            "Good throws saved you about {count} turn.",
            "Good throws saved you about {count} turns.",
            turns,
        )
    return ngettext(
        "Bad throws cost you about {count} turn.",
        "Bad throws cost you about {count} turns.",
        -turns,
    )


def _sentences(kept: Faces, best: Faces, lesson: Lesson) -> Iterator[str]:
    """Each without its full stop."""
    point, jump = lesson.point, _jumps(lesson)
    if point in (Point.LADDER_CHANCE, Point.SNAKE_CHANCE, Point.FINISH_CHANCE):
        picks = zip(lesson.chances, (dice(kept), dice(best)), strict=True)
        (low, other), (high, throw) = sorted(picks)
        yield _chance_of(lesson, throw=throw, jump=jump, chance=_about(high))
        yield _("If you took the {throw}, it was {chance}", throw=other, chance=_about(low))
        return
    if point is Point.GIFT:
        yield _(
            "The {kept} left your rival the {throw}, and with it {jump}",
            kept=dice(kept),
            throw=dice(lesson.then[0]),
            jump=jump or _("the win"),
        )
    elif point is Point.BETTER_THROWS and lesson.theirs:
        yield _("The {throw} would have left your rival worse throws", throw=dice(best))
    else:
        line = [dice(faces) for faces in (best, *lesson.then)]
        names = dict(zip(("first", "second", "third"), line, strict=False))
        words = (_AFTER_PASSING if lesson.passed else _REASONS)[point]
        yield _(words, kept=dice(kept), plan=_(_PLANS[len(line) - 1], **names), jump=jump)
    if point in (Point.LADDER, Point.GIFT) and min(lesson.chances, default=0) >= _HARDLY_EVER:
        throw, chance = dice(best if lesson.theirs else kept), _about(min(lesson.chances))
        yield _chance_of(lesson, throw=throw, jump=jump, chance=chance)


def _chance_of(lesson: Lesson, **values: str) -> str:
    if lesson.jump:
        return _(_CHANCES[lesson.theirs, lesson.point is Point.SNAKE_CHANCE], **values)
    if lesson.theirs:
        return ngettext(
            "If you took the {throw}, your rival's chance of finishing in {count} move was "
            "{chance}",
            "If you took the {throw}, your rival's chance of finishing within {count} moves was "
            "{chance}",
            lesson.within,
            **values,
        )
    return ngettext(
        "If you took the {throw}, your chance of finishing in {count} more move was {chance}",
        "If you took the {throw}, your chance of finishing within {count} more moves was {chance}",
        lesson.within,
        **values,
    )


def _jumps(lesson: Lesson) -> str:
    names = [_(_JUMPS[j.kind], square=j.start) for j in (lesson.jump, lesson.other) if j]
    if len(names) > 1:
        return _("{one} or {other}", one=names[0], other=names[1])
    return "".join(names)


def _about(chance: float) -> str:
    """To the nearest tenth, as the figure comes from a sample of games."""
    if chance < _HARDLY_EVER:
        return _("under 5%")
    if chance >= 1 - _HARDLY_EVER:
        return _("over 95%")
    return _("about {percent}%", percent=10 * int(10 * chance + 0.5))


def _cost(turns: float) -> str:
    if not round(turns):
        return _("Your pick cost less than a turn.")
    return ngettext(
        "Your pick cost about {count} turn.", "Your pick cost about {count} turns.", round(turns)
    )
