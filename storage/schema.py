"""The current tables. Times are seconds since 1970, so no database can shift their time zone."""

import sqlalchemy as sa

from storage.model.race import RunState

metadata = sa.MetaData()


def _id(name: str, *, key: bool = False, nullable: bool = False) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger, primary_key=key, nullable=nullable, autoincrement=False)


def _count(name: str, *, key: bool = False) -> sa.Column[int]:
    return sa.Column(name, sa.Integer, primary_key=key, nullable=False, autoincrement=False)


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())


servers = sa.Table(
    "servers",
    metadata,
    _id("guild_id", key=True),
    _id("application_id", nullable=True),
    sa.Column("removed_at", sa.Double),
    _count("season"),
    _count("games_opened"),
    sa.Column("settings", sa.LargeBinary, nullable=False),
    sa.Column("salt_week", sa.Integer),
    sa.Column("salt", sa.LargeBinary),
    _id("role_set_by", nullable=True),
    _flag("greeted"),
)

role_holders = sa.Table(
    "role_holders",
    metadata,
    _id("guild_id", key=True),
    _id("user_id", key=True),
    _id("role_id", key=True),
)

# Who topped each week, month and season. `kind` and `subject` are those of its post in `news`.
champions = sa.Table(
    "champions",
    metadata,
    _id("guild_id", key=True),
    sa.Column("kind", sa.Text, primary_key=True),
    _count("subject", key=True),
    _id("user_id"),
    _count("points"),
    sa.Index("champions_by_user", "user_id"),
)

bans = sa.Table(
    "bans",
    metadata,
    _id("guild_id", key=True),
    _id("user_id", key=True),
    sa.Column("until", sa.Double),
)

boards = sa.Table(
    "boards",
    metadata,
    _id("guild_id", key=True),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("board", sa.LargeBinary, nullable=False),
)

_LIVE = sa.text("ended_at IS NULL")

games = sa.Table(
    "games",
    metadata,
    _id("id", key=True),
    _id("guild_id"),
    _id("channel_id"),
    _id("parent_id", nullable=True),
    _count("number"),
    _count("version"),
    sa.Column("phase", sa.Text, nullable=False),
    _count("host"),
    sa.Column("since", sa.Double, nullable=False),
    sa.Column("due_at", sa.Double),
    sa.Column("saved_at", sa.Double, nullable=False),
    sa.Column("ended_at", sa.Double),
    _id("live_id", nullable=True),
    _id("lobby_id", nullable=True),
    _id("ping_id", nullable=True),
    _count("shown"),
    sa.Column("seed", sa.Text, nullable=False),
    sa.Column("snapshot", sa.LargeBinary, nullable=False),
    sa.Column("summary", sa.LargeBinary),
    sa.Column("private", sa.Boolean),
    _id("paused_by", nullable=True),
    sa.Column("paused_by_name", sa.Text),
    sa.Column("pause_reason", sa.Text),
    _flag("voided"),
    sa.Index(
        "games_one_live", "channel_id", unique=True, sqlite_where=_LIVE, postgresql_where=_LIVE
    ),
    sa.Index("games_live", "guild_id", sqlite_where=_LIVE, postgresql_where=_LIVE),
    sa.Index("games_by_channel", "channel_id", "number"),
    sa.Index("games_by_number", "guild_id", "number", unique=True),
)

seats = sa.Table(
    "seats",
    metadata,
    _id("game_id", key=True),
    _count("seat", key=True),
    _id("user_id"),
    sa.Column("seated", sa.Boolean, nullable=False),
    _flag("cleared"),  # A manager has since removed this member's results.
    sa.Index("seats_by_user", "user_id"),
)

names = sa.Table(
    "names",
    metadata,
    _id("guild_id", key=True),
    _id("user_id", key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Index("names_by_user", "user_id"),
)

moves = sa.Table(
    "moves",
    metadata,
    _id("game_id", key=True),
    _count("version", key=True),
    _id("interaction_id", nullable=True),
    sa.Column("events", sa.LargeBinary, nullable=False),
    sa.Index("moves_once", "interaction_id", unique=True),
)

results = sa.Table(
    "results",
    metadata,
    _id("game_id", key=True),
    _id("user_id", key=True),
    _id("guild_id"),
    _count("season"),
    sa.Column("ended_at", sa.Double, nullable=False),
    sa.Column("won", sa.Boolean, nullable=False),
    sa.Column("turns", sa.Integer),
    sa.Column("points", sa.Integer, nullable=False, server_default="0"),
    sa.Column("day", sa.Integer, nullable=False, server_default="0"),  # In the server's zone.
    sa.Index("results_by_user", "user_id", "guild_id"),
)

# Whom each winner beat, for the weekly cap on points. `league/points.py` explains `opponent`.
beaten = sa.Table(
    "beaten",
    metadata,
    _id("user_id", key=True),
    _id("guild_id", key=True),
    _count("week", key=True),
    _id("opponent", key=True),
    _id("game_id", key=True),
)

# What each run in a daily race or a game night earned. `day` is the one that it counts for.
run_points = sa.Table(
    "run_points",
    metadata,
    _id("race_id", key=True),
    _id("user_id", key=True),
    _id("guild_id"),
    _count("season"),
    _count("day"),
    _count("points"),
    sa.Column("ended_at", sa.Double, nullable=False),
    sa.Index("run_points_by_user", "user_id", "guild_id"),
)

# Each member's latest daily streak, which may since have ended.
daily_streaks = sa.Table(
    "daily_streaks",
    metadata,
    _id("guild_id", key=True),
    _id("user_id", key=True),
    _count("days"),
    _count("last_day"),
    sa.Index("daily_streaks_by_user", "user_id"),
    sa.Index("daily_streaks_by_day", "guild_id", "last_day"),
)

# Running totals, written with each result, so that reading never sums a server's history.
standings = sa.Table(
    "standings",
    metadata,
    _id("guild_id", key=True),
    sa.Column("period", sa.Text, primary_key=True),
    _id("user_id", key=True),
    _count("games"),
    _count("wins"),
    _count("streak"),
    _count("best_streak"),
    sa.Column("rate", sa.Double),
    sa.Column("fastest", sa.Integer),
    sa.Column("points", sa.Integer, nullable=False, server_default="0"),
    sa.Column("share", sa.Double, nullable=False, server_default="0"),  # `Standing.win_ratio`
    sa.Column("reached_at", sa.Double, nullable=False, server_default="0"),
    sa.Index("standings_by_user", "user_id", "guild_id"),
)
# An index for each ranking. Read backwards, it lists members in the leaderboard's order.
for _name in ("wins", "rate", "best_streak", "fastest", "points"):
    _score = standings.c[_name].desc() if _name == "fastest" else standings.c[_name]
    sa.Index(
        f"standings_by_{_name}",
        *standings.c["guild_id", "period"],
        _score,
        standings.c.share,
        *([standings.c.reached_at.desc()] if _name == "points" else []),
        standings.c.user_id,
    )

rivals = sa.Table(
    "rivals",
    metadata,
    _id("guild_id", key=True),
    _id("user_id", key=True),
    _id("loser_id", key=True),
    _count("wins"),
    sa.Index("rivals_by_user", "user_id"),
    sa.Index("rivals_by_loser", "loser_id"),
)

# `what` is "snakes", "ladders", or a die and its face, such as "d6:4", in games that count. Or it
# is "picks", "best picks", "computer games" or "computer wins", in any game that had a winner.
luck = sa.Table(
    "luck",
    metadata,
    _id("guild_id", key=True),
    _id("user_id", key=True),
    sa.Column("what", sa.Text, primary_key=True),
    _count("times"),
    sa.Index("luck_by_user", "user_id"),
)

_IN_A_CHANNEL = sa.text("ended_at IS NULL AND day IS NULL")

races = sa.Table(
    "races",
    metadata,
    _id("id", key=True),
    _id("guild_id"),
    _id("channel_id"),
    _id("parent_id", nullable=True),
    sa.Column("private", sa.Boolean),
    _count("number"),
    sa.Column("day", sa.Integer),
    _id("host_id", nullable=True),
    sa.Column("host_name", sa.Text),
    sa.Column("board_name", sa.Text, nullable=False),
    sa.Column("par", sa.Double, nullable=False),
    sa.Column("seed", sa.Text, nullable=False),
    sa.Column("course", sa.LargeBinary, nullable=False),
    _flag("final"),
    _flag("holds"),
    sa.Column("closes_at", sa.Double, nullable=False),
    sa.Column("saved_at", sa.Double, nullable=False),
    sa.Column("paused_at", sa.Double),
    _id("paused_by", nullable=True),
    sa.Column("paused_by_name", sa.Text),
    sa.Column("pause_reason", sa.Text),
    _id("card_id", nullable=True),
    _count("entered"),
    sa.Column("ended_at", sa.Double),
    _flag("stopped"),
    sa.Column("season", sa.Integer),
    sa.Column("winner", sa.Integer),  # A run's number.
    _flag("unranked"),  # A moderator who is running took someone else out.
    _flag("counted"),
    _flag("voided"),
    _flag("too_short"),
    _flag("restored"),
    sa.Column("result_day", sa.Integer),  # The server's day when it closed.
    sa.Column("night", sa.Integer),
    sa.Column("title", sa.Text),
    sa.Column("starts_at", sa.Double),
    sa.Index(
        "races_one_live",
        "channel_id",
        unique=True,
        sqlite_where=_IN_A_CHANNEL,
        postgresql_where=_IN_A_CHANNEL,
    ),
    sa.Index("races_one_a_day", "guild_id", "day", unique=True),
    sa.Index("races_one_a_night", "guild_id", "night", unique=True),
    sa.Index("races_by_number", "guild_id", "number", unique=True),
    sa.Index("races_by_channel", "channel_id", "number"),
)
# For erasing a person. Most races are dailies, which name nobody and so take no room here.
for _name in ("host_id", "paused_by"):
    _named = sa.text(f"{_name} IS NOT NULL")
    sa.Index(f"races_by_{_name}", races.c[_name], sqlite_where=_named, postgresql_where=_named)

# `cleared` marks a run whose member's results a manager removed.
runs = sa.Table(
    "runs",
    metadata,
    _id("race_id", key=True),
    _count("number", key=True),
    _id("user_id", nullable=True),
    _id("start_id"),
    sa.Column("state", sa.Text, nullable=False),
    _count("square"),
    _count("turns"),
    sa.Column("turns_lost", sa.Double, nullable=False),
    sa.Column("saved_at", sa.Double, nullable=False),
    sa.Column("play", sa.LargeBinary, nullable=False),
    _flag("shared"),
    _flag("finalist"),
    _flag("champion"),
    _flag("cleared"),
    _id("taken_out_by", nullable=True),  # The moderator's `erased_mark`, until the race closes.
    sa.Column("picks", sa.Integer, nullable=False, server_default="0"),
    sa.Column("best_picks", sa.Integer, nullable=False, server_default="0"),
    sa.Column("stakes", sa.Double),  # `Review.stakes`
    sa.Index("runs_one_each", "user_id", "race_id", unique=True),
)

FINISHED = runs.c.state == RunState.FINISHED
IN_THE_RACE = runs.c.state != RunState.OUT

# `state` is the rest of a `TileRace`, as JSON. It names nobody.
tile_races = sa.Table(
    "tile_races",
    metadata,
    _id("id", key=True),
    _id("guild_id"),
    _id("channel_id"),
    _count("number"),
    _id("organiser", nullable=True),
    sa.Column("ended_at", sa.Double),
    sa.Column("state", sa.LargeBinary, nullable=False),
    sa.Column("track", sa.LargeBinary, nullable=False),
    sa.Index(
        "tile_races_one_live", "channel_id", unique=True, sqlite_where=_LIVE, postgresql_where=_LIVE
    ),
    sa.Index("tile_races_by_number", "guild_id", "number", unique=True),
    sa.Index("tile_races_by_organiser", "organiser"),
)

tile_teams = sa.Table(
    "tile_teams",
    metadata,
    _id("race_id", key=True),
    _count("number", key=True),
    sa.Column("name", sa.Text),
    _id("player", nullable=True),
    _count("members"),
    sa.Column("gate", sa.Text, nullable=False),
    _count("step"),
    _count("square"),
    sa.Column("arrived_at", sa.Double, nullable=False),
    _count("came_from"),
    sa.Column("came_from_at", sa.Double, nullable=False),
    _flag("was_moved"),
    _count("throws"),
    _count("rerolls"),
    sa.Column("rolled_at", sa.Double),
    sa.Column("proof", sa.Integer),
    sa.Column("submitted_at", sa.Double, nullable=False),
    sa.Column("finished_at", sa.Double),
    _flag("self_judged"),
    sa.Index("tile_teams_by_player", "player"),
)

tile_members = sa.Table(
    "tile_members",
    metadata,
    _id("race_id", key=True),
    _id("user_id", key=True),
    _count("team"),
    _flag("has_left"),
    sa.Index("tile_members_by_user", "user_id"),
)

tile_entries = sa.Table(
    "tile_entries",
    metadata,
    _id("race_id", key=True),
    _count("number", key=True),
    _count("team"),
    sa.Column("step", sa.Text, nullable=False),
    sa.Column("at", sa.Double, nullable=False),
    _count("start"),
    _count("end"),
    _id("user_id", nullable=True),
    _id("interaction_id", nullable=True),
    sa.Column("face", sa.Integer),
    sa.Column("task", sa.Text),
    sa.Column("text", sa.Text),
    sa.Column("proof", sa.Integer),
    _flag("own_team"),
    _id("message_id", nullable=True),
    sa.Index("tile_entries_once", "interaction_id", unique=True),
    sa.Index("tile_entries_by_user", "user_id"),
)

# What is owed. The columns from `channel_id` on are the `Contents` of `model/owed.py`.
news = sa.Table(
    "news",
    metadata,
    _id("guild_id", key=True),
    sa.Column("kind", sa.Text, primary_key=True),
    _id("subject", key=True),
    sa.Column("due_at", sa.Double, nullable=False),
    sa.Column("first_tried_at", sa.Double),
    _id("channel_id", nullable=True),
    _id("user_id", nullable=True),
    _id("target_id", nullable=True),
    sa.Column("reason", sa.Text),
    sa.Column("details", sa.LargeBinary),
    sa.Column("expires_at", sa.Double),
)

notes = sa.Table(
    "notes",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("value", sa.Text, nullable=False),
)
