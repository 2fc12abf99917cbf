"""Who has won a race, whether it counts, and who goes on to its final."""

from engine.rules import MIN_PLAYERS
from storage.model.race import Finishers, Race, Verdict


def judge(race: Race, finish: Finishers) -> Verdict:
    """A lone finisher wins a race that does not count, and is champion without playing a final."""
    enough = len(finish.first) >= MIN_PLAYERS
    finalists = finish.first if race.final else ()
    return Verdict(
        winner=finish.first[0] if finish.first else None,
        counted=enough and not finish.moderator_ran,
        finalists=finalists,
        champion=finalists[0] if finalists and not enough else None,
    )
