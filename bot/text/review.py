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
    for slip in sorted(review.costliest, key=lambda slip: slip.turn):
        yield from slip_lines(slip)
    if (untold := review.picks - review.best_picks - len(review.costliest)) > 0:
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


def slip_lines(slip: Slip) -> Iterator[str]:
    yield "🔸 " + _(
        "Turn {turn}, on {square}: you took **{kept}**. Better was **{best}**.",
        turn=slip.turn,
        square=slip.square,
        kept=way(slip.kept, slip.marks, slip.end),
        best=way(slip.best, slip.best_marks, slip.best_end),
    )
    why = _why(slip.kept, slip.best, slip.lesson or Lesson(Point.BETTER_PLACE))
    told = _("{reason}: {saving}.", reason=why, saving=_saving(slip.turns_lost))
    # Advice to take a snake looks like a mistake, unless it is said to be meant.
    on_purpose = SnakeHit.__name__ in {*slip.best_marks} - {*slip.marks}
    yield f"{_('Yes, down the snake!')} {told}" if on_purpose else told


def reason(kept: Faces, best: Faces, lesson: Lesson) -> str:
    return _why(kept, best, lesson) + "."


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


def _why(kept: Faces, best: Faces, lesson: Lesson) -> str:
    line = [dice(faces) for faces in (best, *lesson.then)]
    plan = _(_PLANS[len(line) - 1], **dict(zip(("first", "second", "third"), line, strict=False)))
    jump = _(_JUMPS[lesson.jump.kind], square=lesson.jump.start) if lesson.jump else ""
    words = (_AFTER_PASSING if lesson.passed else _REASONS)[lesson.point]
    return _(words, kept=dice(kept), plan=plan, jump=jump)


def _saving(turns: float) -> str:
    if not round(turns):
        return _("a little quicker")
    return ngettext("about {count} turn quicker", "about {count} turns quicker", round(turns))
