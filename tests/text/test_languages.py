import re
from collections import Counter

import pytest

from bot.chat import commands
from bot.host.denial import Why
from bot.host.servers.modes import Mode
from bot.text import refusals
from bot.text.language import _, ngettext, speaking
from bot.text.modes import mode_line
from engine import Reason
from tests.text.catalogues import TRANSLATED, read, template

# Where a string is used, and the most that Discord takes there.
LABELS = ("Join", "Leave", "Add computer", "Start", "Roll", "Resume", "Rematch", "Replay")
LIMITS = {
    **dict.fromkeys((*LABELS, "Roll and double it", "Previous", "Next", "Confirm", "Cancel"), 80),
    **dict.fromkeys(("Add a board", "The board, as JSON, CSV or text"), 45),
    "Challenge to a game": 32,
}


def forms(value):
    return value if isinstance(value, tuple | list) else (value,)


def fixed_parts(words):
    """Placeholders, commands, and marks that come in pairs."""
    return Counter(re.findall(r"\{\w*\}|[{}]|`[^`]+`|\*\*|(?<!\S)/[a-z]+", words))


def described(command):
    parts = getattr(command, "commands", None) or getattr(command, "parameters", [])
    return [command.description, *(words for part in parts for words in described(part))]


@pytest.mark.parametrize("language", TRANSLATED)
def test_every_string_is_translated_with_the_same_placeholders(language):
    catalogue = read(language)
    assert "model-translated" in catalogue.header_comment.lower()
    assert {m.id for m in catalogue if m.id} == {m.id for m in template() if m.id}
    for message in filter(lambda message: message.id, catalogue):
        assert not message.fuzzy
        assert len(forms(message.string)) == (catalogue.num_plurals if message.pluralizable else 1)
        for words in forms(message.string):
            assert words and fixed_parts(words) == fixed_parts(forms(message.id)[-1]), words


@pytest.mark.parametrize("language", ["en", *TRANSLATED])
def test_strings_fit_discords_limits(language):
    with speaking(language):
        for command in commands.ALL:
            descriptions = described(command)
            assert all(template().get(words) for words in descriptions)
            assert max(len(_(words)) for words in descriptions) <= 100
        assert all(
            template().get(words) and len(_(words)) <= most for words, most in LIMITS.items()
        )
        assert max(len(mode_line(mode)) for mode in Mode) <= 100
    # Anything else may be a title or a field's name.
    catalogue = template() if language == "en" else read(language)
    assert all(len(words) <= 256 for m in catalogue if m.id for words in forms(m.string or m.id))


def test_plurals_follow_the_language():
    def wins(language, count):
        with speaking(language):
            return ngettext("{count} win", "{count} wins", count)

    assert [wins("en", 0), wins("en", 1), wins("de", 2)] == ["0 wins", "1 win", "2 Siege"]
    assert [wins("fr", 0), wins("fr", 2)] == ["0 victoire", "2 victoires"]


@pytest.mark.parametrize("language", ["de", "xx"])
def test_a_missing_string_falls_back_to_english(language):
    with speaking(language):
        assert _("Brand new {thing}", thing=1) == "Brand new 1"


def test_every_refusal_has_words():
    assert refusals._WORDS.keys() == {*Reason, *Why}


def test_no_catalogue_holds_the_words_of_another():
    """Two languages may share a word or a phrase, but hardly a sentence."""
    sentences = Counter(
        words
        for language in TRANSLATED
        for words in {words for message in read(language) for words in forms(message.string)}
        if len(re.findall(r"\w+", re.sub(r"\{\w*\}|`[^`]+`", "", words))) >= 7
    )
    assert [words for words, catalogues in sentences.items() if catalogues > 1] == []
