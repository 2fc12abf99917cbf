"""`make messages`: brings each catalogue in line with the strings in the source."""

import ast
from functools import cache

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po, write_po

from bot.text.language import ENGLISH, LANGUAGES
from tests.needs import ROOT

TRANSLATED = [code for code in LANGUAGES if code != ENGLISH]
_MARKERS = {"_": 1, "N_": 1, "Problem": 1, "ngettext": 2}


@cache
def template():
    """Read from the syntax tree: on Python 3.11, Babel's extractor cannot see into f-strings."""
    found = Catalog()
    for file in sorted([*ROOT.glob("bot/**/*.py"), *ROOT.glob("engine/**/*.py")]):
        nodes = ast.walk(ast.parse(file.read_bytes()))
        for call in (node for node in nodes if isinstance(node, ast.Call)):
            marked = call.args[: _MARKERS.get(getattr(call.func, "id", None), 0)]
            if marked and isinstance(marked[0], ast.Constant):
                words = tuple(argument.value for argument in marked)
                place = (file.relative_to(ROOT).as_posix(), None)
                found.add(words if len(words) > 1 else words[0], locations=[place])
    return found


def path(language):
    return ROOT / "bot" / "text" / "locales" / f"{language}.po"


def read(language):
    with path(language).open("rb") as file:
        return read_po(file)


if __name__ == "__main__":
    for language in TRANSLATED:
        catalogue = read(language)
        catalogue.update(template(), no_fuzzy_matching=True, update_creation_date=False)
        with path(language).open("wb") as file:
            write_po(file, catalogue, width=100, ignore_obsolete=True)
        missing = sum(not all(m.string) if m.pluralizable else not m.string for m in catalogue)
        print(f"{language}: {missing} to translate")
