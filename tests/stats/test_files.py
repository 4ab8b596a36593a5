import csv
import io
import json
from pathlib import Path

import pytest

from scorer.rules import Removed, Setup
from scorer.stats import published
from scorer.storage import GameStore
from tests.painted import swineherd
from tests.rules.moves import BANK, OINK, T5, T20, T40, T60

CSV = "file,status,throw,pose_1,pose_2,contact\n" + (
    "a.jpg,scored,mixed_combo,trotter,snouter,apart\nb.jpg,error,,,,\n"
)
PIGS = [{"pose": "trotter"}, {"pose": "snouter"}]
PAIR = {"trotter": 1, "snouter": 1}


@pytest.fixture
def stats(tmp_path, capsys):
    """Runs `stats` on files of these contents. Gives its exit status, figures and warnings."""

    def run(*contents, options=()):
        files = [tmp_path / f"{name}.csv" for name in ("red", "blue")[: len(contents)]]
        for file, content in zip(files, contents, strict=True):
            file.write_bytes(content if isinstance(content, bytes) else content.encode())
        status, out, errors = swineherd(capsys, "stats", *files, "--format", "json", *options)
        return status, out and json.loads(out), errors

    return run


def counts(figures, kind="poses"):
    return {row["name"]: row["count"] for row in figures[kind] if row["count"]}


def groups(figures):
    return {group["name"]: counts(group) for group in figures["groups"]}


def jsonl(*records):
    return "".join(f"{json.dumps(record)}\n" for record in records)


def test_kerns_throws_give_the_published_counts(real_data, stats):
    _, found, errors = stats((real_data / "kern" / "rolls.txt").read_bytes())
    assert (found["throws_counted"], found["differs"], errors) == (6000, False, "")
    assert counts(found) == published.POSES
    assert {row["name"]: row["count"] for row in found["throws"]} == published.THROWS
    assert counts(found, "points") == {str(n): count for n, count in published.SCORES.items()}


def test_records_are_left_out_with_their_reasons(stats):
    content = jsonl(
        *({"status": status, "pigs": PIGS} for status in ("scored", "unsure", "no_throw", "error")),
        {"status": "scored", "pigs": PIGS, "duplicate_of": "a.jpg"},
        {"status": "scored", "contact": "touching", "pigs": [{"pose": None}, PIGS[0]]},
    )
    status, found, errors = stats(content + '{"status": "sco')
    assert (status, counts(found, "throws")) == (1, {"mixed_combo": 1, "oinker": 1})
    reasons = "unsure", "not two pigs", "unreadable", "duplicate", "not a record"
    assert found["left_out"] == dict.fromkeys(reasons, 1)
    assert "line 7: it is cut short or garbled" in errors
    assert stats(content, options=["--include-unsure"])[1]["throws_counted"] == 3


def test_the_bias_of_leaving_out_the_unsure_is_stated(stats):
    rare = {"status": "unsure", "pigs": [{"pose": "snouter"}] * 2}
    _, found, errors = stats(jsonl({"status": "scored", "pigs": PIGS}, rare))
    for words in ("bias", "1 Double Snouter", "from 15.0 to 27.5"):
        assert words in found["bias"]
        assert words in errors
    # The report is handed round, so only the terminal is told of commands.
    assert ("swineherd label" in errors, "swineherd" in found["bias"]) == (True, False)


@pytest.mark.parametrize(
    "content",
    [
        CSV.encode("utf-8-sig"),
        CSV.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        CSV.encode("utf-16-le"),
        f"Our pigs\n\n{CSV.replace(',', ';').replace('a.jpg', 'é.jpg')};;;;\n".encode("cp1252"),
        CSV.upper().replace("A.JPG", '"two\nlines"'),
        CSV.replace("a.jpg", '12" ruler.jpg'),
        f"{CSV}Total,,,2,,\n",
        f"{CSV},,,,2,\n",
    ],
)
def test_csv_as_spreadsheets_save_it(stats, content):
    status, found, _ = stats(content)
    assert (status, counts(found), found["left_out"]) == (0, PAIR, {"unreadable": 1})


@pytest.mark.parametrize(
    "content",
    [
        "pose_1,pose_2\ntrotter,side_dot\ntrotter,side_dot\nSnouter,Side (dot)\n",
        "Throw;Pig 1;Pig 2;Score\n1;Trotter;dot;5\n2;trotter;Dot up;5\n3;snouter;dot;10\n",
        "pose_1,pose_2,count\ntrotter,side_dot,2\nsnouter,side_dot,1\nTotal,,3\n",
        "Pose,Count,Percent\nTrotters,2,33%\nSnouter,1,17%\nSide (dot),3.0,50%\nJowler,,0%\n",
        "Position,Our pigs\ntrotter,2\nsnouter,1\nside dot,3\nTOTAL,6\n",
        "pose\ntrotter\ntrotter\nsnouter\ndot\ndot\ndot\n",
        "Class 7\nTrotter: 2\nSnouter - 1\nside (dot) 3\n",
        "1. trotter + dot\n2. trotter, dot\n3. snouter and dot\n",
        "dot,no dot,razorback,trotter,snouter,jowler\n3,0,0,2,1,0\n",
        ",dot,no dot,trotter,snouter\ntrotter,2,,,\ndot,,,,1\n",
    ],
)
def test_tallies_typed_by_hand(stats, content):
    status, found, _ = stats(content)
    assert (status, counts(found)) == (0, {"trotter": 2, "snouter": 1, "side_dot": 3})


def test_a_tally_of_throws_is_tested_by_its_throws(stats):
    _, found, _ = stats("Result,Frequency\nPig Out,90\nRazorback,6\nMixed combo,4\n")
    assert (found["throws_counted"], found["pigs_counted"], found["mean_score"]) == (100, 0, None)
    assert "Pig Out came up more often" in found["verdict"]


@pytest.mark.parametrize(
    "content",
    [
        "Pose,Red,Blue,Total\ntrotter,2,1,3\nsnouter,0,4,4\nTotal,2,5,7\n",
        "Team,Dot,No dot,Trotter,Snouter,Total\nRed,,,2,,2\nBlue,,,1,4,5\nTotal,0,0,3,4,7\n",
        "Red,Blue,Pose\n2,1,trotter\n0,4,snouter\n",
        "Dot,No dot,Trotter,Snouter,Total,Table\n0,0,2,0,2,Red\n0,0,1,4,5,Blue\n",
        "group,pose,count\nRed,trotter,2\nBlue,trotter,1\nblue ,snouter,4\n",
        "group,pose,count\nRed,trotter,2\nBlue,trotter,1\nＢｌｕｅ,snouter,3\nBlue.,snouter,1\n",
    ],
)
def test_tallies_of_several_groups(stats, content):
    assert groups(stats(content)[1]) == {
        "Red": {"trotter": 2},
        "Blue": {"trotter": 1, "snouter": 4},
    }


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("pose,count\nsider,3\n", "which side"),
        ("pose,count\ntrotter,2.5\n", "not a count"),
        ("pose,count\ntrotter,-2\n", "not a count"),
        ("pose,count\ntrotter,1,234\n", "more cells"),
        ("pose,count\n,3\ntrotter,2\n", "line 2: '' is not a pose"),
        ("pose,Red,Blue\ntrotter,2,1.2E+03\n", "'1.2E+03' is not a count"),
        ("pose,Red\ntrotter,|||\nsnouter,|\n", "'|||' is not a count"),
        ("pose_1,pose_2\ntroter,dot\n", "'troter' is not a pose"),
        ("action,pose_1,pose_2\ntossed,dot,dot\n", "'tossed' is not an action"),
        ("trotter,snouter,15\n", "a count or a score"),
        (jsonl({"pigs": PIGS}, {"status": "scored", "pigs": PIGS}), "line 1: it has no status"),
        (json.dumps([{"status": "scored", "pigs": PIGS}]), "one JSON document"),
        (json.dumps([{"status": "scored", "pigs": PIGS}], indent=2), "one JSON document"),
        ("colour,size\nred,3\n", "nothing to count"),
        (b"PK\x03\x04\0\0x", "no Excel or OpenDocument sheet"),
        (b"%PDF-1.7\n\0\1\2x", "neither text"),
    ],
)
def test_what_cannot_be_counted_is_named(stats, content, cause):
    status, _, errors = stats(content)
    assert status == 1
    assert cause in errors


def test_an_empty_count_is_named_and_a_bad_line_is_named_once_for_all_its_groups(stats):
    _, found, errors = stats("pose,Red,Blue\ntrotter,2,\ntroter,1,1\nsnouter,1,1\n")
    assert "an empty count is taken as 0, on lines 2" in errors
    assert (errors.count("'troter'"), found["left_out"]) == (1, {"not a record": 1})


@pytest.mark.parametrize("content", ["", "pose,count\n"])
def test_an_empty_file_is_named(stats, content):
    assert "blue.csv: it holds nothing to count" in stats(CSV, content)[2]


@pytest.mark.parametrize("content", [CSV * 2, CSV + CSV.split("\n", 1)[1]])
def test_a_file_appended_to_itself_counts_once(stats, content):
    _, found, errors = stats(content)
    assert (counts(found), found["left_out"]["repeated"]) == (PAIR, 2)
    assert "2 repeated records left out" in errors


@pytest.mark.parametrize(
    ("tally", "words"),
    [
        ("pose,count\ntrotter,1\nsnouter,1\n", "repeats column B"),
        ("pose_1,pose_2\ntrotter,snouter\n", "comes twice"),
    ],
)
def test_a_tally_appended_to_itself_counts_once(stats, tally, words):
    _, found, errors = stats(tally * 2)
    assert (counts(found), words in errors) == (PAIR, True)


@pytest.mark.parametrize("name", ["pig_out", "oinker"])
def test_a_throw_changed_without_its_poses_gets_a_warning(stats, name):
    assert f"line 2: its throw is '{name}'" in stats(CSV.replace("mixed_combo", name))[2]


def test_a_row_for_each_pig_counts_in_any_order_and_without_those_that_touch(stats):
    heading, *rows = (
        "file,status,pigs,pig,pose,touching,sure\n",
        "a.jpg,unsure,4,1,trotter,no,yes\n",
        "b.jpg,scored,2,1,trotter,no,yes\n",
        "a.jpg,unsure,4,2,snouter,no,no\n",
        "a.jpg,unsure,4,3,razorback,yes,yes\n",
        "b.jpg,scored,2,2,snouter,no,yes\n",
        "a.jpg,unsure,4,4,,yes,yes\n",
    )
    for copies in 1, 2:
        _, found, _ = stats(heading + "".join(rows * copies))
        assert counts(found) == {"trotter": 2, "snouter": 1}
        assert counts(found, "throws") == {"mixed_combo": 1}
        assert found["left_out"].items() >= {"touching pigs": 2, "unsure pigs": 1}.items()


def test_a_row_full_of_names_is_not_taken_for_a_heading(stats):
    row = "Dot,oinker,trotter,snouter,touching\n"
    _, found, _ = stats(f"player,throw,pose_1,pose_2,contact\n{row * 2}")
    assert counts(found, "throws") == {"oinker": 2}


def test_groups_by_folder_file_and_player(stats):
    files = "class\\7a\\1.jpg", "class\\7b\\1.jpg"
    content = jsonl(*({"file": file, "status": "scored", "pigs": PIGS} for file in files))
    assert groups(stats(content, options=["--by", "folder"])[1]) == {"7a": PAIR, "7b": PAIR}
    assert "no player column" in stats(content, options=["--by", "player"])[2]
    assert groups(stats(CSV, "pose,n\ndot,9\n")[1]) == {"red": PAIR, "blue": {"side_dot": 9}}
    history = (
        "game,move,player,action,throw,pose_1,pose_2,contact,counts\n"
        "1,1,Red,thrown,mixed_combo,trotter,snouter,apart,yes\n1,2,Red,banked,,,,,yes\n"
        "1,3,Blue,thrown,sider,side_dot,side_dot,apart,no\n"
    )
    _, found, errors = stats(history, options=["--by", "player"])
    assert (groups(found), errors) == ({"Red": PAIR, "Blue": {}}, "")


def test_a_history_that_the_first_release_exported(stats):
    export = Path(__file__).parents[1] / "scorepad/first_release/export.csv"
    status, found, errors = stats(export.read_bytes(), options=["--by", "player"])
    assert (status, errors, found["throws_counted"]) == (0, "", 5)
    assert groups(found) == {
        "A": {"trotter": 2, "snouter": 1, "side_dot": 1},
        "B": {"trotter": 1, "snouter": 2, "side_dot": 1},
    }


def test_an_exported_history_counts_as_the_saved_games_do(stats, capsys):
    with GameStore.open() as store:
        saved = store.create(Setup(("A", "B")))
        for move in T5, T20, BANK, T60, OINK, T40, Removed(2):
            saved.apply(move)
    exported = swineherd(capsys, "history", "export")[1]
    for by in "player", "game":
        direct = json.loads(swineherd(capsys, "stats", "--by", by, "--format", "json")[1])
        found = stats(exported, options=["--by", by])[1]
        assert (found["throws_counted"], found["groups"]) == (4, direct["groups"])


def test_a_groups_name_stays_text_in_csv_and_in_the_report(tmp_path, capsys):
    file = tmp_path / "tally.csv"
    file.write_text("pose,=1+1,<script>x</script>\ntrotter,2,1\n")
    rows = csv.DictReader(io.StringIO(swineherd(capsys, "stats", file, "--format", "csv")[1]))
    assert {row["group"] for row in rows} == {"", "'=1+1", "<script>x</script>"}
    page = swineherd(capsys, "stats", file, "--format", "html")[1]
    assert "<script" not in page
    assert "&lt;script&gt;x" in page


def test_the_tally_in_the_guide(stats):
    guide = (Path(__file__).parents[2] / "docs/guide/class.md").read_text("utf-8")
    status, found, errors = stats(guide.split("```csv\n")[1].split("```")[0])
    assert (status, errors) == (0, "")
    assert {one["name"]: one["pigs_counted"] for one in found["groups"]} == {
        "Red": 100,
        "Blue": 100,
    }
