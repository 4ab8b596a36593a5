"""A stream that breaks at every frame of a throw, with the real watcher on a drawn table."""

from functools import cache
from types import SimpleNamespace

import pytest

from scorer.referee import Table
from scorer.referee.sources.camera import CameraFeed
from scorer.rules import Banked, Setup, Throw, Thrown
from scorer.storage import GameStore
from tests.watching import toy
from vision.cameras.source import CameraState
from vision.watching.observer import VideoNetworks
from vision.watching.settings import Region, Settings
from vision.watching.watcher import Watcher

THROWN = Throw(*(pig.pose for pig in toy.NEW))
OTHER = Throw("snouter", "side_dot")
BREAK = 3 * toy.FPS
"""Frames."""
NETWORKS = cache(VideoNetworks.load)


class Filmed(toy.Table):
    """Keeps each frame with how the table stood, for the reader to go back to."""

    def __init__(self, act):
        self.reel = []
        super().__init__()
        self.pick_up()
        self.first = len(self.reel) - 1
        act(self)
        self.last = len(self.reel) + 6
        self.wait(9)

    def steps(self, seconds):
        count = round(seconds * toy.FPS)
        for step in range(1, count + 1):
            yield step / count
            self.reel.append((self.frame(), self.pigs, self.hand))


@pytest.fixture(scope="module")
def film():
    return Filmed(lambda table: table.roll(toy.NEW))


class Stream:
    is_recording = False

    def __init__(self, film, settings=None):
        self.film, self.now, self._frame = film, 0.0, None
        self.status = SimpleNamespace(state=CameraState.LIVE)
        self.table = Table(GameStore.in_memory(), clock=lambda: self.now)
        self.table.seat(self.table.store.create(Setup(("A", "B"))))
        self.feed = CameraFeed(self.table, Watcher(film, settings, networks=NETWORKS()), self)

    def read(self, wait):
        return self._frame

    def send(self, reel, gap=0.0, shift=0.0):
        self.status.state = CameraState.LIVE
        for frame, self.film.pigs, self.film.hand in reel:
            self._frame, gap = frame.at(frame.time + shift, gap), 0.0
            self.now = max(self.now + 0.005, self._frame.time)
            self.feed.step(0)

    def break_at(self, number, how, meanwhile):
        """`late` frames come afterwards, `resumed` ones as if new, and the others never."""
        reel, seconds = self.film.reel, BREAK / toy.FPS
        self.send(reel[:number])
        self._frame, self.now = None, self.now + seconds - 0.1
        self.status.state = CameraState.UNPLUGGED if how == "dropped" else CameraState.FROZEN
        self.feed.step(0)
        with self.table.acting():
            meanwhile(self.table.playing)
        if how == "late":
            self.send(reel[number : number + 2 * BREAK])
        elif how == "resumed":
            self.send(reel[number : number + BREAK], seconds, seconds)
        else:
            self.send(reel[number + BREAK : number + 2 * BREAK], seconds)

    @property
    def counted(self):
        moves = (step.move for step in self.table.game.steps if step.counts)
        return [move.throw.points for move in moves if isinstance(move, Thrown)]

    @property
    def asked(self):
        return len(self.table.playing.queue.waiting)

    def close(self):
        self.table.store.close()


def enter_unless_counted(referee):
    if question := referee.question:
        referee.answer(question.id, THROWN)
    elif not referee.game.last_throw:
        referee.enter(THROWN)


@pytest.mark.parametrize("how", ["late", "resumed", "lost", "dropped"])
@pytest.mark.parametrize("is_entered", [False, True])
def test_a_throw_counts_once_or_is_asked_about_wherever_the_break_comes(film, how, is_entered):
    outcomes = {}
    for number in range(film.first, film.last):
        stream = Stream(film)
        stream.break_at(number, how, enter_unless_counted if is_entered else lambda _: None)
        outcomes[number] = stream.counted, stream.asked
        stream.close()
    allowed = [([10], 0)] if is_entered or how == "late" else [([10], 0), ([], 1)]
    assert {number: got for number, got in outcomes.items() if got not in allowed} == {}
    assert len(outcomes) > 12


@pytest.mark.parametrize("how", ["late", "lost", "dropped"])
def test_a_throw_after_the_one_that_was_entered_is_asked_about(film, how):
    stream = Stream(film)
    stream.break_at(film.first, how, lambda referee: referee.enter(OTHER))
    question = stream.table.question
    assert (stream.counted, question.kind, question.throw.points) == ([10], "repeat", 10)
    assert "the Snouter that was entered by hand" in question.doubts[0]
    stream.close()


@pytest.mark.parametrize("how", ["late", "lost", "dropped"])
def test_pigs_that_are_penned_unseen_bank_what_was_entered(how):
    film = Filmed(lambda table: table.set_down(toy.NEW))
    stream = Stream(film, Settings(pen=Region(0.4, 0.1, 0.8, 0.6)))
    stream.break_at(film.first, how, lambda referee: referee.enter(OTHER))
    assert (stream.table.game.state.players[0].total, stream.asked) == (10, 0)
    stream.close()


def test_late_frames_of_the_pen_do_not_bank_the_next_players_turn():
    def play_on(referee):
        for move in Thrown(OTHER), Banked(), Thrown(OTHER):
            referee.play(move)

    film = Filmed(lambda table: table.set_down(toy.NEW))
    stream = Stream(film, Settings(pen=Region(0.4, 0.1, 0.8, 0.6)))
    stream.break_at(film.first, "late", play_on)
    assert (stream.table.game.state.current, stream.table.game.state.turn_points) == (1, 10)
    stream.close()
