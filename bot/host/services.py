"""The services, over one store and one clock."""

from bot.host.archive.history import History
from bot.host.games.avatars import Avatars, Fetch
from bot.host.games.challenges import Challenges
from bot.host.games.chance import Chance
from bot.host.games.change import Change
from bot.host.games.game_deadlines import GameDeadlines
from bot.host.games.live_games import Games
from bot.host.games.lobbies import Lobbies
from bot.host.games.odds_cache import OddsCache
from bot.host.games.pictures import Pictures
from bot.host.in_play import InPlay
from bot.host.league.champion_role import ChampionRole
from bot.host.league.crowning import Crowning
from bot.host.league.game_nights import GameNights
from bot.host.league.set_up import SetUp
from bot.host.league.shares import Shares
from bot.host.league.table import League
from bot.host.moderation.departures import Departures
from bot.host.moderation.moderators import Moderation
from bot.host.moderation.privacy import Privacy
from bot.host.races.finals import Finals
from bot.host.races.practice import Practice
from bot.host.races.race_deadlines import RaceDeadlines
from bot.host.races.races import Races
from bot.host.races.runs import Runs
from bot.host.runtime.admission import Admission, Cooldowns
from bot.host.runtime.bot_time import BotTime
from bot.host.runtime.lost_time import LostTime
from bot.host.runtime.owed import Owed
from bot.host.runtime.process_notes import Processes
from bot.host.runtime.scheduler import Scheduler
from bot.host.runtime.tasks import Tasks
from bot.host.runtime.workers import Workers
from bot.host.servers.access import Access
from bot.host.servers.boards import Boards
from bot.host.servers.configuration import Configuration
from bot.host.servers.log_entries import Log
from bot.host.servers.newcomers import Newcomers
from bot.host.servers.settings_cache import SettingsCache
from bot.host.tiles.tile_races import TileRaces
from storage.store import Store


class Services:
    def __init__(
        self, store: Store, time: BotTime, chance: Chance, fetch_avatar: Fetch | None = None
    ) -> None:
        self.time = time
        self.tasks = tasks = Tasks()
        self.scheduler = scheduler = Scheduler(tasks, time.now)
        self.lost_time = LostTime(scheduler, store, time.now)
        self.owed = owed = Owed(store.owed, scheduler, time)
        self.workers = workers = Workers()
        self.admission = Admission(time.now)
        self.cooldowns = Cooldowns(time.now)
        self.processes = Processes(store.notes, time.now)

        self.log = log = Log(time)
        self.settings = settings = SettingsCache(store.servers)
        self.boards = boards = Boards(store.boards, settings, workers, log)
        self.configuration = Configuration(settings, boards, store.champions, log, time.calendar)
        self.newcomers = Newcomers(store.servers, store.notes, time.calendar)
        access = Access(settings, store.servers, time.calendar)

        odds = OddsCache(workers, tasks)
        self.avatars = avatars = Avatars(fetch_avatar, time.now)
        self.pictures = Pictures(workers, avatars)
        self.games = games = Games(store.games, time, chance, odds, log)
        self.lobbies = Lobbies(games, boards, access, time)
        self.challenges = Challenges(self.lobbies, games, access, time)
        self.game_deadlines = GameDeadlines(games, store.deadlines, scheduler, time)

        self.races = races = Races(
            store.races, store.nights, games, odds, chance, boards, access, time, scheduler, log
        )
        self.runs = runs = Runs(store, races, chance, time, scheduler, log)
        self.practice = Practice(races, runs, boards, access, chance, time)
        finals = Finals(store, races, games, access, time)
        race_deadlines = RaceDeadlines(races, store.races, finals, owed, scheduler, time)
        self.game_nights = GameNights(store.nights, races, self.configuration, settings, log, time)
        self.tiles = tiles = TileRaces(
            store.tiles, games, access, workers, chance, time, scheduler, log
        )
        self.in_play = InPlay(games, races, runs, tiles, self.game_nights, access, time)

        self.league = League(store.standings, store.servers, settings, time.calendar)
        self.shares = Shares(store.runs, runs, access, time)
        self.crowning = Crowning(store.champions, store.nights, self.league, time.calendar)
        self.day_reports = store.day_reports
        self.champion_role = ChampionRole(store.champions, self.crowning, settings)
        self.history = history = History(store, races, odds, workers, avatars)
        self.set_up = SetUp(settings, self.configuration, self.game_nights)
        self.moderation = Moderation(games, races, runs, tiles, history, store, log, time.calendar)
        self.privacy = Privacy(store.erasure, games, races, runs, tiles, settings, avatars)
        self.departures = Departures(store.erasure, scheduler, time, self.privacy.server_purged)
        games.changes.subscribe(self._follow)
        self.configuration.changes.subscribe(race_deadlines.follow_calendar)
        store.database.on_owed = owed.look_soon

    def _follow(self, change: Change) -> None:
        if change.actor:
            self.admission.note_move(change.actor.user_id)
