"""Checks an installation without changing it, even while the bot runs."""

import os
import shutil
from pathlib import Path
from typing import NamedTuple

from bot.chat.gateway import connection
from bot.operating.backups import daily_backups, require_not_gone
from bot.operating.environment import SettingsError
from bot.operating.settings import Settings, load_settings
from storage.db.address import StorageError
from storage.db.file_checks import require_sound
from storage.db.migrate import explaining, is_current
from storage.db.watch import why_read_only
from storage.store import Store

_LEAST_FREE = 100 * 2**20
_LINK_THE_POLICY = (
    "Discord requires a link to your privacy policy. Fill in Privacy Policy URL on the Developer "
    "Portal's General Information page. You can publish docs/privacy.md as the policy."
)


class Finding(NamedTuple):
    subject: str
    sound: bool
    words: str
    # The bot runs without it, so the check does not fail.
    to_do: bool = False

    def __str__(self) -> str:
        label = "TODO" if self.to_do else "ok" if self.sound else "MEND"
        return f"{label:4} {self.subject}: {self.words}"


async def examine() -> list[Finding]:
    try:
        settings = load_settings()
    except SettingsError as error:
        return [Finding("settings", False, str(error))]
    findings = [Finding("settings", True, "all can be read")]
    try:
        findings.append(Finding("database", True, await _database(settings)))
    except (StorageError, SettingsError) as error:
        findings.append(Finding("database", False, str(error)))
    findings += await _application(settings)
    if settings.backup_dir or settings.address.path:
        findings.append(_backups(settings))
    return findings


def _backups(settings: Settings) -> Finding:
    try:
        if not (backups := daily_backups(settings)):
            return Finding("backups", True, "none are taken, as BACKUP_DIR is off")
        _check_room(backups.folder / "*.db")
        taken = backups.taken()
    except (StorageError, OSError) as error:
        return Finding("backups", False, str(error))
    if not taken:
        return Finding("backups", True, f"the first goes to {backups.folder} when the bot starts")
    return Finding("backups", True, f"{len(taken)} kept; the newest is {taken[-1]}")


async def _application(settings: Settings) -> list[Finding]:
    connection.point_at(settings.discord_api_base, settings.discord_gateway_url)
    try:
        login = await connection.check_token(settings.token)
    except (SettingsError, connection.CannotConnect) as error:
        return [Finding("token", False, str(error))]
    link = login.policy_url
    policy = f"the Developer Portal links to {link}" if link else _LINK_THE_POLICY
    return [Finding("token", True, login.description), Finding("privacy", True, policy, not link)]


async def _database(settings: Settings) -> str:
    address = settings.address
    if address.path:
        require_sound(address.path)
        require_not_gone(settings)
        _check_room(address.path)
        if not address.path.exists():
            return f"{address} will be created when the bot starts"
    store = Store(address)
    try:
        with explaining(address):
            if not address.path and (why := await why_read_only(store.database)):
                raise StorageError(why)
            if not await is_current(store.database):
                return f"{address} will be migrated when the bot starts"
            damaged = await store.games.set_aside_ids()
            servers = await store.servers.with_damaged_settings()
            servers += await store.boards.with_damaged_boards()
    finally:
        await store.database.close()
    if servers:
        raise StorageError(
            f"These servers have damaged settings or boards: {', '.join(map(str, servers[:10]))}. "
            "They play on; a manager there mends it with /settings or /boards remove."
        )
    if damaged:
        ids = ", ".join(map(str, damaged[:10]))
        return f"{address} works; {len(damaged)} damaged game(s) were set aside: {ids}"
    return f"{address} is up to date"


def _check_room(path: Path) -> None:
    folder = next(parent for parent in path.parents if parent.exists())
    if not folder.is_dir() or not all(os.access(p, os.W_OK) for p in (folder, path) if p.exists()):
        raise StorageError(f"{path} cannot be written. Check who owns {folder}.")
    if shutil.disk_usage(folder).free < _LEAST_FREE:
        raise StorageError(f"The disk of {folder} has under 100 MB free. Make room.")
