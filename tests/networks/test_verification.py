from types import SimpleNamespace

import numpy as np
import pytest

from vision.networks.calibration import Calibration
from vision.networks.heads import Cue
from vision.networks.verification import Candidate, Verifier
from vision.reading import Box

VERIFIER = Verifier(Calibration().evidence)


def candidate(box, score=0.9, sigma=0.025):
    """A pig that lies clear, and whose outline nothing covers."""
    prediction = SimpleNamespace(
        box=box,
        is_pig=0.99,
        sigma=sigma,
        cues=np.eye(len(Cue))[Cue.CLEAR],
        landmarks=np.array([box[:2], box[2:]]),
        filling=np.array([box.centre]),
        covers=lambda points, which=0: np.zeros(len(points)),
    )
    return Candidate(prediction, score)


def count(*candidates):
    return len(VERIFIER.verify(candidates, None))


@pytest.mark.parametrize("box", [Box(3, 2, 101, 73), Box(5, 5, 40, 40)], ids=["again", "an ear"])
def test_a_pig_is_counted_once(box):
    assert count(candidate(Box(0, 0, 100, 70)), candidate(box, 0.8)) == 1


def test_a_faint_candidate_counts_only_as_the_fellow_of_a_pig():
    first, second = (candidate(Box(left, 0, left + 100, 70)) for left in (0, 200))
    faint = candidate(Box(400, 0, 500, 70), 0.5, sigma=0.05)
    assert (count(faint), count(first, faint), count(first, second, faint)) == (0, 2, 2)
