"""The image's volume has two usual places for the database, and hosts have games in either.

The image names `/data/snakes.db`. The default setting, from inside `/data`, names
`/data/data/snakes.db`. Neither file is ever moved.
"""

import os
from pathlib import Path

from storage.db.address import Address


def database_in_use(named: Address) -> tuple[Address, str | None]:
    """Returns the database to open and, if the other place holds one, what to tell the host."""
    volume = os.environ.get("SNAKES_VOLUME")
    if not volume or named.path is None:
        return named, None
    places = {Path(volume, name).resolve() for name in ("snakes.db", "data/snakes.db")}
    if named.path not in places:
        return named, None
    (other,) = places - {named.path}
    if not other.is_file():
        return named, None
    if named.path.exists():
        return named, (
            f"Using {named}. There is another database at {other}, which is left alone. "
            f"To use that one, set DATABASE_URL=sqlite:///{other}"
        )
    return Address.of_file(other), f"Using {other}, as there is no database at {named}."
