"""Whatever happens, in whatever order, each real throw is in the game once or is asked about.

No two throws of a game are alike here, so that the scorepad shows which is which. The players are
truthful, and enter a throw by hand if the game has heard nothing of it when they pick the pigs up.
"""

import itertools
import shutil
import tempfile
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from scorer.live import commands
from scorer.live.game import LiveGame
from scorer.referee import Referee, Table
from scorer.referee.choices import alike, every_throw
from scorer.referee.sources.camera import CameraFeed
from scorer.rules import Rules, Throw, Thrown
from scorer.storage import GameStore
from tests.live import stand_ins
from vision.common.errors import SwineherdError
from vision.reading import Reading
from vision.watching import events
from vision.watching.cycle import Doubt

THROWS = [throw for throw in every_throw() if throw.points]
READINGS = st.sampled_from(["sure", "sure", "unsure", "misread", "unread"])


@dataclass
class Real:
    throw: Throw
    player: int
    began: float
    is_heard_of: bool = False
    is_undone: bool = False


def reading(real, how):
    doubts = () if how == "sure" else ("it is dark",)
    return stand_ins.reading(stand_ins.PIG_OUT if how == "misread" else real.throw, doubts)


class Evening(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder, self.now = Path(tempfile.mkdtemp()), 0.0
        self.reals, self.of_sighting, self.player = [], {}, 0
        self.on_table = None
        """The throw whose pigs have not been picked up."""
        self.is_rolling = self.is_stalled = False
        self.upsets = 0
        """Stalls and restarts since the last throw, which must not crowd out the rest."""
        self.unseen, self.began_told = None, False
        """The throw that the camera has yet to report, and whether it has seen that begin."""
        self.picked, self.sent, self.photos = None, [], itertools.count()
        self.start()
        self.live.do(commands.NewGame(players=("A", "B"), rules=Rules(target=10_000)))
        self.live.do(commands.SetOptions(hands_free=False))
        self.other = Table(GameStore.open(self.folder), clock=self.clock)
        self.other.seat(self.other.store.load(1))

    def clock(self):
        self.now += 0.01
        return self.now

    def start(self):
        self.live = LiveGame(stand_ins.eyes(), self.folder, "none")
        self.live.table.clock = self.clock
        self.live.table.seat(self.live.table.game)
        self.feed = CameraFeed(self.live.table, stand_ins.Watcher())
        self.feed.noticing_time = 0

    @property
    def referee(self):
        self.live.table.tick()
        return self.live.table.playing

    @property
    def is_shared(self):
        """A second program does not know that moves wait for a photo or for rolling pigs."""
        queue = self.referee.queue
        return queue.entries[: len(queue.waiting)] == queue.waiting

    def heard(self, real):
        real.is_heard_of = True
        for sighting in self.referee.queue.new_throws:
            self.of_sighting.setdefault(sighting.id, real)

    def counted(self, real):
        moves = (step.move for step in self.referee.game.steps if step.counts)
        return sum(isinstance(move, Thrown) and alike(move.throw, real.throw) for move in moves)

    def waiting(self, real):
        return [one for one in self.referee.queue.new_throws if self.of_sighting[one.id] is real]

    # The table.

    @precondition(lambda self: len(self.reals) < len(THROWS) and not self.is_rolling)
    @rule()
    def throw(self):
        self.pick_up()
        while self.sent and self.sent[0][0] not in self.reals[-8:]:  # No upload takes a minute.
            self.photo_is_read(False)
        self.on_table = self.unseen = Real(THROWS[len(self.reals)], self.player, self.clock())
        self.reals.append(self.on_table)
        self.upsets = 0
        self.is_rolling, self.began_told = True, not self.is_stalled
        if self.began_told:
            self.feed.tell(events.Began(self.now, 0))

    @precondition(lambda self: self.is_rolling)
    @rule(how=READINGS, is_read_at_once=st.booleans())
    def land(self, how, is_read_at_once):
        self.is_rolling = False
        if is_read_at_once and self.can_read():
            self.camera_reads(how)

    def pick_up(self):
        real = self.on_table
        if real is None:
            return
        if self.picked:
            self.send_photo("sure")
        if self.can_read():
            self.camera_reads("sure")
        if not real.is_heard_of and all(real is not its for its, *_ in self.sent):
            self.enter(False)
        if not self.is_stalled:
            self.live.table.observe(Referee.taken)
        self.on_table = self.unseen = None

    # The camera.

    def can_read(self):
        return self.unseen is not None and not (self.is_rolling or self.is_stalled)

    @precondition(can_read)
    @rule(how=READINGS)
    def camera_reads(self, how):
        real, self.unseen = self.unseen, None
        seen, pixels = reading(real, how), stand_ins.pixels()
        if not self.began_told:
            self.feed.tell(events.Began(self.now, 0))
            seen, how = replace(seen, doubts=(*seen.doubts, Doubt.UNSEEN)), "unsure"
        if how == "unread":
            nothing = events.Trouble.ONE_PIG, Reading(()), events.Replay(())
            self.feed.tell(events.Unread(self.now, 0, *nothing))
        else:
            self.feed.tell(events.Shown(self.now, 0, seen, pixels))
        self.heard(real)

    @precondition(lambda self: self.upsets < 3)
    @rule()
    def stall_or_return(self):
        self.upsets += 1
        self.is_stalled = not self.is_stalled
        if self.is_stalled:
            self.live.table.observe(Referee.taken)

    # The players.

    def can_report(self):
        """The pigs lie there, and the game does not show them as counted."""
        real = self.on_table
        return real and not (self.is_rolling or real.is_undone or self.is_settled(real))

    def is_settled(self, real):
        waiting, question = self.waiting(real), self.referee.question
        is_last = question and [question.sighting] == waiting == self.referee.queue.waiting
        return self.counted(real) or (waiting and not is_last)

    def answer_for_earlier_throws(self):
        """While a question is all that waits, a throw by hand is its answer."""
        question, queue = self.referee.question, self.referee.queue
        if question and len(queue.waiting) == 1 and not self.waiting(self.on_table):
            self.answer(False)

    @precondition(can_report)
    @rule(elsewhere=st.booleans())
    def enter(self, elsewhere):
        self.answer_for_earlier_throws()
        if elsewhere and self.is_shared:
            with self.other.acting():
                self.other.playing.enter(self.on_table.throw)
        else:
            self.live.do(commands.Enter(throw=self.on_table.throw))
        self.heard(self.on_table)

    @precondition(lambda self: self.can_report() and not self.picked)
    @rule()
    def pick_photo(self):
        self.answer_for_earlier_throws()
        question, aim = (
            self.referee.question,
            commands.Aimed(latest_throw=self.referee.latest_throw),
        )
        self.picked = aim, question and question.id

    @precondition(lambda self: self.picked)
    @rule(how=READINGS)
    def send_photo(self, how):
        expected, self.picked = self.live.desk.expect_photo(*self.picked), None
        self.sent.append((self.on_table, expected, how, stand_ins.jpeg(next(self.photos))))

    @precondition(lambda self: self.sent)
    @rule(twice=st.booleans())
    def photo_is_read(self, twice):
        real, expected, how, jpeg = self.sent.pop(0)
        self.live.model.reader.reading = reading(real, how)
        self.live.photo(expected, jpeg)
        self.heard(real)
        if twice and real is self.on_table:
            self.live.photo(self.live.desk.expect_photo(commands.Aimed()), jpeg)
            self.heard(real)

    @precondition(lambda self: self.referee.question)
    @rule(elsewhere=st.booleans())
    def answer(self, elsewhere):
        question = self.referee.question
        real = self.of_sighting[question.id]
        is_new = not self.counted(real) and all(
            one.doubts or one.may_repeat for one in self.waiting(real)[1:]
        )
        table = self.other if elsewhere and self.is_shared else self.live.table
        with table.acting():
            table.playing.answer(question.id, real.throw if is_new else None)

    def can_bank(self):
        """Once they see that the game has heard of the throw, or is waiting for it."""
        real = self.on_table
        if real is None or real.is_undone or self.is_rolling or self.picked:
            return False
        is_awaited = self.began_told and not self.is_stalled
        return real.is_heard_of or is_awaited or any(real is its for its, *_ in self.sent)

    @precondition(can_bank)
    @rule()
    def bank(self):
        self.live.do(commands.Bank())
        self.pick_up()
        self.player = 1 - self.player

    def can_undo(self):
        real, is_quiet = self.on_table, not (self.unseen or self.sent or self.picked)
        return real and is_quiet and self.counted(real) + len(self.waiting(real)) == 1

    @precondition(can_undo)
    @rule(redo=st.booleans())
    def undo(self, redo):
        self.live.do(commands.Retrace(type="undo"))
        if redo:
            self.live.do(commands.Retrace(type="redo"))
        self.on_table.is_undone = not redo

    @precondition(lambda self: self.upsets < 2 and not self.sent)
    @rule()
    def restart(self):
        self.upsets += 1
        self.live.close()
        self.start()
        self.unseen, self.began_told = None, False  # To a new watcher, the pigs merely lie there.

    # The promise.

    @invariant()
    def each_throw_is_in_the_game_once_or_is_asked_about(self):
        for real in self.reals:
            counted, waiting = self.counted(real), self.waiting(real)
            assert counted <= (not real.is_undone)
            assert counted or waiting or real.is_undone or not real.is_heard_of

    def teardown(self):
        try:
            self.is_rolling = self.is_stalled = False
            self.pick_up()
            while self.sent:
                self.photo_is_read(False)
            self.live.table.observe(Referee.look_away)
            while self.referee.question:
                self.answer(False)
            steps = [s for s in self.live.table.store.load(1).steps if isinstance(s.move, Thrown)]
            stand = [real for real in self.reals if not real.is_undone]
            assert sorted((sorted(s.move.throw.poses), s.player) for s in steps) == sorted(
                (sorted(real.throw.poses), real.player) for real in stand
            )
        finally:
            with suppress(SwineherdError):
                self.live.close()
                self.other.store.close()
            shutil.rmtree(self.folder)


TestEvening = Evening.TestCase
TestEvening.settings = settings(
    max_examples=150,
    stateful_step_count=50,
    phases=[Phase.generate],
    report_multiple_bugs=False,
    suppress_health_check=list(HealthCheck),
)
