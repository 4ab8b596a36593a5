"""All that the state machine is told of one frame."""

from dataclasses import dataclass

from vision.networks.arrival import Arrival, Way
from vision.watching.advice import Advice
from vision.watching.tracker import Track

_LOOSE = 0.7
"""The chance at which one pig alone is taken to have come with no hand on it."""


@dataclass(frozen=True, kw_only=True)
class TrackedPig(Track):
    arrival: Arrival
    in_area: bool = True
    in_pen: bool = False
    after_gap: bool = False
    """Whether it came to rest while the video was interrupted or dark."""
    was: int | None = None
    """The track of a lost pig that it may be: it and another look and lie as two did before."""

    @property
    def way(self) -> Way:
        return self.arrival.way

    @property
    def is_loose(self) -> bool:
        """Whether it came by itself."""
        return self.arrival.chances[Way.THROWN] + self.arrival.chances[Way.CUT] > _LOOSE

    @property
    def is_sudden(self) -> bool:
        """Whether it is simply there, with nothing seen of its coming."""
        return self.after_gap or self.way in (Way.CUT, Way.UNCHANGED)


Pigs = tuple[TrackedPig, ...]


@dataclass(frozen=True)
class Observation:
    time: float
    pigs: Pigs = ()
    still_for: float = 0.0
    """Seconds since anything in the picture moved."""
    searched: bool = False
    """Whether the detector ran."""
    is_last: bool = False
    """Whether the video ends here, so that nothing can be waited for."""
    blind: bool = False
    """Whether the view was lost for a moment: by a gap, darkness, a knock, a cut or a passer-by."""
    recorded: bool = False
    """Whether the video is a file, and so may have been edited."""
    pace: float = 0.0
    """Seconds between two pictures of a movement."""
    hindrances: tuple[Advice, ...] = ()
    """What makes it hard to tell a throw in this video."""
