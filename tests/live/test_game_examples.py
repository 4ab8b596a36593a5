import pytest

from scorer.live import commands
from scorer.photos.examples import ExampleOrigin
from scorer.rules import OINKER, Throw
from scorer.teaching.game_examples import VOUCHES
from tests.live.stand_ins import BOXES, RAZORBACK, SNOUTER, TROTTER
from vision.pictures import Picture
from vision.reading import Contact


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
    x, y = map(int, next(pig for pig in example.pigs if pig.pose == "trotter").box.centre)
    red, _, blue = Picture.open(live.examples.picture(example.id)).pixels()[y, x]
    assert x > 160
    assert red > 200 > blue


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
