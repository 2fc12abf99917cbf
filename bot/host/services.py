"""The services, over one store and one clock."""

from bot.host.archive.history import History
from bot.host.games.change import Change
from bot.host.games.game_deadlines import GameTimers
from bot.host.games.live_games import Games
from bot.host.games.lobbies import Lobbies
from bot.host.games.matches import Chance, Matches
from bot.host.games.pictures import Pictures
from bot.host.in_play import InPlay
from bot.host.league.champion_role import ChampionRole
from bot.host.league.table import Records
from bot.host.moderation.departures import Departures
from bot.host.moderation.moderators import Moderation
from bot.host.moderation.privacy import Privacy
from bot.host.races.finals import Finals
from bot.host.races.race_deadlines import RaceTimers
from bot.host.races.races import Races
from bot.host.races.runs import Runs
from bot.host.runtime.admission import Admission, Cooldowns
from bot.host.runtime.bot_time import BotTime
from bot.host.runtime.owed import News
from bot.host.runtime.process_notes import Processes
from bot.host.runtime.shares import Shares
from bot.host.runtime.tasks import Tasks
from bot.host.runtime.timers import Timers
from bot.host.runtime.workers import Lane
from bot.host.servers.access import Access
from bot.host.servers.boards import Boards
from bot.host.servers.configuration import Configuration
from bot.host.servers.log_entries import LogEntry
from bot.host.servers.settings_cache import SettingsCache
from engine.observers import Observers
from storage.model.league import week_of
from storage.model.owed import Item, Kind
from storage.store import Store


class Services:
    """`share` is this process's part of the bot's shards, and so of its request limit."""

    def __init__(self, store: Store, time: BotTime, chance: Chance, share: float = 1) -> None:
        self.time, now = time, time.now
        self.tasks = tasks = Tasks()
        self.log = log = Observers[LogEntry]()
        self.admission = Admission(now)
        self.shares = Shares(now, store.database.users)
        self.cooldowns = Cooldowns(now)
        self.lane = lane = Lane(charge=self.shares.heavy_job)
        self.pictures = Pictures(lane)
        self.processes = Processes(store.notes, now)
        self.settings = settings = SettingsCache(store.servers)
        self.matches = matches = Matches(store.games, time, chance, lane)
        self.games = games = Games(matches, store.games)
        self.boards = Boards(store.boards, settings, lane, log)
        self.configuration = Configuration(settings, self.boards, store.champions, log)
        access = Access(settings, store.servers, time.calendar)
        self.races = races = Races(store.races, matches, self.boards, access, time, log)
        self.lobbies = Lobbies(matches, games, self.boards, access, time)
        self.runs = runs = Runs(store, races, access, chance, time, log)
        self.news = news = News(store.news, tasks, time, share)
        self.history = history = History(store, races, lane)
        self.moderation = Moderation(games, races, runs, history, news, store, log, time.calendar)
        self.records = Records(store.records, store.servers, time.calendar)
        self.champion_role = ChampionRole(store.champions, self.records, settings)
        self.privacy = Privacy(store.erasure, matches, games, races, runs, settings)
        self.departures = Departures(store.erasure, tasks, now, self.privacy.server_purged)
        finals = Finals(store, races, matches, access, time)
        self.timers = Timers(
            GameTimers(matches, store.clocks, tasks, self.shares, now, share),
            RaceTimers(races, store.races, finals, news, tasks, now, share),
            news,
        )
        self.in_play = InPlay(games, races, access, time)
        matches.changes.subscribe(self._follow)

    def _follow(self, change: Change) -> None:
        match = change.match
        if change.actor:
            self.admission.note_move(change.actor.user_id)
        if match.points is not None and match.clock.ended_at:
            self.news.expect(Item(match.place.guild_id, Kind.WEEK, week_of(match.clock.ended_at)))
