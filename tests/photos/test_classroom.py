"""A teacher's whole job with the real model: three groups' photos and videos, to the report."""

import json
import re
import shutil
from collections import Counter

import av
import pytest
from PIL import Image, ImageOps

from scorer.photos.corrections import content_key
from scorer.photos.examples import VideoFrame
from scorer.photos.scoring import score_photos
from tests.painted import label, swineherd
from vision.common.bundled import bundled
from vision.datasets import LabelledPig
from vision.reading import Pose

SAMPLES, DEMO = bundled("samples"), bundled("demo")
POSES = {
    "red": {"trotter": 2, "snouter": 1, "side_dot": 3, "razorback": 1, "side_no_dot": 1},
    "blue": {"razorback": 3, "side_dot": 2, "trotter": 1},
    "green": {"side_dot": 1, "side_no_dot": 1, "razorback": 2},
}


def clip(file, start, end):
    """Of the demo, from one key frame to another."""
    with av.open(DEMO / "game.mp4") as source, av.open(file, "w") as target:
        stream = target.add_stream_from_template(video := source.streams.video[0])
        wanted = False
        for packet in source.demux(video):
            if packet.is_keyframe:
                wanted = start <= round(packet.pts * video.time_base) < end
            if wanted and packet.dts is not None:
                packet.stream = stream
                target.mux(packet)


def side_by_side(file, *numbers):
    """The pigs of several samples in one photo."""
    photos = [Image.open(SAMPLES / f"throw_{number}.jpg") for number in numbers]
    whole = Image.new("RGB", (800 * len(photos), 600))
    for place, photo in enumerate(photos):
        whole.paste(ImageOps.pad(photo, (800, 600)), (800 * place, 0))
    whole.save(file, quality=92)


def poses_by_group(capsys, file, status=0):
    ended, out, errors = swineherd(capsys, "stats", file, "--by", "folder", "--format", "json")
    assert ended == status, errors
    figures = json.loads(out)
    groups = {
        group["name"]: +Counter({row["name"]: row["count"] for row in group["poses"]})
        for group in figures["groups"]
    }
    return figures, groups


def test_from_three_groups_folders_to_the_report(tmp_path, capsys, monkeypatch):
    red, blue, green = folders = [tmp_path / "class" / name for name in POSES]
    for folder, numbers in zip(folders, ((1, 2), (), (3, 4, 8)), strict=True):
        folder.mkdir(parents=True)
        for number in numbers:
            shutil.copy(SAMPLES / f"throw_{number}.jpg", folder)
    clip(red / "film.mp4", 0, 10)
    side_by_side(blue / "handful.jpg", 4, 6, 2)
    shutil.copy(red / "throw_1.jpg", red / "throw_1 copy.jpg")
    (green / "broken.jpg").touch()

    def scored(form):
        options = "--videos", "--pigs", "any", "--format", form
        status, out, _ = swineherd(capsys, "score", tmp_path / "class", *options)
        assert status == 1  # The broken photo.
        (file := tmp_path / f"class.{form}").write_text(out, "utf-8")
        return file

    records = [json.loads(line) for line in scored("jsonl").read_text().splitlines()]
    times = [record["time_s"] for record in records if "time_s" in record]
    assert times == pytest.approx([3.4, 8.1], abs=1.5)

    # From here on, nothing is read again.
    monkeypatch.setattr("scorer.photos.scoring.load_reader", lambda *_: pytest.fail("read again"))
    figures, groups = poses_by_group(capsys, results := scored("csv"))
    assert groups == POSES
    assert figures["left_out"] == {"duplicate": 1, "unreadable": 1}
    unnamed = {"sources": None}
    assert figures | unnamed == poses_by_group(capsys, tmp_path / "class.jsonl")[0] | unnamed
    assert figures | unnamed == poses_by_group(capsys, tmp_path / "class", status=1)[0] | unnamed
    assert {test["name"] for test in figures["tests"]} == {"fit", "oinkers", "groups"}

    status, page, _ = swineherd(capsys, "stats", results, "--by", "folder", "--format", "html")
    assert status == 0
    for words in (*POSES, "Do the groups differ", "How the shares settle", "Likely duplicates"):
        assert words in page
    assert page.count("<polyline") == len(Pose)
    assert not re.search(r"""(src=|href=|url\()(?!["']?data:)|<script|@import""", page)

    # A throw of the video is settled, as `label` does it.
    [first, _] = score_photos(red / "film.mp4", any_number=True, cache=True)
    frame = VideoFrame(video=content_key(red / "film.mp4"), time_s=first.time_s)
    pigs = tuple(LabelledPig(Pose.SNOUTER, pig.box) for pig in first.pigs)
    label(red / "film.mp4", pigs, frame=frame, picture=first.picture())
    assert poses_by_group(capsys, scored("csv"))[1]["red"]["snouter"] == 3


def test_a_mirrored_photo_keeps_its_sides_when_told(tmp_path, score):
    ImageOps.mirror(Image.open(SAMPLES / "throw_2.jpg")).save(file := tmp_path / "selfie.jpg")
    _, [record], _ = score(file, "--mirror")
    assert [pig["pose"] for pig in record["pigs"]] == ["side_dot"] * 2
