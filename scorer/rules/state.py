"""How a game stands between two moves."""

from typing import Any, NamedTuple

from scorer.rules.errors import InvalidMoveError
from scorer.rules.events import Called
from scorer.rules.names import name_key
from scorer.rules.setup import Rules, Setup, Style

CALLING_TOTAL = 20
"""The least banked total that may make a Hog Call."""


class Player(NamedTuple):
    name: str
    total: int = 0
    out: bool = False
    """Put out by a Piggyback."""
    left: bool = False
    computer: Style | None = None

    @property
    def playing(self) -> bool:
        return not (self.out or self.left)


class Turn(NamedTuple):
    """Tells one turn from the next, so that a correction can leave later throws in theirs."""

    number: int
    player: int


class State(NamedTuple):
    """Players are referred to by their index in `players`, which never changes."""

    rules: Rules
    players: tuple[Player, ...]
    seating: tuple[int, ...]
    turn: Turn
    turn_points: int = 0
    throws: int = 0
    """Made so far in this turn."""
    call: Called | None = None
    owed: frozenset[int] | None = None
    """Who still has a turn in the final round; None until that begins."""
    ended: Turn | None = None
    """The turn before this one."""
    winners: tuple[int, ...] = ()
    over: bool = False

    @classmethod
    def opening(cls, setup: Setup) -> "State":
        styles = {setup.computer.player: setup.computer.style} if setup.computer else {}
        players = tuple(
            Player(name, computer=styles.get(n)) for n, name in enumerate(setup.players)
        )
        return cls(setup.rules, players, tuple(range(len(players))), Turn(0, setup.first))

    @property
    def current(self) -> int | None:
        """Who is up; None once the game is over."""
        return None if self.over else self.turn.player

    @property
    def playing(self) -> tuple[int, ...]:
        """Those still in the game, in seating order."""
        return tuple(player for player in self.seating if self.players[player].playing)

    @property
    def computer_is_up(self) -> bool:
        return not self.over and self.players[self.turn.player].computer is not None

    @property
    def at_the_table(self) -> "State":
        """As the real pigs go round: without the computer."""
        players = (one._replace(left=True) if one.computer else one for one in self.players)
        return self._replace(players=tuple(players))

    @property
    def callers(self) -> tuple[int, ...]:
        """Who may make a Hog Call now."""
        if self.over or self.call or not self.rules.hog_call:
            return ()
        return tuple(
            player
            for player in self.at_the_table.playing
            if player != self.current and self.players[player].total >= CALLING_TOTAL
        )

    @property
    def outcome(self) -> str:
        """Who has won, or who is up, as a sentence."""
        if self.over:
            names = " and ".join(map(self.name, self.winners))
            if len(self.winners) > 1:
                return f"{names} share the win!"
            return f"{names} wins!" if names else "Nobody wins."
        points = f", with {self.turn_points} this turn" if self.throws else ""
        last = " in the final round" if self.owed is not None else ""
        return f"{self.name(self.turn.player)} is up{last}{points}."

    def following(self, player: int) -> tuple[int, ...]:
        """Every seat, from the one after `player` round to their own."""
        seat = self.seating.index(player) + 1
        return self.seating[seat:] + self.seating[:seat]

    def name(self, player: int) -> str:
        """Raises `InvalidMoveError` for a number that is nobody's."""
        if not 0 <= player < len(self.players):
            raise InvalidMoveError(f"there is no player number {player}")
        return self.players[player].name

    def find(self, name: str) -> int | None:
        """The player of that name, in any letter case and spacing."""
        key = name_key(name)
        return next((n for n, one in enumerate(self.players) if name_key(one.name) == key), None)

    def as_json(self) -> dict[str, Any]:
        """What `swineherd game --format json` prints."""
        seated = (self.players[player] for player in self.seating)
        call = self.call
        return {
            "players": [
                {"name": one.name, "total": one.total, "out": not one.playing} for one in seated
            ],
            "current": None if self.current is None else self.name(self.current),
            "turn_points": self.turn_points,
            "winners": [self.name(player) for player in self.winners],
            "over": self.over,
            "final_round": self.owed is not None,
            "call": call and {"player": self.name(call.caller), "throw": call.throw.name.value},
        }
