"""Render the bundled demo game again. Needs the `train` extra and ffmpeg."""

import json
from dataclasses import astuple

from films.demo import demo_film
from films.encoding import write_video
from films.moments import Case
from films.stage import PEN
from scorer.live.demo_film import DESCRIPTION, FORMAT, VIDEO
from vision.common.bundled import bundled


def main() -> None:
    """Pink banks 10, Blue pigs out, Pink banks 1 more, and Blue wins with 25."""
    folder, film = bundled("demo"), demo_film()
    write_video(folder / VIDEO, film, film.fps, quality=25, preset="medium")
    description = {
        "format": FORMAT,
        "players": ["Pink", "Blue"],
        "target": 25,
        "pen": astuple(PEN),
        "throws": [
            {"time_s": round(act.settled, 2), "poses": act.poses, "contact": act.contact}
            for act in film.acts
            if act.poses
        ],
        "banks": [round(act.end - 1.3, 2) for act in film.acts if act.case is Case.PEN],
    }
    (folder / DESCRIPTION).write_text(json.dumps(description, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
