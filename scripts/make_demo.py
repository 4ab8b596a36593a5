"""Render the bundled demo game again. Needs the `train` extra and ffmpeg."""

import json
from dataclasses import astuple

from scorer.live.demo_film import DESCRIPTION, FORMAT, VIDEO
from vision.common.bundled import bundled
from vision.synth.film.demo import demo_film
from vision.synth.film.encoding import write_video
from vision.synth.film.moments import Case
from vision.synth.film.stage import PEN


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
