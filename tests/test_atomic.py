import os

from vision.atomic import write_atomically


def test_a_later_write_clears_the_drafts_that_killed_writers_left(tmp_path):
    dead_file, dead_folder, in_use = (tmp_path / f".{digit * 12}.part" for digit in "123")
    download = tmp_path / "film.mp4.part"
    dead_folder.mkdir()
    for file in dead_file, dead_folder / "half", in_use, download:
        file.touch()
    for path in dead_file, dead_folder / "half", dead_folder, download:
        os.utime(path, (9, 9))
    write_atomically(tmp_path / "new", b"whole")
    assert set(tmp_path.iterdir()) == {in_use, download, tmp_path / "new"}
