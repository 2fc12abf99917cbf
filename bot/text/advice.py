"""The advice that follows a refusal: something this member can do, or whom they are waiting for."""

from collections.abc import Iterator

from bot.host.denial import Denied, Why
from bot.host.next_steps import Can, NextSteps
from bot.text.events import Namer
from bot.text.language import N_, _
from engine import Game, Phase, Reason, Refusal
from engine.events import PauseCause
from storage.model.match import CHALLENGE, FINAL

_HOW = {
    Can.OPEN_HERE: N_("Open a game with `/newgame`."),
    Can.OPEN_ELSEWHERE: N_("You can open your own in another channel or thread."),
    Can.RUN: N_("A race is on: press **Play** on its card, or use `/roll`."),
    Can.WATCH: N_("`/status` shows the board."),
    Can.JOIN: N_("Take a seat with `/join`."),
    Can.ADD_COMPUTER: N_("Wait for someone to join, or add a computer with `/addbot`."),
    Can.START: N_("Start the game with `/start`."),
    Can.START_OWN_LOBBY: N_("It is your lobby, and it is ready. Start it with `/start`."),
    Can.RESUME: N_("Carry on with `/resume`."),
}
_GET_GOING = (Can.START, Can.ADD_COMPUTER, Can.JOIN)
_FIND_A_GAME = (Can.JOIN, Can.RUN, Can.OPEN_HERE, Can.WATCH)
# For each refusal, the possible advice in order. The first that the member can follow is given.
_ADVISED: dict[Reason | Why, tuple[Can, ...]] = {
    Reason.NOT_STARTED: _GET_GOING,
    Reason.ALREADY_STARTED: (Can.WATCH,),
    Reason.PAUSED: (Can.RESUME,),
    Reason.NOT_PAUSED: (),
    Reason.FINISHED: _FIND_A_GAME,
    Reason.ALREADY_SEATED: _GET_GOING,
    Reason.NOT_SEATED: _FIND_A_GAME,
    Reason.LOBBY_FULL: (Can.START, Can.OPEN_ELSEWHERE),
    Reason.TOO_FEW_PLAYERS: _GET_GOING,
    Reason.NOT_YOUR_TURN: (),
    Why.NO_GAME: (Can.RUN, Can.OPEN_HERE),
    Why.GAME_HERE: (Can.START_OWN_LOBBY, Can.JOIN, Can.RESUME, Can.OPEN_ELSEWHERE, Can.WATCH),
    Why.OLD_BUTTON: (Can.WATCH, Can.OPEN_HERE),
    Why.DAMAGED: (Can.OPEN_HERE,),
    Why.LOBBY_WORN_OUT: (Can.START, Can.OPEN_ELSEWHERE),
    Why.NOT_YOUR_REMATCH: _FIND_A_GAME,
    Why.TARGET_NOT_SEATED: (Can.WATCH,),
}
_PAUSES = {
    PauseCause.HOST: N_("{host} or a moderator can resume it."),
    PauseCause.MODERATOR: N_("A moderator can resume it."),
    PauseCause.SLEEP: N_("Any of its players can resume it."),
}


def is_advised(no: Exception) -> bool:
    return isinstance(no, Refusal) or (
        isinstance(no, Denied) and no.why in {*_ADVISED, Why.HOST_ONLY}
    )


def advice(cause: Reason | Why, steps: NextSteps, name: Namer) -> Iterator[str]:
    match, doable = steps.match, [each for each in _ADVISED.get(cause, ()) if each in steps.can]
    if doable:
        yield _(_HOW[doable[0]])
    elif match and cause is Why.HOST_ONLY:
        yield _("The host is {host}.", host=name(match.seats.host))
    elif match and match.kind is FINAL and not match.started and cause in _ADVISED:
        yield _("The final starts by itself.")
    elif match and match.kind is CHALLENGE and cause in _ADVISED:
        yield _("It starts when {player} accepts.", player=name(match.challenged))
    elif match and cause in _ADVISED:
        yield _waiting_for(match.game, name(match.seats.host), name)


def _waiting_for(game: Game, host: str, name: Namer) -> str:
    if game.pause_cause:
        return _(_PAUSES[game.pause_cause], host=host)
    if game.phase is Phase.WAITING:
        return _("{host} starts it.", host=host)
    return _("{player} rolls next.", player=name(game.current.id))
