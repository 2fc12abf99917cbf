"""The repositories of one database."""

from storage.address import Address
from storage.boards import BoardStore
from storage.champions import Champions
from storage.clocks import Clocks
from storage.database import Database
from storage.entries import Entries
from storage.erasure import Erasure
from storage.games import GameStore
from storage.news import NewsStore
from storage.notes import Notes
from storage.races import RaceStore
from storage.records import RecordStore
from storage.runs import RunStore
from storage.servers import ServerStore
from storage.voiding import Voiding


class Store:
    def __init__(self, address: Address) -> None:
        self.database = database = Database(address)
        self.games = GameStore(database)
        self.races = RaceStore(database)
        self.runs = RunStore(database)
        self.entries = Entries(database)
        self.news = NewsStore(database)
        self.clocks = Clocks(database)
        self.servers = ServerStore(database)
        self.boards = BoardStore(database)
        self.records = RecordStore(database)
        self.voiding = Voiding(database)
        self.champions = Champions(database)
        self.erasure = Erasure(database)
        self.notes = Notes(database)
