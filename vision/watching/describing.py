"""What the players are shown of the watcher's mind."""

from vision.reading import Pig, Reading
from vision.watching.advice import Advice
from vision.watching.events import Phase, View
from vision.watching.herd import Spot
from vision.watching.lookout import Lookout
from vision.watching.throw import OnShow, UnderWay


def view_of(
    lookout: Lookout,
    throw: UnderWay | OnShow | None,
    pair: list[Spot],
    mirrored: bool,
    advice: tuple[Advice, ...],
) -> View:
    herd = lookout.herd
    in_play = herd.fresh + [spot for spot in pair if spot in herd.lying]
    pigs = [Pig(None, 0.0, box) for box in lookout.boxes(in_play)]
    if isinstance(throw, OnShow):
        phase = Phase.SHOWN
        pigs = [_as_read(pig, throw.reading) for pig in pigs]
    elif isinstance(throw, UnderWay):
        phase = Phase.SETTLING if any(spot.arrival for spot in herd.fresh) else Phase.MOVING
    else:
        phase = Phase.READY
    ignored = lookout.boxes([spot for spot in herd.lying if spot not in in_play])
    return View(phase, tuple(pigs), tuple(ignored), lookout.frame.size, mirrored, advice)


def _as_read(pig: Pig, reading: Reading) -> Pig:
    read = min(reading.pigs, key=lambda other: other.box.distance(pig.box))
    return Pig(read.pose, read.confidence, pig.box, read.chances)
