from types import SimpleNamespace

import numpy as np
import pytest

from vision.networks import belief
from vision.networks.heads import Cue
from vision.reading import Box


def candidate(box, score, clear):
    """A plain pig, whose outline nothing covers."""
    look = SimpleNamespace(
        box=box,
        is_pig=0.99,
        vagueness=0.025,
        cues=np.eye(len(Cue))[Cue.CLEAR] * clear,
        landmarks=np.array([box[:2], box[2:]]),
        filling=np.array([box.centre]),
        covers=lambda points, which=0: np.zeros(len(points)),
    )
    return belief.Candidate(look, score)


@pytest.mark.parametrize(("clear", "pigs"), [(1, 1), (0, 2)])
def test_a_smaller_pig_inside_another_counts_only_if_that_one_is_off_the_table(clear, pigs):
    whole = candidate(Box(0, 0, 100, 70), 0.9, clear)
    flank = candidate(Box(0, 5, 60, 55), 0.8, 0)
    assert len(belief.believed([whole, flank])) == pigs
