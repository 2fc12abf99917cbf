"""A tile race while one request or timer works on it, and what time alone does to a race."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from bot.host.actor import Actor
from bot.host.runtime.bot_time import HOUR
from engine import Roller
from engine.tiles import RULES, Gate, Step, gate_after
from storage.model.calendar import DAY
from storage.model.tiles import Approval, Entry, News, Notice, Stage, Team, TileRace, TileState

SIGN_UP_DAYS = 30
JUDGING_DAYS = 2
# After this long a proof is approved with `auto`, and otherwise the organiser is reminded of it.
PROOF_HOURS = 12
_APPROVED_AFTER = {Approval.HONOUR: 0, Approval.AUTO: PROOF_HOURS * HOUR}


def ends_at(race: TileRace) -> float:
    """When its present stage ends, unless it is paused before then."""
    if race.closed_at is not None:
        return race.closed_at + JUDGING_DAYS * DAY
    if race.started_at is not None:
        return race.started_at + race.terms.days * DAY + race.paused_for
    return race.opened_at + SIGN_UP_DAYS * DAY


def next_roll_at(race: TileRace, team: Team) -> float:
    if team.rolled_at is None:
        return 0
    return team.rolled_at + race.terms.wait * HOUR + race.paused_for


def waiting(state: TileState) -> list[Team]:
    """The teams whose proofs wait, the oldest first."""
    teams = (team for team in state.teams.values() if team.gate is Gate.WAITING and team.members)
    return sorted(teams, key=lambda team: team.submitted_at)


def standing(team: Team) -> tuple[int, float]:
    """The square that a team is placed by, and when it got there."""
    is_earned = team.gate in (Gate.READY, Gate.FINISHED) or team.square < team.came_from
    return (team.square, team.arrived_at) if is_earned else (team.came_from, team.came_from_at)


def in_order(state: TileState) -> list[Team]:
    """Best first. Teams with no member left come last."""

    def place(team: Team) -> tuple[float, ...]:
        square, since = standing(team)
        finished = team.gate is Gate.FINISHED
        return not team.members, not finished, team.finished_at or 0, -square, since, team.number

    return sorted(state.teams.values(), key=place)


def may_be_passed(state: TileState, finisher: Team) -> bool:
    """Whether another team sent its last proof earlier, and has no verdict yet."""
    return any(
        team.square == finisher.square and team.submitted_at < (finisher.finished_at or 0)
        for team in waiting(state)
    )


class Draft:
    """`now` is by Discord's clock, and `clock` by the race's."""

    def __init__(self, state: TileState, now: float, roller: Callable[[str, str], Roller]) -> None:
        self.state = state
        self.now = now
        self._roller = roller

    @property
    def race(self) -> TileRace:
        return self.state.race

    @property
    def clock(self) -> float:
        return self.race.clock(self.now)

    def change(self, **values: Any) -> None:
        self.state.race = replace(self.race, **values)

    def keep(self, team: Team) -> None:
        self.state.teams[team.number] = team

    def announce(self, news: News, entry: int = 0) -> None:
        self.state.notices.append(Notice(self.race.id, news, entry))

    def throw(self, team: Team) -> int:
        """The team's next throw. Nothing but its own throws changes which that is."""
        roller = self._roller(self.race.seed, f"{self.race.start_id}:{team.number}")
        return roller.roll(RULES.dice, team.throws + 1)[0]

    def take(self, step: Step, team: Team, by: Actor | None, start: int, **facts: Any) -> None:
        """Lets a team through its gate, and records that. It is on its new square already."""
        self.change(entries=(number := self.race.entries + 1))
        if by:
            facts |= {"user_id": by.user_id, "name": by.name, "interaction_id": by.interaction_id}
        entry = Entry(number, team.number, step, self.now, start, team.square, **facts)
        self.state.new_entries.append(entry)
        if step in (Step.APPROVE, Step.REJECT):
            self.announce(News.VERDICT, number)
        elif team.proof:
            self.announce(News.DROPPED, team.proof)
        gate = gate_after(step, self.state.track, team.square)
        team = team._replace(gate=gate, step=team.step + 1, proof=None, finished_at=None)
        if gate is Gate.WAITING:
            team = team._replace(proof=number, submitted_at=self.clock)
        elif gate is Gate.FINISHED:
            team = team._replace(
                finished_at=team.submitted_at if step is Step.APPROVE else self.clock
            )
        self.keep(team)

    def resume(self) -> None:
        paused_for = self.race.paused_for + self.now - (self.race.paused_at or self.now)
        self.change(paused_at=None, paused_for=paused_for)

    def end_stage(self) -> None:
        """Closes the race. If it has closed already, the proofs that still wait are approved."""
        if self.race.stage is Stage.JUDGING:
            self._approve(waiting(self.state))
            return
        self.resume()
        self.change(stage=Stage.JUDGING, closed_at=self.now)
        if waiting(self.state):
            self.announce(News.CLOSED)

    def catch_up(self) -> None:
        """Does whatever is due by now, and notes when the next thing is."""
        if not self.race.live:
            return
        if (after := _APPROVED_AFTER.get(self.race.terms.approval)) is not None:
            self._approve([t for t in waiting(self.state) if self.clock >= t.submitted_at + after])
        if self.race.paused_at is None and self.now >= ends_at(self.race):
            self.end_stage()
        playing = [team for team in self.state.teams.values() if team.members]
        all_home = playing and all(team.gate is Gate.FINISHED for team in playing)
        if all_home or (self.race.stage is Stage.JUDGING and not waiting(self.state)):
            self.change(stage=Stage.OVER, ended_at=self.now, paused_at=None, due_at=None)
            self.announce(News.RESULT)
            return
        if self.race.paused_at is None and self.clock >= self._next_look():
            self.change(reminded_at=self.clock)
            self.announce(News.REMINDER)
        due_at = min(ends_at(self.race), self._next_look() + self.race.paused_for)
        self.change(due_at=due_at if self.race.paused_at is None else None)

    def _approve(self, teams: list[Team]) -> None:
        for team in teams:
            self.take(Step.APPROVE, team, None, team.square, proof=team.proof)

    def _next_look(self) -> float:
        """When the oldest proof will have waited too long, by the race's clock."""
        if not (teams := waiting(self.state)):
            return math.inf
        since = teams[0].submitted_at
        if self.race.terms.approval is Approval.MODERATOR:
            since = max(since, self.race.reminded_at)
        return since + PROOF_HOURS * HOUR
