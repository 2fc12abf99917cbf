"""Snakes and Ladders with no I/O, clock or global randomness. `__all__` is the offered API."""

from engine import events
from engine.analysis.figures import Figures, analyse
from engine.analysis.validation import board_warnings
from engine.board import Board, Jump, JumpKind
from engine.commands import End, Join, Leave, Pause, Reason, Refusal, Resume, Roll, Start
from engine.dice import Dice
from engine.factory import new_game
from engine.game import Game, Player
from engine.phases import Phase
from engine.power_ups import PowerUp
from engine.presets import PRESET_NAMES, preset
from engine.problems import BoardError
from engine.referee import Referee
from engine.rollers import Roller, ScriptedRoller, SeededRoller
from engine.rules import Finish, Rules

__all__ = [
    "PRESET_NAMES",
    "Board",
    "BoardError",
    "Dice",
    "End",
    "Figures",
    "Finish",
    "Game",
    "Join",
    "Jump",
    "JumpKind",
    "Leave",
    "Pause",
    "Phase",
    "Player",
    "PowerUp",
    "Reason",
    "Referee",
    "Refusal",
    "Resume",
    "Roll",
    "Roller",
    "Rules",
    "ScriptedRoller",
    "SeededRoller",
    "Start",
    "analyse",
    "board_warnings",
    "events",
    "new_game",
    "preset",
]
