"""Tells every device how the table stands, and what the caller should say."""

import itertools
from collections import deque
from contextlib import suppress
from dataclasses import asdict

from scorer.live import views
from scorer.live.callouts import Callout, call_out, notice_callout, question_callout, standing
from scorer.live.preferences import PreferenceStore
from scorer.live.publisher import Publisher
from scorer.live.sums import Sum
from scorer.referee import Halt, News, Table
from scorer.storage import SavedGame, StorageError
from scorer.storage.roster import Roster
from scorer.teaching.game_examples import GameExamples
from vision.common.errors import SwineherdError


class Announcer:
    """The table's listener. Posts the topic "table"."""

    def __init__(
        self,
        table: Table,
        preferences: PreferenceStore,
        publisher: Publisher,
        examples: GameExamples | None,
    ) -> None:
        self._table, self._preferences, self._publisher = table, preferences, publisher
        self._examples = examples
        self._serial = itertools.count(1)
        self._callouts: deque[tuple[int, Callout]] = deque(maxlen=6)
        self._announced: tuple[SavedGame | None, int] = None, 0
        self._asked: tuple[str, bool] | None = None
        self._answered: tuple[int, Sum] | None = None
        """The game, and its latest sum that has been answered."""
        self._roster = Roster()

    def hear(self, news: News) -> None:
        table, options = self._table, self._preferences.current.options
        game, question, (was, version) = table.game, table.question, self._announced
        self._announced = game, game.version if game else 0
        with suppress(StorageError):
            self._roster = Roster.of(table.store)
        open_sum = self._open_sum()
        if game and game is not was and not game.state.over:
            self._call(Callout(open_sum.question if open_sum else standing(game.state)))
        for change in news.changes:
            is_last = change is news.changes[-1]
            for callout in call_out(change, open_sum if is_last else None):
                self._call(callout)
        for notice in news.notices:
            self._call(notice_callout(notice))
        asked = (question.id, bool(question.throwers)) if question else None
        if question and asked != self._asked:
            self._call(question_callout(question))
        self._asked = asked
        if game and (game, game.version) != (was, version):
            self._keep_examples(game, news.vouched if options.keep_examples else ())
        hands_free = options.hands_free or table.halt is Halt.RECORDING
        posted = {
            "serial": next(self._serial),
            **views.table_view(table.referee, table.replays, hands_free, self._roster),
            "sum": open_sum and views.sum_view(open_sum),
            "halt": table.halt,
            "options": options.model_dump(),
            "callouts": [{"id": number, **asdict(said)} for number, said in self._callouts],
        }
        self._publisher.post("table", posted)

    def answer_sum(self, move: int, total: int | None) -> None:
        """While the table is `acting`. A sum that the next throw has overtaken is let go."""
        game, open_sum = self._table.playing.game, self._open_sum()
        if open_sum and open_sum.move == move:
            self._answered = game.id, open_sum
            is_right = total == game.state.turn_points
            self._call(Callout(open_sum.verdict(total), "aside", "right" if is_right else None))

    def _open_sum(self) -> Sum | None:
        game = self._table.game
        found = Sum.after(game) if game else None
        if game is None or found is None or (game.id, found) == self._answered:
            return None
        if self._table.halt is Halt.RECORDING or game.state.computer_is_up:
            return None
        return found if self._roster.at_a_table(game.state.players)[found.player].adds_up else None

    def _keep_examples(self, game: SavedGame, vouched: tuple[tuple[int, bool], ...]) -> None:
        if self._examples is None:
            return
        try:
            for number, right in vouched:
                self._examples.vouch(game, number, right)
            self._examples.review(game)
        except SwineherdError as error:
            self._call(Callout(str(error), "trouble"))

    def _call(self, callout: Callout) -> None:
        self._callouts.append((next(self._serial), callout))
