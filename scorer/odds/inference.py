"""How sure a count is, and whether two counts differ by more than luck."""

import math

_Z_95 = 1.959964


def wilson(count: int, total: int) -> tuple[float, float]:
    """The 95% interval of a share. It stays sound for rare poses and few throws."""
    if not total:
        return 0.0, 1.0
    spread = _Z_95 * math.sqrt(count * (total - count) / total + _Z_95**2 / 4)
    centre, weight = count + _Z_95**2 / 2, total + _Z_95**2
    return max(0.0, (centre - spread) / weight), min(1.0, (centre + spread) / weight)


def fisher(count: int, total: int, other_count: int, other_total: int) -> float:
    """The two-sided p-value of Fisher's exact test: twice the smaller tail."""
    seen = count + other_count
    ways = _log_choose(total + other_total, seen)

    def chance(ours: int) -> float:
        return math.exp(_log_choose(total, ours) + _log_choose(other_total, seen - ours) - ways)

    fewer = sum(map(chance, range(max(0, seen - other_total), count + 1)))
    more = sum(map(chance, range(count, min(total, seen) + 1)))
    return min(1.0, 2 * min(fewer, more))


def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
