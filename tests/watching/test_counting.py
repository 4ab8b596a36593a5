"""The state machine and the announcer alone, from tables of observations."""

import random
import re
from dataclasses import replace

import numpy as np
import pytest

from vision.networks.arrival import Arrival, ThrowOdds, Way
from vision.networks.change import Place
from vision.reading import Box, Contact, Pig, Pose, Reading
from vision.watching.advice import Advice
from vision.watching.announcer import Announcer, Ruling
from vision.watching.counting import step
from vision.watching.cycle import CountState, Doubt
from vision.watching.events import Trouble
from vision.watching.observation import Observation, TrackedPig
from vision.watching.readout import Readout
from vision.watching.tuning import Tuning

PIXELS = np.zeros((1, 1, 3), np.uint8)
ODDS = ThrowOdds((1.0, 1.0, 0.7, 0.0))


def pig(number, way=Way.THROWN, chance=1.0, since=1.0, **more):
    """What is left of the chance goes to its having been placed."""
    chances = [0.0] * len(Way)
    chances[Way.PLACED] = 1 - chance
    chances[way] += chance
    box = Box(100 * number, 0, 100 * number + 50, 40)
    fields = {"id": number, "box": box, "since": since, "resting": True, "sight": None} | more
    return TrackedPig(**fields, arrival=Arrival(tuple(chances)))


def covered(lying):
    return replace(lying, place=Place.COVERED, touched=True)


def read(pigs):
    """Pigs of odd number are trotters."""
    poses = [(Pose.SNOUTER, Pose.TROTTER)[each.id % 2] for each in pigs]
    found = tuple(Pig(pose, 0.99, each.box) for pose, each in zip(poses, pigs, strict=True))
    return Readout(Reading(found, Contact.APART if len(pigs) == 2 else None), PIXELS)


def decide(*table, read=read, **always):
    """Each row is a time and the pigs, in a picture that has been still since the row before.

    A row may end with more that is true of its frame.
    """
    state, announcer, decisions, before = CountState(), Announcer(Tuning()), [], table[0][0]
    for time, *pigs in table:
        more = pigs.pop() if pigs and isinstance(pigs[-1], dict) else {}
        seen = Observation(time, tuple(pigs), **{"still_for": time - before} | always | more)
        state, findings = step(state, seen, ODDS, Tuning())
        decisions, before = decisions + announcer.update(time, findings, seen, read), time
    return decisions


def doubts_shown(decisions):
    return [d.readout.reading.doubts for d in decisions if d.verdict is Ruling.SHOWN]


def told(decisions):
    return verdicts(d for d in decisions if d.verdict is not Ruling.IGNORED)


def lay(*pigs):
    """The rows of a throw that has landed, and lain for two seconds."""
    return (1.2, *pigs), (3.0, *pigs)


def verdicts(decisions):
    return " ".join(decision.verdict for decision in decisions)


def test_a_throw_is_shown_at_rest_and_final_once_it_is_taken():
    one, two = pig(1), pig(2)
    decisions = decide(
        (1.0, replace(one, resting=False)),
        (1.2, one, two),
        (2.0, one, two),
        (3.0, covered(one), two),
        (4.0, one, two),
        (4.1, covered(one), covered(two)),
        (4.7,),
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
        ((0.3, 0.3), [(Doubt.MAY_BE_SET_DOWN,)]),
        ((0.05, 0.1), []),
    ],
)
def test_a_pair_is_scored_asked_about_or_let_be(chances, doubts):
    pigs = [pig(number, chance=chance) for number, chance in enumerate(chances)]
    decisions = decide((1.2, *pigs), (2.0, *pigs), (5.0, *pigs))
    assert doubts_shown(decisions) == doubts
    assert ("uncounted" in verdicts(decisions)) == (not doubts)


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
    pigs = [pig(number, Way.CUT, after_gap=True) for number in (1, 2)]
    assert doubts_shown(decide((1.2, *pigs), (1.6, *pigs))) == [(Doubt.UNSEEN,)]


def test_one_pig_waits_for_the_other():
    late = pig(2, since=2.5)
    assert verdicts(decide((1.2, pig(1)), (2.4, pig(1)), (2.7, pig(1), late))) == "began shown"


@pytest.mark.parametrize(
    ("rows", "trouble"),
    [
        ([(1.2, pig(1)), (2.0, pig(1)), (5.0, pig(1)), (9.0, pig(1))], Trouble.ONE_PIG),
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
    assert told(decide((1.2, one, two), (2.2, one, fallen))) == "began shown amended"
    pushed = pig(3, Way.PLACED, since=2.0, box=two.box)
    nudged = decide(*lay(one, two), (3.1, one, covered(two)), (3.5, one, pushed), (6, one, pushed))
    assert verdicts(nudged).startswith("began shown final")
    assert verdicts(nudged).count("shown") == 1


def test_one_pig_thrown_beside_one_that_lies_as_before_is_asked_about():
    one, two, again = pig(1), pig(2), pig(5, since=4.0)
    *_, shown = decide(*lay(one, two), (3.1, one, covered(two)), (4.2, one, again), (8, one, again))
    assert (shown.number, shown.readout.reading.doubts) == (2, (Doubt.ONE_MOVED,))


def test_a_doubtful_reading_waits_for_more_frames():
    def hazy(pigs):
        times.append(None)
        sure = read(pigs)
        unsure = Readout(replace(sure.reading, doubts=("too dark",)), PIXELS, complete=False)
        return unsure if len(times) == 1 else sure

    times = []
    *_, shown = decide((1.2, pig(1), pig(2)), (1.6, pig(1), pig(2)), read=hazy)
    assert (shown.verdict, shown.time, shown.readout.reading.doubts) == (Ruling.SHOWN, 1.6, ())


@pytest.mark.parametrize("seed", range(40))
def test_any_observations_give_events_in_the_promised_order(seed):
    rng, pigs, rows = random.Random(seed), [], []
    for tick in range(1, 301):
        time = tick * 0.25
        pigs = [
            replace(each, resting=True, place=rng.choices(list(Place), (12, 1, 0, 1))[0])
            for each in pigs
            if rng.random() < 0.93
        ]
        pigs = [replace(each, touched=rng.random() < 0.3) for each in pigs]
        for number in range(rng.choices((0, 1, 2), (10, 1, 1))[0]):
            way, more = rng.choice(list(Way)), {"in_pen": rng.random() < 0.3, "resting": False}
            more |= {"after_gap": rng.random() < 0.1, "prominence": rng.choice((1, 1, 0.4))}
            pigs.append(pig(2 * tick + number, way, rng.random(), time, **more))
        frame = {"still_for": rng.choice((0, 1)), "blind": rng.random() < 0.05}
        rows.append((time, *pigs, frame | {"is_last": tick == 300}))
    decisions = decide(*rows, recorded=seed % 2 == 0)
    assert all(decision.reason for decision in decisions)
    story = re.sub("penned|uncounted| ", "", told(decisions))
    assert re.fullmatch("(began(dropped|unread|shown(amended)*final))+", story)


def test_a_pig_that_lands_in_the_hands_shadow_is_not_set_aside_at_once():
    rows = (1.15, pig(1, Way.UNCHANGED)), (1.3, pig(1), pig(2))
    assert verdicts(decide(*rows, still_for=0)) == "began shown"


@pytest.mark.parametrize("recorded", [False, True])
@pytest.mark.parametrize("way", [Way.THROWN, Way.UNCHANGED, Way.PLACED])
def test_pigs_that_pause_and_both_rock_on_are_one_throw(way, recorded):
    one, two = pig(1), pig(2)
    rocked = pig(3, way, since=3.4, box=one.box), pig(5, way, since=3.5, box=two.box)
    rolling = [replace(each, resting=False) for each in rocked]
    rows = *lay(one, two), (3.1, *rolling), (3.7, *rocked), (4.4, *rocked), (8, *rocked)
    assert told(decide(*rows, recorded=recorded)) == "began shown amended"


def test_a_hand_that_hovers_does_not_stop_a_topple():
    one, two = pig(1), pig(2)
    stirred, fallen = (
        replace(two, place=Place.STIRRED, touched=True),
        pig(3, since=3.1, box=two.box),
    )
    assert told(decide(*lay(one, two), (3.1, one, stirred), (3.3, one, fallen))).endswith("amended")


def unseen(new, away=0.6, **always):
    """The view is lost after a throw, and comes back with these pigs."""
    one, two, back = pig(1), pig(2), 3.1 + away
    new = [replace(each, since=back, after_gap=True) for each in new]
    rows = (3.1, one, two, {"blind": True}), (back, *new, {"blind": True}), (back + 0.6, *new)
    return decide(*lay(one, two), *rows, **always)


@pytest.mark.parametrize("recorded", [False, True])
@pytest.mark.parametrize("way", [Way.CUT, Way.THROWN])
def test_pigs_that_lie_as_they_lay_after_not_seeing_are_the_same_throw(way, recorded):
    again = pig(5, way, was=1), pig(6, way, was=2)
    assert told(unseen(again, recorded=recorded)) == "began shown"


@pytest.mark.parametrize(("recorded", "doubts"), [(False, (Doubt.UNSEEN,)), (True, ())])
def test_other_pigs_after_not_seeing_are_a_question_but_for_a_cut_in_a_file(recorded, doubts):
    others = pig(5, Way.CUT), pig(6, Way.CUT)
    assert doubts_shown(unseen(others, recorded=recorded)) == [(), doubts]


def test_a_long_darkness_in_a_file_is_no_cut():
    one, two, others = pig(1), pig(2), [pig(n, Way.CUT, since=9, after_gap=True) for n in (5, 6)]
    rows = *lay(one, two), (9, *others, {"blind": True}), (9.6, *others)
    assert doubts_shown(decide(*rows, recorded=True)) == [(), (Doubt.UNSEEN,)]


def heaped(pigs):
    """A reader that finds another pig under a lone one."""
    if len(pigs) > 1:
        return read(pigs)
    return Readout(Reading((Pig(None, 0.99, pigs[0].box),) * 2, Contact.STACKED), PIXELS)


def test_a_lone_pig_is_no_piggyback_while_the_other_may_be_in_the_air():
    rows = (1.2, pig(1)), (2.0, pig(1)), (3.9, pig(1), pig(2, since=3.7))
    [shown] = [d for d in decide(*rows, read=heaped) if d.readout]
    assert (shown.readout.reading.contact, shown.readout.reading.doubts) == (Contact.APART, ())


def test_a_piggyback_of_which_one_pig_was_seen_to_land_is_asked_about():
    rows = (1.2, pig(1)), (2.0, pig(1)), (5.0, pig(1))
    assert doubts_shown(decide(*rows, read=heaped)) == [(Doubt.ONE_ARRIVED,)]


def test_the_pigs_on_a_screen_are_no_second_throw():
    real, images = (pig(1), pig(2)), [pig(n, since=1.4, prominence=0.4) for n in (8, 9)]
    assert told(decide((1.2, *real), (1.6, *real, *images), (6, *real, *images))) == "began shown"


@pytest.mark.parametrize(("time", "doubts"), [(2.0, (Doubt.NOT_TAKEN,)), (6.0, ())])
def test_a_second_pair_counts_but_is_asked_about_if_it_lands_with_the_first(time, doubts):
    first, second = (pig(1), pig(2)), [pig(n, since=time - 0.2) for n in (8, 9)]
    assert doubts_shown(decide((1.2, *first), (time, *first, *second))) == [(), doubts]


def test_a_question_names_what_hinders_the_camera():
    pigs = pig(1, chance=0.3), pig(2, chance=0.3)
    [(doubt, cause)] = doubts_shown(decide(*lay(*pigs), hindrances=(Advice.FLICKER,)))
    assert doubt == Doubt.MAY_BE_SET_DOWN
    assert cause.startswith("a lamp flickers")
