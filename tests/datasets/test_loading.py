import json
import shutil
import zipfile
from pathlib import Path

import pytest
from PIL import Image, ImageOps

from tests.painted import LEFT, paint, painting
from vision.datasets import DatasetError, Example, LabelledPig
from vision.datasets.class_names import ClassNames
from vision.datasets.export import export_yolo
from vision.datasets.loading import open_dataset
from vision.reading import Contact, Pose

BOX = "0.21875 0.333333 0.1875 0.166667"
POLYGON = "0.125 0.25 0.3125 0.25 0.125 0.416667"
NAMES = "names: [Snouter, trotter]\n"

EXPORTS = {
    "roboflow": {
        "data.yaml": "train: ../train/images\nval: ../valid/images\nnc: 2\n" + NAMES,
        "train/images/a_jpg.rf.01.jpg": None,
        "train/labels/a_jpg.rf.01.txt": f"1 {POLYGON}",
        "valid/images/b.jpg": None,
        "valid/labels/b.txt": "",
    },
    "roboflow darknet": {
        "train/_darknet.labels": "snouter\ntrotter",
        "train/a.jpg": None,
        "train/a.txt": f"1 {BOX}",
    },
    "cvat darknet": {
        "obj.data": "classes = 2\r\ntrain = data/train.txt\r\nnames = data/obj.names\r\n",
        "obj.names": "\ufeffsnouter\r\nTROTTER\r\n",
        "train.txt": "data/obj_train_data/a.PNG\r\n",
        "obj_train_data/a.PNG": None,
        "obj_train_data/a.txt": f"1 {BOX}\r\n\r\n",
    },
    "cvat ultralytics": {
        "data.yaml": "Train: Train.txt\nnames:\n  7: trotter\n  0: snouter\npath: .\n",
        "Train.txt": "data/images/Train/a.jpg\n",
        "images/Train/a.jpg": None,
        "labels/Train/a.txt": f"7 {BOX} 12\n",
    },
    "label studio": {
        "classes.txt": "Leaning Jowler\nTrotter\n",
        "notes.json": json.dumps({"categories": [{"id": 1, "name": "Trotter"}]}),
        "images/3f-a b.jpg": None,
        "labels/3f-a%20b.txt": f"1 {BOX}\n",
    },
    "another machine's paths, in a folder": {
        "pigs/dataset.yml": "path: C:\\pigs\ntrain: C:\\pigs\\images\\train\n" + NAMES,
        "pigs/images/train/a.jpg": None,
        "pigs/labels/train/a.txt": f"1.0\t{BOX.replace('.', ',')}",
    },
}


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        if text is None:
            paint(root / name, "trotter")
        else:
            (root / name).write_bytes(text.encode())
    return root


def load(path, aliases=None):
    with open_dataset(path, aliases) as dataset:
        assert all(example.path.is_file() for example in dataset.examples)
        return dataset


def one_label(root, line, names=NAMES):
    return write(root, {"data.yaml": names, "images/a.jpg": None, "labels/a.txt": line})


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("tool", EXPORTS)
def test_exports_are_read_as_their_tools_write_them(tmp_path, tool, zipped):
    root = write(tmp_path / "export", EXPORTS[tool])
    dataset = load(Path(shutil.make_archive(root, "zip", root)) if zipped else root)
    [pig] = [pig for example in dataset.examples for pig in example.pigs]
    assert pig.pose is Pose.TROTTER
    assert pig.box == pytest.approx(LEFT, abs=0.01)
    assert dataset.warnings == ()


def test_an_empty_label_file_is_an_empty_table_and_a_missing_one_is_a_warning(tmp_path):
    dataset = load(write(tmp_path, EXPORTS["roboflow"] | {"train/images/c.jpg": None}))
    assert [(len(e.pigs), e.split) for e in dataset.examples] == [(1, "train"), (0, "val")]
    assert "c.jpg" in dataset.warnings[0]


def test_a_missing_split_is_a_warning_and_never_a_neighbours_folder(tmp_path):
    files = dict(EXPORTS["roboflow"])
    files["data.yaml"] += "test: ../test/images\n"
    write(tmp_path, {"test/images/z.jpg": None, "test/labels/z.txt": ""})
    dataset = load(write(tmp_path / "export", files))
    assert len(dataset.examples) == 2
    assert "test split is named" in dataset.warnings[0]


def test_one_split_of_an_export_can_be_named(tmp_path):
    root = write(tmp_path, EXPORTS["roboflow"])
    for part in ("valid", "valid/images"):
        assert [example.path.name for example in load(root / part).examples] == ["b.jpg"]


def test_labels_are_of_the_upright_photo(tmp_path):
    one_label(tmp_path, f"1 {BOX}")
    exif = Image.Exif()
    exif[0x0112] = 6
    painting("trotter").rotate(90, expand=True).save(tmp_path / "images/a.jpg", exif=exif)
    assert load(tmp_path).examples[0].pigs[0].box == pytest.approx(LEFT, abs=0.01)


@pytest.mark.parametrize(
    "line",
    [
        "1 .5 .5 .1",
        "1 a b c d",
        "1 nan .5 .1 .1",
        "1 70 80 60 40",
        "1 .5 .5 0 .1",
        f"2 {BOX}",
        f"-1 {BOX}",
    ],
)
def test_a_bad_line_is_named_with_its_file(tmp_path, line):
    with pytest.raises(DatasetError, match=r"a\.txt, line 2"):
        load(one_label(tmp_path, f"1 {BOX}\n{line}"))


@pytest.mark.parametrize("name", ["selkä", "0", "side"])
def test_an_unknown_class_is_named_and_can_be_mapped(tmp_path, name):
    one_label(tmp_path, f"0 {BOX}", f"names: ['{name}']")
    with pytest.raises(DatasetError, match=rf"a\.txt.*data\.yaml.*unknown class '{name}'"):
        load(tmp_path)
    assert load(tmp_path, {name.upper(): "razorback"}).examples[0].pigs[0].pose is Pose.RAZORBACK


@pytest.mark.parametrize(
    ("pose", "spellings"),
    [
        (Pose.SIDE_DOT, ["Side (dot)", "dot-up", "SideWithDot", "sider_dot", "Dot"]),
        (Pose.SIDE_NO_DOT, ["Side (no dot)", "dot down", "NoDot", "side-without-dot"]),
        (Pose.RAZORBACK, ["Razor Back", "razorbacks", "2_razorback"]),
        (Pose.LEANING_JOWLER, ["Leaning-Jowler", "jowler", "pig_leaning_jowler", "Jowler 15 pts"]),
    ],
)
def test_ordinary_spellings_are_known(pose, spellings):
    assert {ClassNames().meaning(spelling) for spelling in spellings} == {pose}


def test_flipped_copies_get_a_warning(tmp_path):
    one_label(tmp_path, f"1 {BOX}")
    write(tmp_path, {"labels/b.txt": f"1 {BOX.replace('0.21875', '0.78125')}"})
    ImageOps.mirror(painting("trotter")).save(tmp_path / "images/b.jpg")
    assert "b.jpg is a flipped copy of a.jpg" in load(tmp_path).warnings[0]


def test_nothing_in_a_dataset_is_run_or_changed(tmp_path):
    proof = tmp_path / "ran"
    script = f"download: touch {proof}\nx: !!python/object/apply:os.mkdir ['{proof}']\n"
    root = one_label(tmp_path / "export", f"1 {BOX}", NAMES + script)
    before = {file: file.stat().st_mtime_ns for file in tmp_path.rglob("*")}
    load(root)
    assert {file: file.stat().st_mtime_ns for file in tmp_path.rglob("*")} == before


@pytest.mark.parametrize("name", ["../out.txt", "a/../../out.txt", "..\\out.txt", "C:/out.txt"])
def test_an_archive_cannot_write_outside_its_folder(tmp_path, name):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr(name, "x")
    with pytest.raises(DatasetError, match="outside its folder"):
        load(tmp_path / "a.zip")


def test_problems_in_an_archive_are_named_by_the_archive(tmp_path):
    root = one_label(tmp_path / "export", "oops")
    archive = Path(shutil.make_archive(root, "zip", root))
    with pytest.raises(DatasetError, match=r"export\.zip.labels.a\.txt"):
        load(archive)
    archive.write_bytes(archive.read_bytes()[:200])
    with pytest.raises(DatasetError, match="cut off"):
        load(archive)


def test_one_folder_for_each_pose(tmp_path):
    write(tmp_path, dict.fromkeys(["Trotters/day 1/a.jpg", "Oinker/b.jpg", "empty/c.jpg"]))
    empty, oinker, trotter = load(tmp_path).examples
    assert (empty.pigs, oinker.contact) == ((), Contact.TOUCHING)
    assert (trotter.pigs, trotter.counted) == ((LabelledPig(Pose.TROTTER),), False)
    write(tmp_path, {"cats/d.jpg": None})
    with pytest.raises(DatasetError, match="unknown class 'cats'"):
        load(tmp_path)
    assert len(load(tmp_path, {"cats": "ignore"}).examples) == 3


@pytest.mark.parametrize(
    "text",
    [
        "file,pose_1,pose_2,contact,box_1\na.jpg,trotter,unknown,touching,.125 .25 .3125 .41667\n",
        "My pigs\r\n\r\nFile;Pose 1;Contact;Box 1\r\n"
        "a.jpg;Trotter;oinker;0,125 0,25 0,3125 0,41667\r\n;;;",
    ],
)
def test_a_table_of_labels(tmp_path, text):
    [example] = load(write(tmp_path, {"labels.csv": text, "a.jpg": None})).examples
    assert ([pig.pose for pig in example.pigs], example.contact) == (["trotter", None], "touching")
    assert example.pigs[0].box == pytest.approx(LEFT, abs=0.01)


def test_a_name_is_found_however_its_accents_are_composed(tmp_path):
    write(tmp_path, {"labels.csv": "file,pose_1\nsu\u0308s.jpg,trotter", "süs.jpg": None})
    assert len(load(tmp_path).examples) == 1


def test_an_export_reads_back_and_overwrites_nothing(tmp_path):
    pigs = LabelledPig(Pose.SNOUTER, LEFT), LabelledPig(None, LEFT.scaled(1.25))
    example = Example(paint(tmp_path / "é.png"), pigs, Contact.STACKED)
    export_yolo({"train": [example], "val": []}, tmp_path / "out")
    [back] = load(tmp_path / "out").examples
    assert ([pig.pose for pig in back.pigs], back.contact) == (["snouter", None], "stacked")
    assert back.pigs[0].box == pytest.approx(LEFT, abs=0.01)
    with pytest.raises(DatasetError, match="already there"):
        export_yolo({"train": [example]}, tmp_path)


def test_the_real_sets_load_without_warnings(real_data):
    tables, frames = load(real_data / "tables"), load(real_data / "sikatrain")
    assert sum(len(example.pigs) for example in tables.examples) == 54
    assert sum(example.split == "val" for example in frames.examples) == 297
    assert tables.warnings == frames.warnings == ()


@pytest.mark.parametrize(
    ("step", "harms"),
    [
        ("Resize to 640x640 (Stretch)", ["stretched"]),
        ("Random rotation of between -15 and +15 degrees", ["rotated"]),
        ("Equal probability of one of the following 90-degree rotations: none", ["rotated"]),
        ("Random shear of between -10° to +10° horizontally", ["sheared"]),
        ("Resize to 416x416 (Stretch)\n* 50% probability of vertical flip", ["flip", "stretched"]),
        ("Resize to 640x640 (Fit (black edges))", []),
        ("Random shear of between -0° to +0° horizontally and -0° to +0° vertically", []),
    ],
)
def test_roboflow_steps_that_distort_a_pig_get_a_warning(tmp_path, step, harms):
    notes = f"* Auto-orientation of pixel data (with EXIF-orientation stripping)\n* {step}\n"
    warnings = load(write(tmp_path, EXPORTS["roboflow"] | {"README.roboflow.txt": notes})).warnings
    assert len(warnings) == len(harms)
    assert all(f"holds {harm}" in warning for harm, warning in zip(harms, warnings, strict=True))


def test_cvats_listed_frames_without_labels_are_bare_tables(tmp_path):
    files = dict(EXPORTS["cvat ultralytics"])
    files["Train.txt"] += "data/images/Train/empty.jpg\n"
    files["data.yaml"] += "Test: Test.txt\n"
    files |= {"Test.txt": "data/images/Test/todo.jpg", "images/Test/todo.jpg": None}
    dataset = load(write(tmp_path, files | {"images/Train/empty.jpg": None}))
    assert {e.path.name: len(e.pigs) for e in dataset.examples} == {"a.jpg": 1, "empty.jpg": 0}
    bare, left_out = dataset.warnings
    assert "bare tables" in bare and "empty.jpg" in bare
    assert "left out" in left_out and "todo.jpg" in left_out  # Nobody has labelled that split.
