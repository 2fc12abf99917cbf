"""Why a read or a write did not happen."""


class NewerFormat(Exception):
    """A later release stored this game. It is not damaged, and is left as it is."""


class Banned(Exception):
    pass


class HostingTooMany(Exception):
    pass


class ChannelHeld(Exception):
    """A game and a race with a final cannot share a channel."""


class TileRaceHere(Exception):
    """A tile race is its channel's game."""


class RaceFull(Exception):
    pass


class Busy(Exception):
    """The database was too busy to begin the write, so nothing changed."""


class Outdated(Exception):
    """The stored game or race has changed since it was loaded. Reload and try again."""


class Repeated(Exception):
    """This interaction has had its effect already."""
