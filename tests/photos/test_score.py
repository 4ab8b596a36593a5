import csv
import io

import numpy as np
import pytest
from PIL import Image, ImageOps

from scorer.photos.scoring import PhotoScorer, score_photo, score_photos
from tests.painted import LEFT, RIGHT, label, paint, painting, scattered, swineherd
from vision.datasets import LabelledPig
from vision.reading import Box, Pose, Reading

pytestmark = pytest.mark.usefixtures("reader")


def test_a_record_has_the_throw_and_its_pigs(tmp_path, score):
    file = paint(tmp_path / "a.png", "trotter", "snouter")
    status, [record], _ = score(file)
    assert status == 0
    assert (
        record.items()
        >= {
            "file": str(file),
            "status": "scored",
            "throw": "mixed_combo",
            "points": 15,
            "contact": "apart",
            "reason": None,
        }.items()
    )
    assert record["pigs"][0] == {"pose": "trotter", "confidence": 0.99, "box": list(LEFT)}


@pytest.mark.parametrize("count", [0, 1, 3])
def test_other_than_two_pigs_is_no_throw(tmp_path, score, count):
    status, [record], _ = score(paint(tmp_path / "a.png", *["trotter"] * count))
    assert (status, record["status"], record["throw"], record["points"]) == (
        0,
        "no_throw",
        None,
        None,
    )
    assert len(record["pigs"]) == count


def test_doubts_make_a_record_unsure(reader):
    reader.doubts = ("the pigs may touch",)
    record = score_photo(np.asarray(painting("side_dot", "side_dot")))
    assert (record.status, record.points, record.reason) == ("unsure", 1, "the pigs may touch")


def test_bad_files_get_errors_in_their_place_and_the_batch_goes_on(tmp_path, score):
    good = paint(tmp_path / "3.jpg", "trotter", "trotter")
    (tmp_path / "1.jpg").touch()
    (tmp_path / "2.jpg").write_bytes(good.read_bytes()[:1500])
    status, found, _ = score(tmp_path / "gone.jpg", tmp_path)
    assert status == 1
    assert [record["status"] for record in found] == ["error"] * 3 + ["scored"]
    for record, cause in zip(found, ("no such file", "empty", "cut off"), strict=False):
        assert cause in record["reason"]


def test_exit_statuses_for_nothing_to_score(tmp_path, capsys):
    assert swineherd(capsys, "score")[0] == 2
    status, _, errors = swineherd(capsys, "score", tmp_path)
    assert status == 1
    assert "no pictures" in errors


def test_copies_and_bursts_are_flagged_but_other_throws_on_that_table_are_not(tmp_path):
    paint(tmp_path / "1.png", "trotter", "snouter")
    painting("trotter", "snouter").resize((640, 480)).save(tmp_path / "2.jpg")
    nudged = [Box(*np.add(box, (14, -9, 14, -9))) for box in (LEFT, RIGHT)]
    paint(tmp_path / "3.jpg", "trotter", "snouter", boxes=nudged)
    paint(tmp_path / "4.png", "trotter", "snouter", boxes=scattered(1))
    paint(tmp_path / "5.png", "trotter", "razorback")
    found = list(score_photos(tmp_path))
    first = str(tmp_path / "1.png")
    assert [record.duplicate_of for record in found] == [None, first, first, None, None]
    assert {record.points for record in found[:4]} == {15}


def test_csv_has_columns_of_its_own_and_no_formulas(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exif = Image.Exif()
    exif.get_ifd(0x8769)[0x9003] = "2024:05:06 07:08:09"
    painting("razorback", "side_dot").save("=1+1, é.jpg", exif=exif)
    _, out, _ = swineherd(capsys, "score", ".", "--format", "csv")
    assert out.startswith("\ufeff")
    [row] = csv.DictReader(io.StringIO(out[1:]))
    assert (row["file"], row["taken"]) == ("'=1+1, é.jpg", "2024-05-06 07:08:09")
    assert (row["pose_1"], row["pose_2"], row["points"]) == ("razorback", "side_dot", "5")


def test_the_table_ends_with_a_summary_that_counts_a_throw_once(tmp_path, capsys):
    for name in ("[red]a.png", "b.png"):
        paint(tmp_path / name, "snouter", "snouter")
    _, out, _ = swineherd(capsys, "score", tmp_path)
    assert "likely duplicate of [red]a.png" in out
    assert "1 throw, worth 40 points: 1 Double Snouter." in out


def test_annotating_into_the_same_folder_changes_no_original(tmp_path, score):
    files = [paint(tmp_path / name, "trotter", "trotter") for name in ("a.jpg", "a.png", "b/a.jpg")]
    before = [file.read_bytes() for file in files]
    for _ in range(2):
        assert len(score(tmp_path, "--annotate", tmp_path)[1]) == 3
    assert [file.read_bytes() for file in files] == before
    copies = {file.relative_to(tmp_path).as_posix() for file in tmp_path.rglob("*.scored.jpg")}
    assert copies == {"a.scored.jpg", "a-2.scored.jpg", "b/a.scored.jpg"}


def test_a_correction_follows_a_renamed_photo(tmp_path):
    file = paint(tmp_path / "a.png", "trotter", "trotter")
    pigs = [LabelledPig(Pose.SNOUTER, LEFT), LabelledPig(Pose.SNOUTER, RIGHT)]
    label(file, pigs)
    file = file.rename(tmp_path / "b.png")
    record = score_photo(file)
    assert (record.points, record.corrected, record.status) == (40, True, "scored")
    assert PhotoScorer(corrections=False).score(file).points == 20


def copies(folder, kind):
    """Two files of one Trotter + Snouter, with the boxes of its pigs in each."""
    photo, exif = painting("trotter", "snouter"), Image.Exif()
    if kind == "export":
        other, boxes = photo.resize((640, 480)), [LEFT.scaled(2), RIGHT.scaled(2)]
    elif kind == "burst":
        boxes = [Box(*np.add(box, (14, -9, 14, -9))) for box in (LEFT, RIGHT)]
        other = painting("trotter", "snouter", boxes=boxes)
    else:
        exif.get_ifd(0x8769)[0x9003] = "2025:06:01 20:00:00"
        other = photo.rotate(180)
        boxes = [Box(220, 140, 280, 180), Box(60, 70, 120, 120)]
    files = {folder / "1.jpg": [LEFT, RIGHT], folder / "3.jpg": boxes}
    for file, image in zip(files, (photo, other), strict=True):
        image.save(file, exif=exif, quality=95)
    return files


@pytest.mark.parametrize("labelled", ["1.jpg", "3.jpg"])
@pytest.mark.parametrize("kind", ["export", "burst", "edit"])
def test_a_label_settles_every_copy_of_its_throw(tmp_path, capsys, score, kind, labelled):
    files = copies(tmp_path, kind)
    paint(tmp_path / "2.jpg", "trotter", "snouter", boxes=scattered(1))
    poses = Pose.LEANING_JOWLER, Pose.SNOUTER
    label(tmp_path / labelled, map(LabelledPig, poses, files[tmp_path / labelled]))

    first, other, last = records = score(tmp_path)[1]
    assert [(r["points"], r["corrected"]) for r in records] == [(25, True), (15, False), (25, True)]
    assert [r["duplicate_of"] for r in (first, other, last)] == [None, None, first["file"]]
    for record, (jowler, _) in zip((first, last), files.values(), strict=True):
        boxes = {pig["pose"]: Box(*pig["box"]) for pig in record["pigs"]}
        assert boxes["leaning_jowler"].iou(jowler) > 0.8
    assert "2 throws, worth 40 points" in swineherd(capsys, "score", tmp_path)[1]
    results = tmp_path / "results.csv"
    results.write_text(swineherd(capsys, "score", tmp_path, "--format", "csv")[1])
    assert "pose,leaning_jowler,1," in swineherd(capsys, "stats", results, "--format", "csv")[1]


def test_a_copy_is_annotated_as_its_twin_was_labelled(tmp_path, score, monkeypatch):
    files, drawn = copies(tmp_path, "burst"), {}
    label(tmp_path / "3.jpg", map(LabelledPig, [Pose.SNOUTER] * 2, files[tmp_path / "3.jpg"]))

    def annotate(picture, _, headline):
        drawn[picture.source.name] = headline
        return picture.pixels()

    monkeypatch.setattr("vision.pictures.annotate.annotate", annotate)
    score(tmp_path, "--annotate", tmp_path / "out")
    assert drawn == dict.fromkeys(["1.jpg", "3.jpg"], "Double Snouter: 40 points")


def test_copies_that_are_labelled_differently_keep_their_own_labels(tmp_path):
    for (file, boxes), pose in zip(copies(tmp_path, "burst").items(), Pose, strict=False):
        label(file, map(LabelledPig, [pose, Pose.SIDE_DOT], boxes))
    assert [record.points for record in score_photos(tmp_path)] == [1, 0]


def test_a_label_does_not_spread_among_photos_whose_pigs_the_model_misses(
    tmp_path, reader, monkeypatch
):
    monkeypatch.setattr(reader, "read", lambda *_, **__: Reading(()))
    for number in range(3):
        boxes = [Box(x, 100, x + 6, 106) for x in (20, 100 + 60 * number)]
        file = paint(tmp_path / f"{number}.png", "trotter", "trotter", boxes=boxes)
        if number:
            label(file, [LabelledPig(Pose.TROTTER, box) for box in boxes])
    found = [(record.points, record.duplicate_of) for record in score_photos(tmp_path)]
    assert found == [(None, None), (20, None), (20, None)]


def test_results_come_before_the_batch_is_read(tmp_path, reader, monkeypatch):
    file = paint(tmp_path / "a.png")
    reads, read = [], reader.read
    monkeypatch.setattr(reader, "read", lambda picture, **_: reads.append(1) or read(picture))
    results = score_photos(*[file] * 200)
    next(results)
    assert len(reads) < 20


def test_any_number_of_pigs_is_a_result_with_a_row_for_each(tmp_path, capsys, score):
    paint(tmp_path / "0.png")
    paint(tmp_path / "1.png", "razorback")
    paint(tmp_path / "2.png", "trotter", "snouter")
    paint(tmp_path / "3.png", "side_dot", "trotter", "trotter")
    assert "`--pigs any` keeps the poses in the 2 pictures" in score(tmp_path)[2]
    status, found, errors = score(tmp_path, "--pigs", "any")
    assert (status, "--pigs" in errors) == (0, False)
    assert [(one["status"], one["points"], len(one["pigs"])) for one in found] == [
        ("no_throw", None, 0),
        ("scored", None, 1),
        ("scored", 15, 2),
        ("scored", None, 3),
    ]
    out = swineherd(capsys, "score", tmp_path, "--pigs", "any", "--format", "csv")[1]
    poses = [row["pose"] for row in csv.DictReader(io.StringIO(out))]
    assert poses == ["", "razorback", "trotter", "snouter", "side_dot", "trotter", "trotter"]


def test_a_lone_pig_that_falls_as_it_once_did_is_no_duplicate(tmp_path):
    for name, box, shade in ("1", LEFT, 0), ("2", LEFT, 30), ("3", RIGHT, 0), ("4", LEFT, 30):
        image = painting("trotter", boxes=[box])
        image.paste(
            (110 + 2 * shade,) * 3, (box.right - 20, box.bottom - 14, box.right, box.bottom)
        )
        image.save(tmp_path / f"{name}.png")
    found = score_photos(tmp_path, any_number=True)
    assert [bool(record.duplicate_of) for record in found] == [False, True, False, False]


def test_an_edit_is_known_by_its_capture_time_however_it_looks(tmp_path):
    photo = painting("trotter", "snouter")
    turned = ImageOps.flip(photo)
    for name, image, second in ("1", photo, 1), ("E1", turned, 1), ("F2", turned.rotate(180), 9):
        exif = Image.Exif()
        exif.get_ifd(0x8769)[0x9003] = f"2025:06:01 20:00:0{second}"
        image.save(tmp_path / f"{name}.jpg", exif=exif, quality=95)
    originals = [record.duplicate_of for record in score_photos(tmp_path)]
    assert originals == [None, str(tmp_path / "1.jpg"), None]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [("2.jxl", b"\xff\x0a" + bytes(40), "JPEG XL"), ("2.CR3", bytes(40), "camera raw")],
)
def test_a_photo_in_a_format_that_is_not_read_is_named(tmp_path, score, name, content, cause):
    paint(tmp_path / "1.jpg", "trotter", "trotter")
    (tmp_path / name).write_bytes(content)
    status, [_, record], _ = score(tmp_path)
    assert (status, record["status"]) == (1, "error")
    assert cause in record["reason"]


def test_what_a_folder_holds_beside_photos_is_named(tmp_path, score):
    paint(tmp_path / "1.jpg", "trotter", "trotter")
    for name in "1.dng", "1.MOV", "throws.mp4", "plan.docx", "results.csv":
        (tmp_path / name).write_bytes(b"\0\0\0\x18ftypisom" if "plan" not in name else b"PK")
    status, found, errors = score(tmp_path)
    videos, twins, others, _ = errors.splitlines()
    assert (status, len(found)) == (0, 1)
    assert "--videos" in videos
    assert videos.endswith("throws.mp4")
    assert "2 files beside a photo of the same name" in twins
    assert others.endswith("plan.docx")
    status, found, _ = score(tmp_path, "--videos")
    assert (status, [record["status"] for record in found]) == (1, ["scored", "error"])
