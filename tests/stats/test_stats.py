import random

import pytest

from scorer.odds import Stats, game_stats
from scorer.rules import Corrected, Removed, Throw, Undone
from scorer.stats import published
from tests.rules.moves import (
    BANK,
    OINK,
    OUT,
    T1,
    T5,
    T20,
    T40,
    T60,
    game,
)
from vision.common.errors import SwineherdError


def counts(rows):
    return {row.name: row.count for row in rows if row.count}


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


def test_players_and_games_are_compared_and_a_game_without_a_throw_is_not_played():
    games = [game(T5, OUT, T60, BANK), game(), game(T20, BANK, players="Ca")]
    by_player, by_game = (game_stats(games, by=by) for by in ("player", "game"))
    assert {name: one.throws_counted for name, one in by_player.groups.items()} == {
        "A": 2,
        "B": 1,
        "C": 1,
    }
    assert [*by_game.groups] == ["Game 1", "Game 3"]
    assert by_game.groups["Game 3"].mean_score.mean == 20
    assert {one.name: one.games for one in by_game.players} == {"A": 2, "B": 1, "C": 1}
