"""What the pigs that have come to rest amount to, given how each arrived."""

from vision.networks.sentry import Place
from vision.reading import Reading
from vision.watching.cover import Cover
from vision.watching.events import Trouble
from vision.watching.herd import Spot
from vision.watching.hindsight import Arrival
from vision.watching.lookout import Lookout
from vision.watching.throw import OnShow, UnderWay

MAY_BE_SET_DOWN = "a hand hid the pigs as they landed, and may have set them down"

_HANDS_REACH, _ONE_GRIP = 2.5, 2.2
"""Pig lengths: at a stretch, and as pigs are set down together."""
_FIST = 2.5
"""Pig lengths. What is this large may be a fist, which is much like one pig on another."""

# In seconds.
_TOGETHER = 0.5
_PASSING = 0.1
_OWN_DISSOLVE = 0.8
_PUTTING_ONE, _SETTING_QUICKLY, _SETTING_DOWN = 0.3, 0.46, 0.61
_STEADIEST_HAND, _LONGEST_GRIP = 0.8, 1.5


def free_pigs(lookout: Lookout) -> list[Spot]:
    """Those that came into the throwing area with no hand on them."""
    free = (Arrival.THROWN, Arrival.CUT)
    return [spot for spot in lookout.herd.fresh if spot.arrival in free and lookout.in_area(spot)]


def landed_pair(lookout: Lookout, throw: UnderWay | None) -> list[Spot]:
    """The two pigs of a throw, or none."""
    free = free_pigs(lookout)
    pair = free if len(free) == 2 else [s for s in lookout.herd.fresh if lookout.in_area(s)]
    if len(pair) != 2 or not all(spot.arrival for spot in pair):
        return []
    if throw and set(pair) == set(throw.pair):
        return pair
    one, other = sorted(pair, key=lambda spot: spot.since)
    # A palm that jerks is like a cut, but one of its pigs was there before.
    jerked = one.arrival is Arrival.HANDLED and other.since - one.since > _TOGETHER
    if Arrival.CUT in (one.arrival, other.arrival) and not jerked:
        return pair
    fist = min(one.box.side, other.box.side) > _FIST * lookout.pig_size
    if fist and lookout.now.time - other.since < _STEADIEST_HAND:
        return []
    if not free and any(spot.arrival is not Arrival.HANDLED for spot in pair):
        return []
    if not free and any(lookout.hindsight.is_held(spot.box) for spot in pair):
        return []
    if throw and one.since - throw.began > 1:
        throw = None  # What flew then was not these.
    if _within_a_hand(pair):
        return pair if _fell_together(lookout, one, other, throw) else []
    # With one pig free, the throwing hand may have hidden the other as it landed.
    flew = throw is not None and throw.loose > 1
    return pair if free or flew or other.since - one.since < _TOGETHER else []


def landing_doubts(pair: list[Spot]) -> tuple[str, ...]:
    hidden = _within_a_hand(pair) and any(spot.arrival is Arrival.HANDLED for spot in pair)
    return (MAY_BE_SET_DOWN,) if hidden else ()


def _within_a_hand(pair: list[Spot], reach: float = _HANDS_REACH) -> bool:
    one, other = (spot.box for spot in pair)
    return one.distance(other) < reach * max(one.side, other.side)


def _fell_together(lookout: Lookout, one: Spot, other: Spot, throw: UnderWay | None) -> bool:
    """Two pigs this close may as well be in a palm, or have been set down."""
    hindsight, boxes = lookout.hindsight, [one.box, other.box]
    if one.placed and other.placed:
        return False
    if any(map(hindsight.may_be_held, boxes)):
        # A palm of the table's colour is known by carrying the pigs, or by not keeping still.
        if one.placed or other.placed or hindsight.moved_as_one(*boxes):
            return _placed(one, other)
        if lookout.now.time - other.since < _STEADIEST_HAND:
            return False
    if throw is None or throw.recognised < 2:
        cover = hindsight.cover(boxes, other.since)
        set_down = _was_set_down(lookout, one, other, cover)
        # Where the camera's movement is misjudged, both pigs seem to tumble, but in step.
        if set_down and (not cover.tumbled or hindsight.moved_as_one(*boxes)):
            return _placed(one, other)
        if cover.hiding > _PASSING:
            return True
    one.arrival = other.arrival = Arrival.THROWN
    return True


def _was_set_down(lookout: Lookout, one: Spot, other: Spot, cover: Cover) -> bool:
    together = other.since - one.since <= _TOGETHER
    if together and not _within_a_hand([one, other], _ONE_GRIP):
        return False
    if Arrival.HANDLED not in (one.arrival, other.arrival) and cover.hiding <= _PASSING:
        return False
    if cover.touching <= _PUTTING_ONE:
        return False
    if one.arrival is Arrival.HANDLED and not together:
        return True  # One by one.
    # A raised hand shows further up the picture than it is, so it hides a throw only from the near
    # side. And few throws end in the pen.
    afar = lookout.hindsight.hand_lay_beyond([one.box, other.box], cover.midway)
    penned = lookout.in_pen(one) and lookout.in_pen(other)
    return cover.holding > (_SETTING_QUICKLY if afar or penned else _SETTING_DOWN)


def _placed(*pair: Spot) -> bool:
    for spot in pair:
        spot.arrival, spot.placed = Arrival.HANDLED, True
    return False


def in_the_pen(lookout: Lookout) -> list[Spot]:
    """Two pigs that a hand has left there, or none."""
    hindsight, now = lookout.hindsight, lookout.now
    penned = [
        spot
        for spot in lookout.herd.lying + lookout.herd.fresh
        if spot.arrival is Arrival.HANDLED and lookout.in_pen(spot)
    ]
    if len(penned) != 2:
        return []
    # A hand that was in the last picture of the table would seem to be on them for ever.
    long_left = all(now.time - spot.since > _LONGEST_GRIP for spot in penned)
    quiet = long_left and hindsight.is_quiet(lookout.pig_size)
    in_hand = hindsight.is_held if quiet else hindsight.is_touched
    return [] if any(map(in_hand, lookout.boxes(penned))) else penned


def are_gone(lookout: Lookout, moved: list[Spot]) -> bool:
    """Whether both of the last throw's pigs have left their places, and so cannot be toppling."""
    if len(moved) != 2:
        return False
    places = lookout.boxes(moved)
    elsewhere = [
        spot
        for spot in lookout.herd.fresh
        if all(spot.box.distance(place) > place.side for place in places)
    ]
    unseen = all(spot.sighting(lookout.now).place in (Place.BARE, Place.COVERED) for spot in moved)
    return unseen or len(elsewhere) > 1 or lookout.hindsight.is_new_scene


def cut_to_both(lookout: Lookout, changed: Spot, mate: Spot) -> bool:
    """Whether an edit brought the `changed` pig, and its mate too, who happens to look the same."""
    hindsight, boxes = lookout.hindsight, lookout.boxes([mate, changed])
    if changed.arrival is Arrival.CUT and hindsight.was_redrawn(*boxes):
        return True
    if changed.arrival is None or not all(map(hindsight.faded_in, boxes)):
        return False
    return not hindsight.was_under_hand(boxes[1])  # The shadow of a leaving hand fades too.


def dissolved(lookout: Lookout, throw: OnShow, pair: list[Spot]) -> bool:
    """Whether the pair reads differently since it faded into another, too gently to be lost."""
    hindsight, boxes = lookout.hindsight, lookout.boxes(pair)
    return (
        lookout.now.time - throw.time > _OWN_DISSOLVE
        and throw.is_outdated
        and all(map(hindsight.faded_in, boxes))
        and any(map(hindsight.was_otherwise, boxes))
        and not any(map(hindsight.was_under_hand, boxes))
    )


def only_shifted(lookout: Lookout, moved: list[Spot], *, untouched: bool) -> bool:
    """Whether the fresh pigs are the last throw's `moved` ones: one alone, or both a little."""
    fresh = lookout.herd.fresh
    if not moved or len(moved) != len(fresh) or not all(spot.arrival for spot in fresh):
        return False
    if len(moved) == 1:
        far = fresh[0].box.distance(lookout.boxes(moved)[0]) > _HANDS_REACH * fresh[0].box.side
        if far and not untouched and fresh[0].arrival is Arrival.THROWN:
            return False  # The pig that stayed may be a spare, taken for one of the pair.
        # In a dissolve, one pig may change a little before the other.
        return fresh[0].arrival is not Arrival.CUT or lookout.now.time - fresh[0].since > _TOGETHER
    ways = {Arrival.STIRRED, Arrival.THROWN} if untouched else {Arrival.STIRRED}
    return {spot.arrival for spot in fresh} <= ways and all(
        any(spot.box.distance(box) < spot.box.side for spot in fresh)
        for box in lookout.boxes(moved)
    )


def trouble_with(throw: UnderWay, left: Reading) -> Trouble | None:
    """Why a throw that never showed two pigs must be asked about; None if it was no throw."""
    if len(left.pigs) > 2:
        return Trouble.CROWDED
    if left.pigs or throw.alone_for > 0.7:
        return Trouble.ONE_PIG
    return Trouble.SNATCHED if throw.is_plain else None


def not_pigs(spots: list[Spot], reading: Reading) -> list[Spot]:
    """Those that the reader turned down, or found to be a second box round one pig."""
    best = [(max(spots, key=lambda s: pig.box.iou(s.box)), pig.box) for pig in reading.pigs]
    pigs = [spot for spot, box in best if box.iou(spot.box) >= 0.4]
    return [spot for spot in spots if spot not in pigs]
