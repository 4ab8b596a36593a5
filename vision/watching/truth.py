"""What a video is known to show, so that a watcher can be marked on it.

The truth is `NAME.json` beside the video: a list of `Episode`s, or a whole `Truth`. A video with no
such file must pass in silence.
"""

import math
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, TypeAdapter

Edges = tuple[float, float, float, float]


class Episode(BaseModel):
    act: str
    start_s: float
    end_s: float
    poses: list[str | None] | None = None
    """None unless it is a throw that counts."""
    contact: str | None = "apart"
    expect: Literal["silence", "set_down", "pen", "question"] = "silence"
    """Of what is no throw."""
    settled_s: float | None = None
    player: str | int | None = None
    direction: float | None = None


class Truth(BaseModel):
    format: Literal[1] = 1
    acts: list[Episode]
    pen: Edges | None = None
    area: Edges | None = None
    seats: list[float] = []
    """Of each player, in degrees clockwise round the table."""
    note: str = ""

    @classmethod
    def beside(cls, video: Path) -> "Truth":
        file = video.with_suffix(".json")
        if not file.exists():
            return cls(acts=[Episode(act="no pigs", start_s=0, end_s=math.inf)])
        truth = _FILE.validate_json(file.read_bytes())
        return truth if isinstance(truth, Truth) else cls(acts=truth)


_FILE: TypeAdapter[Truth | list[Episode]] = TypeAdapter(Truth | list[Episode])
