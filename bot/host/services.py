"""The services, over one store and one clock."""

from bot.host.access import Access
from bot.host.boards import Boards
from bot.host.champion_role import ChampionRole
from bot.host.configuration import Configuration
from bot.host.departures import Departures
from bot.host.finals import Finals
from bot.host.game_timers import GameTimers
from bot.host.games import Games
from bot.host.history import History
from bot.host.lane import Lane
from bot.host.limits import Admission, Cooldowns
from bot.host.lobbies import Lobbies
from bot.host.log_entries import LogEntry
from bot.host.matches import Chance, Matches
from bot.host.moderation import Moderation
from bot.host.news import News
from bot.host.pictures import Pictures
from bot.host.privacy import Privacy
from bot.host.processes import Processes
from bot.host.race_timers import RaceTimers
from bot.host.races import Races
from bot.host.records import Records
from bot.host.runs import Runs
from bot.host.server_settings import SettingsCache
from bot.host.shares import Shares
from bot.host.tasks import Tasks
from bot.host.timekeeper import Timekeeper
from bot.host.timers import Timers
from engine.observers import Observers
from storage.store import Store


class Services:
    """`share` is this process's part of the bot's shards, and so of its request limit."""

    def __init__(self, store: Store, time: Timekeeper, chance: Chance, share: float = 1) -> None:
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
        self.lobbies = Lobbies(matches, games, races, self.boards, settings, access, time)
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
        matches.changes.subscribe(self.admission.follow)
        matches.changes.subscribe(news.follow)
