"""The repositories of one database."""

from storage.admin.erasure import Erasure
from storage.db.address import Address
from storage.db.database import Database
from storage.db.notes import Notes
from storage.games.deadlines import DeadlineStore
from storage.games.games import GameStore
from storage.league.champions import Champions
from storage.league.day_reports import DayReports
from storage.league.standings import StandingStore
from storage.league.voiding import Voiding
from storage.races.entries import Entries
from storage.races.nights import NightStore
from storage.races.races import RaceStore
from storage.races.runs import RunStore
from storage.servers.boards import BoardStore
from storage.servers.owed import OwedStore
from storage.servers.servers import ServerStore
from storage.tiles.tile_races import TileStore


class Store:
    def __init__(self, address: Address) -> None:
        self.database = database = Database(address)
        self.games = GameStore(database)
        self.races = RaceStore(database)
        self.nights = NightStore(database)
        self.runs = RunStore(database)
        self.entries = Entries(database)
        self.tiles = TileStore(database)
        self.owed = OwedStore(database)
        self.deadlines = DeadlineStore(database)
        self.servers = ServerStore(database)
        self.boards = BoardStore(database)
        self.standings = StandingStore(database)
        self.voiding = Voiding(database)
        self.champions = Champions(database)
        self.day_reports = DayReports(database)
        self.erasure = Erasure(database)
        self.notes = Notes(database)
