from scorer.referee.choices import alike, alternatives, every_throw, poses_for
from scorer.rules import OINKER, Throw
from tests.live.stand_ins import SNOUTER, reading
from vision.reading import Pose


def test_every_other_throw_is_offered_once():
    offered = alternatives(reading(SNOUTER).pigs, SNOUTER)
    for throw in every_throw():
        assert sum(alike(throw, one) for one in offered) == (not alike(throw, SNOUTER))
    assert len(offered) == 22


def test_the_models_second_choice_comes_first():
    pigs = reading(SNOUTER, second_choice=Pose.TROTTER).pigs
    assert alternatives(pigs, SNOUTER)[0] == Throw("trotter", "side_dot")


def test_the_first_alternative_to_an_oinker_is_the_same_pigs_apart():
    assert alternatives(reading(OINKER).pigs, OINKER)[0] == Throw("trotter", "side_dot")


def test_a_named_pair_is_matched_to_the_pigs_only_where_the_reading_settles_it():
    pigs = reading(SNOUTER).pigs
    assert poses_for(Throw("side_dot", "trotter"), pigs) == (Pose.TROTTER, Pose.SIDE_DOT)
    assert poses_for(Throw("razorback", "trotter"), pigs) == (None, None)
