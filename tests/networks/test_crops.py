import numpy as np
import pytest

from vision.networks.crops import BEYOND, CROP, Square


@pytest.mark.parametrize("square", [Square(200, 150, 60), Square(190, 170, 280, roll=1.0)])
def test_a_spot_in_the_crop_maps_back_to_its_place(square):
    pixels = np.zeros((400, 400, 3), np.uint8)
    pixels[140:150, 205:215] = 255
    weights = square.cut(pixels, beyond=(0,))[..., 0].astype(float)
    rows, columns = np.indices(weights.shape) + 0.5
    middle = np.array([np.average(along, weights=weights) for along in (columns, rows)]) / CROP
    assert square.to_picture(middle) == pytest.approx((210, 145), abs=0.2)


def test_what_lies_past_the_edge_is_grey():
    assert tuple(Square(0, 0, 40).cut(np.zeros((50, 50, 3), np.uint8))[0, 0]) == BEYOND
