"""The scorepad: passes typed lines to the referee, and shows each move once it is stored."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from scorer.referee import Level, News, Table
from scorer.rules import Change, Event, HandedOver, IllegalMoveError, Redone, Thrown, Undone
from scorer.rules.events import Edit
from scorer.scorepad import display
from scorer.scorepad.asking import Asker, UnsettledError, Unsure, place_of
from scorer.scorepad.commands import HELP, Command, Confirmed, Request, is_blank, parse
from scorer.scorepad.console import Console
from scorer.storage import GameStore, SavedGame, StorageError
from scorer.text.terminal import warn
from vision.common.errors import SwineherdError

if TYPE_CHECKING:
    from scorer.photos.scoring import PhotoScorer


class Scorepad:
    def __init__(
        self,
        store: GameStore,
        game: SavedGame,
        console: Console,
        model: str | None = None,
        unsure: Unsure | None = None,
    ) -> None:
        self.game, self.console, self.table = game, console, Table(store)
        self.asker = Asker(self.table, console, unsure)
        self.prints_each_move = False
        """Whether a state follows each move, as from a recording, or each line."""
        self._model = model
        self._shown: str | None = None
        self.table.listener = self._hear
        self.table.seat(game)

    @cached_property
    def scorer(self) -> "PhotoScorer":
        """The model loads with the first photo, so that a typed game needs none."""
        from scorer.photos.scoring import PhotoScorer

        return PhotoScorer(self._model, cache=True)

    def begin(self) -> None:
        game = self.game
        self.console.narrate(f"Game {game.id}, {display.rules_text(game.setup.rules)}.")
        self.console.narrate(display.standing(game.state))
        self.table.tick()  # The computer may be up.
        self.console.state(game.id, game.state)

    def run(self) -> None:
        """Until the input ends. In a pipe, a move that cannot be stored raises `StorageError`."""
        if self.console.interactive:
            self.console.say('Type two poses ("trotter side_dot", or "td"), bank, undo or help.')
        while True:
            try:
                self._bring_up_question()
                line = self.console.read(display.prompt(self.game.state))
                if line is not None and is_blank(line):
                    continue
                if line is None or not self.obey(line):
                    return
            except SwineherdError as error:
                # Playing on past a move that was lost would give a wrong score.
                if isinstance(error, StorageError) and not self.console.interactive:
                    raise
                self.console.refuse(error)
            self.console.state(self.game.id, self.game.state)

    def obey(self, line: str) -> bool:
        """Whether to read on. Raises `SwineherdError` if the line is refused."""
        version = self.game.version
        self.table.tick()
        if self.table.game is None:
            raise StorageError(f"game {self.game.id} has been deleted")
        if self.game.version > version:
            self.console.narrate(f"Played elsewhere meanwhile: {display.standing(self.game.state)}")
        command = parse(line, self.game.state)
        if command is Request.QUIT:
            self.console.state(self.game.id, self.game.state)
            return False
        self._carry_out(command)
        self._bring_up_question()
        return True

    def play(self, event: Event, expect: int | None = None) -> None:
        """A throw answers the open question, unless later moves wait behind that."""
        with self.table.acting():
            referee, asked = self.table.playing, self.table.question
            if expect is not None:
                self.game.preview(event, expect)
            waiting = len(referee.queue.waiting)
            if isinstance(event, Thrown) and asked and not asked.throwers and waiting == 1:
                referee.answer(asked.id, event.throw)
            else:
                referee.play(event)
        if asked and len(referee.queue.waiting) > waiting:
            warn("that waits behind the open question")

    def _bring_up_question(self) -> None:
        """Once for each. One that is left open holds up what is typed afterwards."""
        while (question := self.table.question) and question.id != self._shown:
            try:
                self.asker.settle(question)
            except UnsettledError as unsettled:
                self._shown = question.id
                warn(f"a question is open: {unsettled}")

    def _photo(self, path: Path) -> None:
        from scorer.referee.sources.files import KnownFile
        from scorer.referee.sources.photos import of_file, play_photo

        sighting = of_file(self.table, self.scorer.score(path), KnownFile.of(path))
        with self.table.acting():
            play_photo(self.table.playing, sighting)
            asked = self.table.question
            if asked and asked.id == sighting.id and self.asker.policy is Unsure.STOP:
                raise UnsettledError(self.asker.in_words(asked))

    def _carry_out(self, command: Command) -> None:
        match command:
            case Request():
                self._show(command)
            case Path():
                self._photo(command)
            case Confirmed(edit):
                self.play(edit)
            case _ if isinstance(command, Edit):
                self._edit(command)
            case _:
                self.play(command)

    def _edit(self, edit: Edit) -> None:
        version, change = self.game.version, self.game.preview(edit)
        # Moving later throws to other players is the very point of a handover.
        moves_throws = isinstance(edit, HandedOver) or edit.reassign
        if not (change.voids if moves_throws else change.conflicts):
            self.play(edit, version)
            return
        if not self.console.interactive:
            raise IllegalMoveError(
                f"this changes what followed: {' '.join(change.consequences)} "
                "End the line with 'confirm' to apply it."
            )
        choices = {"y": edit}
        self.console.say("This changes what followed:", *(f"  {c}" for c in change.consequences))
        if not isinstance(edit, HandedOver) and not edit.reassign:
            other = replace(edit, reassign=True)
            dealt = self.game.preview(other)
            if dealt.after.as_json() != change.after.as_json():
                choices["r"], instead = other, dealt.consequences
                self.console.say("Or reassign the later turns:", *(f"  {c}" for c in instead))
        answer = self.console.read(f"Apply it? [{'/'.join(choices)}/N] ") or ""
        if chosen := choices.get(answer.strip().lower()[:1]):
            self.play(chosen, version)
        else:
            self.console.say("Nothing has changed.")

    def _show(self, request: Request) -> None:
        if request is Request.HELP:
            self.console.say(*HELP.splitlines())
        elif request is Request.ADVISE:
            self._advise()
        elif request is Request.CHANCES:
            self._chart()
        else:
            pad = display.scorepad(self.game) if request is Request.PAD else []
            self.console.say(*pad, display.standing(self.game.state))

    def _advise(self) -> None:
        from scorer.odds import LARGEST_TARGET, advise  # NumPy is slow to import.
        from scorer.odds.report import advice_lines

        if advice := advise(self.game.state):
            self.console.say(*advice_lines(advice))
        else:
            warn(f"the coach advises on unfinished games, with targets up to {LARGEST_TARGET}")

    def _chart(self) -> None:
        from scorer.odds import winning_chances
        from scorer.odds.report import chances_lines

        self.console.say(*chances_lines(winning_chances(self.game)))

    def _hear(self, news: News) -> None:
        for change in news.changes:
            self._tell(change)
            if self.prints_each_move:
                self.console.state(self.game.id, change.after)
        for notice in news.notices:
            (self.console.complain if notice.level is Level.FAULT else warn)(notice.text)

    def _tell(self, change: Change) -> None:
        narrate, event, after = self.console.narrate, change.event, change.after
        if self.prints_each_move and isinstance(event, Thrown) and event.evidence.file:
            narrate(place_of(event.evidence))
        if len(change.old) + len(change.new) == 1:
            (step,) = change.old or change.new
            how = {Undone: "Taken back: ", Redone: "Again: "}.get(type(event), "")
            busts = isinstance(event, Thrown) and event.throw.name.busts
            narrate(how + display.numbered(step), colour="red" if busts else None)
        elif self.console.narrates:
            how = {Undone: "Taken back", Redone: "Made again"}.get(type(event), "Mended")
            narrate(f"{how}.", *(f"  {sentence}" for sentence in change.consequences))
        same_turn = after.turn == change.before.turn and after.players == change.before.players
        if after.over or not (self.console.interactive and same_turn):
            narrate(f"    {display.standing(after)}", colour="green" if after.over else None)
        elif display.can_win(after):
            narrate("    Bank to win!", colour="green")
