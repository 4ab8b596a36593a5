"""What goes out is used by stock ultralytics, in a process of its own, and comes back in."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from swineherd import export_model
from tests.painted import swineherd
from vision.common.bundled import bundled
from vision.datasets.loading import open_dataset
from vision.networks.manifest import FINDER, JUDGE, READER, Manifest
from vision.pictures import Picture
from vision.reader import PigReader

pytest.importorskip("ultralytics", reason="the train extra is not installed")

from vision.synth.yolo_sets import render_dataset
from vision.training.nets import ClassifierNet
from vision.training.weights import replace_in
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
brief = dict(epochs=1, batch=8, workers=0, fliplr=0, plots=False, val=False, amp=False)
out = {}

stock = YOLO("yolo11n.yaml")
stock.train(data="detect/data.yaml", imgsz=64, **brief)
out["stock"] = stock.export(format="onnx", simplify=False)

joined = YOLO("pigs-joined.onnx")
out["joined"] = names(joined, sys.argv[1])
measured = joined.val(data="detect/data.yaml", plots=False, workers=0).box
out["map"] = [measured.map50, measured.map]

out["finder"] = names(YOLO("finder.onnx"), sys.argv[1])
out["detector"] = names(YOLO("pigs.pt"), sys.argv[1])
out["found"] = YOLO("pigs.pt").val(data="detect/data.yaml", plots=False, workers=0).box.map50
out["top1"] = YOLO("pigs-cls.pt").val(data="classify", split="train", plots=False, workers=0).top1
for file, data in ("pigs.pt", "detect/data.yaml"), ("pigs-cls.pt", "classify"):
    out[f"exported {file}"] = YOLO(file).export(format="onnx", simplify=False)
    model = YOLO(file)
    model.train(data=data, **brief, **{"imgsz": 384} if file == "pigs.pt" else {})
    out[f"trained {file}"] = model.export(format="onnx", simplify=False)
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
    for name in ("pigs-joined.onnx", "pigs.pt"):
        export_model(folder / name, bundled("models"))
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
    model = "--model", folder / "pigs-joined.onnx"
    out = swineherd(capsys, "evaluate", folder / "detect", *model, "--format", "json")[1]
    report = json.loads(out)
    assert [report["map50"], report["map50_95"]] == pytest.approx(results["map"], abs=0.01)
    assert report["map50"] > 0.5


def test_the_checkpoints_predict_and_validate(results, folder):
    assert results["finder"] == ["pig", "pig"]
    assert results["detector"] == poses_in(bundled("samples"))[str(SAMPLE)]
    assert results["found"] > 0.4
    assert results["top1"] > 0.6
    for file in ("pigs.pt", "pigs-cls.pt"):
        assert b"vision.training" not in (folder / file).read_bytes()


@pytest.mark.parametrize("file", ["pigs.pt", "pigs-cls.pt"])
@pytest.mark.parametrize("way", ["exported", "trained"])
def test_what_yolo_exports_comes_back_and_reads_the_poses(results, folder, capsys, way, file):
    model = folder / results[f"{way} {file}"]
    out = swineherd(capsys, "score", SAMPLE, "--model", model, "--format", "jsonl")[1]
    poses = sorted(pig["pose"] for pig in json.loads(out)["pigs"])
    assert poses == poses_in(bundled("samples"))[str(SAMPLE)]
    joined = joined_model(Manifest.load(bundled("models")))
    assert (folder / "pigs-joined.onnx").read_bytes() == joined


def test_an_export_says_what_it_lacks_and_what_yolo_would_replace(tmp_path):
    shipped = Manifest.load(bundled("models"))
    net = ClassifierNet()
    files = {name: shipped.read(name) for name in (FINDER, JUDGE)}
    Manifest.write(tmp_path / "taught", files | {READER: replace_in(shipped, READER, net)}, "")
    (tmp_path / "pigs.onnx").write_text("mine")
    said = export_model(tmp_path / "pigs.pt", tmp_path / "taught")[tmp_path / "pigs.pt"]
    assert "lacks what this model was taught" in said
    assert f"replaces {tmp_path / 'pigs.onnx'}" in said
    assert (tmp_path / "pigs.onnx").read_text() == "mine"


@pytest.mark.parametrize(("file", "most_wrong"), [("pigs-joined.onnx", 2), ("pigs.pt", 3)])
def test_an_export_reads_real_photos(real_data, folder, file, most_wrong):
    truth = poses_in(real_data / "tables")
    throws = {file: poses for file, poses in truth.items() if len(poses) == 2 and all(poses)}
    script = f"m = YOLO('{file}'); print(json.dumps([names(m, f) for f in sys.argv[1:]]))"
    read = ultralytics(folder, script, *throws)
    wrong = [
        Path(file).name for file, poses in zip(throws, read, strict=True) if poses != throws[file]
    ]
    assert len(wrong) <= most_wrong, wrong
    if file.endswith(".pt"):
        return
    reader = PigReader(folder / file)
    for file, poses in list(zip(throws, read, strict=True))[::4]:
        assert sorted(pig.pose for pig in reader.read(Picture.open(Path(file))).pigs) == poses
