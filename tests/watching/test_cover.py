import numpy as np
import pytest

from vision.networks.sentry import Sighting
from vision.watching.cover import Cover

# The same, stirred, bare or covered; and then likewise with a hand near.
SIGNS = "=s.c+S:C"


def cover(one, other):
    """A sign for each tenth of a second."""

    def sighting(sign):
        handled, place = divmod(SIGNS.index(sign), 4)
        return Sighting(np.eye(4)[place], handled, 0)

    pairs = [(sighting(a), sighting(b)) for a, b in zip(one, other, strict=True)]
    return Cover.of(np.arange(len(pairs)) / 10, pairs)


def test_a_hand_beside_a_bare_place_is_not_holding_a_pig_there():
    assert cover("..::::CC==", "..CCCCCC==") == pytest.approx((0.6, 0.2, 0.4, False, 0.45))


def test_it_makes_no_odds_how_long_the_pigs_lay_before_they_were_found():
    found = cover(".CCCCCC" + "=" * 9, "..CCCCC" + "=" * 9)
    assert found == pytest.approx((0.5, 0.5, 0.55, False, 0.4))


def test_the_hand_that_took_the_last_pigs_does_not_count():
    assert cover("CCCCCCC.......CC==", "CCCCCCC........C==").holding == pytest.approx(0.15)


def test_only_a_pig_that_stirs_after_the_hand_has_gone_is_tumbling():
    assert cover(".CCCss==", ".CCC====").tumbled
    assert not cover(".CCCSS==", ".CCC====").tumbled
