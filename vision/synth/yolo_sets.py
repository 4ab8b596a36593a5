"""Rendered datasets in the layouts that ultralytics trains on."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Literal

import cv2
import numpy as np

from vision.common.arrays import Floats
from vision.datasets.export import box_numbers, label_line, new_dataset, write_config, write_notes
from vision.networks.crops import Square
from vision.pictures.annotate import to_jpeg
from vision.pictures.batch import in_order
from vision.reading import Pose
from vision.reading.anatomy import LANDMARKS
from vision.synth import layout
from vision.synth.backdrops import Backdrops
from vision.synth.layout import Layout
from vision.synth.living_room import LivingRoom
from vision.synth.sets import framed, photograph
from vision.synth.studio import UNSEEN_SEEDS, Rng, Shot, Studio, log_uniform

Task = Literal["detect", "segment", "pose", "classify"]

_POSES = tuple(Pose)
_SPLITS = ("train", "val")
_VAL_SHARE = 0.2
_PICTURE, _PIG_LENGTHS = (640, 480), (32, 220)
_CLOSE_UP, _CLOSE_UP_LENGTHS, _CROP = (256, 256), (50, 130), 128
_LOWEST_ANGLE = 15
_LEAST_VISIBLE = 0.4
_QUALITY = 92
_LABELS = {
    "detect": "A box for each pig, which includes its hidden parts.",
    "segment": "A polygon for each pig, which includes its hidden parts.",
    "pose": f"A box and these keypoints for each pig, hidden ones too: {', '.join(LANDMARKS)}.",
    "classify": "A folder for each pose, with square crops 1.25 times the pig's box.",
}


def render_dataset(
    folder: Path, task: Task, count: int, seed: int, advance: Callable[[], object] = lambda: None
) -> None:
    """`count` pictures. The fifth that is `val` has moulds and table tops that `train` lacks.

    A larger count gives the same pictures and more. Raises DatasetError.
    """
    held_out = max(round(count * _VAL_SHARE), min(count - 1, 1))
    counts = {"train": count - held_out, "val": held_out}
    studio = LivingRoom(Backdrops.load())
    studios = {"train": studio, "val": replace(studio, seeds=UNSEEN_SEEDS)}

    def files(job: tuple[str, int]) -> dict[str, bytes]:
        split, number = job
        rng = np.random.default_rng([seed, _SPLITS.index(split), number])
        name, pose = f"{split}{number + 1:06}", _POSES[number % len(_POSES)]
        if task == "classify":
            return {f"{split}/{pose}/{name}.jpg": _crop(studios[split], rng, pose)}
        shot = _scene(studios[split], rng, pose)
        return {
            f"images/{split}/{name}.jpg": to_jpeg(shot.pixels, _QUALITY),
            f"labels/{split}/{name}.txt": _labels(shot, task).encode(),
        }

    jobs = ((split, number) for split in _SPLITS for number in range(counts[split]))
    with new_dataset(folder) as draft:
        for made in in_order(files, jobs):
            for name, content in made.items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).write_bytes(content)
            advance()
        command = f"swineherd render DIR --task {task} --count {count} --seed {seed}"
        write_notes(draft, f"Rendered by `{command}`.\n{_LABELS[task]}")
        if task != "classify":
            splits = [split for split in _SPLITS if counts[split]]
            write_config(draft, splits, _POSES, **(_keypoints() if task == "pose" else {}))


def _keypoints() -> dict[str, object]:
    names = {number: list(LANDMARKS) for number in range(len(_POSES))}
    return {"kpt_shape": [len(LANDMARKS), 2], "kpt_names": names}


def _scene(studio: Studio, rng: Rng, pose: Pose) -> Shot:
    """Only pigs that rest in a pose and can be seen, since the six classes hold no others."""
    while True:
        lying = _layout(studio, rng, pose)
        if not all(pig.pose for pig in lying.pigs):
            continue
        camera = framed(rng, lying, _PICTURE, log_uniform(rng, *_PIG_LENGTHS), _LOWEST_ANGLE)
        shot = photograph(studio, rng, lying, camera, props=int(rng.integers(4)))
        if all(seen > _LEAST_VISIBLE * shot.mask(k).sum() for k, seen in enumerate(shot.visible)):
            return shot


def _layout(studio: Studio, rng: Rng, pose: Pose) -> Layout:
    pick, pair = rng.random(), studio.pair(rng, (pose, None))
    if pick < 0.06:
        return Layout(())
    if pick < 0.14:
        return Layout(pair[:1])
    if pick < 0.36:
        return studio.close_pair(rng)
    return layout.scattered(rng, *pair, rng.uniform(3, 7))


def _crop(studio: Studio, rng: Rng, pose: Pose) -> bytes:
    lying = Layout(studio.pair(rng, (pose, None))[:1])
    camera = framed(rng, lying, _CLOSE_UP, log_uniform(rng, *_CLOSE_UP_LENGTHS), _LOWEST_ANGLE)
    shot = photograph(studio, rng, lying, camera)
    return to_jpeg(Square.round(shot.boxes[0]).cut(shot.pixels, _CROP), _QUALITY)


def _labels(shot: Shot, task: Task) -> str:
    size, lines = shot.camera.size, []
    for number, (pig, box) in enumerate(zip(shot.layout.pigs, shot.boxes, strict=True)):
        numbers = box_numbers(box, size)
        if task == "segment":
            numbers = (_polygon(shot, number) / size).ravel().tolist()
        elif task == "pose":
            numbers += (shot.landmarks(number) / size).ravel().tolist()
        assert pig.pose is not None
        lines.append(label_line(_POSES.index(pig.pose), numbers))
    return "".join(lines)


def _polygon(shot: Shot, number: int) -> Floats:
    mask = shot.mask(number).astype(np.uint8)
    contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    return np.asarray(cv2.approxPolyDP(max(contours, key=len), 0.7, True)[:, 0] + 0.5)
