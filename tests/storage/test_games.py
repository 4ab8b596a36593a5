import sqlite3
from contextlib import closing

import pytest

from scorer.rules import Evidence, IllegalMoveError, Origin, Redone, Setup, Thrown, Undone
from scorer.storage import DamagedError, GameStore, NoSuchGameError, Note, StorageError
from scorer.storage.pictures import PictureStore
from tests.rules.moves import (
    BANK,
    PIGGY,
    T1,
    T5,
    T10,
    T20,
    standing,
)
from vision.reading import Box, Pig, Pose

SETUP = Setup(("A", "B'); DROP TABLE games; --"))


@pytest.fixture
def database(home):
    with GameStore.open() as store:
        saved = store.create(SETUP)
        for event in T5, T10, BANK:
            saved.apply(event)
    return home / "games.sqlite"


def tamper(database, statement):
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute(statement)


def files(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_a_game_comes_back_with_its_evidence_and_its_redo(database):
    pig = Pig(Pose.TROTTER, 0.9, Box(1, 2, 3, 4), {Pose.TROTTER: 0.9})
    seen = Thrown(T5.throw, Evidence(Origin.CAMERA, 0.8, "1-ab", None, (pig, pig)))
    with GameStore.open() as store:
        saved = store.latest_unfinished()
        saved.apply(seen)
        saved.apply(Undone())
    with GameStore.open() as store:
        saved = store.load(1)
        saved.apply(Redone())
        assert (saved.setup, saved.last_throw.move) == (SETUP, seen)


def test_at_rest_it_is_one_file_that_reading_does_not_change(database):
    before = files(database.parent)
    with GameStore.open() as store:
        assert store.load(1).version == 3
        assert files(database.parent) == before
    assert list(before) == ["games.sqlite"]


def test_each_writer_is_judged_against_what_the_other_stored(database):
    with GameStore.open() as one, GameStore.open() as other:
        mine, theirs = one.load(1), other.load(1)
        mine.apply(T20)
        theirs.apply(BANK)
        with pytest.raises(IllegalMoveError, match="not thrown"):
            mine.apply(BANK)
        with pytest.raises(IllegalMoveError, match="moved on"):
            mine.apply(T5, expect=4)
        assert standing(mine) == standing(theirs) == ([15, 20], "A", 0)


def test_resume_takes_the_last_played_of_the_unfinished(database):
    with GameStore.open() as store:
        store.create(SETUP)
        store.load(1).apply(T1)
        store.create(SETUP).apply(PIGGY)
        assert store.latest_unfinished().id == 1


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda file: file.write_bytes(b"not a database" * 99), "damaged"),
        (lambda file: file.write_bytes(file.read_bytes()[:6000]), "damaged"),
        (
            lambda file: file.write_bytes(file.read_bytes().replace(b"snouter", b"trotter")),
            "damaged",
        ),
        (lambda file: tamper(file, "DELETE FROM events WHERE number = 3"), "missing events"),
        (lambda file: tamper(file, "DROP TABLE events"), "damaged"),
        (lambda file: tamper(file, "PRAGMA application_id=7"), "not one of Swineherd's"),
        (lambda file: tamper(file, "PRAGMA user_version=4"), "newer"),
    ],
)
def test_a_damaged_or_newer_database_is_reported_and_left_untouched(database, harm, message):
    harm(database)
    before = files(database.parent)
    with pytest.raises(StorageError, match=message), GameStore.open() as store:
        store.latest_unfinished().apply(T1)
    assert files(database.parent) == before


def test_a_log_left_by_a_crash_is_not_folded_into_a_newer_database(database, tmp_path):
    with closing(sqlite3.connect(database)) as newer:
        newer.execute("PRAGMA journal_mode=WAL")
        newer.execute("PRAGMA user_version=4")
        crashed = {name: data for name, data in files(database.parent).items() if "shm" not in name}
    for name, data in crashed.items():
        (tmp_path / name).write_bytes(data)
    with pytest.raises(StorageError, match="newer"):
        GameStore.open(tmp_path)
    assert crashed.items() <= files(tmp_path).items()


def test_one_damaged_game_does_not_hide_the_others(database):
    tamper(database, "UPDATE events SET checksum = 0")
    with GameStore.open() as store:
        store.create(SETUP)
        problems = []
        assert [saved.id for saved in store.games(problems=problems)] == [2]
        assert "game 1" in problems[0]
        with pytest.raises(DamagedError):
            store.games()


def test_deleting_takes_the_pictures_and_retires_the_id(database):
    with GameStore.open() as store:
        saved, key = store.load(1), store.pictures.add(1, b"jpeg")
        assert store.pictures.get(key) == b"jpeg"
        store.delete(1)
        assert store.pictures.get(key) is None
        assert store.create(SETUP).id == 2
        with pytest.raises(NoSuchGameError):
            saved.apply(T1)


def test_the_oldest_pictures_make_way():
    with closing(PictureStore(None, cap=250)) as pictures:
        keys = [pictures.add(1, bytes([n]) * 100) for n in range(4)]
        assert [pictures.get(key) is not None for key in keys] == [False, False, True, True]
        assert pictures.add(1, bytes(251)) is None


def test_damaged_pictures_never_stop_a_game(database):
    database.with_name("pictures.sqlite").write_bytes(b"rubbish" * 999)
    with GameStore.open() as store:
        assert store.pictures.add(1, b"jpeg") is None
        assert "damaged" in store.pictures.trouble
        assert store.load(1).apply(T1).id == 4
        store.delete(1)
        assert (store.ids(), "damaged" in store.pictures.trouble) == ([], True)


def test_a_note_belongs_to_one_game_or_to_none(database):
    note = Note("lucky numbers", tuple[int, ...], ())
    with GameStore.open() as store:
        store.load(1).write(note, (1,))
        store.write(note, (2,))
        store.write(note, (3,))
    with GameStore.open() as store:
        saved = store.load(1)
        assert [kept.read(note) for kept in (saved, store, store.create(SETUP))] == [(1,), (3,), ()]
        store.delete(1)
        assert (saved.read(note), store.read(note)) == ((), (3,))


def test_a_transaction_that_fails_leaves_neither_disk_nor_memory_changed(database):
    note = Note("flag", bool, False)
    with GameStore.open() as store:
        saved = store.load(1)
        with pytest.raises(IllegalMoveError), store.transaction():
            saved.apply(T20)
            saved.write(note, True)
            saved.apply(Redone())
        for game in (saved, store.load(1)):
            assert (game.version, len(game.times), game.read(note)) == (3, 3, False)
            assert standing(game) == ([15, 0], SETUP.players[1], 0)


def test_commits_are_flushed_through_the_drives_cache(database):
    with GameStore.open() as store, store._database.transaction() as sql:
        assert sql.execute("PRAGMA fullfsync").fetchone() == (1,)
