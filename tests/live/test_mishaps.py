import json

import pytest

from scorer.live import mishaps
from scorer.live.mishaps import Mishap, Mishaps
from scorer.rules import IllegalMoveError
from tests.live.stand_ins import SNOUTER
from tests.watching.toy import Table
from vision.cameras.video_file import VideoFile
from vision.common.errors import SwineherdError
from vision.watching.recorder import SECONDS
from vision.watching.settings import Region, Settings
from vision.watching.truth import Truth


@pytest.fixture
def kept(tmp_path):
    return Mishaps(tmp_path)


@pytest.fixture
def table(kept):
    table = Table()
    kept.recording(lambda: table.watcher)()
    table.throw()
    return table


def throws(video):
    return [act.poses for act in Truth.beside(video).acts if act.poses]


def test_a_clip_has_its_video_trace_and_truth(kept, table):
    pen = Region(0.1, 0.2, 0.3, 0.4)
    video = kept.save(Mishap(what="misread", throw=SNOUTER, note="dim"), Settings(pen=pen))
    truth = Truth.beside(video)
    assert (truth.note, truth.pen) == ("misread: dim", (0.1, 0.2, 0.3, 0.4))
    assert throws(video) == [["snouter", "side_dot"]]
    trace = [json.loads(line) for line in video.with_suffix(".jsonl").read_text().splitlines()]
    [shown] = [line for line in trace if line.get("verdict") == "shown"]
    with VideoFile(video) as frames:
        assert shown["time_s"] < frames.duration < 3


def test_each_kind_of_mishap_mends_the_truth(kept, table):
    counted = ["razorback", "trotter"]
    for mishap, expected in [
        (Mishap(what="phantom"), []),
        (Mishap(what="other"), [counted]),
        (Mishap(what="missed", throw=SNOUTER), [counted, ["snouter", "side_dot"]]),
    ]:
        video = kept.save(mishap, Settings())
        assert throws(video) == expected
        assert all(act.start_s <= act.end_s for act in Truth.beside(video).acts)


def test_a_held_clip_outlasts_the_recording(kept, table):
    kept.hold()
    table.wait(SECONDS + 3)
    assert throws(kept.save(Mishap(what="other"), Settings())) == [["razorback", "trotter"]]
    assert SECONDS - 2 < kept.hold().seconds <= SECONDS
    assert throws(kept.save(Mishap(what="other"), Settings())) == []


def test_the_oldest_clips_make_room(kept, table, monkeypatch):
    monkeypatch.setattr(mishaps, "MOST_BYTES", 1)
    _, newest = (kept.save(Mishap(what="other"), Settings()) for _ in range(2))
    assert {file.stem for file in newest.parent.iterdir()} == {newest.stem}


def test_what_cannot_be_saved_is_named(kept, table, tmp_path):
    with pytest.raises(IllegalMoveError, match="no video"):
        Mishaps(tmp_path).save(Mishap(what="other"), Settings())
    with pytest.raises(SwineherdError, match="what the throw was"):
        kept.save(Mishap(what="missed"), Settings())
    (tmp_path / mishaps.FOLDER).touch()
    with pytest.raises(SwineherdError, match="could not be saved"):
        kept.save(Mishap(what="other"), Settings())
