import pytest

from tests.painted import swineherd
from vision.datasets.loading import open_dataset

pytest.importorskip("numba")


def rendered(capsys, folder, *options):
    assert swineherd(capsys, "render", folder, "--count", 3, *options)[0] == 0
    with open_dataset(folder) as dataset:
        assert dataset.warnings == ()
        return dataset.examples


def test_every_task_reads_back_with_the_same_pigs_and_warns_of_flips(tmp_path, capsys):
    tasks = "detect", "segment", "pose", "classify"
    sets = {task: rendered(capsys, tmp_path / task, "--task", task) for task in tasks}
    boxed = [pig for example in sets["detect"] for pig in example.pigs]
    assert len(boxed) > 3
    for task in ("segment", "pose"):
        pigs = [pig for example in sets[task] for pig in example.pigs]
        assert all(
            a.pose is b.pose and a.box.iou(b.box) > 0.85 for a, b in zip(boxed, pigs, strict=True)
        )
    for task in tasks:
        assert [example.split for example in sets[task]] == ["train", "train", "val"]
        assert "fliplr=0" in (tmp_path / task / "README.md").read_text()
    assert "fliplr=0" in (tmp_path / "detect" / "data.yaml").read_text()
    line = (tmp_path / "pose/labels/train/train000001.txt").read_text().splitlines()[0]
    assert len(line.split()) == 5 + 14 * 2


def test_the_seed_decides_the_pictures_and_nothing_is_overwritten(tmp_path, capsys):
    first, again, other = (
        [e.path.read_bytes() for e in rendered(capsys, tmp_path / name, "--seed", seed)]
        for name, seed in (("first", 4), ("again", 4), ("other", 5))
    )
    assert first == again
    assert not set(first) & set(other)
    status, _, errors = swineherd(capsys, "render", tmp_path / "first", "--count", 1)
    assert status == 1 and "already there" in errors
