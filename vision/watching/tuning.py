"""The thresholds behind the watcher's decisions. Times are seconds on the source's clock."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    # Frames.
    tick: float = 0.062
    """Frames that follow sooner than this are passed over. The arrival classifier expects it."""
    warm_up: float = 1.0
    """A camera's first frames may be black for so long, and pigs that emerge lay there."""
    gap: float = 2.0
    """A longer step between frames is a gap, even if the source does not say so."""

    # The detector.
    soonest_search: float = 0.12
    """Between two searches, when something of a pig's size has stopped."""
    busy_search: float = 0.4
    """Between two searches, while other things move."""
    searches_when_still: tuple[float, ...] = (0.45, 1.1, 5.0, 10.0)
    """After all movement has stopped with fewer than two pigs in view. These are thorough."""

    # Tracks.
    rest: float = 0.12
    """A pig that has looked the same for so long is at rest."""
    same_pig: float = 0.78
    """The correlation at which a pig looks like one that was lost from view."""

    # Counting.
    thrown: float = 0.95
    """A pair is scored if it was thrown with this chance or more."""
    placed: float = 0.2
    """With this chance or less it was set down. In between, the players are asked."""
    setting_down: float = 0.5
    """A hand that is over a place for less was only passing, whatever it seemed to leave there."""
    stillness: float = 0.5
    """What has not changed for so long has settled. It is too short for a new throw."""
    longest_flight: float = 2.0
    """How long pigs that are on the move may go without being found."""
    wait_for_other: float = 3.5
    """How long one pig waits for the other, which may fall later or bounce back into view."""
    topple_time: float = 6.0
    """How long after its last movement a throw that nobody takes is final."""
    topple_reach: float = 1.5
    """How far a pig may get by toppling, in pig lengths."""

    # Reading.
    averaged_frames: int = 8
    """Resting pigs are read again from the mean of so many frames, which has less noise."""
    averaging_time: float = 0.5
    """How long they rest before that. A doubtful throw is not shown sooner."""
