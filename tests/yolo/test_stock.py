import json
import pickle

import numpy as np
import onnx
import pytest

from scorer.live.game import LoadedModel
from scorer.storage.models import ModelStore
from tests.painted import swineherd
from vision.cameras.frame import Frame
from vision.common.bundled import bundled
from vision.datasets.loading import open_dataset
from vision.networks.heads import MIRRORED
from vision.networks.manifest import FINDER, JUDGE, READER, Manifest
from vision.pictures import Picture
from vision.reader import PigReader, quality
from vision.reader.own import OwnModel
from vision.reader.stock import StockModel
from vision.reading import Box, Contact, Pose
from vision.yolo.detector import StockDetector
from vision.yolo.files import StockModelError
from vision.yolo.graph import Graph
from vision.yolo.metadata import stamp
from vision.yolo.network import StockNetwork

NAMES = ["Leaning Jowler", "razorback", "Side (dot)", "Side (no dot)", "snouter", "Trotter"]
SIDE = 320
BARE = Picture.from_pixels(np.full((480, 640, 3), 90, np.uint8))
LEFT, RIGHT = Box(100, 100, 180, 160), Box(400, 300, 480, 380)


def fixed_detector(file, found, size=BARE.size, names=NAMES, nms=False, **metadata):
    """Says the same whatever it is shown: rows of box, class number and score."""
    scale = SIDE / max(size)
    corner = (SIDE - np.multiply(size, scale).round()) // 2
    output = np.zeros((20, 6 if nms else 4 + len(names)))
    for row, (box, number, score) in zip(output, found, strict=False):
        box = Box(*(box.scaled(scale) + np.tile(corner, 2)))
        if nms:
            row[:] = *box, score, number
        else:
            row[:4], row[4 + number] = (*box.centre, box.width, box.height), score
    output = (output if nms else output.T)[None]
    graph = Graph("images", (1, 3, SIDE, SIDE))
    model = graph.model(graph.input.mean(1, 2, 3).reshape(1) * 0.0 + output, "out", output.shape)
    stamp(model, "", names, SIDE)
    for entry in model.metadata_props:
        entry.value = ({"args": str({"nms": nms})} | metadata).get(entry.key, entry.value)
    file.write_bytes(model.SerializeToString())
    return file


@pytest.mark.parametrize("nms", [False, True])
def test_classes_are_matched_by_name_and_rivals_become_chances(tmp_path, nms):
    found = [(LEFT, 5, 0.9), (RIGHT, 4, 0.6), (RIGHT, 0, 0.4), (Box(0, 0, 50, 50), 1, 0.1)]
    model = fixed_detector(tmp_path / "best.onnx", found, nms=nms)
    trotter, doubtful = StockDetector(StockNetwork(model)).detect(BARE)
    assert (trotter.box, doubtful.box) == (pytest.approx(LEFT), pytest.approx(RIGHT))
    assert trotter.chances[Pose.TROTTER] > 0.95
    assert doubtful.chances[Pose.SNOUTER] == pytest.approx(0.6, abs=0.03)
    assert doubtful.chances[Pose.LEANING_JOWLER] == pytest.approx(0.4, abs=0.03)


def test_pigs_that_only_the_stock_model_sees_are_scored(tmp_path):
    reader = PigReader(fixed_detector(tmp_path / "best.onnx", [(RIGHT, 4, 0.9), (LEFT, 5, 0.9)]))
    reading = reader.read(BARE)
    assert [pig.pose for pig in reading.pigs] == [Pose.TROTTER, Pose.SNOUTER]
    assert (reading.contact, reading.doubts) == (Contact.APART, ())
    assert reader.find(BARE) == [pytest.approx(LEFT), pytest.approx(RIGHT)]
    assert [pig.pose for pig in reader.read_at(BARE, [RIGHT]).pigs] == [Pose.SNOUTER]


def test_a_reader_takes_a_source_and_offers_teaching_only_for_our_own(tmp_path):
    own = OwnModel()
    stock = StockModel(StockNetwork(fixed_detector(tmp_path / "best.onnx", [])), own)
    advice = [PigReader(source=source).read(BARE).advice for source in (own, stock)]
    assert advice == [quality.UNFAMILIAR, None]


def test_boxes_that_meet_where_no_geometry_can_be_had_are_asked_about(tmp_path):
    found = [(LEFT, 5, 0.9), (Box(170, 100, 250, 160), 5, 0.9)]
    [doubt] = PigReader(fixed_detector(tmp_path / "best.onnx", found)).read(BARE).doubts
    assert "may be touching" in doubt


def test_the_poses_are_the_stock_models_and_the_contact_is_ours(tmp_path):
    with open_dataset(bundled("samples")) as samples:
        oinker = next(e for e in samples.examples if e.contact is Contact.TOUCHING)
    picture, found = Picture.open(oinker.path), [(pig.box, 0, 0.9) for pig in oinker.pigs]
    reading = PigReader(fixed_detector(tmp_path / "best.onnx", found, picture.size)).read(picture)
    assert reading.contact is Contact.TOUCHING
    assert all(pig.pose is Pose.LEANING_JOWLER and pig.landmarks for pig in reading.pigs)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"names": ["person", "car"]}, "'person', 'car'"),
        ({"names": [*NAMES, "hand"]}, "no pose is called 'hand'"),
        ({"names": NAMES[1:]}, "lacks leaning_jowler"),
        ({"task": "obb"}, "'obb' model"),
        ({"task": "classify"}, "does not run as a YOLO model"),
        ({"args": "__import__('os')"}, "lacks the class names"),
    ],
)
def test_other_models_are_refused_with_the_cause(tmp_path, capsys, options, cause):
    model = fixed_detector(tmp_path / "best.onnx", [], **options)
    status, _, errors = swineherd(capsys, "models", "add", model, "mine")
    assert (status, ModelStore().all()) == (1, [])
    assert cause in errors


def test_a_checkpoint_is_never_unpickled(tmp_path, capsys):
    class Trace:
        def __reduce__(self):
            return open, (str(tmp_path / "unpickled"), "w")

    (tmp_path / "best.pt").write_bytes(pickle.dumps(Trace()))
    photo = bundled("samples") / "throw_1.jpg"
    status, _, errors = swineherd(capsys, "score", photo, "--model", tmp_path / "best.pt")
    assert status == 1
    assert "yolo export model=" in errors
    assert not (tmp_path / "unpickled").exists()


def test_a_cut_off_file_is_refused(tmp_path):
    model = fixed_detector(tmp_path / "best.onnx", [])
    model.write_bytes(model.read_bytes()[:300])
    with pytest.raises(StockModelError, match="whole ONNX model"):
        StockNetwork(model)


def test_an_added_detector_is_kept_used_and_checked(tmp_path, capsys):
    model = fixed_detector(tmp_path / "best.onnx", [(LEFT, 0, 0.9), (RIGHT, 0, 0.9)])
    swineherd(capsys, "models", "add", model, "mine")
    swineherd(capsys, "models", "use", "mine")
    model.unlink()
    out = swineherd(capsys, "score", bundled("samples") / "throw_1.jpg", "--format", "jsonl")[1]
    assert json.loads(out)["throw"] == "double_leaning_jowler"
    assert "from best.onnx" in swineherd(capsys, "models")[1]
    (ModelStore().active().folder / "detector.onnx").write_bytes(b"x")
    assert "does not match its checksum" in swineherd(capsys, "models")[1]


def test_the_live_game_watches_with_a_stock_detector(tmp_path):
    picture = Picture.open(bundled("samples") / "throw_1.jpg")
    only, _overlooked = PigReader().find(picture)
    model = fixed_detector(tmp_path / "best.onnx", [(only, 5, 0.9)], picture.size)
    watcher = LoadedModel.load(model).new_watcher()
    for number in range(20):
        watcher.see(Frame(number / 10, picture.pixels()))
    seen = [*(pig.box for pig in watcher.view.pigs), *watcher.view.ignored]
    assert seen == [pytest.approx(only, abs=2)]


def bundled_model_as(format, folder):
    """Format 4 adds the classifier's outputs about mirrors. Any that it lacks say "no mirror"."""
    manifest = Manifest.load(bundled("models"))
    classifier = onnx.load_from_string(manifest.read(READER))
    outputs = MIRRORED.stop if format == 4 else MIRRORED.start
    for tensor in classifier.graph.initializer:
        if ".linear." in tensor.name:
            old = onnx.numpy_helper.to_array(tensor)[:outputs]
            new = np.full((outputs, *old.shape[1:]), -5 if old.ndim == 1 else 0, old.dtype)
            new[: len(old)] = old
            tensor.CopyFrom(onnx.numpy_helper.from_array(new, tensor.name))
    classifier.graph.output[0].type.tensor_type.shape.dim[1].dim_value = outputs
    files = {name: manifest.read(name) for name in (FINDER, JUDGE)}
    return Manifest.write(folder, files | {READER: classifier.SerializeToString()}, "").folder


@pytest.mark.parametrize("format", [3, 4])
def test_an_export_comes_back_in_and_gives_the_same_throw(tmp_path, capsys, format):
    source, export = bundled_model_as(format, tmp_path / "model"), tmp_path / "pigs.onnx"
    assert swineherd(capsys, "models", "export", export, "--model", source)[0] == 0
    picture = Picture.open(bundled("samples") / "throw_1.jpg")
    ours, joined = (  # One pig lies straight above the other, so left and right may swap.
        sorted(PigReader(model).read(picture).pigs, key=lambda pig: pig.box.top)
        for model in (source, export)
    )
    assert [pig.pose for pig in joined] == [pig.pose for pig in ours]
    assert all(a.box.iou(b.box) > 0.85 for a, b in zip(ours, joined, strict=True))
    assert swineherd(capsys, "models", "export", tmp_path / "pigs.txt")[0] == 2
