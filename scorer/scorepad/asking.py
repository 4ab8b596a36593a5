"""Shows the referee's questions in a terminal, and asks, guesses or stops."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path

import typer

from scorer.referee import Question, QuestionKind, Table
from scorer.rules import Evidence
from scorer.scorepad.console import Console
from scorer.scorepad.words import read_player, read_throw, squashed
from scorer.storage import StorageError
from scorer.text.terminal import clock, warn
from vision.common.errors import SwineherdError


class Unsure(StrEnum):
    ASK = "ask"
    GUESS = "guess"
    STOP = "stop"


class UnsettledError(SwineherdError):
    """A question that nobody has answered. It stays open in its game."""


def place_of(evidence: Evidence) -> str:
    """For people: "game.mp4 at 1:07", a photo's path, or nothing."""
    file = Path(evidence.file or "")
    name = str(file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file)
    if evidence.time_s is not None:
        return f"{name} at {clock(evidence.time_s)}"
    return name if evidence.file else ""


def doubt_of(question: Question) -> str:
    return ": ".join(
        filter(None, [place_of(question.sighting.evidence), "; ".join(question.doubts)])
    )


class Asker:
    def __init__(self, table: Table, console: Console, policy: Unsure | None = None) -> None:
        self.policy = policy or (Unsure.ASK if console.interactive else Unsure.STOP)
        self._table, self._console = table, console
        self._said_alike = False

    def settle_all(self) -> None:
        """Raises `UnsettledError`."""
        while question := self._table.question:
            self.settle(question)

    def settle(self, question: Question) -> None:
        """Raises `UnsettledError`."""
        if self.policy is Unsure.STOP:
            raise UnsettledError(self.in_words(question))
        if self.policy is Unsure.ASK:
            with self._exhibit(question) as picture:
                return self._ask(question, picture)
        guess = self._guess(question)
        if question.kind is not QuestionKind.ALIKE:
            outcome = f"guessed {guess}" if guess else "left out"
            warn(f"{doubt_of(question) or 'to be confirmed'}: {outcome}")
        elif not self._said_alike:
            warn(f"{doubt_of(question)}, so banks between them are missed; --pen would see them")
            self._said_alike = True
        with self._table.acting():
            return self._table.playing.guess(question)

    def in_words(self, question: Question) -> str:
        doubt, throw = doubt_of(question), question.throw
        if question.throwers:
            return f"{doubt} (the best guess is {self._guess(question)})"
        if throw:
            doubt = f"{doubt} (the best guess is {throw.label})" if doubt else throw.label
        return f"{doubt}. {question.stakes.removesuffix('.')}"

    def _guess(self, question: Question) -> str | None:
        if question.throwers:
            return self._table.playing.game.state.name(question.player)
        return question.guess.label if question.guess else None

    def _ask(self, question: Question, picture: Path | None) -> None:
        console, doubt = self._console, self.in_words(question)
        console.say(doubt, colour="yellow")
        if picture:
            console.say(f"Picture: {picture.absolute()}")
        prompt = f"What was it ({'yes, ' if question.throw else ''}two poses, oinker"
        prompt = "Who threw it (yes, a name" if question.throwers else prompt
        prompt += f", {'show, ' if picture else ''}skip or quit)? "
        while (line := console.read(prompt)) is not None:
            if line.lstrip().startswith("#"):
                continue
            try:
                with self._table.acting():
                    return self._answer(question, line)
            except StorageError:
                raise
            except SwineherdError as error:
                refusal, word = error, squashed(line)
            if self._table.question != question:
                return console.refuse("that was settled elsewhere meanwhile")
            if word in ("q", "quit"):
                break
            if picture and word == "show":
                typer.launch(str(picture.absolute()))
            elif word and console.interactive:
                console.refuse(refusal)
            elif word:
                # Reading on would pair each later answer with the wrong question.
                raise UnsettledError(f"{doubt}; {refusal}")
        raise UnsettledError(f"{doubt}; it was not settled")

    def _answer(self, question: Question, line: str) -> None:
        referee, word = self._table.playing, squashed(line)
        state, is_skipped = referee.game.state, word in ("skip", "void")
        agrees = word in ("y", "yes") or (not word and question.guess is not None)
        if question.throwers:
            player = state.find(line)  # First, since a player may be called Skip.
            if player is None and not is_skipped:
                player = question.player if agrees else read_player(line, state)
            referee.name_thrower(question.id, player)
        elif is_skipped or (agrees and question.throw):
            referee.answer(question.id, None if is_skipped else question.throw)
        else:
            referee.answer(question.id, read_throw(line.lower().strip().removeprefix("throw")))

    @contextmanager
    def _exhibit(self, question: Question) -> Iterator[Path | None]:
        """A picture of the moment in doubt, as a file."""
        evidence, replay = question.sighting.evidence, self._table.replays.get(question.id)
        if evidence.file and evidence.time_s is None:
            yield Path(evidence.file) if Path(evidence.file).is_file() else None
            return
        name, content = "throw.jpg", self._table.store.pictures.get(evidence.picture or "")
        if replay and (question.throwers or not content):
            name, content = "throw.webp", replay()
        with tempfile.TemporaryDirectory(prefix="swineherd-") as folder:
            if content:
                Path(folder, name).write_bytes(content)
            yield Path(folder, name) if content else None
