import numpy as np
import pytest

from films.marking import Fault, ReportedEvent, mark
from films.troubles import WIDENED, Nuisance, troubled
from vision.cameras.frame import Frame
from vision.watching.cycle import Doubt
from vision.watching.truth import Episode

TROTTERS = ["trotter", "trotter"]


def final(time, contact="apart", doubts=()):
    return ReportedEvent(
        event="Final", time_s=time, poses=TROTTERS, contact=contact, doubts=list(doubts)
    )


def test_marking_tells_missed_from_phantom_and_misread():
    episodes = [
        Episode(act="throw", start_s=0, end_s=4, poses=TROTTERS, settled_s=2),
        Episode(act="nudge", start_s=4, end_s=8),
        Episode(act="quick", start_s=8, end_s=12, poses=TROTTERS),
    ]
    marks = mark(episodes, [final(2.25, "touching"), final(6)])
    assert [(name, episode.act) for name, episode in marks.faults] == [
        (Fault.MISREAD, "throw"),
        (Fault.DOUBLED, "nudge"),
        (Fault.MISSED, "quick"),
    ]
    assert marks.delays == [0.25]


@pytest.mark.parametrize(
    ("reports", "faults"),
    [
        ([], []),
        ([final(2)], [Fault.DOUBLED]),
        ([final(2, doubts=[Doubt.MAY_BE_SET_DOWN])], [Fault.WATCHER_ASKS]),
        ([ReportedEvent(event="Penned", time_s=2)], [Fault.BANK]),
    ],
)
def test_a_setting_down_must_pass_in_silence(reports, faults):
    marks = mark([Episode(act="set_down", start_s=0, end_s=4)], reports)
    assert [name for name, _ in marks.faults] == faults


@pytest.mark.parametrize(
    ("reports", "faults"),
    [
        ([final(1), final(2)], [Fault.DOUBLED]),
        ([final(1), final(2, doubts=[Doubt.UNSEEN])], [Fault.WATCHER_ASKS]),
        ([final(1, "touching", ["the pigs seem to touch"])], [Fault.READER_ASKS]),
        ([ReportedEvent(event="Uncounted", time_s=2)], [Fault.MISSED]),
    ],
)
def test_a_throw_must_be_counted_once(reports, faults):
    marks = mark([Episode(act="throw", start_s=0, end_s=4, poses=TROTTERS)], reports)
    assert [name for name, _ in marks.faults] == faults


@pytest.mark.parametrize("nuisance", Nuisance)
def test_a_trouble_shows_and_keeps_the_times(nuisance):
    pictures = np.random.default_rng(0).integers(30, 200, (360, 36, 80, 3), np.uint8)
    frames = [Frame(number / 15, picture) for number, picture in enumerate(pictures)]
    after = list(troubled(frames, nuisance, np.random.default_rng(1)))
    assert [frame.time for frame in after] == [frame.time for frame in frames]
    assert {frame.size for frame in after} == {(80 * (WIDENED if nuisance.widens else 1), 36)}
    assert not np.array_equal([frame.bgr for frame in after], pictures)
