"""The audit's checks of tile races. Each yields what is wrong."""

from collections import Counter

from engine import SeededRoller
from engine.tiles import ALLOWED, RULES, Gate, Step, end_of, gate_after
from tests.wire.faults.game_checks import STILL_WORKING

# What a member may be told privately about a step that was taken.
_NO_REFUSALS = (STILL_WORKING, "Your proof is posted", "I could not post your proof", "Done.")


def each_tile_roll_shown_is_stored(seen, kept):
    yield from seen.tiles.rolls - {
        (state.race.id, entry.team, step + 1, entry.face, entry.start, entry.end)
        for state, step, entry in _steps(kept)
    }


def each_verdict_shown_is_stored(seen, kept):
    yield from seen.tiles.verdicts - {
        ((state.race.id, entry.proof), entry.user_id, entry.step)
        for state, _, entry in _steps(kept)
    }


def each_proof_shown_is_stored_and_keeps_its_picture(seen, kept):
    sent = {
        (state.race.id, entry.number): {asked.file_sizes}
        for state, _, entry in _steps(kept)
        if entry.step is Step.SUBMIT and (asked := seen.asked.get(entry.interaction_id))
    }
    yield from (proof for proof, shown in seen.tiles.files.items() if shown != sent.get(proof))


def each_team_is_the_sum_of_its_steps(seen, kept):
    """Each step fits the team's gate, so a turn has one roll, and a proof one verdict."""
    for state, team, entries in _teams(kept):
        gate, square, came_from, proof = Gate.READY, 0, 0, None
        for entry in entries:
            came_from = square if entry.step is Step.ROLL else came_from
            square = end_of(state.track.roll(came_from, entry.face)) if entry.face else square
            judges = proof if entry.step in (Step.APPROVE, Step.REJECT) else None
            if entry.step not in ALLOWED[gate] or (entry.end, entry.proof) != (square, judges):
                yield state.race.id, entry
            gate = gate_after(entry.step, state.track, square)
            proof = entry.number if gate is Gate.WAITING else None
        taken = Counter(entry.step for entry in entries)
        throws = taken[Step.ROLL] + taken[Step.REROLL]
        due = gate, square, proof, len(entries), throws, taken[Step.REROLL]
        if (team.gate, team.square, team.proof, team.step, team.throws, team.rerolls) != due:
            yield state.race.id, team
        if team.rerolls > state.race.terms.rerolls:
            yield state.race.id, team


def each_teams_dice_follow_from_the_seed(seen, kept):
    for state, team, entries in _teams(kept):
        dice = SeededRoller(state.race.seed, f"{state.race.start_id}:{team.number}")
        faces = [entry.face for entry in entries if entry.face]
        if faces != [dice.roll(RULES.dice, n + 1)[0] for n in range(len(faces))]:
            yield state.race.id, team.number, faces


def each_tile_step_was_asked_for(seen, kept):
    """By an interaction of its own: a command, or a button or form that was not out of date."""
    used = Counter(entry.interaction_id for _, _, entry in _steps(kept))
    for state, step, entry in _steps(kept):
        now, proof = f"{state.race.id}:{entry.team}:{step}", f"{state.race.id}:{entry.proof}"
        fitting = {
            Step.ROLL: ("/roll:", f"tileroll:{now}:"),
            Step.REROLL: (f"tilereroll:{now}:",),
            Step.SUBMIT: ("/submit:", f"tileform:{now}:"),
            Step.APPROVE: (f"tileyes:{proof}:",),
            Step.REJECT: (f"tilewhy:{proof}:",),
        }[entry.step]
        asked = seen.asked.get(entry.interaction_id)
        fits = asked and asked.user == entry.user_id and f"{asked.what}:".startswith(fitting)
        if not fits or used[entry.interaction_id] > 1:
            yield state.race.id, entry, asked


def no_tile_step_taken_was_refused(seen, kept):
    for _, _, entry in _steps(kept):
        asked = seen.asked.get(entry.interaction_id)
        # As in a game, an event that reached two processes may have been refused by one.
        told = filter(None, asked.told if asked and asked.sessions == 1 else ())
        if not all(any(words in each for words in _NO_REFUSALS) for each in told):
            yield asked


def each_verdict_and_result_is_announced_once(seen, kept):
    due = Counter((state.race.name,) for state, _ in kept.tiles if not state.race.live)
    due.update(
        (state.race.name, state.teams[entry.team].name, entry.end, entry.user_id, entry.step)
        for state, _, entry in _steps(kept)
        if entry.proof
    )
    posted = Counter(seen.tiles.announced.values())
    yield from ((each, posted[each], due[each]) for each in (due - posted) + (posted - due))


def _teams(kept):
    for state, entries in kept.tiles:
        for team in state.teams.values():
            yield state, team, [entry for entry in entries if entry.team == team.number]


def _steps(kept):
    """Each entry, with the step at which its team was before it."""
    return ((state, *each) for state, _, entries in _teams(kept) for each in enumerate(entries))


CHECKS = (
    each_tile_roll_shown_is_stored,
    each_verdict_shown_is_stored,
    each_proof_shown_is_stored_and_keeps_its_picture,
    each_team_is_the_sum_of_its_steps,
    each_teams_dice_follow_from_the_seed,
    each_tile_step_was_asked_for,
    no_tile_step_taken_was_refused,
    each_verdict_and_result_is_announced_once,
)
