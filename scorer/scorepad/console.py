"""Where commands come from and where words go: a terminal or a pipe, text or JSON."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import suppress

import typer

from scorer.rules import InvalidMoveError, State
from scorer.text.lines import read_lines
from scorer.text.terminal import printable, warn

LONGEST_LINE = 4096


class Console:
    """With `as_json`, standard output holds states and nothing else."""

    def __init__(self, *, as_json: bool = False) -> None:
        self.as_json = as_json
        self.interactive = sys.stdin is not None and sys.stdin.isatty()
        self.narrates = self.interactive or not as_json
        self.troubled = False
        """Whether any input could not be used."""
        self._line_number = 0
        self._piped: Iterator[str | None] = iter(())
        if self.interactive:
            with suppress(ImportError):
                import readline  # noqa: F401 - gives `input` line editing and history.
        elif sys.stdin is not None:
            self._piped = read_lines(sys.stdin.buffer, LONGEST_LINE)

    def read(self, prompt: str) -> str | None:
        """The next line; None at the end. Raises `InvalidMoveError` for one that is too long."""
        try:
            line = self._typed(printable(prompt)) if self.interactive else next(self._piped)
        except (EOFError, StopIteration):
            if self.interactive:
                print(file=sys.stderr)
            return None
        self._line_number += 1
        if line is None or len(line) > LONGEST_LINE:
            raise InvalidMoveError(f"a line may have at most {LONGEST_LINE} characters")
        return line

    def say(self, *lines: str, colour: str | None = None) -> None:
        """What the players asked to see."""
        for line in map(printable, lines):
            plain = not colour or os.environ.get("NO_COLOR")
            typer.echo(line if plain else typer.style(line, colour, bold=True), err=self.as_json)

    def narrate(self, *lines: str, colour: str | None = None) -> None:
        """What a program that reads the states has no need of."""
        if self.narrates:
            self.say(*lines, colour=colour)

    def state(self, game: int, state: State) -> None:
        if self.as_json:
            print(json.dumps(state.as_json() | {"game": game}), flush=True)

    def refuse(self, why: object) -> None:
        """Explains why the line just read changed nothing."""
        if self.interactive:
            typer.echo(f"    {printable(why)}", err=True)
        else:
            self.complain(f"line {self._line_number}: {why}")

    def complain(self, why: object) -> None:
        self.troubled = True
        warn(why)

    def _typed(self, prompt: str) -> str:
        try:
            if sys.stdout.isatty():
                return input(prompt)
            print(prompt, end="", file=sys.stderr, flush=True)
            return input()
        except UnicodeDecodeError:
            raise InvalidMoveError("that is not text in this terminal's encoding") from None
