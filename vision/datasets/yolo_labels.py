"""One YOLO label file: a class number and a box or polygon on each line."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

from vision.datasets.class_names import ClassNames, Meaning, Other, unknown_class
from vision.datasets.example import LabelledPig
from vision.datasets.problems import read_text
from vision.datasets.yolo_config import YoloConfig
from vision.reading import Box, Contact, Pose

_OVERHANG = 0.25  # Tools let a shape stick out of the picture; pixels would be far beyond this.


class LabelReader:
    """Gathers what is wrong in `problems`, each unknown class once."""

    def __init__(self, config: YoloConfig, names: ClassNames, problems: list[str]) -> None:
        self._config, self._names, self._problems = config, names, problems
        self._reported: set[int] = set()

    def read(
        self, file: Path, size: tuple[int, int]
    ) -> tuple[tuple[LabelledPig, ...], Contact | None]:
        """`size` is that of the upright picture, which is what labelling tools show."""
        shapes = [
            (meaning, in_pixels(box, size)) for meaning, box in dict.fromkeys(self._shapes(file))
        ]
        pigs = [
            LabelledPig(meaning if isinstance(meaning, Pose) else None, box)
            for meaning, box in shapes
            if isinstance(meaning, Pose) or meaning is Other.UNKNOWN
        ]
        if pairs := [(meaning, box) for meaning, box in shapes if isinstance(meaning, Contact)]:
            if len(pigs) + len(pairs) == 2:
                pigs += [LabelledPig(None, box) for _, box in pairs]
            # Otherwise one box stands round both pigs.
            return tuple(pigs or [LabelledPig(None)] * 2), pairs[0][0]
        listed = self._config.contacts.get(file.stem) if len(pigs) == 2 else None
        return tuple(pigs), listed or plain_contact(pigs)

    def _shapes(self, file: Path) -> Iterator[tuple[Meaning, Box]]:
        for number, line in enumerate(read_text(file).splitlines(), 1):
            if not (line := line.partition("#")[0].strip()):
                continue
            place = f"{file}, line {number}"
            try:
                index, box = _parse(line, self._config.keypoints)
            except ValueError as error:
                self._problems.append(f"{place}: {error}: {line[:60]!r}")
                continue
            if meaning := self._meaning(index, place):
                yield meaning, box

    def _meaning(self, index: int, place: str) -> Meaning | None:
        names, source = self._config.names, self._config.file
        name = names.get(index) if names else str(index)
        if name is not None and (meaning := self._names.meaning(name)):
            return meaning
        if name is None:
            self._problems.append(f"{place}: class number {index} has no name in {source.name}")
        elif index not in self._reported:
            self._reported.add(index)
            origin = f"named in {source.name}" if names else "no data.yaml or classes.txt names it"
            self._problems.append(f"{place} ({origin}): {unknown_class(name)}")
        return None


def plain_contact(pigs: Sequence[LabelledPig]) -> Contact | None:
    """What boxes alone can tell."""
    boxes = [pig.box for pig in pigs if pig.box]
    return Contact.APART if len(boxes) == 2 and not boxes[0].intersection(boxes[1]).area else None


def in_pixels(box: Box, size: tuple[int, int]) -> Box:
    """From fractions of the picture."""
    width, height = size
    return Box(box.left * width, box.top * height, box.right * width, box.bottom * height)


def _parse(line: str, keypoints: bool) -> tuple[int, Box]:
    fields = line.split() if len(line.split()) > 1 else line.split(",")
    try:
        index, *values = (float(field.strip(",").replace(",", ".")) for field in fields)
    except ValueError:
        raise ValueError("expected only numbers") from None
    if not all(map(math.isfinite, values)) or not index.is_integer() or index < 0:
        raise ValueError("expected a whole class number and finite coordinates")
    if keypoints or (len(values) == 5 and fields[5].isdecimal()):  # The last is CVAT's track.
        values = values[:4]
    if len(values) == 4:
        x, y, width, height = values
        box = Box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)
    elif len(values) >= 6 and len(values) % 2 == 0:
        box = Box(min(values[::2]), min(values[1::2]), max(values[::2]), max(values[1::2]))
    else:
        raise ValueError("expected a class and then x, y, width and height, or a polygon")
    if min(box) < -_OVERHANG or max(box) > 1 + _OVERHANG:
        raise ValueError("coordinates must be fractions of the picture, from 0 to 1")
    box = box.intersection(Box(0, 0, 1, 1))
    if not box.area:
        raise ValueError("the box is empty or outside the picture")
    return int(index), box
