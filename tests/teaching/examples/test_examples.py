import json
import os
import time
from dataclasses import replace

import numpy as np
import pytest

from scorer.photos.examples import ExampleOrigin, ExampleStore, Labels
from scorer.teaching.examples.capture import CaptureError, GuidedCapture
from scorer.teaching.examples.gathering import gathered
from tests.painted import (
    LEFT,
    RIGHT,
    TOP,
    ColourReader,
    label,
    paint,
    painting,
    swineherd,
    use_reader,
)
from vision.datasets import DatasetError, LabelledPig
from vision.pictures import Picture
from vision.reading import Box, Contact, Pose

PAIR = LabelledPig(Pose.TROTTER, LEFT), LabelledPig(Pose.SNOUTER, RIGHT)
LABELS = Labels(pigs=PAIR, contact=Contact.APART)


def shot(*poses):
    return np.asarray(painting(*poses))


def test_examples_are_listed_and_deleted(capsys):
    store = ExampleStore()
    for origin in (ExampleOrigin.CONFIRMATION, ExampleOrigin.CORRECTION):
        kept = store.save(shot(), LABELS, origin, key="throw 1")
    [listed] = json.loads(swineherd(capsys, "examples", "--format", "json")[1])
    assert (listed["id"], listed["origin"]) == (kept.id, "correction")
    assert swineherd(capsys, "examples", "delete", kept.id, "../other")[0] == 1
    assert "trotter + snouter" in swineherd(capsys, "examples")[1]
    assert swineherd(capsys, "examples", "delete", kept.id)[0] == 0
    assert list(store.folder.iterdir()) == []
    assert "Restored 1 example" in swineherd(capsys, "examples", "restore")[1]
    assert store.all() == [kept]
    store.discard(kept.id)
    swineherd(capsys, "examples", "delete", "--all", "--for-good")
    assert store.ids() == store.bin.ids() == []


def test_the_bin_forgets_after_a_week():
    store = ExampleStore()
    old, new = (store.save(shot(), LABELS, ExampleOrigin.CAPTURE) for _ in range(2))
    store.discard(old.id)
    os.utime(store.bin.folder / f"{old.id}.json", (0, time.time() - 8 * 24 * 3600))
    store.discard(new.id)
    assert store.bin.ids() == [new.id]


def test_an_export_says_not_to_flip(tmp_path, capsys):
    ExampleStore().save(shot("trotter", "snouter"), LABELS, ExampleOrigin.CAPTURE)
    assert "fliplr=0" in swineherd(capsys, "examples", "export", tmp_path / "set")[1]
    assert "fliplr=0" in (tmp_path / "set/data.yaml").read_text()


def test_a_damaged_example_is_named_and_spoils_no_other():
    store, problems = ExampleStore(), []
    good, bad = (store.save(shot(), LABELS, ExampleOrigin.CAPTURE) for _ in range(2))
    store.picture(bad.id).with_suffix(".json").write_text("{")
    assert store.all(problems) == [good]
    assert bad.id in problems[0]


def test_a_reviewed_folder_is_a_dataset(tmp_path):
    settled, _ = (paint(tmp_path / f"{pose}.png", pose) for pose in ("trotter", "snouter"))
    with pytest.raises(DatasetError, match="swineherd label"), gathered([tmp_path]):
        pass
    label(settled, PAIR)
    with gathered([tmp_path], kept=True) as dataset:
        assert [(e.path, e.pigs) for e in dataset.examples] == [(settled, PAIR)]
        assert "snouter.png" in dataset.warnings[0]


def test_a_guided_shot_is_labelled_by_its_step_not_by_the_model():
    guide = GuidedCapture(ColourReader())
    kept = guide.capture("snouter", shot("trotter", "razorback"))
    assert kept.pigs == (LabelledPig(Pose.SNOUTER, LEFT), LabelledPig(Pose.SNOUTER, RIGHT))
    assert kept.warning == (
        "A pig looks like a Trotter, not a Snouter. A pig looks like a Razorback, not a Snouter."
    )
    assert not any(guide.taken().values())


def test_a_shot_that_adds_nothing_gets_a_warning_and_does_not_count():
    guide = GuidedCapture(ColourReader())
    for step, poses in [("empty", ()), ("trotter", ("trotter", "trotter"))]:
        warnings = [guide.capture(step, shot(*poses)).warning for _ in range(3)]
        assert list(map(bool, warnings)) == [False, True, True]
        assert guide.taken()[step] == 1
    moved = painting("trotter", "trotter", boxes=(LEFT, TOP))
    assert not guide.capture("trotter", np.asarray(moved)).warning


@pytest.mark.parametrize(
    ("step", "pigs", "warning"),
    [("touching", 2, "do not seem to touch"), ("trotter", 3, "3 pigs"), ("empty", 1, "a pig")],
)
def test_a_shot_that_looks_mistaken_gets_a_warning(step, pigs, warning):
    assert warning in GuidedCapture(ColourReader()).capture(step, shot(*["trotter"] * pigs)).warning


def test_spare_pigs_outside_the_throwing_area_are_neither_labelled_nor_shown():
    guide, area = GuidedCapture(ColourReader()), Box(110, 0, 240, 240)  # RIGHT straddles its edge.
    kept = guide.capture("trotter", shot("snouter", "trotter", "trotter"), area)
    assert ([pig.box for pig in kept.pigs], kept.warning) == ([TOP, RIGHT], "")
    seen = ColourReader().read(Picture.open(ExampleStore().picture(kept.id)))
    assert [pig.pose for pig in seen.pigs] == ["trotter", "trotter"]
    with pytest.raises(CaptureError, match="inside the throwing area"):
        guide.capture("trotter", shot("trotter", "trotter"), area)


@pytest.mark.parametrize("colour", [(30, 30, 250), (20, 60, 20)])
def test_pigs_that_the_model_cannot_see_still_get_boxes(colour):
    class SeesOnlyRed(ColourReader):
        def find(self, picture):
            return [pig.box for pig in self.read(picture).pigs if pig.pose is Pose.SIDE_DOT]

    pixels = shot("trotter", "trotter").copy()
    pixels[pixels[..., 0] > 200] = colour
    kept = GuidedCapture(SeesOnlyRed()).capture("trotter", pixels)
    assert min(pig.box.iou(box) for pig, box in zip(kept.pigs, (LEFT, RIGHT), strict=True)) > 0.7


@pytest.mark.parametrize(("step", "poses"), [("trotter", 1), ("empty", 2), ("flying", 2)])
def test_a_shot_that_does_not_fit_its_step_is_refused(step, poses):
    with pytest.raises(CaptureError):
        GuidedCapture(ColourReader()).capture(step, shot(*["trotter"] * poses))
    assert ExampleStore().ids() == []


def lessons():
    with gathered([], kept=True) as dataset:
        return dataset.examples


def test_a_shot_in_doubt_is_neither_trained_on_nor_exported_until_it_is_settled(tmp_path, capsys):
    guide = GuidedCapture(ColourReader())
    guide.capture("trotter", shot("trotter", "trotter"))
    slip = guide.capture("snouter", shot("trotter", "trotter"))
    assert "have not moved" in slip.warning
    assert "looks like a Trotter, not a Snouter" in slip.warning
    assert len(lessons()) == 1
    _, out, errors = swineherd(capsys, "examples", "export", tmp_path / "set")
    assert "Exported 1 picture" in out
    assert slip.id in errors
    assert swineherd(capsys, "examples", "confirm", slip.id)[0] == 0
    assert len(lessons()) == 2


@pytest.mark.parametrize(
    ("contact", "second"),
    [(contact, Box(90, 70, 150, 110)) for contact in Contact] + [(Contact.APART, RIGHT)],
)
def test_contact_outlasts_an_export_and_an_import(tmp_path, capsys, monkeypatch, contact, second):
    use_reader(monkeypatch, ColourReader())
    store, pigs = ExampleStore(), (PAIR[0], LabelledPig(Pose.SNOUTER, second))
    picture = np.asarray(painting("trotter", "snouter", boxes=(LEFT, second)))
    old = store.save(picture, Labels(pigs=pigs, contact=contact), ExampleOrigin.CAPTURE)
    swineherd(capsys, "examples", "export", tmp_path / "set")
    store.delete(old.id)
    swineherd(capsys, "examples", "import", tmp_path / "set")
    [example] = lessons()
    assert (example.contact, [pig.pose for pig in example.pigs]) == (
        contact,
        ["trotter", "snouter"],
    )


def test_an_import_is_checked_like_any_other_example(tmp_path, capsys, monkeypatch):
    class InAMirror(ColourReader):
        def read(self, picture, **_):
            return replace(super().read(picture), mirrored=True)

    use_reader(monkeypatch, InAMirror())
    paint(tmp_path / "set/oinker/far.png", "trotter", "trotter")
    paint(tmp_path / "set/empty/spare.png", "trotter")
    paint(tmp_path / "set/snouter/hard.png", "trotter", "trotter", boxes=(LEFT, TOP))
    errors = swineherd(capsys, "examples", "import", tmp_path / "set")[2]
    kept = {one.note: one for one in ExampleStore().all()}
    for name, doubt in ("far.png", "do not seem to touch"), ("spare.png", "seems to be a pig"):
        assert doubt in kept[name].warning
        assert name in errors
    assert kept["hard.png"].mirrored
    assert [one.path.stem for one in lessons()] == [kept["hard.png"].id]
