"""Translation with gettext, into the language set by `speaking`. A missing string stays English."""

import gettext
import io
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.resources import files

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

ENGLISH = "en"
LANGUAGES = {
    ENGLISH: "English",
    "es": "Español",
    "pt_BR": "Português (Brasil)",
    "fr": "Français",
    "de": "Deutsch",
    "hi": "हिन्दी",
}

# Discord's locale codes, and the language that each gets.
LOCALES = {
    **dict.fromkeys(("en-US", "en-GB"), ENGLISH),
    **dict.fromkeys(("es-ES", "es-419"), "es"),
    **{"pt-BR": "pt_BR", "fr": "fr", "de": "de", "hi": "hi"},
}

_language = ContextVar("language", default=ENGLISH)


@cache
def catalogue(language: str) -> gettext.NullTranslations:
    """Compiled on first use, so the `.po` files are the only copy and need no build step."""
    source = files(__package__) / "locales" / f"{language}.po"
    if not source.is_file():
        return gettext.NullTranslations()
    compiled = io.BytesIO()
    write_mo(compiled, read_po(io.BytesIO(source.read_bytes())))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


def current_language() -> str:
    return _language.get()


def _(message: str, /, **values: object) -> str:
    return catalogue(_language.get()).gettext(message).format(**values)


def ngettext(one: str, many: str, count: int, /, **values: object) -> str:
    """Like `_`, with the number available as `{count}`."""
    return catalogue(_language.get()).ngettext(one, many, count).format(count=count, **values)


def N_(message: str) -> str:
    """Mark a string for the catalogues; it is translated where it is used."""
    return message
