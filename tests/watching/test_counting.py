"""The state machine alone, from tables of observations."""

import random
import re
from dataclasses import replace

import numpy as np
import pytest

from vision.networks.arrival import Arrival, Way
from vision.networks.change import Place
from vision.reading import Box, Contact, Pig, Pose, Reading
from vision.watching.counting import MAY_BE_SET_DOWN, ONE_MOVED, UNSEEN, CountState, Ruling, step
from vision.watching.events import Trouble
from vision.watching.observation import Observation, TrackedPig
from vision.watching.readout import Readout
from vision.watching.tuning import Tuning

PIXELS = np.zeros((1, 1, 3), np.uint8)


def pig(number, way=Way.THROWN, chance=1.0, since=1.0, **more):
    """What is left of the chance goes to its having been placed."""
    chances = [0.0] * len(Way)
    chances[Way.PLACED] = 1 - chance
    chances[way] += chance
    box = Box(100 * number, 0, 100 * number + 50, 40)
    fields = {"id": number, "box": box, "since": since, "resting": True} | more
    return TrackedPig(**fields, arrival=Arrival(tuple(chances)))


def covered(lying):
    return replace(lying, place=Place.COVERED, touched=True)


def read(pigs):
    """Pigs of odd number are trotters."""
    poses = [(Pose.SNOUTER, Pose.TROTTER)[each.id % 2] for each in pigs]
    found = tuple(Pig(pose, 0.99, each.box) for pose, each in zip(poses, pigs, strict=True))
    return Readout(Reading(found, Contact.APART if len(pigs) == 2 else None), PIXELS)


def decide(*table, read=read):
    """Each row is a time and the pigs, in a picture that has been still since the row before."""
    state, decisions, before = CountState(), [], table[0][0]
    for time, *pigs in table:
        state, new = step(state, Observation(time, tuple(pigs), time - before), read, Tuning())
        decisions, before = decisions + new, time
    return decisions


def verdicts(decisions):
    return " ".join(decision.verdict for decision in decisions)


def test_a_throw_is_shown_at_rest_and_final_under_a_hand():
    one, two = pig(1), pig(2)
    decisions = decide(
        (1.0, replace(one, resting=False)),
        (1.2, one, two),
        (2.0, one, two),
        (3.0, covered(one), two),
        (4.0, one, two),
    )
    assert [(d.verdict, d.time) for d in decisions] == [
        (Ruling.BEGAN, 1.0),
        (Ruling.SHOWN, 1.2),
        (Ruling.FINAL, 1.2),
    ]


@pytest.mark.parametrize(
    ("chances", "doubts"),
    [
        ((0.99, 0.99), [()]),
        ((0.999, 0.02), [()]),  # The hand hid one pig's flight.
        ((0.3, 0.3), [(MAY_BE_SET_DOWN,)]),
        ((0.05, 0.1), []),
    ],
)
def test_a_pair_is_scored_asked_about_or_let_be(chances, doubts):
    pigs = [pig(number, chance=chance) for number, chance in enumerate(chances)]
    decisions = decide((1.2, *pigs), (2.0, *pigs), (5.0, *pigs))
    assert [d.readout.reading.doubts for d in decisions if d.verdict is Ruling.SHOWN] == doubts


@pytest.mark.parametrize(
    ("way", "where", "expected"),
    [
        (Way.PLACED, {"in_pen": True}, "penned"),
        (Way.PLACED, {"in_pen": True, "in_area": False}, "penned"),
        (Way.THROWN, {"in_pen": True}, "began shown"),
        (Way.THROWN, {"in_area": False}, "ignored"),
        (Way.UNCHANGED, {"in_pen": True}, "ignored"),
        (Way.CUT, {}, "began shown"),
    ],
)
def test_where_and_how_a_pair_arrives(way, where, expected):
    pigs = pig(1, way, **where), pig(2, way, **where)
    assert verdicts(decide((1.2, *pigs), (2.0, *pigs), (5.0, *pigs))) == expected


def test_pigs_that_landed_while_the_video_was_away_are_asked_about():
    *_, shown = decide((1.2, *(pig(number, Way.CUT, after_gap=True) for number in (1, 2))))
    assert shown.readout.reading.doubts == (UNSEEN,)


def test_one_pig_waits_for_the_other():
    late = pig(2, since=2.5)
    assert verdicts(decide((1.2, pig(1)), (2.4, pig(1)), (2.7, pig(1), late))) == "began shown"


@pytest.mark.parametrize(
    ("rows", "trouble"),
    [
        ([(1.2, pig(1)), (2.0, pig(1)), (4.0, pig(1)), (9.0, pig(1))], Trouble.ONE_PIG),
        ([(1.0, pig(1, resting=False), pig(2, resting=False)), (2.0,), (4.0,)], Trouble.SNATCHED),
        ([(1.2, pig(1), pig(2), pig(3)), (4.0, pig(1), pig(2), pig(3))], Trouble.CROWDED),
    ],
)
def test_what_cannot_be_read_is_asked_about_once(rows, trouble):
    assert [decision.trouble for decision in decide(*rows) if decision.trouble] == [trouble]


def test_a_lone_pig_that_a_hand_takes_is_asked_about_before_the_next_throw():
    taken, later = replace(pig(1), place=Place.BARE, touched=True), 3.5
    rows = (1.2, pig(1)), (2.0, pig(1)), (2.1, taken), (2.8,)
    decisions = decide(*rows, (later + 0.2, pig(2, since=later), pig(3, since=later)))
    assert verdicts(decisions) == "began unread began shown"


def test_a_pig_that_lay_there_long_before_is_not_one_of_the_throw():
    spare, first, second = pig(1, chance=0.4), pig(2, since=3.4), pig(3, since=4.0)
    *_, shown = decide((1.2, spare), (3.6, spare, first), (4.2, spare, first, second))
    assert (shown.verdict, {each.id for each in shown.pigs}) == (Ruling.SHOWN, {2, 3})


def test_a_topple_amends_and_a_nudge_does_not():
    one, two = pig(1), pig(2)
    fallen = pig(3, since=2.0, box=two.box)
    assert verdicts(decide((1.2, one, two), (2.2, one, fallen))) == "began shown amended"
    pushed = pig(3, Way.PLACED, since=2.0, box=two.box)
    nudged = decide((1.2, one, two), (1.8, one, covered(two)), (2.2, one, pushed), (6, one, pushed))
    assert verdicts(nudged).startswith("began shown final")
    assert verdicts(nudged).count("shown") == 1


def test_one_pig_thrown_beside_one_that_lies_as_before_is_asked_about():
    one, two, again = pig(1), pig(2), pig(5, since=4.0)
    *_, shown = decide((1.2, one, two), (3, one, covered(two)), (4.2, one, again), (7, one, again))
    assert (shown.number, shown.readout.reading.doubts) == (2, (ONE_MOVED,))


def test_a_doubtful_reading_waits_for_more_frames():
    def hazy(pigs):
        times.append(None)
        sure = read(pigs)
        unsure = Readout(replace(sure.reading, doubts=("too dark",)), PIXELS, complete=False)
        return unsure if len(times) == 1 else sure

    times = []
    *_, shown = decide((1.2, pig(1), pig(2)), (1.6, pig(1), pig(2)), read=hazy)
    assert (shown.verdict, shown.time, shown.readout.reading.doubts) == (Ruling.SHOWN, 1.6, ())


@pytest.mark.parametrize("seed", range(20))
def test_any_observations_give_events_in_the_promised_order(seed):
    rng, state, pigs, told = random.Random(seed), CountState(), [], []
    for tick in range(1, 301):
        time = tick * 0.25
        pigs = [
            replace(each, resting=True, place=rng.choices(list(Place), (12, 1, 0, 1))[0])
            for each in pigs
            if rng.random() < 0.93
        ]
        pigs = [replace(each, touched=rng.random() < 0.3) for each in pigs]
        for number in range(rng.choices((0, 1, 2), (10, 1, 1))[0]):
            way, where = rng.choice(list(Way)), {"in_pen": rng.random() < 0.3}
            pigs.append(pig(2 * tick + number, way, rng.random(), time, resting=False, **where))
        seen = Observation(time, tuple(pigs), rng.choice((0, 1)), is_last=tick == 300)
        state, decisions = step(state, seen, read, Tuning())
        assert all(decision.reason for decision in decisions)
        told += [d.verdict for d in decisions if d.verdict not in (Ruling.IGNORED, Ruling.PENNED)]
    assert re.fullmatch("(began(dropped|unread|shown(amended)*final))+", "".join(told))


def test_a_pig_that_lands_in_the_hands_shadow_is_not_set_aside_at_once():
    state, decisions = CountState(), []
    for time, *pigs in (1.15, pig(1, Way.UNCHANGED)), (1.3, pig(1), pig(2)):
        state, new = step(state, Observation(time, tuple(pigs), still_for=0), read, Tuning())
        decisions += new
    assert verdicts(decisions) == "began shown"
