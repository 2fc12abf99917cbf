"""The repositories of one database."""

from storage.address import Address
from storage.boards import Boards
from storage.clocks import Clocks
from storage.database import Database
from storage.erasure import Erasure
from storage.games import Games
from storage.notes import Notes
from storage.records import Records
from storage.servers import Servers


class Store:
    def __init__(self, address: Address) -> None:
        self.database = database = Database(address)
        self.games = Games(database)
        self.clocks = Clocks(database)
        self.servers = Servers(database)
        self.boards = Boards(database)
        self.records = Records(database)
        self.erasure = Erasure(database)
        self.notes = Notes(database)
