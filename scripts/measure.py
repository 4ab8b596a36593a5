"""Measures the figures in docs/internals/figures.md, which gives the command for each.

python scripts/measure.py PART [--help]
"""

import os
import sys
import tempfile
from pkgutil import resolve_name

import typer

PARTS = {
    "real": "reading:real",
    "rendered": "reading:rendered",
    "overhead": "reading:overhead",
    "crowds": "reading:crowds",
    "ablation": "reading:ablation",
    "ideas": "ideas:ideas",
    "contact": "contact:contact",
    "yolo": "yolo:yolo",
    "films": "watching:whole_games",
    "evening": "evening:evening",
    "retraining": "retraining:retraining",
    "photo-speed": "photo_speed:photo_speed",
    "cache": "photo_speed:cache",
    "video-speed": "video_speed:video_speed",
    "recorded": "recorded:recorded",
    "game": "game:game",
    "stats": "stats:stats",
    "odds": "odds:odds",
    "coach": "odds:coach",
}
"""Functions in `measuring`. Only the one that is asked for is imported, since some need extras."""


def main() -> None:
    part, *arguments = sys.argv[1:] or [""]
    if part not in PARTS:
        print(f"{__doc__}\nThe parts are {', '.join(PARTS)}.")
        sys.exit(0 if part in ("-h", "--help") else 2)
    with tempfile.TemporaryDirectory() as scratch:
        # Neither the user's model nor their corrections count, and nothing is left behind.
        os.environ["SWINEHERD_HOME"] = tempfile.tempdir = scratch
        app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
        app.command()(resolve_name(f"measuring.{PARTS[part]}"))
        app(arguments, prog_name=f"measure.py {part}")


if __name__ == "__main__":
    main()
