import json

import pytest
from PIL import Image

from scorer.photos.evaluation import worth
from tests.painted import LEFT, RIGHT, ColourReader, paint, swineherd, use_reader
from vision.datasets import Example, LabelledPig
from vision.evaluation.average_precision import average_precisions, match_boxes
from vision.evaluation.degradation import through_webcam
from vision.evaluation.matching import compare
from vision.evaluation.report import Report, results_of
from vision.reading import Box, Contact, Pig, Pose, Reading


@pytest.fixture
def dataset(tmp_path, monkeypatch):
    use_reader(monkeypatch, ColourReader())
    rows = {
        "right.png": (("trotter", "snouter"), "snouter,trotter,apart"),
        "other_side.png": (("trotter", "side_dot"), "trotter,side_no_dot,apart"),
        "missed.png": (("razorback",), "razorback,snouter,apart"),
        "unsettled.png": (("trotter", "trotter"), "trotter,trotter,unknown"),
        "false.png": (("trotter",), ",,"),
        "bare.png": ((), ",,"),
    }
    lines = [f"{paint(tmp_path / name, *poses).name},{row}" for name, (poses, row) in rows.items()]
    (tmp_path / "labels.csv").write_text("\n".join(["file,pose_1,pose_2,contact", *lines]))
    return tmp_path


def test_the_report_counts_what_is_known(dataset, capsys):
    status, out, _ = swineherd(capsys, "evaluate", dataset, "--format", "json")
    report = json.loads(out)
    counts = {
        name: (report[name]["right"], report[name]["total"])
        for name in ("throws", "poses", "found", "pictures", "pig_free", "scored")
    }
    assert status == 0
    assert counts == {
        "throws": (2, 3),
        "poses": (6, 8),
        "found": (7, 8),
        "pictures": (3, 6),
        "pig_free": (1, 2),
        "scored": (2, 3),
    }
    assert report["confusion"]["side_no_dot"]["side_dot"] == 1
    assert report["confusion"]["snouter"]["missed"] == 1
    with Image.open(report["sheet"]) as sheet:
        assert sheet.width > 2 * sheet.height  # Three mistakes side by side.


def test_the_table_gives_counts_intervals_and_mistakes(dataset, capsys):
    _, out, _ = swineherd(capsys, "evaluate", dataset)
    assert "6/8  75.0%  (41-93)" in out
    assert "missed.png: missed a snouter" in out


def test_poses_are_matched_by_place_where_there_are_boxes(tmp_path):
    truth = LabelledPig(Pose.TROTTER, LEFT), LabelledPig(Pose.SNOUTER, RIGHT)
    swapped = Pig(Pose.SNOUTER, 1, LEFT), Pig(Pose.TROTTER, 1, RIGHT)
    compared = compare(
        Example(tmp_path, truth, Contact.APART), Reading(swapped, Contact.APART), worth
    )
    assert compared.throw_right
    assert len(compared.faults) == 2


def test_the_webcam_view_has_64_px_pigs_where_its_boxes_say(tmp_path):
    box = Box(900, 100, 1220, 300)
    file = paint(tmp_path / "a.png", "trotter", boxes=[box], size=(1400, 1000))
    picture, seen = through_webcam(Example(file, (LabelledPig(Pose.TROTTER, box),)))
    assert (picture.size, picture.format) == ((1280, 720), "JPEG")
    assert seen.pigs[0].box.side == pytest.approx(64)
    assert ColourReader().find(picture)[0].iou(seen.pigs[0].box) > 0.8
    assert picture.pixels()[:100].std() > 0.5


def test_a_crowd_is_searched_to_its_last_pig(tmp_path):
    class StopsAtTwo(ColourReader):
        def read(self, picture, any_number):
            return Reading(super().read(picture).pigs[: None if any_number else 2])

    crowd = Example(paint(tmp_path / "a.png", *["trotter"] * 3), (LabelledPig(Pose.TROTTER),) * 3)
    assert Report(list(results_of([crowd], StopsAtTwo(), worth))).errors == 0


def test_several_models_are_compared_on_the_same_pictures(dataset, capsys, monkeypatch):
    readers = {"good": ColourReader(), "poor": ColourReader(mistakes={"trotter": Pose.SNOUTER})}
    monkeypatch.setattr("scorer.photos.scoring.load_reader", lambda name, *_: readers[name])
    command = "evaluate", dataset, "--model", "good", "--model", "poor"
    report = json.loads(swineherd(capsys, *command, "--format", "json")[1])
    poses = {model["model"]: model["poses"]["right"] for model in report["models"]}
    assert poses == {"good": 6, "poor": 2}
    assert report["models"][0]["map50"] is None  # These labels have no boxes.
    [row] = [line for line in swineherd(capsys, *command)[1].splitlines() if "Poses right" in line]
    assert row.index("6/8") < row.index("2/8")


def test_map_counts_a_miss_and_passes_over_pigs_of_unknown_pose():
    truth = LabelledPig(Pose.TROTTER, LEFT), LabelledPig(None, RIGHT)
    loose = LEFT._replace(right=LEFT.left + 0.72 * LEFT.width)
    found = match_boxes(truth, [(RIGHT, Pose.TROTTER, 0.9), (loose, Pose.TROTTER, 0.8)])
    assert average_precisions([found])[Pose.TROTTER] == pytest.approx([0.995] * 5 + [0] * 5)
    missed = match_boxes(truth, [])
    assert average_precisions([found, missed])[Pose.TROTTER][0] == pytest.approx(0.5, abs=0.01)
