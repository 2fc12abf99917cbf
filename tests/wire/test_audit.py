"""Each of the fault run's checks catches a fault that is planted in an honest run."""

import asyncio
import copy
import random
import sqlite3
from contextlib import closing

from bot.host.runtime.bot_time import DAY
from storage.db.address import Address
from tests.wire import payloads
from tests.wire.faults import audit
from tests.wire.faults.kept import read
from tests.wire.faults.members import DailyRunner, Moderators, Table, Track
from tests.wire.faults.tile_members import Club
from tests.wire.outages import FailingNetwork, running
from tests.wire.payloads import Channel, Member
from tests.wire.virtual_time import in_virtual_time

ROLLS = "CAST(events AS TEXT) LIKE '%DiceRolled%'"
LAST_ROLL = f"(SELECT max(interaction_id) FROM moves WHERE {ROLLS})"
FINAL = "id IN (SELECT id FROM races)"
UNTIMED = "(SELECT id FROM games WHERE json_extract(CAST(snapshot AS TEXT), '$.timer') = 0)"


def edited(column, change):
    return f"{column} = CAST({change.format(f'CAST({column} AS TEXT)')} AS BLOB)"


def asked_otherwise(button, **changes):
    def plant(seen):
        for key, asked in seen.asked.items():
            if asked.what.startswith(button):
                seen.asked[key] = asked._replace(**{k: v(asked) for k, v in changes.items()})

    return plant


def posted_again(seen):
    posts = next(iter(seen.results.values()))
    posts[str(int(next(iter(posts))) + 1)] = next(iter(posts.values()))


def another_throw(seen):
    seen.offers = {(game, step, (faces[0] + 1,)) for game, step, faces in seen.offers}


def banned_earlier(seen):
    seen.bans = dict.fromkeys(seen.bans, 0)


def announced_again(seen):
    seen.tiles.announced["again"] = next(iter(seen.tiles.announced.values()))


def picture_dropped(seen):
    next(each for each in seen.tiles.files.values() if any(each)).add(())


# A statement is run on the database, and a function changes what was seen.
PLANTS = {
    "no_game_is_set_aside": [f"UPDATE games SET phase = 'set_aside' WHERE {FINAL}"],
    "each_game_is_the_sum_of_its_moves": [
        f"INSERT INTO moves (game_id, version, events) SELECT game_id, version + 1000, events"
        f" FROM moves WHERE interaction_id = {LAST_ROLL}"
    ],
    "each_board_shown_is_stored": [f"DELETE FROM moves WHERE {ROLLS} AND game_id IN {UNTIMED}"],
    "the_throw_shown_is_the_one_played": [another_throw],
    "each_move_had_a_cause": [
        f"UPDATE moves SET interaction_id = NULL WHERE {ROLLS} AND game_id IN {UNTIMED}",
        f"UPDATE moves SET interaction_id = 1 WHERE interaction_id = {LAST_ROLL}",
        asked_otherwise("keep:", user=lambda asked: 1),
    ],
    "no_stale_click_moved": [asked_otherwise("roll:", what=lambda asked: asked.what + "0")],
    "no_move_made_was_refused": [
        asked_otherwise("roll:", told=lambda asked: ["I am busy just now, so nothing happened."]),
        asked_otherwise("roll:", told=lambda asked: ["Sorry, something went wrong on my side."]),
    ],
    "each_win_shown_is_stored": [f"DELETE FROM games WHERE {FINAL}"],
    "each_result_counts_once": [
        "UPDATE standings SET wins = 2 * wins WHERE period = 'all'",
        "DELETE FROM results WHERE NOT won",
    ],
    "each_finished_game_verifies": [f"UPDATE games SET seed = seed || '0' WHERE {FINAL}"],
    "each_hash_shown_is_its_seeds": [
        f"UPDATE games SET seed = seed || '0' WHERE {FINAL}",
        "UPDATE races SET seed = seed || '0'",
    ],
    "each_act_shown_on_a_game_is_stored": [
        "DELETE FROM moves WHERE CAST(events AS TEXT) LIKE '%GamePaused%'"
    ],
    "a_ban_holds": ["DELETE FROM bans", banned_earlier],
    "each_turn_shown_is_stored": [
        "UPDATE runs SET " + edited("play", "json_remove({}, '$.turns[#-1]')"),
        "DELETE FROM runs WHERE number = 1",
    ],
    "each_turn_stored_was_picked": [
        "UPDATE runs SET "
        + edited("play", "json_insert({0}, '$.turns[#]', json_extract({0}, '$.turns[#-1]'))")
        + " WHERE turns > 0"
    ],
    "each_race_closed_and_verifies": [
        "UPDATE races SET ended_at = NULL WHERE day IS NOT NULL",
        "UPDATE runs SET start_id = start_id + 1",
    ],
    "each_race_counts_once": ["UPDATE standings SET games = games + 1 WHERE period = 'races:all'"],
    "each_point_counts_once": [
        "DELETE FROM run_points",
        "UPDATE standings SET points = points + 1 WHERE period = 'all' AND NOT games",
    ],
    "no_result_is_posted_twice": [posted_again],
    "each_result_is_posted_with_its_winner": [
        lambda seen: seen.results.popitem(),
        "UPDATE runs SET user_id = user_id + 1000",
    ],
    "each_final_opens_once_for_its_finalists": [
        f"DELETE FROM games WHERE {FINAL}",
        "UPDATE seats SET user_id = 1 WHERE seat = 0 AND game_id IN (SELECT id FROM races)",
        "UPDATE games SET "
        + edited(
            "snapshot",
            "json_set({}, '$.final_of', (SELECT number FROM races WHERE counted AND final))",
        ),
    ],
    "each_act_shown_on_a_race_is_stored": [
        "UPDATE runs SET state = 'unfinished' WHERE state = 'out'",
        "UPDATE races SET stopped = 0",
    ],
    "each_tile_roll_shown_is_stored": [
        "DELETE FROM tile_entries WHERE step = 'roll'",
        "UPDATE tile_entries SET face = 7 - face",
    ],
    "each_verdict_shown_is_stored": [
        "UPDATE tile_entries SET step = 'reject' WHERE step = 'approve'",
        "UPDATE tile_entries SET user_id = 1 WHERE step = 'approve'",
    ],
    "each_proof_shown_is_stored_and_keeps_its_picture": [
        "DELETE FROM tile_entries WHERE step = 'submit'",
        picture_dropped,
    ],
    "each_team_is_the_sum_of_its_steps": [
        "UPDATE tile_teams SET throws = throws + 1",
        "UPDATE tile_entries SET proof = proof + 1",
        "UPDATE tile_entries SET step = 'roll' WHERE step = 'approve'",
    ],
    "each_teams_dice_follow_from_the_seed": [
        "UPDATE tile_races SET " + edited("state", "json_set({}, '$.seed', 'another')")
    ],
    "each_tile_step_was_asked_for": [
        "UPDATE tile_entries SET interaction_id = NULL",
        asked_otherwise("tileyes:", what=lambda asked: asked.what + "0"),
        asked_otherwise("tileroll:", what=lambda asked: asked.what + "1"),
    ],
    "no_tile_step_taken_was_refused": [
        asked_otherwise("tileyes:", told=lambda asked: ["Sorry, something went wrong on my side."])
    ],
    "each_verdict_and_result_is_announced_once": [
        lambda seen: seen.tiles.announced.popitem(),
        announced_again,
    ],
    "discords_rules_were_kept": [lambda seen: seen.violations.append("an empty upload")],
    "no_token_is_logged": [lambda seen: setattr(seen, "bot_log", payloads.TOKEN)],
}


async def steps(members, until):
    while not until():
        for member in members:
            await member.act()
        await asyncio.sleep(0.25)


async def honest_run(folder):
    """A time-out, a pause, a ban, a race with a final, a race that is ended, a tile race, a day."""
    discord = FailingNetwork()
    witness, mods = audit.Audit(discord).witness, Moderators()
    timed = Table(discord, mods, 0, board="kids", timer=10, choice=True)
    untimed = Table(discord, mods, 0, board="kids", timer=0)
    track = Track(discord, mods, 0, runners=3)
    daily = [DailyRunner(track) for _ in range(2)]
    club = Club(discord, random.Random(1))

    async def moderate(table, name, **options):
        await (await table.moderator_command(name, **options)).answer()

    async with asyncio.timeout(2 * DAY), running(folder, discord):
        await moderate(track, "settings", news_channel=Channel(track.id))
        await untimed.step()
        await (await untimed.command(untimed.guest, "join")).answer()
        await steps([timed, untimed], lambda: "Roll" in timed.offers)
        await asyncio.sleep(11)
        await moderate(timed, "pause")
        await steps([timed], lambda: "Rematch" in timed.offers)
        for _ in range(3):
            await untimed.step()
        await moderate(untimed, "snakesmod ban", member=Member(untimed.guest))
        await steps([track], lambda: track.card)
        for runner in (*track.runners, *daily):
            await steps([runner], lambda runner=runner: runner.over)
        await moderate(track, "unseat", player=Member(track.runners[0].user), race=True)
        await asyncio.sleep(60)
        await steps([track], lambda: "Rematch" in track.offers)
        await steps([track], lambda: track.card)
        await moderate(track, "endgame", race=True)
        await club.begin()
        await steps(club.everyone, lambda: club.results)
        await asyncio.sleep(DAY)
    return witness.seen()


@in_virtual_time
async def test_each_check_catches_a_planted_fault(tmp_path):
    honest, path = await honest_run(tmp_path), tmp_path / "snakes.db"
    kept = await read(Address.of_file(path))
    assert audit.failures(honest, kept) == {} and len(honest.results) == 2
    assert [check.__name__ for check in audit.CHECKS] == list(PLANTS)
    missed = []
    for check in audit.CHECKS:
        for number, plant in enumerate(PLANTS[check.__name__]):
            if callable(plant):
                plant(seen := copy.deepcopy(honest))
                evidence = seen, kept
            else:
                evidence = honest, await read(altered(path, plant))
            missed += [] if list(check(*evidence)) else [(check.__name__, number)]
    assert missed == []


def altered(path, statement):
    other = path.with_name("altered.db")
    with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(other)) as target:
        source.backup(target)
        with target:
            assert target.execute(statement).rowcount, statement
    return Address.of_file(other)
