"""The recipe, followed from end to end at a tiny size."""

import runpy
import sys
from pathlib import Path

import cv2
import numpy as np
import yaml

from films import sets
from rebuilding.backdrops import real_backdrops
from vision.common.bundled import bundled
from vision.datasets.export import export_yolo
from vision.datasets.loading import open_dataset
from vision.networks import change
from vision.networks.arrival import ARRIVAL, FRAMES, SIDE, ArrivalClassifier, Way
from vision.networks.manifest import READER, Manifest
from vision.networks.session import Session
from vision.pictures import Picture
from vision.reader import PigReader
from vision.reading import Pose

ROOT = Path(__file__).parents[2]


def write_data(data):
    with open_dataset(bundled("samples")) as samples:
        export_yolo({"train": samples.examples[:2]}, data / "sikatrain")
    for name in ("hands", "surfaces"):
        (data / name).mkdir()
    hand = np.full((200, 300, 3), (40, 150, 30), np.uint8)
    cv2.ellipse(hand, (220, 100), (130, 50), 0, 0, 360, (130, 160, 220), -1)
    cv2.imwrite(str(data / "hands" / "paper.jpg"), hand)
    sheet = np.full((160, 300, 3), 255, np.uint8)
    sheet[10:130, 10:130], sheet[10:130, 150:270], sheet[140:144, 20:100] = 90, 160, 0
    cv2.imwrite(str(data / "surfaces" / "wood.webp"), sheet)


def test_hands_lose_their_green_and_sheets_are_cut_into_swatches(tmp_path):
    write_data(tmp_path)
    backdrops = real_backdrops([], tmp_path / "hands", tmp_path / "surfaces")
    [hand] = backdrops.hands
    assert (hand[100, 220, 3], hand[10, 10, 3]) == (255, 0)
    assert [round(swatch.mean() / 10) for swatch in backdrops.textures] == [9, 16]


def test_the_recipe_gives_a_model_that_reads(tmp_path, monkeypatch):
    write_data(tmp_path)
    recipe = yaml.safe_load((ROOT / "models" / "recipe.yaml").read_text("utf-8"))
    for stage in filter(lambda value: isinstance(value, dict), recipe.values()):
        stage |= {"steps": 2, "batch": 4, "learning_rate": 1e-5}
    recipe |= {"backdrops": [], "judge_pairs": 3, "calibration_throws": 3, "calibration_games": 1}
    (tmp_path / "recipe.yaml").write_text(yaml.safe_dump(recipe))
    places = {
        "recipe": tmp_path / "recipe.yaml",
        "work": tmp_path / "work",
        "out": tmp_path / "out",
    }
    # A whole game takes too long to film.
    monkeypatch.setattr(sets, "THROWS", sets.THROWS[:1])
    monkeypatch.setattr(sets, "THROWS_A_GAME", 1)
    # The shipped model stands in for the start, which a shallow clone would not have.
    places["start"] = bundled("models")
    options = [f"--{name}={path}" for name, path in places.items()]
    monkeypatch.setattr(sys, "argv", ["rebuild_model.py", str(tmp_path), *options])
    runpy.run_path(str(ROOT / "scripts" / "rebuild_model.py"), run_name="__main__")

    shipped, rebuilt = Manifest.load(bundled("models")), Manifest.load(places["out"])
    assert rebuilt.checksums.keys() == shipped.checksums.keys()
    assert rebuilt.read(READER) != shipped.read(READER)
    arrival = ArrivalClassifier(Session(rebuilt, ARRIVAL, 1))
    assert len(arrival.classify(np.zeros((FRAMES, SIDE, SIDE, 3), np.uint8)).chances) == len(Way)
    view = np.zeros((change.SIDE, change.SIDE, 3), np.uint8)
    changes = change.ChangeClassifier(Session(rebuilt, change.CHANGE, 1))
    assert len(changes.classify([(view, view)] * 3)) == 3
    reading = PigReader(places["out"]).read(Picture.open(bundled("samples") / "throw_1.jpg"))
    assert {pig.pose for pig in reading.pigs} == {Pose.TROTTER, Pose.SNOUTER}
