"""The recipe, followed from end to end at a tiny size."""

import runpy
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
import torchvision
import yaml
from safetensors.torch import save_file

from films import sets
from rebuilding.backdrops import real_backdrops
from rebuilding.rebuild import Rebuild
from rebuilding.recipe import Recipe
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
from vision.training.nets import ClassifierNet, PoseDetectorNet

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


def tiny_recipe(data, **changes):
    recipe = yaml.safe_load((ROOT / "models" / "recipe.yaml").read_text("utf-8"))
    for name in ("detector", "classifier", "poses", "change", "arrival"):
        recipe[name] |= {"steps": 2, "batch": 4, "learning_rate": 1e-5, "turn": 1e-5}
    recipe |= {"backdrops": [], "shard_size": 8, "scenes": dict.fromkeys(recipe["scenes"], 8)}
    recipe |= {"judge_pairs": 3, "calibration_throws": 3, "calibration_games": 1}
    (data / "recipe.yaml").write_text(yaml.safe_dump(recipe | changes))
    return data / "recipe.yaml"


def rebuild(monkeypatch, data, **places):
    options = [f"--{name}={path}" for name, path in places.items()]
    monkeypatch.setattr(sys, "argv", ["rebuild_model.py", str(data), *options])
    runpy.run_path(str(ROOT / "scripts" / "rebuild_model.py"), run_name="__main__")


@pytest.mark.parametrize("missing", ["hands", "surfaces"])
def test_the_recipe_is_not_followed_without_its_pictures(tmp_path, monkeypatch, missing):
    write_data(tmp_path)
    for file in (tmp_path / missing).iterdir():
        file.unlink()
    with pytest.raises(SystemExit, match=f"needs pictures in .*{missing}, and there are none"):
        rebuild(monkeypatch, tmp_path, recipe=tiny_recipe(tmp_path), work=tmp_path / "work")
    assert not (tmp_path / "work").exists()


def test_a_misspelt_setting_is_named(tmp_path, monkeypatch):
    with pytest.raises(SystemExit, match="judge_pears: Extra inputs"):
        rebuild(monkeypatch, tmp_path, recipe=tiny_recipe(tmp_path, judge_pears=3))


def test_both_networks_start_from_the_public_resnet(tmp_path, monkeypatch):
    write_data(tmp_path)
    public = torchvision.models.resnet18()
    save_file(public.state_dict(), tmp_path / "public")
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *_: tmp_path / "public")
    recipe = Recipe.load(tiny_recipe(tmp_path))
    for net in ClassifierNet(), PoseDetectorNet():
        Rebuild(recipe, tmp_path, None, tmp_path, print).from_imagenet(net)
        assert net.resnet[-1][1].conv2.weight.equal(public.layer3[1].conv2.weight)


def test_the_recipe_gives_a_model_that_reads(tmp_path, monkeypatch):
    write_data(tmp_path)
    places = {"recipe": tiny_recipe(tmp_path), "work": tmp_path / "work", "out": tmp_path / "out"}
    # A whole game takes too long to film.
    monkeypatch.setattr(sets, "THROWS", sets.THROWS[:1])
    monkeypatch.setattr(sets, "THROWS_A_GAME", 1)
    # Two steps from the public weights would read nothing.
    rebuild(monkeypatch, tmp_path, start=bundled("models"), **places)

    for name in ("detector", "classifier", "poses"):
        assert "val/" in (places["work"] / name / "results.csv").read_text()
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
