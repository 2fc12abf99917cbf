"""Holds what Discord showed against what the database kept."""

import re
from collections import Counter

from bot import record
from engine import events
from storage import codec, schema
from storage.store import Store
from tests.wire.players import buttons, squares, words


class Audit:
    def __init__(self, discord):
        self.discord = discord
        self._boards = set()
        self._offers = {}
        self._wins = set()
        discord.rest.on_shown = self._see

    def _see(self, message):
        offers = buttons(message)
        if "Roll" in offers and message["embeds"]:
            game, step = offers["Roll"].split(":")[1:3]
            if match := re.match(r"(\d+) →", next(iter(offers))):
                self._offers.setdefault((int(game), int(step)), set()).add((int(match[1]),))
            self._boards.add((int(game), int(step), frozenset(squares(message).items())))
        elif won := re.search(r"user(\d+) wins", words(message)):
            self._wins.add((int(offers["Rematch"].split(":")[1]), int(won[1])))

    async def check(self, address):
        """Returns counts of what was checked."""
        store = Store(address)
        try:
            games = await store.database.rows(schema.games.select())
            matches = [await store.games.by_id(row.guild_id, row.id) for row in games]
            assert all(matches), "a sound game was set aside"
            rolls = await self._check_moves(store, matches)
            await self._check_wins(store, matches)
        finally:
            await store.database.close()
        assert self.discord.violations == []
        wins = sum(match.counted for match in matches)
        return {
            "games": len(matches),
            "rolls": rolls,
            "boards shown": len(self._boards),
            "wins": wins,
        }

    async def _check_moves(self, store, matches):
        positions, applied, rolls = set(), [], 0
        for match in matches:
            query = schema.moves.select().where(schema.moves.c.game_id == match.id)
            moves = await store.database.rows(query.order_by(schema.moves.c.version))
            at, step = dict.fromkeys(match.seats.users.values(), 0), 1
            for move in moves:
                interaction = self.discord.rest.interactions.get(move.interaction_id)
                applied += [interaction] if interaction else []
                for event in codec.decode_events(move.events):
                    if isinstance(event, events.DiceRolled):
                        positions.add((match.id, step, frozenset(at.items())))
                        clicked = interaction and interaction.payload["data"].get("custom_id")
                        fresh = (None, f"roll:{match.id}:{step}", f"keep:{match.id}:{step}:0:0")
                        assert clicked in fresh, "a stale click moved"
                        if match.game.rules.choice:
                            kept = self._offers.get((match.id, step), {event.faces})
                            assert kept == {event.faces}, "other throws were shown than played"
                        step += 1
                    elif isinstance(event, events.Hop):
                        at[match.seats.users[event.player]] = event.end
            positions.add((match.id, step, frozenset(at.items())))
            assert step - 1 == match.game.rolls
            assert all(at[match.seats.users[p.id]] == p.square for p in match.game.players)
            rolls += match.game.rolls
            if match.started and not match.live:
                record.verify(record.write_record(match, [move.events for move in moves]))
        assert self._boards <= positions, "a move was shown but is not stored"
        assert len(applied) == len(set(applied)), "an interaction was applied twice"
        # Refusals are not stored, so of two processes sent one event, either may refuse it.
        refused = [
            (each.payload["data"], said)
            for each in applied
            if len(each.sessions) == 1
            for said in each.private
            if "Sorry" not in said
        ]
        assert refused == [], f"a move was made but reported as refused: {refused}"
        return rolls

    async def _check_wins(self, store, matches):
        won = {
            (match.id, match.seats.users[match.game.winner]) for match in matches if match.counted
        }
        assert self._wins <= won, "a win was shown but is not stored"
        totals = await store.database.rows(schema.standings.select())
        counted = Counter({row.user_id: row.wins for row in totals if row.period == "all"})
        assert counted == Counter(user for _, user in won), "a win does not count exactly once"
        assert len(await store.database.rows(schema.results.select())) == 2 * len(won)
