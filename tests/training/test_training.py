import json

import numpy as np
import onnx
import pytest
import torch
from safetensors.torch import load

from vision.bundled import bundled
from vision.networks.heads import NO_PIG
from vision.networks.manifest import FINDER, JUDGE, MANIFEST, READER, Manifest
from vision.networks.sentry import SENTRY, SIDE, Place
from vision.networks.session import Session
from vision.pictures import Picture
from vision.reader import PigReader
from vision.synth.studio import Studio
from vision.training.calibrating import fit_sharpness
from vision.training.finder_feed import FinderFeed
from vision.training.judging import fit_judge
from vision.training.loop import Schedule, train
from vision.training.nets import FinderNet, ReaderNet
from vision.training.reader_feed import ReaderFeed
from vision.training.sentry_feed import SentryFeed
from vision.training.sentry_lesson import SentryLesson, SentryNet
from vision.training.weights import export, load_into, replace_in

STUDIO = Studio(seeds=range(3))


@pytest.mark.parametrize(("kind", "name"), [(FinderNet, FINDER), (ReaderNet, READER)])
def test_shipped_weights_load_back_into_ultralytics_with_the_same_outputs(tmp_path, kind, name):
    manifest, net = Manifest.load(bundled("models")), kind()
    load_into(net, manifest, name)
    shapes = [(1, 3, 96, 96), (1, 1, 48, 48)][: 2 if kind is ReaderNet else 1]
    batch = [np.random.default_rng(0).random(shape, np.float32) for shape in shapes]
    with torch.no_grad():
        wanted = net.eval()(*map(torch.from_numpy, batch))[0].numpy()
    assert replace_in(manifest, name, net) == manifest.read(name)
    for source in (manifest, Manifest.write(tmp_path, {name: export(net)}, "")):
        np.testing.assert_allclose(Session(source, name, 1).run(*batch)[0], wanted, atol=0.01)


def test_a_crops_landmarks_lie_on_its_mask_however_it_is_turned():
    feed, rng = ReaderFeed(STUDIO, [], 0), np.random.default_rng(0)
    crops = [feed.draw(rng) for _ in range(25)]
    assert any(crop.kind == NO_PIG for crop in crops)
    for crop in filter(lambda crop: crop.solid, crops):
        inner = crop.landmarks[8:12].mean(axis=0)
        column, row = (inner * len(crop.masks[0])).astype(int)
        assert crop.masks[0, row, column] > 0.9
        snout_from_rump = crop.landmarks[0] - crop.landmarks[13]
        assert snout_from_rump @ crop.axes[:2, 0] > -0.01


def test_the_sentrys_views_differ_most_in_the_middle_where_the_pig_has_gone():
    feed, rng = SentryFeed(STUDIO), np.random.default_rng(0)
    changes = {place: [] for place in Place}
    for views in (feed.draw(rng) for _ in range(120)):
        own, other = np.split(np.log(views.pixels + 12), 2, axis=2)
        change = np.abs(own - other - np.median(own - other, axis=(0, 1)))
        changes[Place(views.place.argmax())].append(change[20:28, 20:28].mean())
    assert all(changes.values())
    assert np.median(changes[Place.BARE]) > 2 * np.median(changes[Place.SAME])


def test_an_exported_sentry_answers_as_it_did_in_training(tmp_path):
    net, feed = SentryNet(), SentryFeed(STUDIO)
    train(SentryLesson(net, feed), Schedule(4, 0.01, 2), tmp_path / "sentry", lambda _: None)
    views = np.random.default_rng(0).uniform(0, 255, (2, 6, SIDE, SIDE)).astype(np.float32)
    [answers] = Session(Manifest.write(tmp_path, {SENTRY: export(net)}, ""), SENTRY, 1).run(views)
    np.testing.assert_allclose(answers, net(torch.from_numpy(views)).detach(), atol=0.01)


def test_a_tiles_boxes_lie_inside_it():
    feed, rng = FinderFeed(STUDIO, [], 0), np.random.default_rng(0)
    boxes = np.vstack([feed.draw(rng).boxes for _ in range(12)])
    assert len(boxes) > 5
    assert (np.abs(boxes[:, :2] - 0.5) + boxes[:, 2:] / 2 < 0.5001).all()


class Copying:
    """A lesson that takes milliseconds: give back the input."""

    def __init__(self):
        torch.manual_seed(0)
        self.net = torch.nn.Sequential(
            torch.nn.Conv2d(3, 8, 1, bias=False), torch.nn.Conv2d(8, 3, 1)
        )

    def losses(self, rng, batch):
        pictures = torch.from_numpy(rng.standard_normal((batch, 3, 4, 4), np.float32))
        return {"copy": (self.net(pictures) - pictures).square().mean()}


def test_training_learns_and_resumes_where_it_stopped(tmp_path):
    checkpoint, first, second = tmp_path / "net.safetensors", [], []
    train(Copying(), Schedule(8, 0.1, steps=60), checkpoint, first.append)
    lesson = Copying()
    train(lesson, Schedule(8, 0.1, steps=120), checkpoint, second.append)
    assert (first[-1].step, second[0].step, second[-1].step) == (60, 61, 120)
    assert second[0].losses["copy"] < first[0].losses["copy"] / 3
    assert torch.equal(load(checkpoint.read_bytes())["mean.0.weight"], lesson.net[0].weight)


def test_the_judge_learns_and_ignores_the_order_of_the_pigs():
    measures = np.random.default_rng(0).normal(size=(300, 2, 4))
    contacts = np.digitize(measures[:, :, 0].mean(axis=1), (-0.4, 0.4))
    judge = fit_judge(measures, contacts)
    assert (judge.chances(measures).argmax(axis=1) == contacts).mean() > 0.9
    np.testing.assert_allclose(judge.chances(measures), judge.chances(measures[:, ::-1]))


@pytest.mark.parametrize("power", [0.6, 1.5])
def test_calibration_undoes_too_much_or_too_little_confidence(power):
    rng = np.random.default_rng(0)
    true = rng.dirichlet([0.4] * 6, 4000)
    poses = (true.cumsum(axis=1) < rng.random((4000, 1))).sum(axis=1)
    assert fit_sharpness(true ** (1 / power), poses) == pytest.approx(power, abs=0.11)


def as_format_1(folder):
    """The shipped model without the known pig, and with the judge as it was then."""
    shipped = Manifest.load(bundled("models"))
    reader, judge = onnx.load_from_string(shipped.read(READER)), json.loads(shipped.read(JUDGE))
    graph = reader.graph
    [layer] = (node for node in graph.node if "known" in node.input)
    [add] = (node for node in graph.node if layer.output[0] in node.input)
    add.CopyFrom(onnx.helper.make_node("Identity", add.input[:1], add.output))
    for parts in (graph.node, graph.initializer, graph.input):
        for part in list(parts):
            if "known" in part.name or "known.weight" in getattr(part, "input", ()):
                parts.remove(part)
    hidden = judge["hidden"][:26] + judge["hidden"][-1:]
    old_judge = {"hidden": hidden, "output": [row[:3] for row in judge["output"]]}
    files = {FINDER: shipped.read(FINDER), READER: reader.SerializeToString()}
    Manifest.write(folder, files | {JUDGE: json.dumps(old_judge).encode()}, "")
    fields = json.loads((folder / MANIFEST).read_text()) | {"format": 1}
    (folder / MANIFEST).write_text(json.dumps(fields))
    return Manifest.load(folder)


def test_a_model_of_format_1_still_reads_and_loads_for_training(tmp_path):
    manifest, net = as_format_1(tmp_path), ReaderNet()
    throw = Picture.open(bundled("samples") / "throw_1.jpg")
    old, new = (PigReader(model).read(throw) for model in (tmp_path, None))
    assert [pig.pose for pig in old.pigs] == [pig.pose for pig in new.pigs]
    assert PigReader(tmp_path).read(Picture.open(bundled("samples") / "throw_7.jpg")).is_throw
    load_into(net, manifest, READER)
    assert replace_in(manifest, READER, net) == manifest.read(READER)
    assert not net.known(torch.zeros(1, 1, 48, 48)).any()
