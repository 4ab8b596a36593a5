"""Tells every device how the table stands, and what the caller should say."""

import itertools
from collections import deque
from dataclasses import asdict

from scorer.live import views
from scorer.live.callouts import Callout, call_out, notice_callout, question_callout, standing
from scorer.live.preferences import PreferenceStore
from scorer.live.publisher import Publisher
from scorer.referee import Halt, News, Table
from scorer.storage import SavedGame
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

    def hear(self, news: News) -> None:
        table, options = self._table, self._preferences.current.options
        game, question, (was, version) = table.game, table.question, self._announced
        self._announced = game, game.version if game else 0
        if game and game is not was and not game.state.over:
            self._call(Callout(standing(game.state)))
        for callout in *map(call_out, news.changes), *map(notice_callout, news.notices):
            self._call(callout)
        asked = (question.id, bool(question.throwers)) if question else None
        if question and asked != self._asked:
            self._call(question_callout(question))
        self._asked = asked
        if game and (game, game.version) != (was, version):
            self._keep_examples(game, news.vouched if options.keep_examples else ())
        hands_free = options.hands_free or table.halt is Halt.RECORDING
        posted = {
            "serial": next(self._serial),
            **views.table_view(table.referee, table.replays, hands_free),
            "halt": table.halt,
            "options": options.model_dump(),
            "callouts": [{"id": number, **asdict(said)} for number, said in self._callouts],
        }
        self._publisher.post("table", posted)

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
