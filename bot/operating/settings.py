"""Settings, from the environment or else from `.env`. No message here quotes a value."""

import io
import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from dotenv.parser import parse_stream
from pydantic import Field, SecretStr, ValidationError, field_validator, model_validator
from pydantic.fields import FieldInfo
from pydantic_settings import (
    BaseSettings,
    EnvSettingsSource,
    NoDecode,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
)

from bot.encodings import decoded
from bot.operating.environment import Unclear, bare_value
from bot.operating.volume import database_in_use
from storage.db.address import Address, StorageError

MAX_SHARDS = 4096
_MAX_FILE = 64 * 1024
# What a slip in a settings file leaves in the name of a SQLite file or a folder.
_SLIPS = {
    r"\s#|#[^/]*$": "a # comment",
    r"[\"“”]|['‘’`]$": "a quote",
    r"\$\{|(^|///)\$": "a $ variable that nothing filled in",
    r"[\x00-\x1f]": "a control character, as from a backslash inside double quotes",
    r"[;,]$|\s//|\s;": "something after its end",
}

NO_TOKEN = (
    "DISCORD_TOKEN is not set. Create an application at "
    "https://discord.com/developers/applications, copy the token from its Bot page, and put it in "
    ".env as DISCORD_TOKEN=..."
)


class SettingsError(Exception):
    pass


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
    backup_dir: Path | None = None
    backup_keep: int = Field(7, ge=1, le=3650)
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"] = "INFO"
    dev_guild_id: int | None = Field(None, gt=0, lt=2**63)
    discord_api_base: str | None = Field(None, pattern=r"^https?://\S+$")
    discord_gateway_url: str | None = Field(None, pattern=r"^wss?://\S+$")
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
        return init_settings, _Environment(settings_cls), dotenv_settings

    @property
    def address(self) -> Address:
        return database_in_use(Address.parse(self.database_url))[0]

    @property
    def database_notice(self) -> str | None:
        return database_in_use(Address.parse(self.database_url))[1]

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
        for pattern, slip in _SLIPS.items():
            if path and re.search(pattern, value) and not path.exists():
                raise ValueError(
                    f"its file name holds {slip}, and would start a new database. "
                    "Correct it or, if the name is meant, create that file empty."
                )
        return value

    @field_validator("backup_dir", mode="before")
    @classmethod
    def _plain_folder(cls, value: str | Path | None) -> Path | None:
        if not (written := str(value or "").strip()):
            return None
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
        if not env_file.is_file():
            return Settings()
        return Settings(_env_file=env_file, _env_file_encoding=_checked_encoding(env_file))
    except OSError as error:
        raise SettingsError(
            f"Cannot read {error.filename or env_file}: {error.strerror}."
        ) from None
    except Unclear as error:
        raise SettingsError(str(error)) from None
    except ValidationError as error:
        faults = [
            ": ".join([*(str(name).upper() for name in fault["loc"][:1]), fault["msg"]])
            for fault in error.errors()
        ]
        raise SettingsError("\n".join(faults).replace("Value error, ", "")) from None


def _checked_encoding(env_file: Path) -> str:
    """dotenv skips a line that it cannot read, which would silently mean another database."""
    if env_file.stat().st_size > _MAX_FILE:
        raise SettingsError(f"{env_file} is over 64 kB, so it is not a settings file.")
    match = decoded(env_file.read_bytes(), "cp1252")
    if match is None or "\0" in str(match):
        raise SettingsError(f"{env_file} is not text. Save it as UTF-8.")
    for entry in parse_stream(io.StringIO(str(match), newline=None)):
        if entry.error or (entry.key and (entry.value is None or ":" in entry.key)):
            written = entry.original.string
            line = entry.original.line + written[: -len(written.lstrip())].count("\n")
            raise SettingsError(f"Line {line} of {env_file} should look like NAME=value.")
    return match.encoding
