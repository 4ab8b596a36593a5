"""Tests of whether counts differ by more than luck. Each stays sound where counts are small."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

DRAWS = 19_999
"""Simulated experiments behind a p-value, which leave one of 0.05 uncertain by 0.0015."""
_LEAST_EXPECTED = 5
"""Cochran's rule: with less in any cell, the chi-square distribution is a poor guide."""
_TIE = 1e-9

_Counts = NDArray[np.int64]
_Numbers = NDArray[np.float64]


class ChiSquare(NamedTuple):
    """Pearson's statistic. `p_value` is the chance that luck alone makes it at least so large."""

    statistic: float
    freedom: int
    p_value: float
    simulated: bool


def goodness_of_fit(counts: Sequence[int], reference: Sequence[int]) -> ChiSquare:
    """Whether `counts` follow the shares of `reference`, none of which may be 0."""
    shares, total = np.divide(reference, sum(reference)), sum(counts)
    expected = shares * total

    def simulate(random: np.random.Generator) -> _Numbers:
        return _pearson(random.multinomial(total, shares, DRAWS), expected)

    return _tested(np.array(counts), expected, len(counts) - 1, simulate)


def homogeneity(table: Sequence[Sequence[int]]) -> ChiSquare:
    """Whether the rows follow the same shares. Empty rows and columns are ignored."""
    counts = np.array(table, np.int64)
    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    if min(counts.shape) < 2:
        return ChiSquare(0.0, 0, 1.0, simulated=False)
    rows, columns = counts.sum(axis=1), counts.sum(axis=0)
    expected = np.outer(rows, columns) / counts.sum()

    def simulate(random: np.random.Generator) -> _Numbers:
        """Deals all that was seen out to the rows afresh, so that every total stays."""
        undealt, statistics = np.tile(columns, (DRAWS, 1)), np.zeros(DRAWS)
        for size, its_expected in zip(rows, expected, strict=True):
            dealt = _deal(random, undealt, size)
            undealt -= dealt
            statistics += _pearson(dealt, its_expected)
        return statistics

    freedom = (len(rows) - 1) * (len(columns) - 1)
    return _tested(counts.ravel(), expected.ravel(), freedom, simulate)


def fisher(count: int, total: int, other_count: int, other_total: int) -> float:
    """The two-sided p-value of Fisher's exact test of two shares."""
    seen = count + other_count
    ways = _log_choose(total + other_total, seen)

    def chance(theirs: int) -> float:
        return math.exp(_log_choose(total, seen - theirs) + _log_choose(other_total, theirs) - ways)

    limit = chance(other_count) * (1 + 1e-7)
    chances = map(chance, range(max(0, seen - total), min(other_total, seen) + 1))
    return min(1.0, sum(each for each in chances if each <= limit))


def chi_square_tail(statistic: float, freedom: int) -> float:
    """The chi-square distribution's survival function, by its finite series."""
    if statistic <= 0:
        return 1.0
    half, odd = statistic / 2, freedom % 2
    powers = (term + odd / 2 for term in range(freedom // 2))
    series = sum(math.exp(k * math.log(half) - half - math.lgamma(k + 1)) for k in powers)
    return min(1.0, series + odd * math.erfc(math.sqrt(half)))


def _tested(
    counts: _Counts,
    expected: _Numbers,
    freedom: int,
    simulate: Callable[[np.random.Generator], _Numbers],
) -> ChiSquare:
    statistic = float(_pearson(counts, expected))
    if expected.min() >= _LEAST_EXPECTED:
        return ChiSquare(statistic, freedom, chi_square_tail(statistic, freedom), simulated=False)
    # Seeded, so that the same counts always give the same report.
    as_large = int((simulate(np.random.default_rng(0)) >= statistic - _TIE).sum())
    return ChiSquare(statistic, freedom, (as_large + 1) / (DRAWS + 1), simulated=True)


def _pearson(counts: _Counts, expected: _Numbers) -> _Numbers:
    return np.asarray(((counts - expected) ** 2 / expected).sum(axis=-1))


def _deal(random: np.random.Generator, piles: _Counts, size: int) -> _Counts:
    """For each row of `piles`, how many of each kind are among `size` drawn without return."""
    dealt, wanted, later = np.zeros_like(piles), np.full(len(piles), size), piles.sum(axis=1)
    for kind, pile in enumerate(piles.T):
        later = later - pile
        dealt[:, kind] = random.hypergeometric(pile, later, wanted)
        wanted = wanted - dealt[:, kind]
    return dealt


def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
