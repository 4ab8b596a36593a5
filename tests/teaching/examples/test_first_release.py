"""`first_release` is a data folder as release 77e43d1 wrote it, but for its model's large files."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from scorer.photos.examples import ExampleStore
from scorer.photos.scoring import PhotoScorer
from scorer.storage.models import ModelStore
from scorer.teaching.retraining.summary import latest_report, summarise
from tests.painted import LEFT, RIGHT, ColourReader, swineherd
from vision.common.bundled import bundled
from vision.datasets import LabelledPig
from vision.networks.manifest import FINDER, JUDGE, MANIFEST, READER
from vision.reading import Contact, Pose

FIRST_RELEASE = Path(__file__).with_name("first_release")


@pytest.fixture(autouse=True)
def first_release(home):
    shutil.copytree(FIRST_RELEASE, home, dirs_exist_ok=True)


def test_a_guided_shot_opens():
    kept = ExampleStore().get("cba06b5736fa")
    pair = LabelledPig(Pose.TROTTER, LEFT), LabelledPig(Pose.SNOUTER, RIGHT)
    assert (kept.pigs, kept.contact, kept.unnamed) == (pair, Contact.APART, ())


def test_a_labelled_photo_is_still_scored_by_its_labels():
    record = PhotoScorer(reader=ColourReader()).score(FIRST_RELEASE / "labelled.png")
    assert (record.headline, record.corrected) == ("Double Snouter: 40 points", True)


def test_a_trainings_report_is_summarised():
    report = latest_report(ModelStore())
    assert (report["model"], summarise(report).result) == ("foam@1", "better")


def test_the_active_model_still_scores_and_can_be_exported(home, tmp_path, capsys):
    for name in MANIFEST, FINDER, READER, JUDGE, "sentry.onnx":
        command = ["git", "-C", FIRST_RELEASE, "show", f"77e43d1:models/{name}"]
        shown = shutil.which("git") and subprocess.run(command, capture_output=True)
        if not shown or shown.returncode:
            pytest.skip("the first release's networks are in git's history, which is not here")
        (home / "models/foam/1" / name).write_bytes(shown.stdout)
    assert "* foam@1" in swineherd(capsys, "models")[1]
    out = swineherd(capsys, "score", bundled("samples") / "throw_1.jpg", "--format", "jsonl")[1]
    assert json.loads(out)["points"] == 15
    assert swineherd(capsys, "models", "export", tmp_path / "pigs.onnx")[0] == 0
