import os
import threading

from vision.common.atomic import folder_in_progress, remove, write_atomically


def test_a_file_that_is_open_for_a_moment_is_still_replaced_and_removed(tmp_path):
    """Only Windows minds."""
    file = tmp_path / "model" / "weights"

    def someone_reads_it():
        threading.Timer(0.2, file.open("rb").close).start()

    write_atomically(file, b"first")
    someone_reads_it()
    write_atomically(file, b"second")
    assert file.read_bytes() == b"second"

    with folder_in_progress(file.parent) as draft:
        (draft / file.name).write_bytes(b"third")
        someone_reads_it()
    assert file.read_bytes() == b"third"

    someone_reads_it()
    remove(file)
    assert not file.exists()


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
