"""Render a set of pictures with their truth, the bundled samples, or the portraits of the poses."""

import argparse
from pathlib import Path

from PIL import Image

from stills import showroom
from vision.reading import Contact, Pose
from vision.synth import sets


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=[*sets.KINDS, "samples", "portraits"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    asked = parser.parse_args()
    if asked.kind == "samples":
        sets.write_shots(asked.folder, showroom.SAMPLE_COUNT, showroom.sample)
    elif asked.kind == "portraits":
        asked.folder.mkdir(parents=True, exist_ok=True)
        subjects: dict[str, Pose | Contact] = {pose: pose for pose in Pose}
        subjects |= {"oinker": Contact.TOUCHING, "piggyback": Contact.STACKED}
        for name, subject in subjects.items():
            Image.fromarray(showroom.portrait(subject)).save(asked.folder / f"{name}.webp")
    else:
        sets.write_set(asked.folder, asked.kind, asked.count, asked.seed)


if __name__ == "__main__":
    main()
