from types import SimpleNamespace

import numpy as np
import pytest

from vision.networks.detector import Detector
from vision.pictures import Picture


@pytest.mark.parametrize(("side", "looks_coarser"), [(40, False), (100, True)])
def test_two_large_boxes_may_be_halves_of_one_pig(side, looks_coarser):
    widths = []

    def run(batch):
        widths.append(batch.shape[3])
        return [np.array([[[100, 100, side, side, 0.9], [220, 100, side, side, 0.9]]]).mT]

    next(Detector(SimpleNamespace(run=run)).pyramid(Picture(np.zeros((216, 384, 3), np.uint8))))
    assert (min(widths) < 384) == looks_coarser
