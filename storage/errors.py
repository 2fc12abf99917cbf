"""Why a write did not happen."""


class Busy(Exception):
    """The write never began, so nothing changed."""


class Outdated(Exception):
    """The stored game is not the one that was changed. Reload and try again."""


class Repeated(Exception):
    """This interaction has had its effect already."""
