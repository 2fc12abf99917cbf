"""Running the bot and looking after its data."""

import json
import re
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.failing import fail, foreseen, plainly

commands = typer.Typer()


@commands.command()
def run(
    or_demo: Annotated[
        bool, typer.Option("--or-demo", help="Start the demo if no token is set.")
    ] = False,
) -> None:
    """Connect to Discord and host games until stopped."""
    from bot import app
    from bot.chat.gateway.connection import CannotConnect
    from bot.operating.event_loop import run_async
    from bot.operating.logs import set_up_logging
    from bot.operating.settings import NO_TOKEN, load_settings

    with foreseen(), plainly(CannotConnect):
        settings = load_settings()
        if or_demo and settings.discord_token is None:
            typer.echo(f"{NO_TOKEN}\n\nUntil then, here is the demo.")
            return demo()
        set_up_logging(settings.log_level, settings.token, *settings.address.passwords)
        return run_async(app.run(settings))


@commands.command(hidden=True)
def wants_demo() -> None:
    """For `make run`: exit with 0 if `run --or-demo` would start the demo."""
    from bot.operating.environment import SettingsError
    from bot.operating.settings import load_settings

    try:
        has_token = load_settings().discord_token is not None
    except SettingsError:
        raise typer.Exit(1) from None  # `run` is about to explain it.
    raise typer.Exit(int(has_token))


@commands.command()
def demo(
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="By default, any free port.")
    ] = None,
    league: Annotated[bool, typer.Option(help="Begin with two weeks of daily races.")] = True,
) -> None:
    """Try the bot in a browser, with no token and no Discord."""
    import asyncio

    from bot import app
    from bot.chat.gateway.client import Placement
    from bot.operating.logs import set_up_logging
    from storage.db.address import Address

    try:
        from simcord import SetupError

        from bot.chat.demo.avatars import fetch_avatar
        from bot.chat.demo.server import NOT_DISCORD, serve
    except ImportError:
        fail('The demo needs its extra. In the checkout, run: pip install ".[demo]"')

    def announce(url: str) -> None:
        typer.echo(f"{NOT_DISCORD}\nOpen {url}\nCtrl+C stops it.")

    async def show(folder: str) -> None:
        with app.stop_signal() as stop:
            async with app.opened(Address.of_file(Path(folder, "demo.db"))) as store:
                bot = app.build(store, Placement(shard_count=1), fetch_avatar=fetch_avatar)
                await serve(bot.client, bot.services, port, stop, announce, with_league=league)

    set_up_logging("WARNING")
    if league:
        typer.echo("Playing two weeks of the demo's league first. This takes a few seconds.")
    with plainly(SetupError, OSError), tempfile.TemporaryDirectory() as folder:
        asyncio.run(show(folder))


@commands.command()
def backup(file: Annotated[Path, typer.Argument(help="A new file for the copy.")]) -> None:
    """Copy the SQLite database, even while the bot runs."""
    from bot.operating.settings import load_settings
    from storage.db.file_copy import back_up

    with foreseen():
        source = load_settings().address.path
        if source is None:
            fail("This backs up SQLite. For PostgreSQL, use pg_dump.")
        back_up(source, file)
    typer.echo(f"Backed up {source} to {file.resolve()}")


@commands.command()
def restore(file: Annotated[Path, typer.Argument(help="The backup to go back to.")]) -> None:
    """Put a backup in the place of a stopped bot's SQLite database."""
    from bot.operating.settings import load_settings
    from storage.admin.restore import restore as restore_database
    from storage.db import stop_note

    with foreseen():
        database = load_settings().address.path
        if database is None:
            fail(
                "This restores SQLite. For PostgreSQL, use pg_restore or psql. Then run this, so "
                "that nothing counts twice: INSERT INTO notes VALUES ('restored', '[]');"
            )
        kept = restore_database(file, database)
        stop_note.remove(database)
    typer.echo(f"Restored {database} from {file.resolve()}")
    if kept:
        typer.echo(f"What it replaced is kept as {' with '.join(map(str, kept))}")


@commands.command()
def doctor() -> None:
    """Check the settings, database and token; say what to mend."""
    from bot.operating.doctor import examine
    from bot.operating.event_loop import run_async

    findings = run_async(examine())
    for finding in findings:
        typer.echo(str(finding))
    raise typer.Exit(0 if all(finding.sound for finding in findings) else 1)


# Left to itself, Typer would print the extra arguments, which may be half a password.
@commands.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def copy_db(
    context: typer.Context,
    source: Annotated[str, typer.Argument(metavar="FROM", help="sqlite:///data/snakes.db")],
    target: Annotated[str, typer.Argument(metavar="TO", help="postgresql://user@host/database")],
) -> None:
    """Move from SQLite to an empty PostgreSQL, and check the copy."""
    from bot.operating.event_loop import run_async
    from storage.admin.transfer import copy_database
    from storage.db.address import Address

    if context.args:
        fail("copy-db takes two addresses and no options. Put quotes around one that has a space.")
    with foreseen():
        is_address = "://" in source or re.search(r"^\w\w+:|:.*@|password=", source)
        old = Address.parse(source) if is_address else Address.of_file(Path(source))
        copied = run_async(copy_database(old, Address.parse(target)))
    for table, rows in copied.items():
        typer.echo(f"{table}: {rows}")
    typer.echo("Copied and checked. Point DATABASE_URL at the new database.")


@commands.command()
def stats(
    days: Annotated[int, typer.Option(min=0, max=366, help="How many days to list.")] = 7,
    weeks: Annotated[int, typer.Option(min=0, max=260, help="How many weeks to list.")] = 4,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Count servers, players, games and races, by day and by week."""
    from bot.cli.stats import count, table
    from bot.operating.event_loop import run_async
    from bot.operating.settings import load_settings

    with foreseen():
        address = load_settings().address
        if address.path and not address.path.is_file():
            fail(f"There is no database at {address}.")
        counts = run_async(count(address, days, weeks))
    typer.echo(json.dumps(counts) if as_json else table(counts))
