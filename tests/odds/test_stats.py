import io
import json
import random

import pytest

from scorer.odds import Stats, game_stats, published
from scorer.odds.inference import fisher, wilson
from scorer.odds.records import RecordedThrows
from scorer.rules import Corrected, Removed, Throw, Undone
from tests.rules.moves import (
    BANK,
    OINK,
    OUT,
    T1,
    T5,
    T15,
    T20,
    T40,
    T60,
    game,
)
from vision.errors import SwineherdError

CSV = "file,status,pose_1,pose_2,contact\na.jpg,scored,trotter,snouter,apart\nb.jpg,error,,,\n"


def counts(rows):
    return {row.name: row.count for row in rows if row.count}


def read(content, **options):
    found = RecordedThrows(**options)
    found.read(io.BytesIO(content), "file")
    return found


def test_kerns_throws_give_the_published_counts(real_data):
    stats = Stats.of(read((real_data / "kern" / "rolls.txt").read_bytes()).throws)
    assert (stats.throws_counted, stats.pigs_counted, stats.differs) == (6000, 11954, False)
    assert counts(stats.poses) == published.POSES
    assert {row.name: row.count for row in stats.throws} == published.THROWS
    assert counts(stats.points) == {"0": 1279 + 23} | {
        str(n): c for n, c in published.POINTS.items()
    }


def test_intervals_and_tests_match_textbook_values():
    assert wilson(5, 10) == pytest.approx((0.2366, 0.7634), abs=1e-4)
    assert wilson(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)
    assert fisher(3, 4, 1, 4) == pytest.approx(34 / 70)


def test_the_verdict():
    assert Stats.of([]).differs is Stats.of([T60.throw] * 3).differs is None
    odd = Stats.of([T20.throw] * 20)
    assert odd.differs
    assert "Trotter came up more often" in odd.verdict


def test_ordinary_pigs_are_seldom_called_different():
    chance, poses, weights = random.Random(0), [*published.POSES], published.POSES.values()
    verdicts = [
        Stats.of(Throw(*chance.choices(poses, weights, k=2)) for _ in range(60)).differs
        for _ in range(100)
    ]
    assert verdicts.count(False) >= 93


def test_undone_removed_and_void_throws_never_count():
    played = game(T60, Undone(), T1, T40, BANK, T20, T5, Removed(6), Corrected(3, OUT.throw))
    stats = game_stats([played])
    assert counts(stats.throws) == {"pig_out": 1, "trotter": 1}
    assert stats.left_out == {"removed": 1, "voided by a correction": 1}


def test_a_player_is_followed_from_game_to_game():
    games = [game(T5, OUT, OUT, T60, T40, BANK), game(OINK, T20, BANK, OUT, T1, players="Ca")]
    stats = game_stats(games, "a")
    (record,) = stats.players
    assert (record.games, record.wins, record.best_turn) == (2, 1, 100)
    assert (record.points_per_turn, record.pig_out_rate) == (40, 1 / 6)
    assert stats.throws_counted == 6
    with pytest.raises(SwineherdError, match="nobody called 'Z'"):
        game_stats(games, "Z")


def test_photos_are_left_out_with_their_reasons():
    pigs = [{"pose": "trotter"}, {"pose": "snouter"}]
    records = [
        *({"status": status, "pigs": pigs} for status in ("scored", "unsure", "no_throw", "error")),
        {"status": "scored", "pigs": pigs, "duplicate_of": "a.jpg"},
        {"status": "scored", "contact": "touching", "pigs": [{"pose": None}, pigs[0]]},
    ]
    content = "\n".join(map(json.dumps, records)).encode() + b'\n{"status": "sco'
    found = read(content)
    assert found.throws == [T15.throw, OINK.throw]
    reasons = "unsure", "not two pigs", "unreadable", "duplicate", "not a record"
    assert found.left_out == dict.fromkeys(reasons, 1)
    assert found.problems == ["file, line 7: it is cut short or garbled"]
    assert len(read(content, include_unsure=True).throws) == 3


@pytest.mark.parametrize(
    "content",
    [
        CSV.encode("utf-8-sig"),
        CSV.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        ("Our pigs\n\n" + CSV.replace(",", ";").replace("a.jpg", "é.jpg") + ";;;;\n").encode(
            "cp1252"
        ),
        CSV.upper().replace("A.JPG", '"two\nlines"').encode(),
    ],
)
def test_csv_as_spreadsheets_save_it(content):
    found = read(content)
    assert (found.throws, found.left_out) == ([T15.throw], {"unreadable": 1})


def test_any_other_file_is_refused():
    with pytest.raises(SwineherdError, match="--format jsonl"):
        read(bytes(range(256)))
