"""How closely a count pins down the share behind it."""

import math

Z_95 = 1.959964
"""95% of a normal distribution lies within this many standard deviations of its mean."""


def wilson(count: float, total: int) -> tuple[float, float]:
    """Wilson's 95% interval of a share, which stays sound for small counts and near 0 or 1."""
    if not total:
        return 0.0, 1.0
    spread = Z_95 * math.sqrt(count * (total - count) / total + Z_95**2 / 4)
    centre, weight = count + Z_95**2 / 2, total + Z_95**2
    return max(0.0, (centre - spread) / weight), min(1.0, (centre + spread) / weight)
