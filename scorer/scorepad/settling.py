"""Settles what a photo or a video leaves in doubt: by asking, by guessing, or by stopping."""

from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import TypeVar

import typer

from scorer.rules import State, Throw
from scorer.rules.play import require_playing
from scorer.scorepad.console import Console
from scorer.scorepad.words import read_player, read_throw, squashed
from scorer.text.terminal import warn
from vision.common.errors import SwineherdError

_Answer = TypeVar("_Answer")
Exhibit = Callable[[], Path]
"""Gives a picture of the moment in doubt, as a file."""


class Unsure(StrEnum):
    ASK = "ask"
    GUESS = "guess"
    STOP = "stop"


class UnsettledError(SwineherdError):
    """A doubt that nobody has settled."""


class StoppedError(SwineherdError):
    """A recorded game cannot be played further without the players."""


class Doubts:
    """Each method returns None for "leave it out", or raises `UnsettledError`."""

    def __init__(self, console: Console, policy: Unsure | None = None) -> None:
        self.policy = policy or (Unsure.ASK if console.interactive else Unsure.STOP)
        self._console = console

    def throw(self, doubt: str, guess: Throw | None, exhibit: Exhibit | None) -> Throw | None:
        """How the pigs lay."""
        if self.policy is Unsure.GUESS:
            warn(f"{doubt}: {f'guessed {guess.label}' if guess else 'left out'}")
            return guess
        if guess:
            doubt += f" (the best guess is {guess.label})"

        def read(line: str) -> Throw:
            return read_throw(line.lower().strip().removeprefix("throw"))

        question = f"What was it ({'yes, ' if guess else ''}two poses, oinker"
        return self._ask(doubt, question, guess, read, exhibit)

    def thrower(self, doubt: str, guess: int, state: State, exhibit: Exhibit) -> int | None:
        """Who threw."""
        if self.policy is Unsure.GUESS:
            warn(f"{doubt}: guessed {state.name(guess)}")
            return guess

        def read(line: str) -> int:
            require_playing(state, player := read_player(line, state))
            return player

        doubt += f" (the best guess is {state.name(guess)})"
        return self._ask(doubt, "Who threw it (yes, a name", guess, read, exhibit)

    def _ask(
        self,
        doubt: str,
        question: str,
        guess: _Answer | None,
        read: Callable[[str], _Answer],
        exhibit: Exhibit | None,
    ) -> _Answer | None:
        if self.policy is Unsure.STOP:
            raise UnsettledError(doubt)
        self._console.say(doubt, colour="yellow")
        picture = exhibit() if exhibit else None
        if picture:
            self._console.say(f"Picture: {picture.absolute()}")
        prompt = f"{question}, {'show, ' if picture else ''}skip or quit)? "
        while (line := self._console.read(prompt)) is not None:
            answer = squashed(line)
            if line.lstrip().startswith("#"):
                continue
            try:
                return read(line)  # First, since a player may be called Skip.
            except SwineherdError as error:
                refusal = error
            if answer in ("q", "quit"):
                break
            if answer in ("skip", "void"):
                return None
            if guess is not None and answer in ("", "y", "yes"):
                return guess
            if picture and answer == "show":
                typer.launch(str(picture.absolute()))
            elif answer and self._console.interactive:
                self._console.refuse(refusal)
            elif answer:
                # Reading on would pair each later answer with the wrong question.
                raise UnsettledError(f"{doubt}; {refusal}")
        raise UnsettledError(f"{doubt} was not settled")
