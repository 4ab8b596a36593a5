"""The bundled, rendered game."""

import json
from dataclasses import dataclass
from pathlib import Path

from vision.common.bundled import bundled
from vision.common.errors import SwineherdError
from vision.watching.settings import Region

FORMAT = 1
VIDEO, DESCRIPTION = "game.mp4", "game.json"


@dataclass(frozen=True)
class Demo:
    """The players bank by setting the pigs down in the pen, and the video ends with a win."""

    video: Path
    players: tuple[str, ...]
    target: int
    pen: Region

    @classmethod
    def load(cls) -> "Demo":
        """Raises SwineherdError if the files are missing."""
        folder = bundled("demo")
        try:
            game = json.loads((folder / DESCRIPTION).read_text("utf-8"))
        except (OSError, ValueError):
            raise SwineherdError(f"the demo in {folder} is missing or damaged: reinstall") from None
        if game.get("format") != FORMAT:
            raise SwineherdError(f"the demo in {folder} is from another version: reinstall")
        return cls(folder / VIDEO, tuple(game["players"]), game["target"], Region(*game["pen"]))
