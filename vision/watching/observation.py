"""All that the state machine is told of one frame."""

from dataclasses import dataclass

from vision.networks.arrival import Arrival, Way
from vision.watching.tracker import Track


@dataclass(frozen=True, kw_only=True)
class TrackedPig(Track):
    arrival: Arrival
    in_area: bool = True
    in_pen: bool = False
    after_gap: bool = False
    """Whether it came to rest while the video was interrupted."""

    @property
    def way(self) -> Way:
        return self.arrival.way


@dataclass(frozen=True)
class Observation:
    time: float
    pigs: tuple[TrackedPig, ...] = ()
    still_for: float = 0.0
    """Seconds since anything in the picture moved."""
    searched: bool = False
    """Whether the detector ran."""
    is_last: bool = False
    """Whether the video ends here, so that nothing can be waited for."""
