"""What Discord showed of tile races, as plain values for the audit."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from engine.tiles import Step
from tests.wire.faults.tile_members import NAME, team_step
from tests.wire.players import buttons, title, words
from tests.wire.rest import EPHEMERAL

_VERDICTS = {"approved": Step.APPROVE, "rejected": Step.REJECT}


def is_of_a_tile_race(message):
    return f" {NAME} " in title(message) or team_step(message)


@dataclass
class TilesSeen:
    """A proof is named by its race's id and its number there."""

    rolls: set = field(default_factory=set)  # Race, team, step, face, and the squares from and to.
    proofs: dict = field(default_factory=dict)  # By message.
    # By proof, the sizes of the files that its message had, each time that it was shown.
    files: dict = field(default_factory=lambda: defaultdict(set))
    verdicts: set = field(default_factory=set)  # Proof, judge and verdict.
    # By message, the race's name. For a verdict, also its team, square, judge and verdict.
    announced: dict = field(default_factory=dict)

    def see(self, message):
        said, key = words(message), message["id"]
        symbol, _, name = title(message).partition(" ")
        if rolled := re.search(r"rolled (\d): (\d+) →.*?(\d+)\D*?$", said, re.MULTILINE):
            self.rolls.add((*team_step(message), *map(int, rolled.groups())))
        if approve := buttons(message).get("Approve"):
            self.proofs[key] = tuple(map(int, approve.split(":")[1:]))
        judged = re.search(r"user(\d+) (approved|rejected) the proof", said)
        verdict = judged and (int(judged[1]), _VERDICTS[judged[2]])
        if proof := self.proofs.get(key):
            self.files[proof].add(tuple(each["size"] for each in message["attachments"]))
            if verdict:
                self.verdicts.add((proof, *verdict))
        elif verdict and symbol == "📸":
            # If one event arrives twice, the second answer may overwrite a private refusal.
            if not message["flags"] & EPHEMERAL:
                self.announced[key] = name, "a proof was posted again, and not redrawn"
        elif verdict:
            team, square = re.search(r"\*\*(\w+)\*\* · square (\d+)", said).groups()
            self.announced[key] = name, team, int(square), *verdict
        elif symbol == "🏆":
            self.announced[key] = (name,)
