"""Render the bundled demo game again. Needs the `train` extra and ffmpeg."""

from vision.bundled import bundled
from vision.synth.film.demo import write_demo

if __name__ == "__main__":
    write_demo(bundled("demo"))
