"""The rules of Pass the Pigs. Pure: no files, clocks or pictures."""

from scorer.rules.change import Change
from scorer.rules.errors import IllegalMoveError, InvalidMoveError
from scorer.rules.events import (
    Banked,
    Called,
    Corrected,
    Event,
    Evidence,
    HandedOver,
    Inserted,
    Joined,
    Left,
    Origin,
    Redone,
    Removed,
    Renamed,
    Reseated,
    Skipped,
    Thrown,
    Undone,
)
from scorer.rules.game import Game
from scorer.rules.setup import Computer, Rules, Setup, Style
from scorer.rules.state import Player, State
from scorer.rules.steps import Step
from scorer.rules.throws import OINKER, PIGGYBACK, Throw, ThrowName, pose_label
from scorer.rules.turns import Ending, TurnRow, turns

__all__ = [
    "OINKER",
    "PIGGYBACK",
    "Banked",
    "Called",
    "Change",
    "Computer",
    "Corrected",
    "Ending",
    "Event",
    "Evidence",
    "Game",
    "HandedOver",
    "IllegalMoveError",
    "Inserted",
    "InvalidMoveError",
    "Joined",
    "Left",
    "Origin",
    "Player",
    "Redone",
    "Removed",
    "Renamed",
    "Reseated",
    "Rules",
    "Setup",
    "Skipped",
    "State",
    "Step",
    "Style",
    "Throw",
    "ThrowName",
    "Thrown",
    "TurnRow",
    "Undone",
    "pose_label",
    "turns",
]
