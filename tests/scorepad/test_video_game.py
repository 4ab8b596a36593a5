"""`game --video`, with real files and a scripted watcher."""

import re
import shutil
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image

from tests.scorepad.films import SIZE, write_video

PEN = "--pen", "0,0,0.3,0.3"


def test_seats_pass_the_turn_and_the_last_bank_wins(film, run):
    video = film("20@180 5@185 5@0 out@5 20@178 20@3 60@181")
    result = run("game", "--players", "Pink,Blue", "--video", video)
    assert result.status == 0
    assert "Pink banks 25" in result.out
    assert re.search(r"2 +Blue +0 +0 .*Pig Out", result.out)
    assert result.out.endswith("Pink 105, Blue 20. Pink wins!\n")
    assert "never saw" not in result.err
    assert "Pink" in run("history").out


def test_a_last_turn_that_does_not_win_stays_open(film, play):
    assert play("", "--video", film("20@180 5@0")).standing == ([20, 0], "B", 5)


def test_the_winning_bank_is_made_in_a_terminal_too_and_can_be_undone(film, play):
    result = play("", "--video", film("5@180 60@0 60@0"), terminal=True)
    assert "B able to finish the game" in result.err
    assert result.states[-1]["winners"] == ["B"]
    assert play("undo\n", "--resume", 1).standing == ([5, 0], "B", 120)


def test_a_copy_of_a_video_that_was_played_adds_nothing(film, play, tmp_path):
    video = film("20@180 5@0 5@0")
    played = play("", "--video", video)
    again = play("", "--resume", "--video", shutil.copy(video, tmp_path / "copy.mp4"))
    assert (again.status, again.states) == (0, played.states[-1:])
    assert "played that video already" in again.err


def test_a_throw_that_was_left_out_or_undone_does_not_come_back(film, play):
    video = film("20@180 5?@180 5@180")
    play("skip\n", "--video", video, "--unsure", "ask")
    play("undo\n", "--resume")
    result = play("", "--resume", "--video", video)
    assert (result.status, result.standing) == (0, ([0, 0], "A", 20))


def test_the_pen_banks_once_wherever_the_throws_come_from(film, play):
    video = film("20@180 5@0 pen pen 5@180 out@180 pen 5@0 pen")
    result = play("", "--video", video, *PEN)
    assert (result.status, result.standing) == (0, ([30, 0], "B", 0))
    assert play("", "--resume", "--video", video, *PEN).states == result.states[-1:]


@pytest.mark.parametrize("script", ["5@180 5@182 5@179", "5 5 5"])
def test_it_warns_if_no_turn_was_seen_to_pass(film, play, script):
    result = play("", "--video", film(script), "--unsure", "guess")
    assert result.standing == ([0, 0], "A", 15)
    assert "never saw a turn pass" in result.err
    assert result.err.count("cannot tell") == ("@" not in script)


@pytest.mark.parametrize(
    ("doubtful", "cause", "guessed"),
    [
        ("20?@0", "it is dark", ([5, 20], "A", 5)),
        ("unread@0", "Only one pig", ([0, 0], "A", 10)),
        ("20", "not clear whose side", ([0, 0], "A", 30)),
    ],
)
def test_a_pipe_stops_at_a_doubt_and_resumes(film, play, doubtful, cause, guessed):
    video = film(f"5@180 {doubtful} 5@180")
    stopped = play("", "--video", video)
    assert (stopped.status, stopped.standing) == (1, ([0, 0], "A", 5))
    assert all(text in stopped.err for text in ("game.mp4 at 0:01", cause, "--resume 1"))
    (video.parent / "moved").mkdir()
    moved = video.rename(video.parent / "moved" / video.name)
    resumed = play("", "--resume", "--video", moved, "--unsure", "guess")
    assert (resumed.status, resumed.standing) == (0, guessed)
    assert cause in resumed.err


def test_a_typed_throw_stands_for_the_doubtful_one(film, play):
    video = film("5@180 unread@180 5@0")
    play("", "--video", video)
    play("tt\n", "--resume")
    assert play("", "--resume", "--video", video).standing == ([25, 0], "B", 5)


@pytest.mark.parametrize(
    ("answers", "standing"),
    [("", ([0, 0], "B", 5)), ("nobody\na", ([0, 0], "A", 5)), ("skip", ([0, 0], "B", 0))],
)
def test_a_terminal_asks_who_threw_after_a_pig_out(film, play, answers, standing):
    result = play(f"{answers}\n", "--video", film("out@180 5@180"), terminal=True)
    assert "That came from A's side, but B is up" in result.err
    assert result.standing == standing


def test_a_question_comes_with_a_picture(film, play, monkeypatch):
    shown = []

    def launch(file):
        with Image.open(file) as picture:
            shown.append((Path(file), picture.format))

    monkeypatch.setattr("typer.launch", launch)
    result = play("show\nt s\nshow\nB\n", "--video", film("5@180 20?"), "--unsure", "ask")
    assert result.standing == ([5, 0], "B", 15)
    assert [kind for _, kind in shown] == ["JPEG", "WEBP"]
    assert not any(file.exists() for file, _ in shown)


def test_a_piped_answer_that_makes_no_sense_stops_the_game(film, play):
    result = play("what\nyes\n", "--video", film("5@180 20?@180"), "--unsure", "ask")
    assert (result.status, result.standing) == (1, ([0, 0], "A", 5))


def test_throws_after_the_win_are_named(film, play):
    result = play("", "--video", film("60@180 60@180 5@0 5@0"))
    assert result.states[-1]["winners"] == ["A"]
    assert "at 0:02.6 (2 not played)" in result.err


@pytest.mark.parametrize("repeated", [[], ["--video"]])
def test_several_files_are_one_game(film, play, tmp_path, repeated):
    film("20@180 5@0 5?@0 5@180")
    first, second = (write_video(tmp_path / name, 2) for name in ("1.mp4", "2.mp4"))
    videos = ["--video", first, *repeated, second]
    assert "2.mp4 at 0:00" in play("", *videos).err
    assert play("y\n", "--resume", 1, *videos, "--unsure", "ask").standing == ([20, 10], "A", 5)


def test_what_cannot_work_starts_no_game(film, play, run, tmp_path):
    video = film("5@180")
    (tmp_path / "notes.mp4").write_text("no video")
    for options, status, cause in [
        (["--video", tmp_path / "gone.mp4"], 1, "gone.mp4"),
        (["--video", video, tmp_path / "notes.mp4"], 1, "notes.mp4"),
        (["--video", video, video], 1, "twice"),
        (["--video", video, "--annotate", video], 1, "itself"),
        (["--video", video, "--annotate", tmp_path / "out.gif"], 1, ".mp4"),
        (["--video", video, "--annotate", video / "out.mp4"], 1, "cannot write"),
        (["--video", video, "--pen", "1,2"], 2, "four fractions"),
        (["--video", video, "--photos", tmp_path], 2, "either"),
        ([*PEN], 2, "--video"),
        (["game.mp4"], 2, "--video"),
    ]:
        result = play("", *options)
        assert (result.status, cause in result.err) == (status, True), result.err
    assert "No games yet" in run("history").out


def test_the_annotated_video_has_the_marks_the_score_and_each_files_sound(film, play, tmp_path):
    film("20@180 5@0 60@180 60@180")
    files = [
        write_video(tmp_path / "1.mp4", 2, tone=440),
        write_video(tmp_path / "2.mp4", 1, size=(90, 160)),
        write_video(tmp_path / "3.mp4", 2, tone=880),
    ]
    out = tmp_path / "new" / "scored.mp4"
    assert play("", "--video", *files, "--annotate", out).status == 0

    data = out.read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")
    with av.open(str(out)) as video:
        codecs = [stream.codec_context for stream in video.streams]
        assert [codec.name for codec in codecs] == ["h264", "aac"]
        assert (codecs[0].pix_fmt, codecs[0].width, codecs[0].height) == ("yuv420p", *SIZE)
        assert video.duration / av.time_base == pytest.approx(5, abs=0.25)
        pictures = [frame.to_ndarray(format="rgb24").astype(int) for frame in video.decode(video=0)]
    with av.open(str(out)) as video:
        sound = np.concatenate([frame.to_ndarray()[0] for frame in video.decode(audio=0)])

    def changed(area):
        return np.abs(pictures[8][area] - pictures[0][area]).max() > 60

    assert changed(np.s_[:30]) and changed(np.s_[75:115, 95:145])
    assert not changed(np.s_[40:140, :50])

    def pitch(second):
        part = sound[int((second + 0.25) * 48000) :][:24000]
        return 2 * np.abs(np.fft.rfft(part)).argmax() if part.std() > 0.01 else None

    assert [pitch(second) for second in range(5)] == [440, 440, None, 880, 880]
