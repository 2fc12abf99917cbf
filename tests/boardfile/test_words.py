import tomllib
import unicodedata

import pytest

from bot.boardfile import read_board
from bot.boardfile.words import Meaning, can_mean
from bot.text.language import LANGUAGES
from engine import Board
from tests.needs import ROOT
from tests.text import catalogues

BOARD = Board.of(42, snakes={27: 5}, ladders={3: 22}, crocodiles=[14, 20], trampolines=[6])
VOCABULARY = tomllib.loads((ROOT / "bot/boardfile/words.toml").read_text("utf-8"))
WRITTEN = [
    "size: 42\n🐍 27 -> 5\n🪜 3 -> 22\n🐊 14, 20\n🤸 6",
    "Mein Brett mit 42 Feldern\nSchlangen: 27 nach 5\nLeiter von 3 bis 22\nKrokodile: 14 und 20\nTrampolin auf Feld 6",
    "Typ;Ziel;Von\nGröße;42;\nSchlange;5;27\nLeiter;22;3\nKrokodil;;14\nKrokodil;18;20\nTrampolin;9;6",
    "Mi tablero de 42 casillas\nSerpiente de la casilla 27 a la casilla 5\nUna escalera de 3 a 22\ncocodrilos 14 y 20\ntrampolín en 6",
    "Tamaño del tablero: 42\nSerpientes (cola, cabeza)\n5,27\nEscaleras (a, de)\n22,3\nCocodrilos\n14\n20\nTrampolines\n6",
    "Plateau de 42 cases\nSerpents (queue, tête) : 5 27\nÉchelles : de 3 à 22\nCrocodiles : 14 et 20\nTrampoline sur la case 6",
    "taille: 42\nserpents: [{tete: 27, queue: 5}]\nechelles: {3: 22}\ncrocodiles: [14, 20]\ntrampolines: [6]",
    "tipo,para,de\ntamanho,42,\ncobra,5,27\nescada,22,3\njacaré,,14\ncrocodilo,,20\ntrampolim,,6",
    "7 linhas\n6 colunas\nCobra da casa 27 para a casa 5\nEscadas: 3 até 22\nCrocodilos: 14 e 20\nTrampolins: 6",
    "42 खानों का बोर्ड\nसाँप: 27 से 5 तक\nसीढ़ी 3 से 22\nमगरमच्छ: १४, २०\nट्रैम्पोलिन: 6",
    "आकार,42\nप्रकार,तक,से\nसांप,5,27\nसीढ़ी,22,3\nमगरमच्छ,,14\nमगरमच्छ,,20\nट्रैम्पोलिन,,6",
]


@pytest.mark.parametrize("text", WRITTEN, ids=range(len(WRITTEN)))
def test_a_board_in_each_language(text):
    for written in (text, text.upper(), unicodedata.normalize("NFD", text)):
        assert read_board(written.encode()) == BOARD


@pytest.mark.parametrize("language", catalogues.TRANSLATED)
def test_the_words_that_the_bot_shows_are_read(language):
    said = {message.id: message.string for message in catalogues.read(language)}
    text = (
        f"{said['A board of {size} squares.'].format(size=42)}\n{said['Snakes']}\n27 5\n"
        f"{said['Ladders']}\n3 22\n{said['Crocodiles']}\n14, 20\n{said['Trampolines']}\n6"
    )
    assert read_board(text.encode()) == BOARD


def test_each_language_has_words_and_each_word_a_meaning():
    assert set(VOCABULARY) == {*LANGUAGES, "emoji"}
    for language in VOCABULARY.values():
        for meaning, words in language.items():
            assert all(can_mean(word, Meaning(meaning)) for word in words.split())
