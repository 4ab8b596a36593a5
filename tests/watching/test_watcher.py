import io
import re
from dataclasses import replace
from itertools import cycle

import cv2
import numpy as np
import pytest
from PIL import Image

from tests.watching.toy import FPS, NEW, OLD, Table, Toy
from vision.cameras.frame import Frame
from vision.reading import Contact, Pose
from vision.watching.events import Final, Penned, Phase, Shown, Trouble, Unread
from vision.watching.settings import Region, Settings
from vision.watching.tuning import Tuning

LANDED = [Pose.RAZORBACK, Pose.TROTTER]
SPARES = (Toy(280, 30, Pose.SNOUTER), Toy(285, 60, Pose.SIDE_DOT, 45))
tables = pytest.mark.parametrize("plain", [False, True], ids=["felt", "plain"])


def throws(table):
    """The poses of each final throw. Events must always come in their promised order."""
    story = re.sub("Penned|Uncounted| ", "", table.story())
    assert re.fullmatch("(Began(Dropped|Unread|Shown(Amended)*Final))*", story), story
    return [[pig.pose for pig in final.reading.pigs] for final in table.of(Final)]


@tables
def test_a_throw_counts_once_and_the_pigs_at_the_start_do_not(plain):
    table = Table(plain=plain)
    table.throw()
    assert table.watcher.view.phase is Phase.SHOWN
    assert [pig.pose for pig in table.watcher.view.pigs] == LANDED
    table.wait(7)
    assert table.watcher.view.phase is Phase.READY
    assert throws(table) == [LANDED]


def test_the_score_is_shown_within_a_third_of_a_second_of_video():
    table = Table()
    table.pick_up()
    table.roll(NEW)
    settled = table.frames / FPS
    table.wait()
    assert 0 < table.of(Shown)[0].time - settled < 0.34


@tables
def test_the_same_throw_in_the_same_place_counts_twice(plain):
    table = Table(plain=plain)
    table.throw()
    table.throw()
    assert throws(table) == [LANDED, LANDED]


@tables
def test_a_throw_needs_no_hand_or_empty_table_before_it(plain):
    table = Table(plain=plain)
    table.pigs = NEW
    table.wait()
    assert throws(table) == [LANDED]


def test_a_pig_that_rocks_is_shown_while_it_rocks_and_counted_once():
    table = Table()
    table.pick_up()
    table.roll(NEW)
    for share in table.steps(2):
        table.pigs = replace(NEW[0], turn=30 + 20 * np.sin(30 * share)), NEW[1]
    assert any(isinstance(event, Shown) for event in table.events)
    table.wait()
    assert throws(table) == [LANDED]


@tables
def test_a_pig_that_topples_amends_the_throw(plain):
    table = Table(plain=plain)
    table.throw()
    table.pigs = Toy(163, 57, Pose.SIDE_DOT, 60), NEW[1]
    table.wait(1)
    assert table.story() == "Began Shown Amended Final"
    assert throws(table) == [[Pose.SIDE_DOT, Pose.TROTTER]]


def test_a_pig_may_come_back_into_view():
    table = Table()
    table.pick_up()
    table.roll(NEW[:1])
    table.wait(1)
    table.roll([replace(NEW[1], y=130)], staying=NEW[:1])
    table.wait()
    assert table.story() == "Began Shown Final"


def test_a_pig_that_a_hand_uncovered_waits_for_the_other_to_bounce_back():
    table = Table()
    table.pick_up()
    table.reach(170, 60, 0.2)
    table.pigs = NEW[0], replace(NEW[1], x=290)
    table.wait(0.2)
    table.pigs = NEW[:1]
    table.wait(0.4)
    table.withdraw()
    table.wait(1)
    table.roll([replace(NEW[1], y=130)], staying=NEW[:1])
    table.wait()
    assert throws(table) == [LANDED]


def test_a_pig_that_lands_and_is_snatched_asks():
    table = Table()
    table.pick_up()
    table.wait(1)
    table.pigs = NEW[:1]
    table.wait(0.2)
    table.reach(NEW[0].x, NEW[0].y, 0.2)
    table.pigs = ()
    table.withdraw()
    table.wait(1.5)
    assert [event.trouble for event in table.of(Unread)] == [Trouble.SNATCHED]


def test_a_throw_that_settles_as_the_video_ends_counts():
    table = Table()
    table.pick_up()
    table.roll(NEW)
    table.wait(0.15)
    assert throws(table) == [LANDED]


def hand_passes(table):
    table.reach(185, 65)
    table.wait(0.3)
    table.withdraw()


def hand_stays(table):
    table.reach(185, 65)
    table.wait(5)
    table.withdraw()


def nudge(table):
    table.reach(140, 60)
    table.wait(0.3)
    table.pigs = Toy(150, 50, Pose.SNOUTER), NEW[1]
    table.withdraw()


def set_down(table):
    table.pick_up()
    table.set_down(OLD)


def palm(table):
    table.pick_up()
    table.palm_up = True
    table.bring(OLD)
    for x in (90, 70, 85):
        table.wait(0.5)
        table.reach(x, 110, carrying=True)
    table.withdraw(carrying=True)


def lights_out(table):
    for table.light in (0.5, 0.02, 1.3):
        table.wait()


def bump(table):
    table.shift = 37, -21


def drift(table):
    for share in table.steps(2):
        table.shift = 30 * np.sin(5 * share), 12 * np.sin(11 * share)


@pytest.mark.parametrize(
    ("disturb", "plain"),
    [(each, False) for each in (hand_passes, nudge, set_down, palm, lights_out, bump, drift)]
    + [(each, True) for each in (hand_stays, lights_out, bump, drift)],
)
def test_what_is_no_throw_leaves_the_last_one_alone(disturb, plain):
    table = Table(plain=plain)
    table.throw()
    disturb(table)
    table.wait(2.5)
    assert throws(table) == [LANDED]
    assert not table.of(Unread)


@pytest.mark.parametrize("blank", [0, 0.6])
def test_a_cut_to_other_pigs_in_nearly_the_same_places_is_a_throw(blank):
    table = Table()
    table.light = 0
    table.wait(blank)
    table.pigs = tuple(
        replace(new, x=old.x + 4, y=old.y - 3) for new, old in zip(NEW, OLD, strict=True)
    )
    table.light = 1
    table.wait(2)
    assert throws(table) == [LANDED]


def test_a_hunting_focus_does_not_put_off_the_question_about_a_lost_pig():
    table = Table()
    table.pick_up()
    table.roll(NEW[:1])
    sharp = cv2.addWeighted(table.top, 3, cv2.blur(table.top, (3, 3)), -2, 0)
    tops = cycle([sharp, cv2.blur(table.top, (5, 5))])
    for _ in table.steps(Tuning().wait_for_other + 0.8):
        table.top = next(tops)
    assert [e.trouble for e in table.events if isinstance(e, Unread)] == [Trouble.ONE_PIG]


def test_spare_pigs_are_ignored_even_when_uncovered():
    table = Table(spares=SPARES)
    table.reach(280, 45)
    table.withdraw()
    table.throw()
    assert len(table.watcher.view.ignored) == 2
    assert throws(table) == [LANDED]


def test_a_spare_that_the_throwing_hand_uncovers_is_not_one_of_the_throw():
    table = Table(spares=(Toy(280, 130, Pose.SNOUTER),))
    table.pick_up()
    table.reach(280, 130)
    table.wait(2.6)
    for share in table.steps(0.6):
        table.hand = 280, 130 + 200 * max(0, share - 0.4)
        table.pigs = tuple(replace(pig, x=pig.x - 170 * (1 - share)) for pig in NEW)
    table.hand = None
    table.wait()
    assert throws(table) == [LANDED]


def test_only_the_marked_area_counts():
    table = Table(settings=Settings(area=Region(0, 0.5, 1, 1)))
    table.throw(NEW)
    table.throw((Toy(150, 130, Pose.SNOUTER), Toy(190, 140, Pose.SNOUTER)))
    assert throws(table) == [[Pose.SNOUTER, Pose.SNOUTER]]


def test_one_pig_asks_with_a_replay():
    table = Table()
    table.throw(NEW[:1])
    table.wait(2.5)
    [unread] = table.of(Unread)
    assert unread.trouble is Trouble.ONE_PIG
    assert Image.open(io.BytesIO(unread.replay.animation())).n_frames > 3
    assert throws(table) == []


def test_pigs_that_never_settle_ask():
    table = Table()
    table.pick_up()
    for share in table.steps(0.9):
        table.pigs = tuple(replace(pig, x=360 * share - 20, y=2 * pig.y - 60) for pig in NEW)
    table.wait(1.5)
    assert [event.trouble for event in table.of(Unread)] == [Trouble.SNATCHED]


def test_a_fade_through_black_to_one_changed_pig_is_another_throw():
    table = Table()
    table.throw()
    for share in table.steps(0.8):
        table.light = abs(1 - 2 * share)
        table.pigs = NEW if share < 0.5 else (Toy(165, 58, Pose.SNOUTER, 120), NEW[1])
    table.wait(1.5)
    assert throws(table) == [LANDED, [Pose.SNOUTER, Pose.TROTTER]]


def test_a_repeat_counts_where_bold_lettering_outweighs_the_pigs():
    table = Table()
    cv2.putText(table.top, "SOOEE", (140, 84), 0, 0.9, (255, 255, 255), 4)
    table.watcher.finish()
    table.wait(1.5)
    table.throw()
    table.throw()
    assert throws(table) == [LANDED, LANDED]


def test_three_pigs_ask():
    table = Table()
    table.throw((*NEW, Toy(120, 140)))
    table.wait(2.5)
    assert [event.trouble for event in table.of(Unread)] == [Trouble.CROWDED]


def test_the_pen_banks_once_for_pigs_set_down_and_not_for_pigs_thrown():
    table = Table(settings=Settings(pen=Region(0.45, 0.1, 0.75, 0.6)))
    table.throw()
    assert not any(isinstance(event, Penned) for event in table.events)
    table.pick_up()
    table.set_down([replace(pig, y=pig.y + 20, turn=0) for pig in NEW])
    table.wait(1)
    hand_passes(table)
    table.wait(1)
    assert len(table.of(Penned)) == 1
    assert throws(table) == [LANDED]


@pytest.mark.parametrize("stay", [0.13, 0.27])
def test_pigs_that_land_in_the_pen_behind_a_passing_hand_do_not_bank(stay):
    table = Table(settings=Settings(pen=Region(0.45, 0.1, 0.75, 0.6)))
    table.land_under_hand(stay)
    table.wait(7)
    assert throws(table) == [LANDED]
    assert not table.of(Penned)


def test_a_finder_that_misses_a_pig_at_first_loses_no_throw():
    table = Table()
    table.misses = 2
    table.throw()
    table.wait(1)
    assert table.misses < 2
    assert throws(table) == [LANDED]


@pytest.mark.parametrize("misreads", [[Pose.SNOUTER], [None, Pose.SNOUTER]])
def test_one_frame_and_the_mean_of_many_that_read_differently_leave_a_doubt(misreads):
    table = Table()
    table.misreads = list(misreads)
    table.throw()
    [final] = table.of(Final)
    assert final.reading.pigs[0].pose is (misreads[-1] if len(misreads) > 1 else LANDED[0])
    assert final.reading.doubts


def test_frames_that_agree_add_no_confidence():
    table = Table()
    table.throw()
    table.wait(2)
    assert [pig.confidence for pig in table.of(Final)[0].reading.pigs] == [0.99, 0.99]


def test_a_still_table_leaves_the_networks_almost_idle():
    table = Table()
    table.wait(2)
    before = table.looks
    table.wait(10)
    assert table.looks - before <= 2


def test_pigs_that_settle_as_they_were_found_need_no_further_look():
    table = Table()
    table.pick_up()
    table.roll(NEW)
    looks = []
    while not any(isinstance(event, Shown) for event in table.events) and table.frames < 99:
        looks.append(table.looks)
        table.wait(1 / FPS)
    assert table.looks == looks[-1]
    assert throws(table) == [LANDED]


def test_nothing_counts_while_paused():
    table = Table()
    table.watcher.paused = True
    table.throw()
    assert table.watcher.view.phase is Phase.PAUSED
    table.watcher.paused = False
    table.wait()
    assert throws(table) == []


def test_pigs_that_come_out_of_a_cameras_first_black_frames_were_lying_there():
    table = Table()
    table.watcher.finish()
    table.light = 0
    table.wait(0.5)
    table.light = 1
    table.wait()
    assert throws(table) == []


@pytest.mark.parametrize("shape", [(2, 2, 3), (20, 900, 3), (400, 200, 3)])
def test_a_change_of_size_closes_the_throw_and_starts_afresh(shape):
    table = Table()
    table.throw()
    table.pigs = ()
    for step in range(1, 6):
        pixels = table.rng.integers(255, size=shape, dtype=np.uint8)
        table.events += table.watcher.see(Frame((table.frames + step) / FPS, pixels))
    assert table.watcher.view.size == shape[1::-1]
    assert throws(table) == [LANDED]


def test_a_pig_under_a_lone_one_makes_a_piggyback_and_no_question():
    table = Table()
    table.pick_up()
    table.heaped = True
    table.roll((NEW[0], replace(NEW[1], x=NEW[0].x + 3, y=NEW[0].y + 4)))
    table.wait(3.5)
    assert [final.reading.contact for final in table.of(Final)] == [Contact.STACKED]
    assert table.of(Unread) == []


@tables
def test_a_camera_that_turns_away_and_back_counts_nothing_again(plain):
    table = Table(plain=plain)
    table.throw()
    for share in table.steps(0.5):
        table.shift = round(200 * share**2), 0
    lying, table.pigs = table.pigs, ()  # The toy's table is mirrored beyond its edge.
    table.wait(1.5)
    table.pigs = lying
    for share in table.steps(0.5):
        table.shift = round(200 * (1 - share) ** 2), 0
    table.wait(1.5)
    assert throws(table) == [LANDED]


def test_pigs_set_down_briefly_in_the_pen_bank():
    table = Table(settings=Settings(pen=Region(0.45, 0.1, 0.75, 0.6)))
    table.land_under_hand(0.35)
    table.wait(2)
    assert throws(table) == []
    assert len(table.of(Penned)) == 1


def test_a_lost_pig_is_asked_about_once():
    table = Table()
    table.pick_up()
    table.roll(NEW)
    table.pigs = NEW[:1]
    while not any(isinstance(event, Unread) for event in table.events) and table.frames < 200:
        table.wait(0.1)
    table.pick_up()
    table.wait(4)
    assert len(table.of(Unread)) == 1


def test_pigs_that_vanish_and_roll_back_to_near_their_places_are_another_throw():
    table = Table()
    table.throw()
    table.pigs = ()
    table.wait(0.6)
    table.roll(tuple(replace(pig, x=pig.x + 6, pose=Pose.SNOUTER) for pig in NEW))
    table.wait()
    assert throws(table) == [LANDED, [Pose.SNOUTER, Pose.SNOUTER]]
