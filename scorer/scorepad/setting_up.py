"""From the options on the command line to a game."""

import csv
import random
import secrets
from dataclasses import asdict, dataclass, replace

from scorer.rules import InvalidMoveError, Rules, Setup, State, Style
from scorer.rules.names import name_key
from scorer.scorepad.console import Console
from scorer.scorepad.words import read_player
from scorer.storage import GameStore, SavedGame
from scorer.text.lines import decoded
from vision.common.errors import SwineherdError
from vision.common.invocation import PROGRAM

_UNNAMED = ("Player 1", "Player 2")


@dataclass(frozen=True)
class Wishes:
    """None and False stand for options that were not given."""

    players: str | None = None
    first: str | None = None
    target: int | None = None
    final_round: bool = False
    hog_call: bool = False
    soft_piggyback: bool = False
    computer: str | None = None

    def setup(self, console: Console) -> Setup:
        """Asks for the names in a terminal, if there are none. Raises `InvalidMoveError`."""
        unnamed = _UNNAMED[: 1 if self.computer else None]
        names = _ask(console, unnamed) if self.players is None else _names(self.players)
        setup = Setup(names, self._over(Rules()))
        if self.computer:
            setup = setup.against(Style(self.computer), secrets.randbits(32))
        if self.first is None:
            return setup
        opening = State.opening(setup)
        if name_key(self.first) == "random" and opening.find(self.first) is None:
            return replace(setup, first=random.randrange(len(setup.players)))
        return replace(setup, first=read_player(decoded(self.first), opening))

    def resumed(self, store: GameStore, number: int | None) -> SavedGame:
        """Options may repeat how the game was set up; others raise `InvalidMoveError`."""
        game = store.latest_unfinished() if number is None else store.load(number)
        if game is None:
            raise SwineherdError(f"there is no unfinished game; `{PROGRAM} history` lists them all")
        if self._over(game.setup.rules) != game.setup.rules:
            raise InvalidMoveError(f"game {game.id} began with other rules, which cannot change")
        computer = game.setup.computer
        if self.computer not in (None, computer and computer.style):
            raise InvalidMoveError(f"game {game.id} did not begin with a {self.computer} computer")
        seat = computer and computer.player
        first = [name for player, name in enumerate(game.setup.players) if player != seat]
        now = [game.state.name(player) for player in game.state.seating if player != seat]
        known = [list(map(name_key, names)) for names in (first, now)]
        if self.players is not None and list(map(name_key, _names(self.players))) not in known:
            raise InvalidMoveError(
                f"game {game.id} is between {', '.join(now)}; resume it without --players"
            )
        return game

    def _over(self, rules: Rules) -> Rules:
        given = {name: value for name in asdict(rules) if (value := getattr(self, name))}
        return replace(rules, **given)


def _names(text: str) -> tuple[str, ...]:
    """Quotes let a name hold a comma."""
    try:
        return tuple(next(csv.reader([" ".join(decoded(text).split())], skipinitialspace=True), ()))
    except csv.Error:
        raise InvalidMoveError("give the names with commas between them") from None


def _ask(console: Console, unnamed: tuple[str, ...]) -> tuple[str, ...]:
    while console.interactive:
        try:
            line = console.read("Who is playing? Names, with commas between: ")
            if line is None:
                raise SwineherdError("no players were named")
            return Setup(_names(line)).players if line.strip() else unnamed
        except InvalidMoveError as error:
            console.refuse(error)
    return unnamed
