"""What goes out is used by stock ultralytics, in a process of its own, and comes back in."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.painted import swineherd
from vision.common.bundled import bundled
from vision.datasets.loading import open_dataset
from vision.networks.manifest import FINDER, Manifest
from vision.pictures import Picture
from vision.reader import PigReader
from vision.reading import Pose

pytest.importorskip("ultralytics", reason="the train extra is not installed")

from vision.synth.yolo_sets import render_dataset
from vision.training.checkpoints import classifier_checkpoint, detector_checkpoint
from vision.yolo.joined import joined_model
from vision.yolo.metadata import stamped_detector

SAMPLE = bundled("samples") / "throw_1.jpg"

PREAMBLE = """
import json, sys
from ultralytics import YOLO

def names(model, picture):
    [result] = model(picture, verbose=False)
    return sorted(result.names[int(number)] for number in result.boxes.cls)
"""

ROUND_TRIP = """
brief = dict(epochs=1, imgsz=64, batch=8, workers=0, fliplr=0, plots=False, val=False, amp=False)
out = {}

stock = YOLO("yolo11n.yaml")
stock.train(data="detect/data.yaml", **brief)
out["stock"] = stock.export(format="onnx", simplify=False)

joined = YOLO("pigs.onnx")
out["joined"] = names(joined, sys.argv[1])
measured = joined.val(data="detect/data.yaml", plots=False, workers=0).box
out["map"] = [measured.map50, measured.map]

out["detector"] = [names(YOLO(file), sys.argv[1]) for file in ("pigs.pt", "finder.onnx")]
measured = YOLO("pigs.pt").val(data="detect/data.yaml", single_cls=True, imgsz=320, plots=False)
out["found"] = measured.box.map50
out["top1"] = YOLO("pigs-cls.pt").val(data="classify", split="train", plots=False, workers=0).top1
for file, data in ("pigs.pt", "detect/data.yaml"), ("pigs-cls.pt", "classify"):
    model = YOLO(file)
    model.train(data=data, **brief)
    out[file] = YOLO(model.export(format="onnx", simplify=False)).names
print(json.dumps(out))
"""


def ultralytics(folder, script, *arguments):
    """Offline. It would fetch a font unless it had one, but it draws nothing here."""
    settings = folder / "settings" / "Ultralytics"
    settings.mkdir(parents=True, exist_ok=True)
    (settings / "Arial.ttf").touch()
    offline = {"YOLO_OFFLINE": "true", "YOLO_AUTOINSTALL": "false"}
    done = subprocess.run(
        [sys.executable, "-c", PREAMBLE + script, *arguments],
        cwd=folder,
        env=os.environ | offline | {"YOLO_CONFIG_DIR": str(settings.parent)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr[-3000:]
    return json.loads(done.stdout.splitlines()[-1])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, manifest = tmp_path_factory.mktemp("ultralytics"), Manifest.load(bundled("models"))
    (folder / "pigs.onnx").write_bytes(joined_model(manifest))
    (folder / "pigs.pt").write_bytes(detector_checkpoint(manifest))
    (folder / "pigs-cls.pt").write_bytes(classifier_checkpoint(manifest))
    (folder / "finder.onnx").write_bytes(stamped_detector(manifest.read(FINDER)))
    return folder


@pytest.fixture(scope="module")
def results(folder):
    render_dataset(folder / "detect", "detect", 10, seed=1)
    render_dataset(folder / "classify", "classify", 15, seed=1)
    return ultralytics(folder, ROUND_TRIP, SAMPLE)


def poses_in(dataset):
    with open_dataset(dataset) as found:
        return {str(e.path): sorted(pig.pose or "" for pig in e.pigs) for e in found.examples}


def test_a_stock_yolo_trained_on_a_rendered_set_scores(results, folder, capsys):
    model = folder / results["stock"]
    status, out, _ = swineherd(capsys, "score", SAMPLE, "--model", model, "--format", "jsonl")
    # A moment's training finds nothing, where the bundled model would find two pigs.
    assert (status, json.loads(out)["status"]) == (0, "no_throw")


def test_the_joined_graph_names_the_poses(results):
    assert results["joined"] == poses_in(bundled("samples"))[str(SAMPLE)]


def test_our_map_agrees_with_yolo_val(results, folder, capsys):
    model = "--model", folder / "pigs.onnx"
    out = swineherd(capsys, "evaluate", folder / "detect", *model, "--format", "json")[1]
    report = json.loads(out)
    assert [report["map50"], report["map50_95"]] == pytest.approx(results["map"], abs=0.01)
    assert report["map50"] > 0.5


def test_the_checkpoints_predict_train_and_export(results, folder):
    assert results["detector"] == [["pig", "pig"]] * 2
    assert results["found"] > 0.4
    assert results["top1"] > 0.6
    for file in ("pigs.pt", "pigs-cls.pt"):
        assert set(results[file].values()) == set(Pose)
        assert b"vision.training" not in (folder / file).read_bytes()


def test_the_joined_graph_reads_real_photos_and_gives_their_throws_again(real_data, folder):
    truth = poses_in(real_data / "tables")
    throws = {file: poses for file, poses in truth.items() if len(poses) == 2 and all(poses)}
    script = "model = YOLO('pigs.onnx'); print(json.dumps([names(model, f) for f in sys.argv[1:]]))"
    read = ultralytics(folder, script, *throws)
    wrong = [
        Path(file).name for file, poses in zip(throws, read, strict=True) if poses != throws[file]
    ]
    assert len(wrong) <= 2, wrong
    reader = PigReader(folder / "pigs.onnx")
    for file, poses in list(zip(throws, read, strict=True))[::4]:
        assert sorted(pig.pose for pig in reader.read(Picture.open(Path(file))).pigs) == poses
