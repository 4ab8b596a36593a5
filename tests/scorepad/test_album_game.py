"""Photos in a game."""

import json
import shutil
from pathlib import Path

import pytest
from PIL import Image


def test_a_photo_keeps_its_origin_confidence_and_picture(album, play, run, tmp_path):
    file = album("1.jpg=ten") / "1.jpg"
    assert play(f"photo {file}\ntd\n").standing == ([0, 0], "A", 15)
    seen, typed = json.loads(run("history", "export", 1, "--format", "json").out)["turns"][0][
        "moves"
    ]
    assert (seen["origin"], seen["confidence"], typed["origin"]) == ("photo", 0.81, "typed")
    assert run("history", "picture", 1, 1, "--out", tmp_path / "kept.jpg").status == 0
    with Image.open(tmp_path / "kept.jpg") as kept:
        assert kept.size == (41, 30)


def test_an_unsure_photo_is_refused_in_a_pipe(album, play):
    result = play(f"photo {album('1.jpg=unsure') / '1.jpg'}\ntd\n")
    assert "1.jpg: it is dark" in result.err
    assert (result.status, result.standing) == (1, ([0, 0], "A", 5))


def test_a_subfolder_is_a_turn_and_banks_unless_it_busts(album, play):
    folder = album("1/a.jpg=five 1/b.jpg=ten 2/a.jpg=ten 2/b.jpg=out 3/a.jpg=five 10/a.jpg=sixty")
    result = play("", "--photos", folder)
    assert (result.status, result.standing) == (0, ([20, 60], "A", 0))
    assert play("", "--resume", "--photos", folder).states == result.states[-1:]


@pytest.mark.parametrize("bad", ["unsure", "broken"])
def test_a_bad_photo_stops_the_game_which_resumes_even_after_a_move(album, play, bad):
    folder = album(f"1/a.jpg=five 2/a.jpg=ten 2/bad.jpg={bad} 3/a.jpg=ten")
    result = play("", "--photos", folder)
    assert (result.status, result.standing) == (1, ([5, 0], "B", 10))
    assert "bad.jpg" in result.err
    assert "--resume 1 --photos" in result.err
    moved = album("2/bad.jpg=five").rename(folder.with_name("moved"))
    assert play("", "--resume", "--photos", moved).standing == ([15, 15], "B", 0)


@pytest.mark.parametrize("taken_away", [False, True])
def test_a_typed_throw_stands_for_the_bad_photo(album, play, taken_away):
    folder = album("1/a.jpg=five 2/a.jpg=broken 2/b.jpg=ten 3/a.jpg=ten")
    play("", "--photos", folder)
    play("tt\n", "--resume")
    if taken_away:
        (folder / "2" / "a.jpg").unlink()
    assert play("", "--resume", "--photos", folder).standing == ([15, 30], "B", 0)


@pytest.mark.parametrize(("answer", "total"), [("", 25), ("what\nthrow t s", 20), ("skip", 5)])
def test_a_terminal_asks_about_an_unsure_photo(album, play, answer, total):
    result = play(f"{answer}\n", "--photos", album("1/a.jpg=five 1/b.jpg=unsure"), terminal=True)
    assert "best guess is Double Trotter" in result.err
    assert result.standing == ([total, 0], "B", 0)


def test_a_flat_folder_goes_in_capture_order_asking_about_banks(album, play):
    folder = album("a.jpg=sixty=40 b.jpg=five=10 b.png=five=10 c.jpg=ten d.jpg=out=30")
    result = play("n\ny\ny\n", "--photos", folder, terminal=True)
    assert "Did A bank 15?" in result.err
    assert result.standing == ([75, 0], "B", 0)


def test_a_flat_folder_guesses_no_banks(album, play):
    folder = album("1.jpg=five 2.jpg=ten")
    stopped = play("", "--photos", folder)
    assert (stopped.status, stopped.standing) == (1, ([0, 0], "A", 5))
    assert play("y\nn\n", "--resume", "--photos", folder).standing == ([5, 0], "B", 10)


@pytest.mark.parametrize(
    ("listing", "totals"),
    [
        ("1/a.jpg=out 1/extra.jpg=ten 2/a.jpg=five", [0, 5]),
        ("1/a.jpg=sixty 1/b.jpg=sixty 2/extra.jpg=five", [120, 0]),
    ],
)
def test_photos_after_a_bust_or_a_win_are_named(album, play, listing, totals):
    result = play("", "--photos", album(listing))
    assert (result.status, result.standing[0]) == (1, totals)
    assert "extra.jpg" in result.err


def test_a_folder_that_is_no_game_starts_none(album, play, run, tmp_path):
    assert "no pictures" in play("", "--photos", tmp_path).err
    assert "loose.jpg" in play("", "--photos", album("1/a.jpg=five loose.jpg=ten")).err
    assert "No games yet" in run("history").out


def test_an_unsure_photo_can_be_guessed(album, play):
    result = play("", "--photos", album("1/a.jpg=five 1/b.jpg=unsure"), "--unsure", "guess")
    assert (result.status, result.standing) == (0, ([25, 0], "B", 0))
    assert "b.jpg: it is dark: guessed Double Trotter" in result.err


def test_a_photo_and_its_edited_copy_are_one_throw_even_after_a_resume(album, play):
    folder = album("IMG_1.jpg=ten=10 IMG_2.jpg=five=20")
    with Image.open(folder / "IMG_1.jpg") as photo:
        photo.point(lambda level: level * 1.1).save(folder / "IMG_E1.jpg", exif=photo.getexif())
    assert play("", "--photos", folder).standing == ([0, 0], "A", 10)
    result = play("n\ny\n", "--resume", "--photos", folder)
    assert result.standing == ([15, 0], "B", 0)
    assert "IMG_E1.jpg is a copy" in result.err


def test_a_picture_that_cannot_be_read_and_a_video_are_named(album, play):
    folder = album("1/1.jpg=ten 1/2.jxl=broken 1/clip.mp4=broken 2/3.jpg=five")
    result = play("", "--photos", folder)
    assert (result.status, result.standing) == (1, ([0, 0], "A", 10))
    assert "2.jxl" in result.err
    assert "clip.mp4" in result.err


def test_table_is_another_word_for_text(run):
    results = [run("game", "--format", form, typed="td\n") for form in ("table", "text")]
    assert all(result.status == 0 and "throws Trotter" in result.out for result in results)


def test_a_copy_of_the_folder_with_other_names_is_not_played_again(album, play, tmp_path):
    folder = album("1/a.jpg=five 2/a.jpg=ten")
    played = play("", "--photos", folder)
    copy = shutil.copytree(folder, tmp_path / "copy")
    (copy / "1").rename(copy / "0 first")
    again = play("", "--resume", "--photos", copy)
    assert (again.status, again.states) == (0, played.states[-1:])


def test_new_photos_under_old_names_are_played(album, play):
    play("", "--photos", album("1/a.jpg=five 2/a.jpg=ten"))
    result = play("", "--resume", "--photos", album("1/a.jpg=ten 2/a.jpg=sixty"))
    assert (result.status, result.standing) == (0, ([15, 70], "A", 0))


@pytest.mark.parametrize("forgotten", ["1/b.jpg", "2/b.jpg"])
def test_a_photo_that_is_added_to_a_played_turn_is_named(album, play, forgotten):
    play("", "--photos", album("1/a.jpg=five 2/a.jpg=ten"))
    result = play("", "--resume", "--photos", album(f"{forgotten}=sixty 3/a.jpg=ten"))
    assert (result.status, result.standing) == (1, ([15, 10], "B", 0))
    assert f"{Path(forgotten)} is left out" in result.err


def test_an_identical_file_counts_once(album, play):
    folder = album("1/a.jpg=ten")
    shutil.copy(folder / "1/a.jpg", folder / "1/a (1).jpg")
    result = play("", "--photos", folder)
    assert (result.status, result.standing) == (0, ([10, 0], "B", 0))
    assert "counted once" in result.err


@pytest.mark.parametrize(("seconds", "is_asked"), [(1, False), (20, True), (None, True)])
def test_look_alikes_are_one_throw_in_a_burst_and_otherwise_a_question(
    album, play, seconds, is_asked
):
    folder = album("1/a.jpg=ten=10")
    with Image.open(folder / "1/a.jpg") as photo:
        for n in 1, 2:
            exif = Image.Exif()
            if seconds:
                exif[0x0132] = f"2024:05:01 12:10:{n * seconds:02}"
            photo.point(lambda level, n=n: level + n).save(folder / f"1/b{n}.jpg", exif=exif)
    result = play("", "--photos", folder)
    assert (result.status, "may be the same throw" in result.err) == (is_asked, is_asked)
    guessed = play("", "--resume", "--photos", folder, "--unsure", "guess")
    assert (guessed.standing, guessed.err.count("left out")) == (([10, 0], "B", 0), 2 * is_asked)


def test_turns_are_played_in_the_order_that_they_were_shot(album, play):
    folder = album("A1/a.jpg=sixty=10 B1/a.jpg=five=11 A2/a.jpg=ten=12 B2/a.jpg=out=13")
    result = play("", "--photos", folder)
    assert (result.status, result.standing) == (0, ([70, 5], "A", 0))


def test_without_times_a_turn_is_not_played_for_another_than_it_is_named_after(album, play):
    result = play("", "--photos", album("A1/a.jpg=sixty B1/a.jpg=five A2/a.jpg=ten"))
    assert (result.status, result.standing) == (1, ([60, 0], "B", 0))
    assert "named after A, but B is up" in result.err


def test_the_same_photo_is_refused_until_it_is_undone(album, play):
    line = f"photo {album('1.jpg=ten') / '1.jpg'}\n"
    result = play(f"{line}{line}undo\n{line}")
    assert [state["turn_points"] for state in result.states] == [0, 10, 10, 0, 10]
    assert "line 2: that photo is in this game already" in result.err
