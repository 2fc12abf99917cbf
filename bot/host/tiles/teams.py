"""What members do in a tile race: join and leave teams, roll, and send proof."""

import unicodedata

from bot.host.actor import Actor
from bot.host.denial import Denied, Why
from bot.host.lookalikes import look_of, spaced
from bot.host.tiles.draft import Draft, next_roll_at
from engine.tiles import ALLOWED, Gate, Step, end_of
from storage.model.tiles import NO_TEAM, Member, Stage, Team, TileRace, TileState

MOST_TEAMS = 100
MAX_NAME = 32
MAX_NOTE = 500
# Two teammates who both type /roll mean one roll, so the second is refused for this many seconds.
_SAME_MOMENT = 3
# Proofs can be replaced for ever, and each is a line in the record.
_MOST_STEPS = 2000
_INSTEAD = {
    Gate.READY: Why.ROLL_FIRST,
    Gate.WORKING: Why.TASK_FIRST,
    Gate.WAITING: Why.PROOF_WAITS,
    Gate.FINISHED: Why.TEAM_FINISHED,
}


def checked_name(typed: str, most: int = MAX_NAME) -> str:
    """A name that starts with # could be taken for a team's number."""
    line = spaced(unicodedata.normalize("NFC", typed))
    name = "".join(each for each in line if each.isprintable() or each == "\u200d").strip()
    is_seen = any(unicodedata.category(each)[0] in "LNPS" for each in name)
    if not is_seen or len(name) > most or name.startswith("#"):
        raise Denied(Why.BAD_NAME, most=most)
    return name


def handle(team: Team) -> str:
    """What is typed to name the team. Someone who plays alone has a number."""
    return team.name or f"#{team.number}"


def team_named(state: TileState, typed: str) -> Team | None:
    wanted = look_of(typed).casefold()
    named = (team for team in state.teams.values() if look_of(handle(team)).casefold() == wanted)
    return next(named, None)


def require_open(race: TileRace) -> None:
    if race.stage not in (Stage.SIGN_UP, Stage.RUNNING):
        raise Denied(Why.TILES_CLOSED)


def join(draft: Draft, actor: Actor, *, team: str | None) -> None:
    race, member = draft.race, draft.state.members.get(actor.user_id)
    require_open(race)
    if actor.user_id in draft.state.banned:
        raise Denied(Why.BANNED)
    is_late = race.stage is Stage.RUNNING and (member or team)
    if is_late or not race.terms.sign_up or (member and member.left):
        raise Denied(Why.TEAMS_ARE_FIXED)
    put_in_team(draft, actor.user_id, actor.name, team)


def put_in_team(draft: Draft, user_id: int, name: str | None, typed: str | None) -> None:
    """Founds the team if it is new. With no name typed, the member plays alone."""
    state, old = draft.state, draft.state.team_of(user_id)
    team = team_named(state, typed) if typed else None
    is_alone = typed is None or (team and team.player == user_id)
    team_name = None if is_alone else checked_name(typed or "")
    if old and (old.name is None if is_alone else old == team):
        raise Denied(Why.IN_THAT_TEAM)
    if team and team.members >= draft.race.terms.team_size:
        raise Denied(Why.TEAM_FULL, most=draft.race.terms.team_size)
    take_out(draft, user_id)
    if not team:
        if len(state.teams) >= MOST_TEAMS:
            raise Denied(Why.TOO_MANY_TEAMS, most=MOST_TEAMS)
        team = Team(max(state.teams, default=0) + 1, team_name, arrived_at=draft.clock)
        team = team if team_name else team._replace(player=user_id, player_name=name)
    draft.keep(team._replace(members=team.members + 1))
    state.members[user_id] = Member(team.number, name=name)


def take_out(draft: Draft, user_id: int) -> None:
    """Before the start, a team with no member left goes. After it, the team stays, and is out."""
    state = draft.state
    if not (team := state.team_of(user_id)):
        return
    has_started = draft.race.stage is not Stage.SIGN_UP
    draft.keep(team._replace(members=team.members - 1))
    if team.members == 1 and not has_started:
        del state.teams[team.number]
    state.members[user_id] = Member(team.number if has_started else NO_TEAM, left=True)


def leave(draft: Draft, actor: Actor) -> None:
    team = _own_team(draft.state, actor)
    if team.gate is Gate.FINISHED and team.members == 1:
        raise Denied(Why.TEAM_FINISHED)  # It would be out, and lose its place.
    take_out(draft, actor.user_id)
    if draft.race.stage is Stage.SIGN_UP:
        del draft.state.members[actor.user_id]


def team_that_may(
    step: Step, state: TileState, actor: Actor, button: tuple[int, int] | None = None
) -> Team:
    """The member's team, if it may take this step now. A `button` has a team's number and step."""
    require_open(state.race)
    team = _own_team(state, actor)
    if state.race.stage is Stage.SIGN_UP:
        raise Denied(Why.TILES_NOT_STARTED)
    if state.race.paused_at is not None:
        raise Denied(Why.TILES_PAUSED)
    if actor.user_id in state.banned:
        raise Denied(Why.BANNED)
    if button and button != (team.number, team.step):
        raise Denied(Why.TEAM_HAS_MOVED_ON if button[0] == team.number else Why.NOT_YOUR_TEAM)
    if step not in ALLOWED[team.gate]:
        raise Denied(_INSTEAD[team.gate])
    return team


def roll(draft: Draft, actor: Actor, *, button: tuple[int, int] | None = None) -> None:
    team = team_that_may(Step.ROLL, draft.state, actor, button)
    if not button and team.rolled_at is not None and draft.clock < team.rolled_at + _SAME_MOMENT:
        raise Denied(Why.JUST_ROLLED)
    if draft.now < (moment := next_roll_at(draft.race, team)):
        raise Denied(Why.MUST_WAIT, when=f"<t:{round(moment)}:R>")
    team = team._replace(came_from=team.square, came_from_at=team.arrived_at, rolled_at=draft.clock)
    _throw(Step.ROLL, draft, actor, team)


def first_roll(draft: Draft, actor: Actor) -> None:
    """The start's button is for every team, so it cannot carry a team's step."""
    roll(draft, actor, button=(_own_team(draft.state, actor).number, 0))


def may_reroll(race: TileRace, team: Team) -> bool:
    """After a moderator's move there is no roll to take back."""
    has_one = team.rerolls < race.terms.rerolls
    return has_one and Step.REROLL in ALLOWED[team.gate] and not team.was_moved


def reroll(draft: Draft, actor: Actor, *, button: tuple[int, int]) -> None:
    team = team_that_may(Step.REROLL, draft.state, actor, button)
    if not may_reroll(draft.race, team):
        raise Denied(Why.NO_REROLL)
    _throw(Step.REROLL, draft, actor, team._replace(rerolls=team.rerolls + 1))


def submit(draft: Draft, actor: Actor, *, note: str | None, button: tuple[int, int]) -> None:
    team = team_that_may(Step.SUBMIT, draft.state, actor, button)
    if team.step >= _MOST_STEPS:
        raise Denied(Why.TOO_MANY_PROOFS)
    task = draft.state.track.tasks[team.square]
    draft.take(Step.SUBMIT, team, actor, team.square, task=task, text=note)


def _throw(step: Step, draft: Draft, actor: Actor, team: Team) -> None:
    face = draft.throw(team)
    square = end_of(draft.state.track.roll(team.came_from, face))
    moved = team._replace(
        square=square, arrived_at=draft.clock, throws=team.throws + 1, was_moved=False
    )
    draft.take(step, moved, actor, team.came_from, face=face)


def _own_team(state: TileState, actor: Actor) -> Team:
    if team := state.team_of(actor.user_id):
        return team
    may_join = state.race.terms.sign_up and actor.user_id not in state.members
    raise Denied(Why.NO_TEAM if may_join else Why.TEAMS_ARE_FIXED)
