"""The tests of luck, against SciPy."""

import itertools
import random

import numpy as np
import pytest

from scorer.odds import Stats
from scorer.rules import OINKER, Throw
from scorer.stats import published
from scorer.stats.inference import chi_square_tail, fisher, goodness_of_fit, homogeneity
from scorer.stats.study import Landing, Study
from vision.common.intervals import wilson
from vision.reading import Pose

scipy = pytest.importorskip("scipy.stats")

KERN = list(published.POSES.values())
SHARES = np.divide(KERN, sum(KERN))


def thrown(count, chance):
    return [Throw(*chance.choices([*published.POSES], KERN, k=2)) for _ in range(count)]


@pytest.mark.parametrize("freedom", [1, 2, 5, 10, 55, 1495])
@pytest.mark.parametrize("share", [0.01, 0.8, 1, 1.3, 4])
def test_the_chi_square_tail(freedom, share):
    statistic = freedom * share
    assert chi_square_tail(statistic, freedom) == pytest.approx(scipy.chi2.sf(statistic, freedom))


@pytest.mark.parametrize(("count", "total"), [(0, 10), (5, 10), (3, 700), (40, 40)])
def test_intervals(count, total):
    theirs = scipy.binomtest(count, total).proportion_ci(method="wilson")
    assert wilson(count, total) == pytest.approx(tuple(theirs), abs=1e-6)


@pytest.mark.parametrize(("count", "total"), [(0, 100), (2, 60), (5, 22), (0, 3000), (900, 1000)])
def test_fishers_test(count, total):
    theirs = scipy.fisher_exact([[count, total - count], [23, 5977]]).pvalue
    assert fisher(count, total, 23, 6000) == pytest.approx(theirs, rel=1e-6, abs=1e-200)


def test_large_counts_give_the_textbook_tests():
    counts, others = [360, 290, 240, 70, 35, 5], [700, 620, 410, 190, 60, 20]
    theirs = scipy.chisquare(counts, SHARES * 1000)
    assert goodness_of_fit(counts, KERN) == pytest.approx((theirs[0], 5, theirs[1], False))
    theirs = scipy.chi2_contingency([counts, others])
    assert homogeneity([counts, others]) == pytest.approx((theirs[0], 5, theirs[1], False))


def test_a_rare_pose_gets_its_exact_chance_where_the_textbook_test_cries_wolf():
    counts = [3, 2, 1, 1, 0, 1]
    everything = np.array([c for c in itertools.product(range(9), repeat=6) if sum(c) == 8])
    statistics = scipy.chisquare(everything, SHARES * 8, axis=1).statistic
    textbook = scipy.chisquare(counts, SHARES * 8)
    as_far = everything[statistics >= textbook.statistic - 1e-9]
    exact = scipy.multinomial.pmf(as_far, 8, SHARES).sum()
    assert goodness_of_fit(counts, KERN).p_value == pytest.approx(exact, abs=0.005)
    assert textbook.pvalue < exact / 10


def test_small_groups_match_scipys_simulation():
    table = np.array([[9, 4, 5, 1, 1], [5, 8, 2, 4, 0], [3, 3, 7, 0, 0]])
    tables = scipy.random_table(table.sum(axis=1), table.sum(axis=0), seed=1).rvs(50_000)
    seen = scipy.chi2_contingency(table)
    statistics = ((tables - seen.expected_freq) ** 2 / seen.expected_freq).sum(axis=(1, 2))
    with_empty_ones = [[*row, 0] for row in table] + [[0] * 6]
    theirs = (statistics >= seen.statistic - 1e-9).mean()
    assert homogeneity(with_empty_ones).p_value == pytest.approx(theirs, abs=0.006)


def test_the_mean_score_and_its_interval():
    throws = thrown(400, random.Random(1))
    points, score = [throw.points for throw in throws], Stats.of(throws).mean_score
    theirs = scipy.norm.interval(0.95, np.mean(points), scipy.sem(points))
    assert (score.low, score.high) == pytest.approx(theirs, abs=1e-3)


def test_the_mean_score_is_of_whole_throws_alone():
    throws, study = thrown(15, random.Random(2)), Study()
    study.add(Landing((Pose.SNOUTER,), times=40))
    assert Stats.of_study(study).mean_score is None
    for throw in throws:
        study.add(Landing.of(throw))
    assert Stats.of_study(study).mean_score == Stats.of(throws).mean_score


def test_too_many_oinkers_are_a_difference():
    stats = Stats.of([*thrown(77, random.Random(3)), *[OINKER] * 23])
    assert (stats.test("fit").differs, stats.differs) == (False, True)
    assert "Oinkers came up more often (23.0% of throws" in stats.verdict
