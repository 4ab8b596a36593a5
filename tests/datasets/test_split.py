from tests.painted import paint, scattered
from vision.datasets import Example, LabelledPig
from vision.datasets.split import hold_out, scenes
from vision.reading import Pose


def example(file, number, pose=Pose.TROTTER, group=""):
    boxes = scattered(number)
    pigs = tuple(LabelledPig(pose, box) for box in boxes)
    return Example(paint(file, pose, pose, boxes=boxes), pigs, group=group)


def test_near_duplicates_stay_on_one_side(tmp_path):
    examples = [example(tmp_path / f"{n}.{kind}", n) for n in range(12) for kind in ("png", "jpg")]
    train, held = hold_out(examples)
    assert (len(train), len(held)) == (18, 6)
    assert not {e.path.stem for e in train} & {e.path.stem for e in held}
    assert hold_out(examples).held_out == held


def test_clips_augmented_copies_and_groups_are_one_scene_each(tmp_path):
    names = ["a_frame001", "a_frame900", "b_jpg.rf.0f", "b_jpg.rf.e1", "c", "d", "e"]
    groups = {"c": "game", "d": "game"}
    examples = [
        example(tmp_path / f"{name}.png", 2 * n, group=groups.get(name, ""))
        for n, name in enumerate(names)
    ]
    assert [len(scene) for scene in scenes(examples)] == [2, 2, 2, 1]


def test_every_pose_is_left_to_learn_from(tmp_path):
    poses = [*Pose, *[Pose.TROTTER] * 6]
    train, held = hold_out([example(tmp_path / f"{n}.png", n, p) for n, p in enumerate(poses)])
    assert len(held) == 3
    assert {e.pigs[0].pose for e in train} == set(Pose)


def test_too_few_scenes_hold_nothing_out(tmp_path):
    assert hold_out([example(tmp_path / f"{n}.png", n % 3) for n in range(12)]).held_out == []
