"""What Discord was asked and what it showed, as plain values for the audit."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from tests.wire import payloads
from tests.wire.faults.tiles_seen import TilesSeen, is_of_a_tile_race
from tests.wire.players import buttons, squares, title, words
from tests.wire.rest import EPHEMERAL


class Asked(NamedTuple):
    """An interaction. `what` is a button's id, or a command's name after a slash."""

    guild: int
    user: int
    what: str
    target: int | None
    told: list[str]  # The bot's private answers.
    sessions: int
    file_sizes: tuple


class RunShown(NamedTuple):
    """`way` is the squares so far, and `offers` each button's turn, throw and faces."""

    guild: int
    race: int
    user: int
    way: str
    offers: frozenset


@dataclass
class Seen:
    """A game is named by its id. Beside a server, a game or race is named by its number there."""

    asked: dict = field(default_factory=dict)
    boards: set = field(default_factory=set)  # Game, step, and each user's square.
    offers: set = field(default_factory=set)  # Game, step, and the first throw on offer.
    wins: set = field(default_factory=set)  # Game and user.
    hashes: set = field(default_factory=set)  # Server, number and seed hash.
    acts: set = field(default_factory=set)  # User, verb, "game" or "race", and whom it was done to.
    bans: dict = field(default_factory=dict)  # By user, a snowflake of when the ban was confirmed.
    runs: set = field(default_factory=set)
    # By race, the winner that each post of its result names.
    results: dict = field(default_factory=lambda: defaultdict(dict))
    tiles: TilesSeen = field(default_factory=TilesSeen)
    violations: list = field(default_factory=list)
    bot_log: str = ""


class Witness:
    def __init__(self, discord):
        self._discord, self._seen = discord, Seen()
        discord.rest.on_shown = self._see

    def seen(self, bot_log=""):
        seen = self._seen
        seen.violations, seen.bot_log = self._discord.violations, bot_log
        for each in self._discord.rest.interactions.values():
            seen.asked[each.id] = asked = _asked(each)
            for said in each.said:
                if said["flags"] & EPHEMERAL and (race := _race_of_run(said)):
                    seen.runs.add(RunShown(asked.guild, race, asked.user, *_run(said)))
        return seen

    def _see(self, message):
        seen, offers, said = self._seen, buttons(message), words(message)
        if is_of_a_tile_race(message):
            seen.tiles.see(message)
            return
        if "Roll" in offers and message["embeds"]:
            game, step = map(int, offers["Roll"].split(":")[1:3])
            if throw := re.match(r"(\d+) →", next(iter(offers))):
                seen.offers.add((game, step, (int(throw[1]),)))
            seen.boards.add((game, step, frozenset(squares(message).items())))
        elif "Rematch" in offers and (won := re.search(r"user(\d+) wins", said)):
            seen.wins.add((int(offers["Rematch"].split(":")[1]), int(won[1])))
        if named := re.match(r"(\S+) (Game|Race) (\d+)", title(message)):
            which = self._discord.guild_of[int(message["channel_id"])], int(named[3])
            footer = message["embeds"][0].get("footer", {}).get("text", "")
            if hashed := re.match(r"Seed hash: (\w+)", footer):
                seen.hashes.add((*which, hashed[1]))
            if named.group(1, 2) == ("🏆", "Race"):
                won = re.search(
                    r"(?:user|<@)(\d+)>? (?:wins the (?:daily )?race|is the only)", said
                )
                seen.results[which][message["id"]] = won and int(won[1])
        for user, verb, what in re.findall(r"user(\d+) (paused|resumed|ended) the (\w+)", said):
            seen.acts.add((int(user), verb, "race" if " Race " in title(message) else what, None))
        for user, verb, other in re.findall(r"user(\d+) (unseated|took) user(\d+)", said):
            seen.acts.add((int(user), "unseated", "race" if verb == "took" else "game", int(other)))
        if banned := re.search(r"<@(\d+)> can no longer play", said):
            seen.bans.setdefault(int(banned[1]), payloads.snowflake())


def _asked(interaction):
    payload, data = interaction.payload, interaction.payload["data"]
    resolved = data.get("resolved", {})
    return Asked(
        int(payload["guild_id"]),
        int(payload["member"]["user"]["id"]),
        data.get("custom_id") or f"/{data['name']}",
        next(map(int, resolved.get("users", ())), None),
        interaction.private,
        len(interaction.sessions),
        tuple(each["size"] for each in resolved.get("attachments", {}).values()),
    )


def _race_of_run(message):
    """The race's id, if this is a run's card. The race's own card has the same title, and can be
    private too, so they are told apart by their buttons."""
    calls = (button.split(":") for button in buttons(message).values())
    return next((int(call[1]) for call in calls if call[0] in ("pick", "runreview")), None)


def _run(message):
    way = re.search(r"👣 (.*)", words(message))
    offers = (
        (*map(int, button.split(":")[2:]), (int(label.split()[0]),))
        for label, button in buttons(message).items()
        if button.startswith("pick:")
    )
    return way[1] if way else "0", frozenset(offers)
