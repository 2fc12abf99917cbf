"""Compares what Discord showed with what the database stored."""

from collections import Counter

from tests.wire import payloads
from tests.wire.faults import game_checks, race_checks, tile_checks
from tests.wire.faults.kept import read
from tests.wire.faults.seen import Witness


def discords_rules_were_kept(seen, kept):
    yield from seen.violations


def no_token_is_logged(seen, kept):
    yield from (each for each in (payloads.TOKEN, "interaction-token") if each in seen.bot_log)


CHECKS = (
    *game_checks.CHECKS,
    *race_checks.CHECKS,
    *tile_checks.CHECKS,
    discords_rules_were_kept,
    no_token_is_logged,
)


def failures(seen, kept):
    return {check.__name__: wrong for check in CHECKS if (wrong := list(check(seen, kept)))}


class Audit:
    def __init__(self, discord):
        self.witness = Witness(discord)

    async def check(self, address, bot_log=""):
        """Returns counts of what was checked."""
        seen, kept = self.witness.seen(bot_log), await read(address)
        failed = failures(seen, kept)
        assert not failed, "\n".join(f"{name}: {len(v)}, as {v[:3]}" for name, v in failed.items())
        return _counts(seen, kept)


def _counts(seen, kept):
    matches, races = [match for match, _ in kept.games], [race for race, _ in kept.races]
    moves = [move for _, moves in kept.games for move in moves]
    runs = [run for _, runs in kept.races for run in runs]
    return {
        "games": len(matches),
        "rolls": sum(match.game.rolls for match in matches),
        "rolls by time-out": sum(len(move.rolls) for move in moves if not move.interaction_id),
        "boards shown": len(seen.boards),
        "wins": sum(match.counted for match in matches),
        "races": sum(not race.day for race in races),
        "daily races": sum(bool(race.day) for race in races),
        "finals": sum(bool(match.final_of) for match in matches),
        "runs": len(runs),
        "picks in races": sum(run.turns for run in runs),
        "results posted": len(seen.results),
        **Counter(
            f"{what}s, {verb}" for _, verb, what, _ in sorted(seen.acts, key=lambda a: a[1:3])
        ),
        "bans": len(seen.bans),
        "tile races": len(kept.tiles),
        "tile races finished": sum(not state.race.live for state, _ in kept.tiles),
        **Counter(f"tile steps, {each.step}" for _, entries in kept.tiles for each in entries),
        "proofs shown with a picture": sum(any(each) for each in seen.tiles.files.values()),
    }
