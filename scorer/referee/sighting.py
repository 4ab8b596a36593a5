"""One report of one throw, from any source."""

import secrets
from dataclasses import dataclass, field
from typing import Literal

from scorer.rules import Evidence, Throw
from vision.reading import Point


@dataclass(frozen=True)
class Sighting:
    """`throw` is None if the pigs could not be read. The fields are the stored format."""

    throw: Throw | None
    evidence: Evidence
    doubts: tuple[str, ...] = ()
    gap_at: Point | None = None
    """Where to zoom in, for pigs that touch or nearly do."""
    amends: int | None = None
    """The move that this replaces, when a pig has toppled since."""
    answered: bool = False
    """Whether `throw` is a person's word."""
    read_as: Throw | None = None
    """What was read, once a person's answer has taken its place."""
    thrower: int | None = None
    """Who threw it, once a person has said."""
    confirm: bool = True
    """Whether even a sure Oinker or Piggyback is asked about."""
    by_seat: bool = True
    """Whether the side that it came from may pass the turn."""
    may_repeat: str | None = None
    """In words, the throw that this may be another report of."""
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    """The throw keeps it on the scorepad, as `Evidence.id`."""
    kind: Literal["sighting"] = "sighting"

    @property
    def is_recorded(self) -> bool:
        """Whether it is from a video, whose players can reach no button."""
        return self.evidence.time_s is not None
