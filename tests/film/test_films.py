import pytest

from vision.synth.film.marking import ReportedEvent, mark
from vision.watching.counting import MAY_BE_SET_DOWN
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
        ("misread, unasked", "throw"),
        ("phantoms, unasked", "nudge"),
        ("missed, unasked", "quick"),
    ]
    assert marks.delays == [0.25]


@pytest.mark.parametrize(
    ("reports", "faults"),
    [
        ([], []),
        ([final(2)], ["phantoms, unasked"]),
        ([final(2, doubts=[MAY_BE_SET_DOWN])], ["settings-down asked about"]),
        ([ReportedEvent(event="Penned", time_s=2)], ["wrong or missed banks"]),
    ],
)
def test_a_setting_down_must_pass_in_silence(reports, faults):
    marks = mark([Episode(act="set_down", start_s=0, end_s=4)], reports)
    assert [name for name, _ in marks.faults] == faults
