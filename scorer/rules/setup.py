"""What is agreed before the first throw."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Self

from scorer.rules.errors import InvalidMoveError
from scorer.rules.names import clean_name, name_key

LARGEST_COACHED_TARGET = 500


class Style(StrEnum):
    """How the computer plays. The last is the coach."""

    CAREFUL = "careful"
    BOLD = "bold"
    PERFECT = "perfect"


@dataclass(frozen=True, slots=True)
class Computer:
    player: int
    style: Style
    seed: int
    """Decides all its throws."""


@dataclass(frozen=True, slots=True)
class Rules:
    """The house rules. The defaults are the publisher's game."""

    target: int = 100
    final_round: bool = False
    """Reaching the target gives everyone else one more turn."""
    hog_call: bool = False
    soft_piggyback: bool = False
    """A Piggyback counts only as an Oinker."""

    def __post_init__(self) -> None:
        if self.target < 1:
            raise InvalidMoveError("the target must be at least 1")


@dataclass(frozen=True, slots=True)
class Setup:
    """Names in seating order, and which of them starts. Raises `InvalidMoveError`."""

    players: tuple[str, ...]
    rules: Rules = field(default_factory=Rules)
    first: int = 0
    computer: Computer | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "players", tuple(map(clean_name, self.players)))
        if not self.players:
            raise InvalidMoveError("a game needs at least one player")
        seen = set()
        for name in self.players:
            if name_key(name) in seen:
                raise InvalidMoveError(f"two players are called {name}")
            seen.add(name_key(name))
        if not 0 <= self.first < len(self.players):
            raise InvalidMoveError("the first player must be one of the players")
        if computer := self.computer:
            if not 0 <= computer.player < len(self.players) or len(self.players) == 1:
                raise InvalidMoveError("the computer needs a seat, and somebody to play against")
            if computer.style is Style.PERFECT and self.rules.target > LARGEST_COACHED_TARGET:
                raise InvalidMoveError(
                    f"the perfect computer plays to {LARGEST_COACHED_TARGET} at most"
                )

    def against(self, style: Style, seed: int) -> Self:
        """With the computer seated last. Raises `InvalidMoveError`."""
        players = (*self.players, f"{style.title()} Computer")
        return replace(self, players=players, computer=Computer(len(self.players), style, seed))
