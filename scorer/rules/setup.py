"""What is agreed before the first throw."""

from dataclasses import dataclass, field

from scorer.rules.errors import InvalidMoveError
from scorer.rules.names import clean_name, name_key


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
