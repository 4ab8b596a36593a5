"""The queue and its clock, in simulated time."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vision.cameras import frame_queue
from vision.cameras.frame import SHORTEST_GAP, ArrayRaster
from vision.cameras.frame_queue import FrameQueue

PICTURE = ArrayRaster(np.zeros((2, 2, 3), np.uint8))
SENT = np.arange(500) / 25


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


def relay(sent, arrivals, cost):
    """The frames that a reader gets who spends `cost` seconds on each, and its worst delay."""
    clock, got, delay = Clock(), [], 0.0
    queue, waiting = FrameQueue(clock), list(zip(sent, arrivals, strict=True))
    free_at = 0.0
    while waiting or queue:
        while waiting and waiting[0][1] <= clock.now:
            queue.put(PICTURE, waiting.pop(0)[0])
        if clock.now >= free_at and (frame := queue.take(0)):
            got.append(frame)
            free_at, delay = clock.now + cost, max(delay, clock.now - frame.time)
        clock.now += 0.002
    return got, delay


def times(frames):
    return np.array([frame.time for frame in frames])


@pytest.mark.parametrize("burst", [0.3, 1, 6])
def test_bursts_lose_nothing_if_the_reader_is_faster_than_the_video(burst):
    got, _ = relay(SENT, np.ceil(SENT / burst) * burst, cost=0.03)
    assert times(got) == pytest.approx(SENT)
    assert not any(frame.gap or frame.late for frame in got)


def test_a_slow_reader_gets_evenly_fewer_frames_and_no_growing_delay():
    got, delay = relay(SENT, SENT, cost=0.12)
    assert len(got) < len(SENT) / 2
    assert np.diff(times(got)).max() <= 0.2
    assert delay < 2
    assert got[-1].late


def test_frames_without_times_are_spread_over_the_pause_before_their_burst():
    got, _ = relay([None] * len(SENT), np.ceil(SENT / 0.4 - 1e-9) * 0.4, cost=0.001)
    assert times(got) == pytest.approx(SENT, abs=0.05)


@pytest.mark.parametrize("stamped", [True, False])
def test_what_went_unseen_is_marked(stamped):
    sent = SENT[(SENT < 2) | ((SENT >= 5) & (SENT < 6))]
    got, _ = relay(sent if stamped else [None] * len(sent), sent, cost=0.001)
    [late] = [frame for frame in got if frame.gap]
    assert (late.time, late.gap) == pytest.approx((5, 3), abs=0.1)


def test_a_full_queue_thins_evenly(monkeypatch):
    monkeypatch.setattr(frame_queue, "MAX_BYTES", 20 * PICTURE.nbytes)
    got, _ = relay(SENT[:50], [0] * 50, cost=0.001)
    assert (len(got), got[0].time, got[-1].time) == (20, 0, SENT[49])
    assert np.diff(times(got)).max() <= 0.2


@given(st.lists(st.none() | st.floats(-1e12, 1e12), min_size=1, max_size=20))
def test_time_only_goes_forward_whatever_a_sender_says(sent):
    got, _ = relay(sent, np.arange(len(sent)) / 25, cost=0.001)
    assert (np.diff(times(got)) > 0).all()
    assert all(frame.gap == 0 or frame.gap >= SHORTEST_GAP for frame in got)
