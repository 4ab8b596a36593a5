"""Photos in a game. A stand-in reader takes each picture's width for what it shows."""

import json

import pytest
from PIL import Image

from vision.reading import Box, Contact, Pig, Pose, Reading

SHOWS = {
    "five": ("trotter", "side_dot"),
    "ten": ("snouter", "side_dot"),
    "sixty": ("leaning_jowler", "leaning_jowler"),
    "out": ("side_dot", "side_no_dot"),
    "unsure": ("trotter", "trotter"),
}


class Reader:
    def read(self, picture, **_):
        name = list(SHOWS)[picture.size[0] - 40]
        pigs = tuple(
            Pig(Pose(pose), 0.9, Box(n * 20, 0, n * 20 + 15, 15))
            for n, pose in enumerate(SHOWS[name])
        )
        return Reading(pigs, Contact.APART, doubts=("it is dark",) * (name == "unsure"))


@pytest.fixture
def album(tmp_path, monkeypatch):
    monkeypatch.setattr("scorer.photos.scoring.load_reader", lambda *_: Reader())

    def album(listing):
        for entry in listing.split():
            name, shows, *minute = entry.split("=")
            file = tmp_path / "album" / name
            file.parent.mkdir(parents=True, exist_ok=True)
            if shows == "broken":
                file.write_bytes(b"rubbish")
                continue
            exif = Image.Exif()
            if minute:
                exif[0x0132] = f"2024:05:01 12:{minute[0]}:00"
            Image.effect_noise((40 + list(SHOWS).index(shows), 30), 60).save(file, exif=exif)
        return tmp_path / "album"

    return album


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
