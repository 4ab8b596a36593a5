import pytest

pytest.importorskip("mujoco", reason="rendering needs the train extra")

from vision.reader import PigReader
from vision.reading import Contact, Pose, Reading
from vision.synth.film.film import rendered_game
from vision.synth.film.marking import mark, watch
from vision.synth.film.moments import TRANSITIONS, Act, Case
from vision.synth.film.oracle import Oracle
from vision.synth.film.slideshow import Still, slideshow
from vision.synth.film.stage import PEN
from vision.watching.events import Final
from vision.watching.settings import Settings
from vision.watching.watcher import Watcher


def test_a_rendered_game_from_a_hand_held_camera_is_counted_right():
    cases = [Case.THROW, Case.PALM, Case.TOPPLE, Case.PEN, Case.LOST]
    film = rendered_game(1, cases, size=(512, 288), hand_held=True)
    marks = mark(film.acts, watch(Watcher(Oracle(film, 0.05), Settings(pen=PEN)), film))
    assert (marks.throws, marks.pens, marks.misthrows, marks.unnoticed) == (2, 1, 1, [])
    assert marks.missed == marks.phantoms == marks.misread == marks.wrong_banks == []


def test_real_photos_with_drift_noise_and_flicker_count_once_each(real_data):
    stills = [still.framed((512, 288), 0.7) for still in Still.all_in(real_data / "tables")[1::4]]
    film = slideshow(stills, TRANSITIONS)
    marks = mark(film.acts, watch(Watcher(PigReader(threads=1)), film))
    assert marks.throws == 5
    assert marks.phantoms == []
    assert marks.missed == []


def test_marking_tells_missed_from_phantom_and_misread():
    poses = (Pose.TROTTER, Pose.TROTTER)
    acts = [
        Act(Case.THROW, 0, 4, poses, Contact.APART, 2),
        Act(Case.NUDGE, 4, 8),
        Act(Case.QUICK, 8, 12, poses, Contact.APART, 10),
    ]
    oinker = Reading((), Contact.TOUCHING)
    marks = mark(acts, [Final(time, 1, oinker, None) for time in (2.25, 6)])
    assert (marks.misread, marks.phantoms, marks.missed) == ([acts[0]], [acts[1]], [acts[2]])
    assert marks.delays == [0.25]
