"""Knows counts that only repeat or add up others, by their values."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

_Key = TypeVar("_Key", bound=Hashable)

_ONE_SLIP_AMONG = 5
"""With this many kinds counted, a sum that is wrong for one of them is still no coincidence."""


def is_sum(
    whole: Counter[_Key], before: Sequence[Counter[_Key]], after: Sequence[Counter[_Key]]
) -> bool:
    """Whether it adds up two or more of those just before it, or just after it, or all of them."""
    if len(+whole) < 2:
        return False
    return any(_adds_up(whole, run) for run in (reversed(before), after, [*before, *after]))


def _adds_up(whole: Counter[_Key], parts: Iterable[Counter[_Key]]) -> bool:
    so_far = Counter[_Key]()
    for place, part in enumerate(parts):
        so_far.update(part)
        slips = sum(whole[key] != so_far[key] for key in {*whole, *so_far})
        if place and slips <= (len(+whole) >= _ONE_SLIP_AMONG):
            return True
        if so_far.total() > whole.total():
            break
    return False


def is_percentages(shares: Counter[_Key], counts: Counter[_Key]) -> bool:
    """Whether it is `counts` in whole percent."""
    total = counts.total()
    if total == shares.total() or len(+shares) < 3:
        return False
    return all(abs(100 * counts[key] / total - shares[key]) <= 0.5 for key in {*shares, *counts})
