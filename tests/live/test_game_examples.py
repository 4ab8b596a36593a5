from contextlib import closing
from dataclasses import replace

import pytest

from scorer.live import commands
from scorer.photos.examples import ExampleOrigin
from scorer.referee.sources.photos import of_upload
from scorer.rules import OINKER, Throw
from scorer.teaching.game_examples import VOUCHES
from scorer.teaching.service import TrainingService
from tests.live import stand_ins
from tests.live.stand_ins import BOXES, RAZORBACK, SNOUTER, TROTTER
from vision.pictures import Picture
from vision.reading import Box, Contact, Pig, Pose, Reading
from vision.watching.settings import Region


def kept(live):
    return [(one.origin, *(pig.pose for pig in one.pigs)) for one in live.examples.all()]


def test_only_what_a_person_judged_is_kept(live, hands):
    hands.throw(SNOUTER)
    hands.throw(SNOUTER)
    live.do(commands.Enter(throw=SNOUTER))
    live.do(commands.Correct(move=3, throw=TROTTER))  # Typed in, so it has no picture.
    assert kept(live) == []
    live.do(commands.Correct(move=1, throw=TROTTER))
    assert kept(live) == [(ExampleOrigin.CORRECTION, "trotter", "side_dot")]
    assert tuple(pig.box for pig in live.examples.all()[0].pigs) == BOXES


def test_a_confirmed_oinker_is_kept_as_touching(live, hands):
    hands.throw(OINKER)
    live.do(commands.Answer(question=live.table.question.id, throw=OINKER))
    (example,) = live.examples.all()
    assert (example.origin, example.contact) == (ExampleOrigin.CONFIRMATION, Contact.TOUCHING)


def test_examples_follow_undo_and_redo(live, hands):
    hands.throw(SNOUTER)
    live.do(commands.Correct(move=1, throw=TROTTER))
    live.do(commands.Correct(move=1, throw=RAZORBACK))
    for step, poses in [("undo", ["trotter"]), ("undo", []), ("redo", ["trotter"])]:
        live.do(commands.Retrace(type=step))
        assert [example[1] for example in kept(live)] == poses


def test_keeping_can_be_turned_off(live, hands):
    live.do(commands.SetOptions(keep_examples=False))
    hands.throw(SNOUTER)
    live.do(commands.Correct(move=1, throw=TROTTER))
    assert kept(live) == []


def test_a_mirrored_frame_is_kept_the_right_way_round(live, hands):
    hands.throw(SNOUTER, mirrored=True)
    live.do(commands.Correct(move=1, throw=TROTTER))
    (example,) = live.examples.all()
    assert example.mirrored
    x, y = map(int, next(pig for pig in example.kept_pigs if pig.pose == "trotter").box.centre)
    red, _, blue = Picture.open(live.examples.picture(example.id)).pixels()[y, x]
    assert x > 160
    assert red > 200 > blue


def test_so_is_a_mirrored_photo(live):
    reading = stand_ins.reading(SNOUTER, ("unsure",))
    live.model.reader.reading = replace(reading, mirrored=True)
    sighting = of_upload(live.table, live.reader, stand_ins.jpeg())
    live.table.observe(lambda referee: referee.photographed(sighting))
    live.do(commands.Answer(question=live.table.question.id, throw=SNOUTER))
    (example,) = live.examples.all()
    assert (example.origin, example.mirrored) == (ExampleOrigin.CONFIRMATION, True)
    assert tuple(pig.box for pig in example.pigs) == BOXES


@pytest.mark.parametrize("is_seen", [False, True])
def test_a_spare_pig_is_not_taught_as_table(live, hands, monkeypatch, is_seen):
    """Whether the model finds it, or it only lies outside the throwing area."""
    spare, pixels = Box(280, 140, 310, 170), stand_ins.pixels()
    pixels[140:170, 280:310] = 0, 255, 0
    monkeypatch.setattr(stand_ins, "pixels", lambda _: pixels)
    if is_seen:
        reader = live.model.reader
        reader.reading = Reading((*reader.reading.pigs, Pig(None, 1, spare)))
    else:
        live.do(commands.Mark(area=Region(0, 0, 0.85, 1)))
    hands.throw(SNOUTER)
    live.do(commands.Correct(move=1, throw=TROTTER))
    taught = Picture.open(live.examples.picture(*live.examples.ids())).pixels()
    assert taught[155, 295] == pytest.approx([100] * 3, abs=5)
    assert taught[85, 70] == pytest.approx([255, 0, 0], abs=5)


def test_which_pig_was_which_outlasts_undo_and_redo(live, hands):
    hands.throw(SNOUTER)
    live.do(commands.Correct(move=1, throw=Throw("trotter", "razorback")))
    (example,) = live.examples.all()
    assert not example.is_lesson
    with closing(TrainingService(live)) as service:
        service.set_poses(example.id, [Pose.RAZORBACK, Pose.TROTTER])
    for step in "undo", "redo":
        live.do(commands.Retrace(type=step))
    assert kept(live) == [(ExampleOrigin.CORRECTION, "razorback", "trotter")]
    assert live.examples.all()[0].is_lesson


def test_an_example_goes_with_its_correction_after_a_restart(live, hands, start):
    hands.throw(SNOUTER)
    live.do(commands.Correct(move=1, throw=TROTTER))
    for step, poses in [("undo", []), ("redo", ["trotter"])]:
        live.close()
        live = start()
        live.do(commands.Retrace(type=step))
        assert [example[1] for example in kept(live)] == poses


def test_so_does_one_that_its_game_has_no_record_of(live, hands, start):
    hands.throw(SNOUTER)
    live.do(commands.Correct(move=1, throw=TROTTER))
    live.table.game.write(VOUCHES, ())  # As the first release left it.
    live.close()
    live = start()
    assert len(kept(live)) == 1
    live.do(commands.Retrace(type="undo"))
    assert kept(live) == []


def test_a_deleted_example_stays_deleted(live, hands):
    hands.throw(SNOUTER)
    live.do(commands.Correct(move=1, throw=TROTTER))
    live.examples.discard(*live.examples.ids())
    hands.throw(SNOUTER)
    assert kept(live) == []


@pytest.mark.parametrize(
    ("poses", "matched"),
    [
        (("side_dot", "razorback"), ("razorback", "side_dot")),  # One pig was read rightly.
        (
            ("trotter", "leaning_jowler"),
            ("leaning_jowler", "trotter"),
        ),  # The model's second choice.
        (("trotter", "razorback"), (None, None)),
    ],
)
def test_which_pig_is_which_is_worked_out_or_left_to_ask(live, hands, poses, matched):
    hands.throw(SNOUTER)
    live.do(commands.Correct(move=1, throw=Throw(*poses)))
    (example,) = live.examples.all()
    assert tuple(pig.pose for pig in example.pigs) == matched
    assert example.pair == (None if all(matched) else poses)
