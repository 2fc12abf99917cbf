"""Settings, from the environment or else from `.env`. No message here quotes a value."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, SecretStr, ValidationError, field_validator, model_validator
from pydantic.fields import FieldInfo
from pydantic_settings import (
    BaseSettings,
    EnvSettingsSource,
    NoDecode,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
)

from bot.operating.environment import SettingsError, bare_value, read_env_file
from storage.db.address import Address, StorageError

MAX_SHARDS = 4096
# Signs, in the name of a SQLite file or a folder, that the setting was mistyped.
_SLIPS = {
    r"\s#|#[^/]*$": "a # comment",
    r"[\"“”]|['‘’`]$": "a quote",
    r"\$\{|(^|///)\$": "a $ variable that nothing filled in",
    r"[\x00-\x1f]": "a control character, as from a backslash inside double quotes",
    r"[;,]$|\s//|\s;": "something after its end",
}
# What people write to turn a setting off or on. Neither is likely to mean a folder of that name.
_SWITCHES = re.compile(
    r"(?i)of+|false|no?|none|null|nil|never|disabled?|[01-]|on|true|y|yes|enabled?|default|auto"
)

NO_TOKEN = (
    "DISCORD_TOKEN is not set. Create an application at "
    "https://discord.com/developers/applications, copy the token from its Bot page, and put it in "
    ".env as DISCORD_TOKEN=..."
)


class _Environment(EnvSettingsSource):
    def prepare_field_value(
        self, field_name: str, field: FieldInfo, value: Any, value_is_complex: bool
    ) -> Any:
        return (bare_value(field_name.upper(), value).strip() or None) if value else None


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_ignore_empty=True, extra="ignore", str_strip_whitespace=True, hide_input_in_errors=True
    )

    discord_token: SecretStr | None = None
    database_url: str = Field("sqlite:///data/snakes.db", repr=False)
    backup_dir: Literal["off"] | Path | None = None
    backup_keep: int = Field(7, ge=1, le=3650)
    operator_contact: str | None = Field(None, max_length=200)
    privacy_policy_url: str | None = Field(None, max_length=300)
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"] = "INFO"
    dev_guild_id: int | None = Field(None, gt=0, lt=2**63)
    discord_api_base: str | None = Field(None, pattern=r"^https?://\S+$")
    discord_gateway_url: str | None = Field(None, pattern=r"^wss?://\S+$")
    discord_cdn_base: str | None = Field(None, pattern=r"^https?://\S+$")
    metrics_port: int | None = Field(None, ge=1, le=65535)
    metrics_host: str = "127.0.0.1"
    shard_count: int | None = Field(None, ge=1, le=MAX_SHARDS)
    shard_ids: Annotated[tuple[int, ...] | None, NoDecode] = None

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        # The values of `.env` arrive as arguments, and the environment wins over them.
        return _Environment(settings_cls), init_settings

    @property
    def address(self) -> Address:
        return Address.parse(self.database_url)

    @property
    def backup_folder(self) -> Path | None:
        """Where daily backups go, or None if none are taken."""
        database = self.address.path
        if database is None or self.backup_dir == "off":
            return None
        return self.backup_dir or database.parent / "backups"

    @property
    def token(self) -> str:
        if self.discord_token is None:
            raise SettingsError(NO_TOKEN)
        return self.discord_token.get_secret_value()

    @field_validator("discord_token", mode="before")
    @classmethod
    def _bare_token(cls, value: str | None) -> str | None:
        token = (value or "").strip().strip("\"'").removeprefix("Bot ").strip()
        if not re.fullmatch(r"[!-~]{0,200}", token):
            raise ValueError("should be one word of ASCII, as copied from the Developer Portal")
        return token or None

    @field_validator("log_level", mode="before")
    @classmethod
    def _any_case(cls, value: str) -> str:
        return value.strip().upper()

    @field_validator("database_url")
    @classmethod
    def _known_database(cls, value: str) -> str:
        if value.startswith(tuple("\"'“”„‘’`")):
            raise ValueError("remove the quotes around it")
        try:
            path = Address.parse(value).path
        except StorageError as error:
            raise ValueError(str(error)) from None
        if path and (old := _database_left_behind(path)):
            raise ValueError(
                f"there is no database at {path}, but there is one at {old}. "
                f"To keep its games, set DATABASE_URL=sqlite:///{old}"
            )
        for pattern, slip in _SLIPS.items():
            if path and re.search(pattern, value) and not path.exists():
                raise ValueError(
                    f"its file name holds {slip}, and would start a new database. "
                    "Correct it or, if the name is meant, create that file empty."
                )
        return value

    @field_validator("backup_dir", mode="before")
    @classmethod
    def _plain_folder(cls, value: str | Path | None) -> Path | str | None:
        if not (written := str(value or "").strip()):
            return None
        if written.lower() == "off":
            return "off"
        if _SWITCHES.fullmatch(written.rstrip(".")):
            raise ValueError(
                "should be a folder, or off for no backups, or empty for the usual folder. "
                "If a folder of this name is meant, write ./ before it."
            )
        if "://" in written:
            raise ValueError("should be a folder on this machine, not an address")
        folder = os.path.expanduser(written)  # noqa: PTH111 (Path's raises for an unknown user)
        for pattern, slip in _SLIPS.items():
            if re.search(pattern, written) and not os.path.isdir(folder):  # noqa: PTH112
                raise ValueError(
                    f"its name holds {slip}. Correct it or, if it is meant, create that folder."
                )
        return Path(folder).absolute()

    @field_validator("backup_keep", mode="before")
    @classmethod
    def _digits_only(cls, value: object) -> object:
        # "1.000" would be read as 1, and the other backups deleted.
        if not str(value).strip().isdecimal():
            raise ValueError("should be a number of backups in digits alone, such as 7")
        return value

    @field_validator("operator_contact")
    @classmethod
    def _one_line(cls, value: str | None) -> str | None:
        return " ".join((value or "").split()) or None

    @field_validator("privacy_policy_url")
    @classmethod
    def _web_address(cls, value: str | None) -> str | None:
        if value and not re.fullmatch(r"https?://[^\s\"“”<>]+", value):
            raise ValueError("should be one address that starts with https://")
        return value or None

    @field_validator("shard_ids", mode="before")
    @classmethod
    def _list_or_ranges(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        parts = value.strip("[] ").split(",")
        spans = [re.fullmatch(r"\s*([0-9]{1,4})(?:-([0-9]{1,4}))?\s*", part) for part in parts]
        ranges = [range(int(s[1]), int(s[2] or s[1]) + 1) if s else range(0) for s in spans]
        if not all(ranges):
            raise ValueError("should look like 0,1,2 or 0-3")
        return tuple(sorted(set().union(*ranges)))

    @model_validator(mode="after")
    def _shards_agree(self) -> Self:
        if self.shard_ids and max(self.shard_ids) >= (self.shard_count or 0):
            raise ValueError("SHARD_IDS needs a SHARD_COUNT that is higher than each of its ids")
        return self


def load_settings(env_file: Path = Path(".env")) -> Settings:
    try:
        written = read_env_file(env_file) if env_file.is_file() else {}
        known: dict[str, Any] = {
            name: value for name, value in written.items() if name in Settings.model_fields
        }
        return Settings(**known)
    except OSError as error:
        raise SettingsError(
            f"Cannot read {error.filename or env_file}: {error.strerror}."
        ) from None
    except ValidationError as error:
        faults = [
            ": ".join([*(str(name).upper() for name in fault["loc"][:1]), fault["msg"]])
            for fault in error.errors()
        ]
        raise SettingsError("\n".join(faults).replace("Value error, ", "")) from None


def _database_left_behind(path: Path) -> Path | None:
    """In Docker, version 1 used either of two files. Starting empty would look like lost games."""
    volume = os.environ.get("SNAKES_VOLUME")
    if not volume or path.exists():
        return None
    first, second = (Path(volume, name).resolve() for name in ("snakes.db", "data/snakes.db"))
    other = {first: second, second: first}.get(path)
    return other if other and other.is_file() else None
