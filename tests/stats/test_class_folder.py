"""A class's folder, with results in place of its photos, so that the counts are known."""

import csv
import io
import json
import random
import shutil
from collections import Counter

import numpy as np
import pytest

from scorer.photos.examples import Labels
from scorer.photos.scoring import score_photos
from scorer.stats import published
from scorer.stats.figures import Stats
from tests.painted import ColourReader, paint, scattered, swineherd, use_reader
from tests.stats.test_files import counts, groups, jsonl
from tests.stats.test_tallies import BLUE, BOTH, GROUPS, NAMES, POSES, RED, down, ods, of, xlsx
from vision.datasets import LabelledPig
from vision.reading import Box, Contact


@pytest.fixture
def hand_in(tmp_path, capsys):
    """Writes these files into class/, and runs `stats` on that, or on the `given` ones in it."""

    def run(files, *options, given=("",), form="json"):
        for name, content in files.items():
            (file := tmp_path / "class" / name).parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content if isinstance(content, bytes) else content.encode())
        paths = [tmp_path / "class" / name for name in given]
        status, out, errors = swineherd(capsys, "stats", *paths, "--format", form, *options)
        return status, json.loads(out) if form == "json" and out else out, errors

    return run


def tally(numbers):
    return down("Pose,Count", NAMES, numbers)


def pairs(numbers, seed=0):
    poses = list(Counter(of(numbers)).elements())
    random.Random(seed).shuffle(poses)
    return list(zip(poses[::2], poses[1::2], strict=True))


def results(numbers, folder="", seed=0):
    return jsonl(
        *(
            {"file": f"{folder}{n}.jpg", "status": "scored", "pigs": [{"pose": a}, {"pose": b}]}
            for n, (a, b) in enumerate(pairs(numbers, seed))
        )
    )


def results_csv(numbers, folder=""):
    rows = (f"{folder}{n}.jpg,scored,{a},{b}\n" for n, (a, b) in enumerate(pairs(numbers)))
    return "file,status,pose_1,pose_2\n" + "".join(rows)


def test_totals_and_tests_match_scipy(hand_in):
    scipy = pytest.importorskip("scipy.stats")
    green = 150, 120, 160, 50, 14, 6
    red, blue = [7 * n for n in RED], [11 * n for n in BLUE]
    status, found, _ = hand_in(
        {
            "Red/photos/results.jsonl": results([2 * n for n in RED]),
            "Red/tally.csv": tally([5 * n for n in RED]),
            "Blue/Book1.xlsx": xlsx(One=tally([10 * n for n in BLUE])),
            "Blue/day 2/more.ods": ods(One=tally(BLUE)),
            "Green tally.csv": tally(green),
        }
    )
    table = np.array([red, blue, green])
    assert (status, groups(found)) == (0, {"Red": of(red), "Blue": of(blue), "Green": of(green)})
    assert (found["pigs_counted"], found["throws_counted"]) == (table.sum(), 100)
    kern = np.array([published.POSES[pose] for pose in POSES]) / sum(published.POSES.values())
    tests = {one["name"]: (one["statistic"], one["p_value"]) for one in found["tests"]}
    assert tests["fit"] == pytest.approx(tuple(scipy.chisquare(table.sum(0), kern * table.sum())))
    theirs = scipy.chi2_contingency(table)
    assert tests["groups"] == pytest.approx((theirs.statistic, theirs.pvalue))


@pytest.mark.parametrize("options", [(), ("--by", "folder")])
@pytest.mark.parametrize("named", [False, True])
@pytest.mark.parametrize(
    "files",
    [
        {"Red/r.jsonl": results(BLUE), "Blue/r.jsonl": results(RED)},
        {"all.jsonl": results(BLUE, "class/Red/") + results(RED, "class/Blue/")},
        {"all.jsonl": results(BLUE, "C:\\7a\\Red\\pics\\") + results(RED, "C:\\7a\\Blue\\")},
        {"red_photos.jsonl": results(BLUE), "blue results.jsonl": results(RED)},
    ],
)
def test_all_of_a_groups_sources_are_one_group(hand_in, files, named, options):
    files = {"Red/tally.csv": tally(RED), "Blue/tally.csv": tally(BLUE)} | files
    _, found, _ = hand_in(files, *options, given=files if named else [""])
    assert {name.title(): poses for name, poses in groups(found).items()} == {
        "Red": of(BOTH),
        "Blue": of(BOTH),
    }


def test_one_groups_results_and_tally_are_not_compared(hand_in):
    _, found, _ = hand_in({"results.jsonl": results(RED), "tally.csv": tally(BLUE)})
    assert (counts(found), found["groups"]) == (of(BOTH), [])


def test_the_same_photos_as_csv_and_as_json_count_once(hand_in):
    files = {"all.jsonl": results(RED, "class/Red/"), "Red/results.csv": results_csv(RED)}
    _, found, errors = hand_in(files)
    assert (counts(found), found["left_out"]) == (of(RED), {"repeated": 50})
    assert "50 repeated records left out" in errors


def test_other_photos_with_the_same_names_all_count(hand_in):
    _, found, errors = hand_in({"Red.jsonl": results(RED), "Blue.jsonl": results(BLUE, seed=1)})
    assert (groups(found), "counted as other photos" in errors) == (GROUPS, True)


def test_a_tally_of_the_photos_counts_once_unless_the_teacher_chooses(hand_in):
    slipped = 30, 37, *RED[2:]
    files = {"Red/r.jsonl": results(RED), "Red/t.csv": tally(slipped), "Blue/t.csv": tally(BLUE)}
    _, found, errors = hand_in(files)
    assert (groups(found), "seem to be the same throws" in errors) == (GROUPS, True)
    assert groups(hand_in({}, "--count", "red=tally")[1])["Red"] == of(slipped)
    assert hand_in({}, "--count", "both")[1]["pigs_counted"] == 250
    assert "these do: Red" in hand_in({}, "--count", "Blue=both")[2]
    assert hand_in({}, "--count", "neither")[0] == 2


def test_a_tally_under_another_name_than_its_photos_is_noticed(hand_in):
    _, found, _ = hand_in({"monday.jsonl": results(RED), "Book1.csv": tally(RED)})
    assert (counts(found), [one["agree"] for one in found["overlaps"]]) == (of(RED), [True])
    _, found, errors = hand_in({"Book2.csv": tally(BLUE)})
    assert found["pigs_counted"] == 250
    assert "Book1 has nearly the same counts as the photos of monday" in errors


def test_the_teachers_own_sheets_add_nothing(hand_in):
    files = {"Red/t.csv": tally(RED), "Red/t.xlsx": xlsx(A=tally(RED)), "Blue/t.csv": tally(BLUE)}
    files["stats.csv"] = hand_in(files, form="csv")[1]
    files["Teacher/by group.csv"] = down("Pose,Red,Blue", NAMES, RED, BLUE)
    status, found, errors = hand_in(files | {"7a.csv": tally(BOTH)})
    assert (status, groups(found)) == (0, GROUPS)
    for words in "count once", "sum of other tallies", "worked out earlier":
        assert words in errors


def test_every_file_is_accounted_for_at_the_top_of_the_report(hand_in):
    files = {
        "Red/tally.csv": tally(RED),
        "Red/~$tally.xlsx": b"\0",
        "Red/notes.txt": "We threw on the carpet.\nIt was fun.\n",
        "Blue/tally.csv": tally(BLUE),
        "Blue/worksheet.pdf": b"%PDF",
        "Green/tally.csv": "Lage;Anzahl\nStehend;4\n",
    }
    status, found, _ = hand_in(files)
    assert (status, groups(found)) == (1, GROUPS)
    told = {
        one["file"]: one["details"] + one["notes"] + one["problems"] for one in found["sources"]
    }
    assert (set(told), all(told.values())) == (set(files), True)
    rows = csv.DictReader(io.StringIO(hand_in({}, form="csv")[1]))
    assert {row["name"] for row in rows if row["kind"] == "file"} == set(files)
    for form in "html", "text":
        top, rest = hand_in({}, form=form)[1].split("These pigs land like", 1)
        assert all(name in top for name in files)
        assert ("may be wrong" in top, "swineherd " in top + rest) == (True, False)
    assert hand_in({}, form="html")[1].count('class="group-page"') == 2


def test_too_few_to_tell_never_stands_beside_a_p_value(hand_in):
    for form in "html", "text":
        report = hand_in({"t.csv": down("Pose,Red,Blue", POSES[4:], (6, 0), (0, 6))}, form=form)[1]
        assert ("Too few to tell" in report, "p < 0.001" in report) == (True, False)


@pytest.fixture
def photos(tmp_path, monkeypatch):
    """Three throws in class/Red, whose pigs are patches of colour."""
    use_reader(monkeypatch, ColourReader())
    folder = tmp_path / "class" / "Red"
    return [paint(folder / f"{n}.jpg", "trotter", "snouter", boxes=scattered(n)) for n in range(3)]


def test_photos_and_their_results_count_once(hand_in, photos, capsys):
    scored = swineherd(capsys, "score", photos[0].parent, "--format", "csv")[1]
    assert counts(hand_in({"Red/results.csv": scored})[1]) == {"trotter": 3, "snouter": 3}


def test_a_photo_of_the_tally_sheet_is_named_and_not_counted(hand_in, photos):
    boxes = [Box(20, 5 + 38 * row, 60, 35 + 38 * row) for row in range(6)]
    paint(photos[0].with_name("sheet.jpg"), *POSES, boxes=boxes)
    status, found, errors = hand_in({})
    assert (status, found["pigs_counted"]) == (1, 6)
    assert "sheet.jpg: its pigs lie in a straight line" in errors


@pytest.mark.parametrize(("agreed", "pigs"), [(True, 6), (False, 0)])
def test_a_terminal_offers_the_unsure_photos_first(hand_in, photos, monkeypatch, agreed, pigs):
    def settle(review):
        for item in review.items():
            shown = tuple(LabelledPig(pig.pose, pig.box) for pig in item.proposal.pigs)
            review.label(item.id, Labels(pigs=shown, contact=Contact.APART))

    use_reader(monkeypatch, ColourReader(("it may be a jowler",)))
    for stream in "stdin", "stderr":
        monkeypatch.setattr(f"sys.{stream}.isatty", lambda: True)
    monkeypatch.setattr("typer.confirm", lambda *_, **__: agreed)
    monkeypatch.setattr("scorer.cli.commands.stats.serve_review", settle)
    assert hand_in({})[1]["pigs_counted"] == pigs


def test_python_counts_records_as_the_command_does(hand_in, photos):
    shutil.copy(photos[0], photos[0].with_name("copy.jpg"))
    stats = Stats.of(score_photos(photos[0].parent))
    assert stats.throws_counted == hand_in({})[1]["throws_counted"] == 3
    assert repr(stats) == "<Stats of 3 throws and 6 pigs: too few to tell>"
