"""What moderators do in a tile race. The service has checked that the actor is one."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bot.host.actor import Actor
from bot.host.denial import Denied, Why
from bot.host.tiles import teams
from bot.host.tiles.draft import Draft, ends_at, standing
from engine.tiles import Step, end_of
from storage.model.tiles import Stage, Team, TileState

MAX_RACE_NAME = 60
MOST_DAYS, MOST_REROLLS, LONGEST_WAIT = 120, 20, 168


def start(draft: Draft, actor: Actor) -> None:
    if draft.race.stage is not Stage.SIGN_UP:
        raise Denied(Why.TILES_STARTED)
    if not draft.state.teams:
        raise Denied(Why.NO_TEAMS)
    draft.change(stage=Stage.RUNNING, start_id=actor.interaction_id, started_at=draft.now)


def pause(draft: Draft, _actor: Actor) -> None:
    teams.require_open(draft.race)
    _require_started(draft)
    if draft.race.paused_at is not None:
        raise Denied(Why.TILES_PAUSED)
    draft.change(paused_at=draft.now)


def resume(draft: Draft, _actor: Actor) -> None:
    if draft.race.paused_at is None:
        raise Denied(Why.TILES_NOT_PAUSED)
    draft.resume()


def end(draft: Draft, _actor: Actor, *, stage: Stage) -> None:
    """`stage` is the one that was confirmed, so that a second click approves no proofs."""
    if draft.race.stage is not stage:
        raise Denied(Why.TILES_STARTED if draft.race.stage is Stage.RUNNING else Why.TILES_CLOSED)
    draft.end_stage()


def place(draft: Draft, actor: Actor, *, user_id: int, name: str | None, team: str) -> None:
    teams.require_open(draft.race)
    own = draft.state.members.get(actor.user_id)
    if user_id == actor.user_id and own and own.team and draft.race.stage is Stage.RUNNING:
        _is_own(draft.state, actor, draft.state.teams[own.team])  # Or they could then judge it.
    if user_id in draft.state.banned:
        raise Denied(Why.RIVAL_CANNOT_PLAY)
    teams.put_in_team(draft, user_id, name, team)


def unseat(draft: Draft, _actor: Actor, *, user_id: int) -> None:
    if not draft.state.team_of(user_id):
        raise Denied(Why.TARGET_HAS_NO_TEAM)
    teams.take_out(draft, user_id)


def is_waiting(state: TileState, proof: int) -> bool:
    return state.race.live and any(team.proof == proof for team in state.teams.values())


def team_to_judge(state: TileState, actor: Actor, proof: int) -> Team:
    if not is_waiting(state, proof):
        raise Denied(Why.PROOF_IS_SETTLED)
    team = next(team for team in state.teams.values() if team.proof == proof)
    _is_own(state, actor, team)
    return team


def judge(draft: Draft, actor: Actor, *, proof: int, step: Step) -> None:
    team = team_to_judge(draft.state, actor, proof)
    _act_on(step, draft, actor, team, team.square, proof=proof)


def move(draft: Draft, actor: Actor, *, team: str, square: int) -> None:
    _require_started(draft)
    if not (found := teams.team_named(draft.state, team)):
        raise Denied(Why.NO_SUCH_TEAM)
    _require_on_board(draft, square)
    came_from, since = standing(found)
    moved = found._replace(
        square=end_of(draft.state.track.put(found.square, square)),
        arrived_at=draft.clock,
        came_from=came_from,
        came_from_at=since,
        was_moved=True,
    )
    _act_on(Step.MOVE, draft, actor, moved, found.square)


def edit(
    draft: Draft, actor: Actor, *, terms: Mapping[str, Any], square: int | None, task: str | None
) -> None:
    teams.require_open(draft.race)
    if (square is None) == bool(task) or not (terms or task):
        raise Denied(Why.NOTHING_TO_EDIT)
    if "approval" in terms and (own := draft.state.team_of(actor.user_id)) and own.proof:
        _is_own(draft.state, actor, own)  # The change could approve that proof.
    draft.change(terms=replace(draft.race.terms, **terms))
    if ends_at(draft.race) <= (draft.race.paused_at or draft.now):
        raise Denied(Why.DEADLINE_HAS_PASSED)
    if square is not None and task:
        track = draft.state.track
        _require_on_board(draft, square)
        if track.board.starts_jump(square):
            raise Denied(Why.NO_TASK_ON_A_JUMP)
        draft.state.track = replace(track, tasks={**track.tasks, square: task})
        draft.change(edition=draft.race.edition + 1)


def _act_on(step: Step, draft: Draft, actor: Actor, team: Team, start: int, **facts: Any) -> None:
    own = _is_own(draft.state, actor, team)
    team = team._replace(self_judged=team.self_judged or own)
    draft.take(step, team, actor, start, text=actor.reason, own_team=own, **facts)


def _is_own(state: TileState, actor: Actor, team: Team) -> bool:
    """It is refused unless the actor is the organiser. Leaving the team first does not help."""
    member = state.members.get(actor.user_id)
    own = member is not None and member.team == team.number
    if own and actor.user_id != state.race.organiser:
        raise Denied(Why.OWN_TEAM)
    return own


def _require_started(draft: Draft) -> None:
    if draft.race.stage is Stage.SIGN_UP:
        raise Denied(Why.TILES_NOT_STARTED)


def _require_on_board(draft: Draft, square: int) -> None:
    if not 1 <= square <= (size := draft.state.track.board.size):
        raise Denied(Why.NO_SUCH_SQUARE, most=size)
